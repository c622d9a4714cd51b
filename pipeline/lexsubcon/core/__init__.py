"""What every other part shares: instances, queries, errors and progress."""
