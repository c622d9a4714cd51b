"""Variants of a training set's texts that keep its labels."""
