"""Reads a short text with only those of a huge vocabulary's pieces that occur in it.

A multilingual tokenizer takes a second to load, and no other piece can change how the text is cut.
"""

import json
from pathlib import Path
from typing import Any

from tokenizers import Tokenizer

from lexsubcon.io.lookup import Entries, Lookup
from lexsubcon.io.prepared import checksum

OUTLINE = ""  # the key of all but the vocabulary


class Excerpts:
    def __init__(self, path: Path) -> None:
        self._pieces = Lookup("pieces", checksum(path), lambda: _entries(path))
        self._outline = self._pieces.get(OUTLINE)
        self.is_usable = self._outline is not None

    def encode(self, text: str) -> tuple[list[int], list[tuple[int, int]]]:
        """The ids and offsets, without special tokens."""
        always, longest = self._outline["always"], self._outline["longest"]
        bare = self._tokenizer(always)
        normal = bare.normalizer.normalize_str(text) if bare.normalizer else text
        prefixes = {"", self._outline["tokenizer"]["model"].get("continuing_subword_prefix", "")}
        parts = {
            prefix + word[start:end]
            for word, _ in bare.pre_tokenizer.pre_tokenize_str(normal)
            for start in range(len(word))
            for end in range(start + 1, min(len(word), start + longest) + 1)
            for prefix in prefixes
        }
        found = {part: entry for part in parts if (entry := self._pieces.get(part))}
        pieces = always | found
        encoded = self._tokenizer(pieces).encode(text, add_special_tokens=False)
        ids = [number for number, _ in pieces.values()]
        return [ids[place] for place in encoded.ids], encoded.offsets

    def _tokenizer(self, pieces: dict[str, Any]) -> Any:
        """Its ids are the pieces' places. The first is the unknown one."""
        whole = self._outline["tokenizer"]
        vocabulary: dict[str, Any] = {"vocab": {piece: place for place, piece in enumerate(pieces)}}
        if whole["model"]["type"] == "Unigram":
            vocabulary = {"vocab": [[p, score] for p, (_, score) in pieces.items()], "unk_id": 0}
        return Tokenizer.from_str(json.dumps(whole | {"model": whole["model"] | vocabulary}))


def _entries(path: Path) -> Entries:
    """Each piece with its id and score. None for a kind of tokenizer that needs more than those."""
    whole = json.loads(path.read_bytes())
    model, vocabulary = whole["model"], whole["model"].pop("vocab")
    is_plain = all(each["special"] for each in whole["added_tokens"]) and whole["pre_tokenizer"]
    if is_plain and model["type"] == "WordPiece":
        pieces = {piece: (number, 0) for piece, number in vocabulary.items()}
        unknown = model["unk_token"]
    elif is_plain and model["type"] == "Unigram" and not model["byte_fallback"]:
        pieces = {piece: (number, score) for number, (piece, score) in enumerate(vocabulary)}
        unknown = vocabulary[model["unk_id"]][0]
    else:
        return []
    rarest = min(pieces, key=lambda piece: pieces[piece][1])  # it sets the unknown one's score
    outline = {
        "tokenizer": whole | {"added_tokens": [], "post_processor": None},
        "always": {piece: pieces[piece] for piece in (unknown, rarest)},
        "longest": max(map(len, pieces)),
    }
    return (pieces | {OUTLINE: outline}).items()
