"""nbgrader's exchange, where anything that a student can write is distrusted."""
