"""Benchmark files and WordNet: where they come from and how they are read."""
