"""Machine-learning assignments with a Hypothesis-driven autograder, run through nbgrader."""
