"""Targets that no substitute replaces well: names, function words, and verbs split by an object."""

import re

from lexsubcon.core.instances import Instance
from lexsubcon.lexicon import inflection
from lexsubcon.lexicon.brill import PARTS_OF_SPEECH, usual_tag
from lexsubcon.lexicon.expressions import PARTICLES
from lexsubcon.lexicon.wordnet import WordNet
from lexsubcon.substitution.wording.fitting import opens_sentence

NEARBY_WORDS = 6
LOWER_CASE_WORD = re.compile(r"\b[a-z]{4}")  # a title has none that long
DETERMINER = re.compile(r"\b(?:an?|[Tt]he|[Mm]y|[Yy]our|[Oo]ur|[Tt]heir|[Ii]ts) \Z")
OFTEN = 20  # uses in SemCor: `like` is also a verb, but `despite` is hardly ever a noun
AUXILIARIES = ("have", "do")
BEFORE_VERB = re.compile(r"(?: (?:not|never|I|you|he|she|we|they))* (\w+)")


def why_poor(instance: Instance, wordnet: WordNet) -> str | None:
    near = instance.window(NEARBY_WORDS)
    if holds_object(near, wordnet):
        return "it holds the verb's object, which a substitute would lose"
    if _is_function_word(near, wordnet):
        return "it is a function word"
    return "it is a name" if _is_name(near, wordnet) else None


def holds_object(instance: Instance, wordnet: WordNet) -> bool:
    """As `turned the offer down` does."""
    words = instance.target.lower().split()
    if len(words) < 3 or words[-1] not in PARTICLES or wordnet.has(instance.lemma, instance.pos):
        return False
    is_object = usual_tag(words[1], "NN").startswith(("DT", "PRP", "NN"))
    verbs = inflection.lemmas(words[0], "v")
    return is_object and any(wordnet.has(f"{verb} {words[-1]}", "v") for verb in verbs)


def _is_function_word(instance: Instance, wordnet: WordNet) -> bool:
    word, lemma = instance.target.lower(), instance.lemma
    if instance.pos == "v" and lemma in AUXILIARIES:
        following = BEFORE_VERB.match(instance.right)
        return bool(following and usual_tag(following[1]).startswith("VB"))
    if lemma in ("be", "not"):
        return True
    if usual_tag(word, "NN")[:2] in (*PARTS_OF_SPEECH, "CD", "FW", "UH"):
        return False
    uses = sum(sense.count(lemma) for sense in wordnet.senses(lemma, instance.pos))
    return uses < OFTEN and not DETERMINER.search(instance.left)


def _is_name(instance: Instance, wordnet: WordNet) -> bool:
    """By its capital, or else by WordNet where a capital says nothing."""
    target = instance.target
    in_title = not LOWER_CASE_WORD.search(instance.text) and not instance.text.endswith((".", "?"))
    if target.istitle() and not opens_sentence(instance.left) and not in_title:
        return True
    if wordnet.has(instance.lemma, instance.pos):
        return instance.pos == "n" and wordnet.spelling(instance.lemma, "n").istitle()
    return usual_tag(target).startswith("NNP") and not usual_tag(target.lower())
