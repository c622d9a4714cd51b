"""A transformer's states for chosen words of a text, in any language that it knows."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from lexsubcon.core.errors import LexSubConError
from lexsubcon.core.instances import Span
from lexsubcon.core.vectors import Floats
from lexsubcon.models.runners import open_encoder
from lexsubcon.models.sequences import TokenSequence
from lexsubcon.models.wordpieces import MAX_TARGET_PIECES, token_ids

RESERVED_POSITIONS = 4  # two special tokens, and the two that RoBERTa leaves out


class WordEncoder:
    def __init__(self, folder: Path, device: str, precision: str) -> None:
        self._encoder = open_encoder(folder, device, precision)
        self._tokenizer, self.prepared = self._encoder.tokenizer, self._encoder.prepared
        self._room = self._encoder.max_tokens - RESERVED_POSITIONS

    def states(self, texts: Sequence[tuple[str, Sequence[Span]]]) -> list[Floats]:
        """For each text and its spans: [layer, span, width], each span's pieces averaged."""
        prepared = [self._prepare(text, spans) for text, spans in texts]
        outputs = self._encoder.run([sequence for sequence, _ in prepared])
        return [
            np.stack([pieces.mean(1) for pieces in np.split(output, ends[:-1], axis=1)], axis=1)
            for output, (_, ends) in zip(outputs, prepared, strict=True)
        ]

    def static(self, word: str) -> Floats:
        """The mean of the word's input embeddings."""
        ids = token_ids(self._tokenizer, [f" {word}"])[0] or [self._tokenizer.unk_token_id]
        vector: Floats = self._encoder.embeddings[ids].mean(0, np.float32)
        return vector

    def _prepare(self, text: str, spans: Sequence[Span]) -> tuple[TokenSequence, list[int]]:
        """Of a long text, the tokens nearest to the spans. Also where each span's pieces end."""
        tokenizer = self._tokenizer
        encoded = tokenizer(
            [text], add_special_tokens=False, return_offsets_mapping=True, verbose=False
        )
        starts, ends = np.reshape(encoded["offset_mapping"][0], (-1, 2)).T
        pieces = []
        for start, end in spans:
            pieces.append(np.flatnonzero((starts < end) & (ends > start))[:MAX_TARGET_PIECES])
            if not len(pieces[-1]):
                raise LexSubConError(f"the model reads nothing in the word {text[start:end]!r}")
        wanted = np.concatenate(pieces)
        distances = np.abs(np.arange(len(starts))[:, None] - wanted).min(1)
        kept = np.sort(np.argsort(distances, kind="stable")[: self._room])
        ids = np.array(encoded["input_ids"][0])[kept].tolist()
        sequence = TokenSequence(
            [tokenizer.cls_token_id, *ids, tokenizer.sep_token_id],
            (np.searchsorted(kept, wanted) + 1).tolist(),
        )
        return sequence, np.cumsum(list(map(len, pieces))).tolist()
