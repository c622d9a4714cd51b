"""File-in, file-out entry points that the rules run, each with a `run` function."""
