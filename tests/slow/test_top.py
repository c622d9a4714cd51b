"""`top` is a wish, which may be far more than there is."""


def test_any_large_top_gives_all_the_substitutes(substituter):
    text = "It was an *awful* film."
    assert substituter.suggest(text, top=10**20) == substituter.suggest(text, top=1000)
