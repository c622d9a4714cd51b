"""What training minimises: the model's answers for a batch of targets, against their labels."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import embedding_bag, softplus

from lexsubcon.models.device import has_bf16
from lexsubcon.substitution.one_pass import head
from lexsubcon.substitution.one_pass.forms import MOST_PIECES, PARTS
from lexsubcon.substitution.one_pass.labels import Label
from lexsubcon.substitution.one_pass.table import Clues, Table

FIRST_SCORE_LOSS, PART_LOSS, USABLE_LOSS = 0.3, 0.3, 0.25  # beside the answer's


def right_rows(label: Label, table: Table) -> list[tuple[list[int], float]]:
    own = table.rows_of(table.word(label.word).forms.entries.ravel())
    found = ((map(table.row, forms), share) for forms, share in label.right)
    rows = (([r for r in each if r is not None and r not in own], share) for each, share in found)
    return [(each, share) for each, share in rows if each]


class Loss:
    def __init__(self, table: Table, decode: torch.nn.Module, device: str) -> None:
        self._table, self.decode, self._device = table, decode, device
        forms = table.forms
        self._kind, self._zipf = self._tensor(forms.kind).long(), self._tensor(forms.zipf)
        lengths = self._kind % MOST_PIECES + 1
        self._is_piece = torch.arange(MOST_PIECES, device=device) < lengths[:, None]
        self._pieces = self._tensor(forms.pieces.T).long()[self._is_piece]
        self._first_pieces = lengths.cumsum(0) - lengths
        self._vectors = self._tensor(table.vectors.floats())
        self._rounded = self._vectors.bfloat16() if has_bf16(device) else self._vectors

    def __call__(
        self, weights: Mapping[str, Tensor], states: Tensor, labels: list[Label]
    ) -> Tensor:
        pieces = self.decode(states[:, : states.shape[1] // 2])
        with torch.autocast(self._device, enabled=False):
            parts, part_loss = self._parts(weights, states, labels)
            clues = [
                self._table.find_clues(label.word, part, label.items)
                for label, part in zip(labels, parts, strict=True)
            ]
            known = ([getattr(e, name) for e in clues] for name in ("facts", "vector", "means"))
            wish = head.wish(weights, states, *(self._tensor(np.stack(each)) for each in known))
            first, final = self._answers(weights, wish, pieces.float().log_softmax(1), clues)
            return (
                self._answer_loss(final, labels)
                + FIRST_SCORE_LOSS * self._answer_loss(first, labels)
                + PART_LOSS * part_loss
                + USABLE_LOSS * self._usable_loss(weights, wish, final, labels)
            )

    def _parts(
        self, weights: Mapping[str, Tensor], states: Tensor, labels: Sequence[Label]
    ) -> tuple[list[int], Tensor]:
        """Where the labels allow several parts of speech, the model's own choice counts."""
        uses = np.vstack([self._table.word(each.word).forms.uses for each in labels])
        logits = head.part_logits(weights, states, self._tensor(head.log_uses(uses)))
        allowed = self._tensor([[p in e.parts for p in range(len(PARTS))] for e in labels])
        chances = logits.log_softmax(1).masked_fill(~allowed, head.RULED_OUT)
        return chances.argmax(1).tolist(), -chances.logsumexp(1).sum()

    def _answers(
        self, weights: Mapping[str, Tensor], wish: head.Wish, pieces: Tensor, clues: list[Clues]
    ) -> tuple[Tensor, Tensor]:
        """Log-probabilities before and after the second look. The last column is "none"."""
        shares, offsets = head.spelling_weights(weights, self._kind, self._zipf, self._is_piece.T)
        summed = embedding_bag(
            self._pieces,
            pieces.T.contiguous(),
            self._first_pieces,
            mode="sum",
            per_sample_weights=shares.T[self._is_piece],
        )
        spelt = summed.T + offsets
        logits = spelt + (wish.vector.to(self._rounded.dtype) @ self._rounded.T).float()
        linked = self._places([each.rows for each in clues])
        strengths = self._tensor(np.vstack([each.row_strengths for each in clues]))
        logits.index_put_(linked, (strengths * wish.links[linked[0]]).sum(1), accumulate=True)
        logits[self._places([each.own_rows for each in clues])] = head.RULED_OUT
        best = logits.topk(head.SHORTLIST).indices
        first = torch.cat([logits, wish.none[:, None]], 1).log_softmax(1)
        entries = self._table.forms.entries[best.cpu().numpy()]
        links = [each.strengths_for(own) for each, own in zip(clues, entries, strict=True)]
        changes = head.second_look(
            weights,
            wish.hidden,
            self._tensor(np.stack([each.vector for each in clues])),
            first.gather(1, best),
            spelt.gather(1, best),
            self._vectors[best],
            self._tensor(np.stack(links)),
        )
        return first, first.scatter_add(1, best, changes).log_softmax(1)

    def _answer_loss(self, chances: Tensor, labels: Sequence[Label]) -> Tensor:
        """Of an answer's possible forms, the likelier counts."""
        targets, rows, shares = [], [], []
        for target, label in enumerate(labels):
            right = right_rows(label, self._table) or [([-1], 1.0)]
            total = sum(share for _, share in right)
            targets += [[target]] * len(right)
            rows += [[each[0], each[min(1, len(each) - 1)]] for each, _ in right]
            shares += [share / total for _, share in right]
        found = chances[self._tensor(targets), self._tensor(rows)].amax(1)
        return -found @ self._tensor(shares).float()

    def _usable_loss(
        self, weights: Mapping[str, Tensor], wish: head.Wish, chances: Tensor, labels: list[Label]
    ) -> Tensor:
        """For the targets whose answers were judged."""
        rows, signs = list[list[int]](), list[int]()
        for label in labels:
            right = [] if label.wrong is None else [e[0] for e, _ in right_rows(label, self._table)]
            wrong = [row for row in map(self._table.row, label.wrong or ()) if row is not None]
            rows.append(right + wrong)
            signs += [-1] * len(right) + [1] * len(wrong)
        places = self._places(rows)
        odds = weights["usable_slope"] * chances[places] + wish.leniency[places[0]]
        return softplus(self._tensor(signs) * odds).sum()

    def _places(self, rows: Sequence[Any]) -> tuple[Tensor, Tensor]:
        """From some rows of the table for each target."""
        targets = np.repeat(np.arange(len(rows)), list(map(len, rows)))
        return self._tensor(targets), self._tensor(np.concatenate(rows).astype(np.int64))

    def _tensor(self, values: Any) -> Tensor:
        return torch.tensor(values, device=self._device)
