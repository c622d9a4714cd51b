"""A user's files, read and written one row at a time."""
