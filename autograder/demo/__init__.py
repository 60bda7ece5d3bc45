"""A made-up class, taken through the whole loop."""
