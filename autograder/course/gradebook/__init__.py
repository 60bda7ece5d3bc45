"""nbgrader's gradebook, read and written a batch of students at a time."""
