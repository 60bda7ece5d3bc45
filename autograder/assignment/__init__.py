"""An assignment's source: its files, its one parser, and what it holds once run."""
