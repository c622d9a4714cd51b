"""Which of a text's targets may be replaced in a variant, and which words may come in."""

from collections.abc import Iterable, Iterator

from lexsubcon.augmentation.passages import Passage
from lexsubcon.core.instances import Span
from lexsubcon.lexicon.expressions import WORD
from lexsubcon.substitution.wording.targets import TargetFinder, all_lemmas, coverage, is_fixed


class Eligibility:
    def __init__(self, finder: TargetFinder, protected: Iterable[str]) -> None:
        self._finder = finder
        phrases = {tuple(WORD.findall(each.lower())) for each in protected} - {()}
        self._phrases = {each for each in phrases if len(each) > 1}
        self._lengths = set(map(len, self._phrases))
        self._words = {lemma for (word,) in phrases - self._phrases for lemma in all_lemmas(word)}

    def frozen(self, passage: Passage) -> bytearray:
        """For each character, whether a label, code, an expression or a protected phrase has it."""
        text = passage.text
        spans = [*passage.labelled, *self._finder.fixed_spans(text), *self._phrase_spans(text)]
        return coverage(text, spans)

    def targets(self, passage: Passage, frozen: bytearray) -> list[Span]:
        """Nobody reads the variants, so expressions stay as they are."""
        text, tokens = passage.text, None if passage.tokens is None else set(passage.tokens)
        return [
            (start, end)
            for start, end in ((each.start, each.end) for each in self._finder.find(text))
            if not any(frozen[start:end])
            and (tokens is None or (start, end) in tokens)
            and not self._is_protected(text[start:end].lower())
        ]

    def admits(self, substitute: str) -> bool:
        words = tuple(WORD.findall(substitute))
        is_plain = substitute.islower() and all(map(str.isalpha, words))
        is_barred = any(is_fixed(word) or self._is_protected(word) for word in words)
        return is_plain and words not in self._phrases and not is_barred

    def _is_protected(self, word: str) -> bool:
        return not self._words.isdisjoint(all_lemmas(word))

    def _phrase_spans(self, text: str) -> Iterator[Span]:
        found = list(WORD.finditer(text))
        words = [each[0].lower() for each in found]
        for length in self._lengths:
            for first in range(len(words) - length + 1):
                if tuple(words[first : first + length]) in self._phrases:
                    yield found[first].start(), found[first + length - 1].end()


def lemmas_in(*texts: str) -> set[str]:
    words = {word for text in texts for word in WORD.findall(text.lower())}
    return {lemma for word in words for lemma in all_lemmas(word)}
