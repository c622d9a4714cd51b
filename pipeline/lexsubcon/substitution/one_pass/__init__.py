"""One model that reads a sentence once, and answers for all of its targets."""
