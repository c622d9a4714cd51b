"""Scores prediction files from any system, and compares systems."""
