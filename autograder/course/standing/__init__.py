"""From the facts to the score. Nothing here reads a file, a clock or a database."""
