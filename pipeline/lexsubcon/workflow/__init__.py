"""The Snakemake workflow: `planning` decides what each job gets, and `stages` has its code."""
