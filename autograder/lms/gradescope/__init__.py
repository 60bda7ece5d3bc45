"""Packs the judge for Gradescope, and runs it there."""
