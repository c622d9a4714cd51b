"""As much of a transformers tokenizer as the models use, without importing transformers."""

from collections.abc import Mapping, Sequence
from functools import lru_cache
from itertools import zip_longest
from pathlib import Path
from typing import Any

LONGEST_KEPT = 20  # characters: the same candidates come again and again


class Tokenizer:
    def __init__(self, path: Path, facts: Mapping[str, Any]) -> None:
        import tokenizers

        self._backend: Any = tokenizers.Tokenizer.from_file(str(path))
        self._backend.encode_special_tokens = True  # "[MASK]" in a user's text is text
        self._has_segments = "token_type_ids" in facts["tokenizer_outputs"]
        self._word_ids = lru_cache(maxsize=50_000)(self._ids)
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
        if not (add_special_tokens or return_offsets_mapping):
            ids = (self._word_ids(t) if len(t) <= LONGEST_KEPT else self._ids(t) for t in texts)
            return {"input_ids": list(map(list, ids))}
        inputs = zip_longest(texts, seconds)
        found = [self._backend.encode(*each, False, add_special_tokens) for each in inputs]
        encoded = {"input_ids": [each.ids for each in found]}
        if seconds and self._has_segments:
            encoded["token_type_ids"] = [each.type_ids for each in found]
        if return_offsets_mapping:
            encoded["offset_mapping"] = [each.offsets for each in found]
        return encoded

    def _ids(self, text: str) -> tuple[int, ...]:
        return tuple(self._backend.encode(text, add_special_tokens=False).ids)
