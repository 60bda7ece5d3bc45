"""Loads a notebook's code, and shows a student their own checks."""
