"""Running a plan: checks before it starts, what its jobs ask for, and how they are started."""
