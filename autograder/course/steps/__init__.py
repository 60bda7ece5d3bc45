"""One module for each command that an instructor runs."""
