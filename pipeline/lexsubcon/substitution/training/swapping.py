"""More lessons for the proposer, in which a target and a gold substitute have changed places."""

from collections import Counter
from collections.abc import Container, Iterator

from lexsubcon.lexicon.inflection import inflect
from lexsubcon.substitution.training.adapter_training import Lesson

FEWEST_VOTES = 2  # one annotator's word may fit too loosely to stand as the target
WINDOW = 6  # words, so that training takes less time
# Nobody voted on a swap. Its own brackets let the proposer learn the words but not the bias.
BRACKETS = "{}"


def swapped(lesson: Lesson, count: int, common: Container[str]) -> Iterator[Lesson]:
    """One for each of the `count` best substitutes that is `common`. The target gets its votes."""
    instance = lesson.instance
    for lemma, votes in Counter(lesson.votes).most_common(count):
        if votes >= FEWEST_VOTES and lemma in common and lemma != instance.lemma:
            others = {word: own for word, own in lesson.votes.items() if word != lemma}
            changed = instance.substituted(lemma, inflect(lemma, instance.tag)).window(WINDOW)
            yield Lesson(changed, {}, others | {instance.lemma: votes}, BRACKETS)
