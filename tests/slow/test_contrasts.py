import pytest

from lexsubcon.augmentation.contrasts import contrasts


@pytest.mark.parametrize(
    ("one", "other", "pos"),
    [
        ("month", "year", "n"),
        ("hour", "minute", "n"),  # synonyms in WordNet
        ("cent", "dollar", "n"),
        ("foot", "inch", "n"),
        ("yesterday", "today", "r"),
        ("silk", "satin", "n"),
        ("north", "south", "n"),
        ("owe", "pay", "v"),
    ],
)
def test_measures_and_siblings_contrast(wordnet, one, other, pos):
    assert contrasts(one, other, pos, wordnet)
    assert contrasts(other, one, pos, wordnet)


@pytest.mark.parametrize(
    ("one", "other", "pos"),
    [
        ("film", "movie", "n"),
        ("truck", "vehicle", "n"),
        ("fall", "drop", "v"),  # as a noun, it is a season
        ("awful", "terrible", "a"),
        ("quickly", "blorply", "r"),
    ],
)
def test_synonyms_wider_words_and_unknown_words_do_not(wordnet, one, other, pos):
    assert not contrasts(one, other, pos, wordnet)
    assert not contrasts(other, one, pos, wordnet)
