"""The benchmarks: datasets, evaluation, the paper's tables and the report."""
