"""Turns a config into the jobs that the rules run. Imports neither torch nor Snakemake."""
