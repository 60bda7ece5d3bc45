"""Calls a student's functions, and turns what they return into plain data."""
