"""What is known about English words without running a model."""
