"""Why a target has no good substitute."""

import re
from functools import lru_cache

from lexsubcon.core.instances import Instance
from lexsubcon.lexicon import inflection
from lexsubcon.lexicon.english import other_language
from lexsubcon.lexicon.expressions import PARTICLES, Expressions
from lexsubcon.lexicon.function_words import CONNECTIVES, FUNCTION_WORDS
from lexsubcon.lexicon.wordnet import WordNet
from lexsubcon.substitution.one_pass.questions import passage_around
from lexsubcon.substitution.wording.fitting import LOOK_BACK, opens_sentence

POOR_BELOW = 0.2  # the confidence of the best proposal
NEARBY_WORDS = 6
SHORT_PASSAGE = 40  # characters, which say too little of their language
LOWER_CASE_WORD = re.compile(r"\b[a-z]{4}")  # a title has none that long
AUXILIARIES = ("be", "have", "do", "not")
FOREIGN = "its sentence is not English"


def why_untouchable(instance: Instance, wordnet: WordNet) -> str | None:
    """Nothing is proposed for these, as the model has never been taught them."""
    first, last = passage_around(instance.text, instance.start, instance.end)
    more = SHORT_PASSAGE * (last - first < SHORT_PASSAGE)
    if language := _other_language(instance.text[max(0, first - more) : last + more]):
        return f"{FOREIGN}, and looks like {language}"
    if _holds_object(instance, wordnet):
        return "it holds the verb's object, which a substitute would lose"
    return None


def why_poor(instance: Instance, wordnet: WordNet, expressions: Expressions) -> str:
    """The likeliest reason why the model has no confident answer."""
    if instance.target.lower() in FUNCTION_WORDS or instance.lemma in AUXILIARIES:
        return "it is a function word"
    if _is_name(instance.window(NEARBY_WORDS), wordnet):
        return "it is a name"
    if expression := expressions.around(instance):
        return f"it is part of the expression '{expression}'"
    return "no other word is likely to fit here"


_other_language = lru_cache(maxsize=64)(other_language)


def _holds_object(instance: Instance, wordnet: WordNet) -> bool:
    """As `turned the offer down` does."""
    words = instance.target.lower().split()
    if len(words) < 3 or words[-1] not in PARTICLES or words[1] in CONNECTIVES | PARTICLES:
        return False
    verbs = inflection.lemmas(words[0], "v")
    is_listed = any(wordnet.has(" ".join([verb, *words[1:]]), "v") for verb in verbs)
    return not is_listed and any(wordnet.has(f"{verb} {words[-1]}", "v") for verb in verbs)


def _is_name(instance: Instance, wordnet: WordNet) -> bool:
    """By its capital, or else by WordNet where a capital says nothing."""
    target = instance.target
    in_title = not LOWER_CASE_WORD.search(instance.text) and not instance.text.endswith((".", "?"))
    if target.istitle() and not opens_sentence(instance.left[-LOOK_BACK:]) and not in_title:
        return True
    if wordnet.has(instance.lemma, instance.pos):
        return instance.pos == "n" and wordnet.spelling(instance.lemma, "n").istitle()
    return target.istitle()
