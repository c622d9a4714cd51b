"""What the rules rest on: the runs that they serve, their cache keys, and checks."""
