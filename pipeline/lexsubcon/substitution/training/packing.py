"""Runs a batch with several sequences in each row, so that training spends no time on padding."""

from collections.abc import Sequence

import numpy as np
import torch
from scipy.linalg import block_diag
from torch import Tensor

from lexsubcon.models.floating import TorchRunner
from lexsubcon.models.sequences import TokenSequence

TOKENS_PER_ROW = 110  # longer rows fill more evenly, but attention is quadratic


def wanted_states(runner: TorchRunner, sequences: Sequence[TokenSequence]) -> Sequence[Tensor]:
    """For each sequence, its wanted states in the last layer, as [token, width].

    The sequences are of one segment, and have no embeddings of their own.
    """
    sizes = [len(each.ids) for each in sequences]
    count = np.clip(round(sum(sizes) / TOKENS_PER_ROW), 1, len(sequences))
    rows: list[list[TokenSequence]] = [[] for _ in range(count)]
    filled, places = np.zeros(count, int), {}
    for index in np.argsort(sizes, kind="stable")[::-1]:
        row, sequence = filled.argmin(), sequences[index]
        places[index] = [(row, filled[row] + at) for at in np.arange(sizes[index])[sequence.wanted]]
        rows[row].append(sequence)
        filled[row] += sizes[index]
    wanted = [places[index] for index in range(len(sequences))]
    in_row, in_column = np.concatenate(wanted).T
    last = runner.forward(list(map(_joined, rows)))[-1]
    return torch.split(last[in_row, in_column].float(), list(map(len, wanted)))


def _joined(sequences: Sequence[TokenSequence]) -> TokenSequence:
    """Each keeps its own positions, and sees none of the others."""
    ids, positions, visible, veiled = list[int](), list[int](), [], []
    for each in sequences:
        size = len(each.ids)
        ids += each.ids
        positions += each.positions or range(size)
        everything = np.ones((size, size), np.bool_)
        visible.append(everything if each.visible is None else each.visible)
        veiled.append(~everything if each.veiled is None else each.veiled)
    return TokenSequence(
        ids, [], positions, visible=block_diag(*visible), veiled=block_diag(*veiled)
    )
