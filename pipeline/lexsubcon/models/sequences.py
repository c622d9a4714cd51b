"""What an encoder is shown: tokens with their positions, and which tokens each one may see."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Protocol, Self

import numpy as np
from numpy.typing import NDArray

from lexsubcon.core.vectors import Floats, as_array

HIDDEN = np.float32(-1e4)  # weighs exactly nothing after a softmax, and fits half precision
FILLER_TOKENS_PER_SEQUENCE = 128
FEWEST_FILLER_TOKENS = 12  # each part reads all the weights again


@dataclass(frozen=True)
class TokenSequence:
    ids: Sequence[int]
    # The tokens whose states are wanted.
    wanted: Sequence[int] | slice
    positions: Sequence[int] | None = None  # by default 0, 1, 2, ...
    second_segment: int | None = None  # where the second of two sentences starts
    visible: NDArray[np.bool_] | None = None  # [token, token that it sees]; by default all
    veiled: NDArray[np.bool_] | None = None  # the same, for what half of the heads don't see
    embeddings: Mapping[int, Floats] = field(default_factory=dict)  # in place of a token's own
    context: int = 0  # so many of the first tokens see no later one, and may be read apart


class Encoder(Protocol):
    tokenizer: Any
    max_tokens: int
    embeddings: Floats  # of the tokens, perhaps in half precision
    head: dict[str, Floats]  # the adapter's
    prepared: Path | None  # its folder, in int8

    @property
    def vocabulary(self) -> dict[str, int]:
        """A masked LM's lower-case words that are one piece, with their token ids."""

    def run(self, sequences: Sequence[TokenSequence]) -> list[Floats]:
        """For each sequence, its wanted states as [layer, token, width]. Layer 0 is the input.

        A masked LM may give its last layer alone.
        """

    def decode(self, states: Floats) -> Floats:
        """A masked LM's logits, from its last states."""


@dataclass(frozen=True)
class Batch:
    """Sequences as arrays, padded on the right with tokens that nothing sees."""

    embeddings: Floats
    positions: NDArray[np.int64]
    segments: NDArray[np.int64]
    bias: Floats  # added to the attention scores: [sequence, head, token, token that it sees]


@dataclass(frozen=True)
class Collator:
    words: Floats
    offset_bias: Floats | None  # MPNet's: [head, how far on the seen token is], 0 in the middle
    first_position: int
    last_segment: int
    heads: int

    @classmethod
    def of(cls, encoder: Any) -> Self:
        words, offset_bias = encoder.get_input_embeddings().weight, None
        if encoder.config.model_type == "mpnet":
            longest = words.new_empty(1, max_tokens(encoder))
            square = as_array(encoder.encoder.compute_position_bias(longest))[0]
            offset_bias = np.hstack([square[:, :0:-1, 0], square[:, 0]])
        # RoBERTa and MPNet count positions from just past their padding id.
        first_position = int(getattr(encoder.embeddings, "padding_idx", -1)) + 1
        last_segment = max(0, getattr(encoder.config, "type_vocab_size", 0) - 1)
        heads = encoder.config.num_attention_heads
        return cls(as_array(words), offset_bias, first_position, last_segment, heads)

    def __call__(self, sequences: Sequence[TokenSequence]) -> Batch:
        shape = (len(sequences), max(len(each.ids) for each in sequences))
        embeddings = np.zeros((*shape, self.words.shape[1]), np.float32)
        positions, segments = np.zeros(shape, np.int64), np.zeros(shape, np.int64)
        visible = np.zeros((*shape, shape[1]), np.bool_)
        for row, each in enumerate(sequences):
            length = len(each.ids)
            embeddings[row, :length] = self.words[list(each.ids)]
            for place, embedding in each.embeddings.items():
                embeddings[row, place] = embedding
            positions[row, :length] = each.positions or range(length)
            segments[row, each.second_segment or length : length] = self.last_segment
            visible[row, :, :length] = True
            if each.visible is not None:
                visible[row, :length, :length] = each.visible
        bias = np.where(visible, np.float32(0), HIDDEN)[:, None]
        if any(each.veiled is not None for each in sequences):
            bias = bias.repeat(self.heads, 1)
            for row, each in enumerate(sequences):
                if each.veiled is not None:
                    tokens, seen = np.nonzero(each.veiled)
                    bias[row, self.heads // 2 :, tokens, seen] = HIDDEN
        if self.offset_bias is not None:
            offsets = positions[:, None] - positions[:, :, None] + self.offset_bias.shape[1] // 2
            bias = bias + self.offset_bias.take(offsets, axis=1).swapaxes(0, 1)
        return Batch(embeddings, positions + self.first_position, segments, bias)


def filler_groups(fillers: list[list[int]], lanes: int = 1) -> Iterator[list[list[int]]]:
    """The fillers of one slot that share a sequence.

    Many are split, as attention is quadratic. So are fewer, if there are `lanes` to run the parts.
    """
    sizes = list(map(len, fillers))
    share = max(FEWEST_FILLER_TOKENS, sum(sizes) // lanes + max(sizes))
    group: list[list[int]] = []
    for tokens in fillers:
        if sum(map(len, group)) + len(tokens) > min(share, FILLER_TOKENS_PER_SEQUENCE):
            yield group
            group = []
        group.append(tokens)
    yield group


def max_tokens(encoder: Any) -> int:
    return int(encoder.config.max_position_embeddings)
