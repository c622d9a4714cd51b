"""Training the sentence encoder and the ranker."""
