"""A masked language model's tokenizer, seen from one word's place in a sentence."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from lexsubcon.core.instances import Instance

MAX_TARGET_PIECES = 32


@dataclass(frozen=True)
class Encoding:
    """Token ids, of which `ids[start:end]` are the target's pieces."""

    ids: list[int]
    start: int
    end: int


class WordPieces:
    def __init__(self, tokenizer: Any, longest_sequence: int) -> None:
        self._tokenizer = tokenizer
        self.mask_id: int = self._tokenizer.mask_token_id
        # Two special tokens, and the two positions that RoBERTa reserves.
        self._context_pieces = (longest_sequence - 4 - MAX_TARGET_PIECES) // 2

    def encode(self, instance: Instance, words: Sequence[str]) -> list[Encoding]:
        """The sentence once for each of `words` in the target's place, in the same context."""
        left = instance.left.rstrip()
        space = "" if left == instance.left else " "
        before, after, *middles = token_ids(
            self._tokenizer, [left, instance.right, *(space + w for w in words)]
        )
        before = [self._tokenizer.cls_token_id, *before[-self._context_pieces :]]
        after = [*after[: self._context_pieces], self._tokenizer.sep_token_id]
        middles = self._as_targets(middles)
        return [
            Encoding(before + ids + after, len(before), len(before) + len(ids)) for ids in middles
        ]

    def pieces(self, words: Sequence[str]) -> list[list[int]]:
        """Each word's token ids, as in the middle of a sentence."""
        spaced = [f" {word}" for word in words]
        return self._as_targets(token_ids(self._tokenizer, spaced)) if words else []

    def _as_targets(self, words: list[list[int]]) -> list[list[int]]:
        return [ids[:MAX_TARGET_PIECES] or [self._tokenizer.unk_token_id] for ids in words]


def token_ids(tokenizer: Any, texts: list[str]) -> Any:
    return tokenizer(texts, add_special_tokens=False, verbose=False)["input_ids"]


def whole_words(tokenizer: Any) -> dict[str, int]:
    """The lower-case words that are one piece, with their token ids."""
    tokens = [[token] for token in range(len(tokenizer))]
    pieces = tokenizer.batch_decode(tokens, clean_up_tokenization_spaces=False)
    words = sorted({word for word in map(str.strip, pieces) if word.isalpha() and word.islower()})
    encoded = token_ids(tokenizer, [f" {word}" for word in words])
    return {
        word: ids[0]
        for word, ids in zip(words, encoded, strict=True)
        if len(ids) == 1 and ids[0] != tokenizer.unk_token_id
    }
