import subprocess
import sys

import pytest

from lexsubcon.lexicon.inflection import inflect
from lexsubcon.lexicon.wordnet_download import fetch_wordnet
from lexsubcon.lexicon.wordnet_reader import open_reader
from support import marked


@pytest.mark.parametrize(
    ("lemma", "tag", "form"),
    [
        ("buy", "VBD", "bought"),
        ("take", "VBN", "taken"),
        ("walk", "VBN", "walked"),
        ("call off", "VBG", "calling off"),
        ("cross-check", "VBZ", "cross-checks"),
        ("zzxq", "VBD", "zzxqed"),
        ("blop", "VBG", "blopping"),
        ("child", "NNS", "children"),
        ("goods", "NNS", "goods"),
        ("phone call", "NNS", "phone calls"),
        ("point of view", "NNS", "points of view"),
        ("mother-in-law", "NNS", "mothers-in-law"),
        ("good", "JJS", "best"),
        ("better", "JJR", "better"),
        ("intelligent", "JJR", "more intelligent"),
        ("soon", "RBR", "sooner"),
    ],
)
def test_inflection(lemma, tag, form):
    assert inflect(lemma, tag) == form


@pytest.mark.parametrize(
    ("text", "key", "tag"),
    [
        ("She *fixed* it", "fix.v", "VBD"),
        ("She has n't really *fixed* it", "fix.v", "VBN"),
        ("a gate *fixed* by a neighbour", "fix.v", "VBN"),
        ("They *run* by the lake", "run.v", "VB"),
        ("They have *run* far", "run.v", "VBN"),
        ("He *yeeted* it", "yeet.v", "VBD"),
        ("*Mice* squeak", "mouse.n", "NNS"),
        ("the *boss* left", "boss.n", "NN"),
        ("a *bigger* room", "big.a", "JJR"),
    ],
)
def test_the_tag_comes_from_the_form_and_its_context(text, key, tag):
    assert marked(text, key).tag == tag


def test_unknown_words_load_no_pickle():
    script = (
        "import pickle; from lexsubcon.lexicon import inflection; pickle.load = None\n"
        "print([len(inflection.forms('zzxq', p)) for p in 'nvar'], inflection.lemmas('zzxqs', 'n'))"
    )
    printed = subprocess.check_output([sys.executable, "-c", script], text=True)
    assert printed == "[2, 4, 3, 3] ()\n"


@pytest.mark.parametrize(
    ("word", "pos", "lemma"),
    [
        ("hoped", "v", "hope"),
        ("rated", "v", "rate"),
        ("uses", "v", "use"),
        ("boss", "n", "boss"),
        ("the", "n", None),
        ("quickly", "v", None),
    ],
)
def test_lemmas(wordnet, word, pos, lemma):
    assert wordnet.lemmatise(word, pos) == lemma


def test_the_table_agrees_with_nltk(wordnet):
    reader = open_reader(fetch_wordnet())

    def words(synsets):
        return {name.lower().replace("_", " ") for s in synsets for name in s.lemma_names()}

    for lemma, pos in [("bright", "a"), ("run", "v"), ("bank", "n"), ("so", "r"), ("ddc", "n")]:
        expected, senses = reader.synsets(lemma, pos), wordnet.senses(lemma, pos)
        assert [(s.name, s.definition) for s in senses] == [
            (s.name(), s.definition()) for s in expected
        ]
        assert set(wordnet.synonyms(lemma, pos)) == words(expected) - {lemma}
        above = [other for synset in expected for other in synset.hypernyms()]
        assert set(wordnet.hypernyms(lemma, pos)) == words(above)
        below = [other for synset in expected for other in synset.hyponyms()]
        assert set(wordnet.hyponyms(lemma, pos)) == words(below)
    counts = [synset.count("bank") for synset in wordnet.senses("bank", "n")]
    assert counts == [lemma.count() for lemma in reader.lemmas("bank", "n")]
