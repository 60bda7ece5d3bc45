"""Finds and reads the code and the written answers in whatever was handed in."""
