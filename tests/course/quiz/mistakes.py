"""A known wrong answer to the quiz."""

from mlkit.checking import mistake_of


@mistake_of("negate")
def made_positive(x):
    """Every result is positive."""
    return abs(x)
