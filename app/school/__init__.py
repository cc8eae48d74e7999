"""Teachers, their classes, and their students."""
