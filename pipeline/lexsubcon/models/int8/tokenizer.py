"""As much of a transformers tokenizer as the models use, without importing transformers."""

from collections.abc import Mapping, Sequence
from functools import cached_property, lru_cache
from itertools import zip_longest
from pathlib import Path
from typing import Any

import tokenizers

from lexsubcon.models.int8.excerpts import Excerpts

LONGEST_KEPT = 20  # characters: the same candidates come again and again
HUGE_FILE = 6_000_000  # bytes, which hold some 200,000 pieces
EXCERPTED_CHARACTERS = 1000  # past these, loading a huge vocabulary pays


class Tokenizer:
    def __init__(self, path: Path, facts: Mapping[str, Any]) -> None:
        self._path, self._characters_read = path, 0
        self._excerpts = Excerpts(path) if path.stat().st_size > HUGE_FILE else None
        self._has_segments = "token_type_ids" in facts["tokenizer_outputs"]
        self._read_word = lru_cache(maxsize=50_000)(self._read)
        vars(self).update(facts["special_tokens"])

    def __call__(
        self,
        texts: Sequence[str],
        seconds: Sequence[str] = (),
        *,
        add_special_tokens: bool = True,
        return_offsets_mapping: bool = False,
        **_: object,  # whether it truncates was set when it was prepared
    ) -> dict[str, list[Any]]:
        if not add_special_tokens:
            read = [(self._read_word if len(t) <= LONGEST_KEPT else self._read)(t) for t in texts]
            offsets = {"offset_mapping": [own for _, own in read]} if return_offsets_mapping else {}
            return {"input_ids": [list(ids) for ids, _ in read], **offsets}
        found = [self._backend.encode(*each) for each in zip_longest(texts, seconds)]
        encoded = {"input_ids": [each.ids for each in found]}
        if seconds and self._has_segments:
            encoded["token_type_ids"] = [each.type_ids for each in found]
        return encoded

    @cached_property
    def _backend(self) -> Any:
        backend = tokenizers.Tokenizer.from_file(str(self._path))
        backend.encode_special_tokens = True  # "[MASK]" in a user's text is text
        return backend

    def _read(self, text: str) -> tuple[list[int], list[tuple[int, int]]]:
        self._characters_read += len(text)
        excerpts = self._excerpts
        if excerpts and excerpts.is_usable and self._characters_read <= EXCERPTED_CHARACTERS:
            return excerpts.encode(text)
        encoded = self._backend.encode(text, add_special_tokens=False)
        return encoded.ids, encoded.offsets
