"""Machine-learning assignments with a Hypothesis-driven autograder, run through nbgrader."""

from pathlib import Path

__version__ = "0.2.0"
PACKAGE = Path(__file__).resolve().parent
