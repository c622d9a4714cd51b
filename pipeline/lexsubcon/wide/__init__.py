"""The default method's pool: many proposals, each with the cheap clues that pruning reads."""
