"""Machine-learning assignments with a Hypothesis-driven autograder, run through nbgrader."""

__version__ = "0.2.0"
