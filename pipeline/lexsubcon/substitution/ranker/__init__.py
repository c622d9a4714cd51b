"""The ranker: two LightGBM models, one that prunes the wide pool and one that scores the rest."""
