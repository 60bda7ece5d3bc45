"""Judges a submission against an assignment, knowing nothing of nbgrader."""
