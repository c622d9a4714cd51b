"""Reading and writing: users' tables, downloads, and outputs with a format version."""
