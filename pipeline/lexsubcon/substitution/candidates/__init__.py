"""Finding candidates: the paper's mix-up pool, and the default's wide pool."""
