"""The rules of this assignment, and the results recorded for them."""
