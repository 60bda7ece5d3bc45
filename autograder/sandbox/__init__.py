"""Runs student code in a process of its own, confined and limited."""
