"""The forms that a substitute may take for one tag. The one-pass model chooses among them."""

from collections.abc import Iterator
from functools import lru_cache

from lexsubcon.lexicon import inflection
from lexsubcon.lexicon.frequency import zipf
from lexsubcon.lexicon.wordnet import WordNet

FORMS_OF_BE = {"VB": ("be", "are", "am"), "VBD": ("was", "were")}
SAME_DEGREE = {"JJR": "RBR", "RBR": "JJR", "JJS": "RBS", "RBS": "JJS"}
# Differences on the Zipf scale, where 1 is ten times as common.
MUCH_COMMONER, FAR_COMMONER = 1.0, 2.0
SHORTEST_PREFIX, SHORTEST_STEM = 2, 4


@lru_cache(maxsize=100_000)
def possible_forms(lemma: str, tag: str, wordnet: WordNet) -> tuple[str, ...]:
    """Never empty, and the usual one comes first."""
    if tag in SAME_DEGREE:  # `better` before `more good`
        both = (inflection.inflect(lemma, each) for each in (tag, SAME_DEGREE[tag]))
        return (min(both, key=lambda form: form.count(" ")),)
    pos = {"NN": "n", "VB": "v"}.get(tag[:2])
    if pos is None or tag == "NN":
        return (lemma,)
    if pos == "n" and not lemma.isalpha() and (listed := wordnet.irregular_forms(lemma, pos)):
        return tuple(listed)  # `passers-by`
    before, head, after = _split(lemma, pos, wordnet)
    forms = dict.fromkeys(_word_forms(head, pos, tag, wordnet))
    return tuple(before + form + after for form in forms)


def _split(phrase: str, pos: str, wordnet: WordNet) -> tuple[str, str, str]:
    """Some phrases inflect at their other end: `attorneys general`, `double checked`."""
    first, space, last = phrase.partition(" ")
    if (
        pos == "v"
        and space
        and wordnet.has(f"{first}-{last}", "v")
        and inflection.lemmas(last, "v")
    ):
        return first + space, last, ""
    if pos == "n" and _is_title(phrase, wordnet):
        return "", first, space + last
    return inflection.split_head(phrase, pos)


def _is_title(phrase: str, wordnet: WordNet) -> bool:
    """A person and an adjective. A `major general` is a kind of general, and so is none."""
    first, _, last = phrase.partition(" ")
    if not wordnet.has(last, "a") or not wordnet.has(phrase, "n"):
        return False
    kinds = {each.split()[-1] for each in wordnet.hypernyms(phrase, "n")}
    topics = [sense.topic for sense in wordnet.senses(first, "n")[:1]]
    return topics == ["noun.person"] and last not in kinds


def _word_forms(word: str, pos: str, tag: str, wordnet: WordNet) -> list[str]:
    if word == "be" and tag in FORMS_OF_BE:
        return list(FORMS_OF_BE[tag])
    if tag == "VB":
        return [word]
    usual, listed = inflection.inflect(word, tag), inflection.listed_forms(word, tag)
    rival = max(_irregular(word, pos, tag, wordnet), key=zipf, default=usual)
    if zipf(rival) > zipf(usual) + MUCH_COMMONER:  # `mimicked` for `mimiced`
        usual = rival
    if pos == "v":
        return [usual, *filter(zipf, listed)]
    # The dictionary lets any noun that can be a mass noun stand for its own plural.
    lead = zipf(word) - zipf(usual) if word in listed else 0
    return [word] if lead > FAR_COMMONER else [usual, word] if lead > MUCH_COMMONER else [usual]


def _irregular(word: str, pos: str, tag: str, wordnet: WordNet) -> Iterator[str]:
    """What the dictionary lacks: WordNet's exceptions, and `reshot` after `shot`."""
    known = inflection.forms(word, pos)
    for form in wordnet.irregular_forms(word, pos):
        kind = "VBG" if form.endswith("ing") else "VBZ" if form.endswith("s") else "VBD"
        if form not in known and (pos == "n" or kind == tag.replace("VBN", "VBD")):
            yield form
    if not inflection.lemmas(word, pos):
        for cut in range(SHORTEST_PREFIX, len(word) - SHORTEST_STEM + 1):
            yield from (word[:cut] + form for form in inflection.listed_forms(word[cut:], tag)[:1])
