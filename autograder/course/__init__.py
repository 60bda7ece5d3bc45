"""A course on nbgrader: its folders, its exchange and its gradebook."""
