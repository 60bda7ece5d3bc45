"""What a student's process may read, write and ask of the kernel."""
