"""What passes between the judge and a student's process."""
