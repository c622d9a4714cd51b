"""The official metrics, as plain functions."""
