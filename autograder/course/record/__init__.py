"""What a course remembers: facts that are only ever added, and a copy of every hand-in."""
