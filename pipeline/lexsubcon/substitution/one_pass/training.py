"""Trains the adapter and the head."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

import torch
from peft.helpers import disable_input_dtype_casting
from torch import Tensor

from lexsubcon.models.adapters import add_adapter, upper_layers, write_adapter
from lexsubcon.models.batching import TOKENS_PER_BATCH
from lexsubcon.models.device import has_bf16
from lexsubcon.models.floating import TorchRunner, decoder, load_encoder
from lexsubcon.models.loading import load_tokenizer
from lexsubcon.models.sequences import max_tokens
from lexsubcon.models.toolkit import Toolkit
from lexsubcon.models.wordpieces import WordPieces
from lexsubcon.substitution.one_pass.corpus import Lesson
from lexsubcon.substitution.one_pass.forms import KINDS, MOST_PIECES, PARTS
from lexsubcon.substitution.one_pass.labels import Label, Labeller, store
from lexsubcon.substitution.one_pass.loss import Loss, right_rows
from lexsubcon.substitution.one_pass.questions import Question, ask, passage_around
from lexsubcon.substitution.one_pass.table import FACTS, LINKS, Table
from lexsubcon.substitution.one_pass.table_files import ROLE
from lexsubcon.substitution.training.loop import Schedule, train
from lexsubcon.substitution.training.packing import wanted_states

HIDDEN_UNITS = 96
USUAL_TARGETS = 4  # in a sentence
OWN_REPEATS = 2  # a dataset's items are few beside the corpus's
# These weights are few, and must move much further than the adapter's.
PACES = {"pieces": 8, "offsets": 30, "links": 60, "means": 40, "likeness": 50, "usual_levels": 50}
PACES |= {"part_uses": 10, "usable_slope": 10, "look_links": 10, "look_out": 5}
PACES |= {"look_first": 10, "look_spelt": 10, "look_cosine": 10, "look_vectors": 2}


@dataclass(frozen=True)
class Course:
    """How an adapter is trained, and where it goes."""

    schedule: Schedule
    rank: int
    adapter: Path
    checkpoint: Path


class Example(NamedTuple):
    question: Question
    labels: Sequence[Label]


def train_adapter(
    corpus: Sequence[Lesson], own: Sequence[Lesson], toolkit: Toolkit, course: Course
) -> list[str]:
    """`own` are a dataset's sentences. Returns the precisions that it trained in."""
    folder, device = toolkit.folders[ROLE], toolkit.device
    labeller, lessons = Labeller(toolkit.wordnet), [*corpus, *own]
    labels = list(map(labeller.labels, lessons))
    stored, labels = store(labeller.choose_words(e for each in labels for e in each), labels)
    model, _ = load_encoder(folder, device, predicts=True)
    tokenizer, encoder = load_tokenizer(folder), model.base_model
    table = Table(stored, toolkit, WordPieces(tokenizer, max_tokens(model)))
    repeats = [1] * len(corpus) + [OWN_REPEATS] * len(own)
    examples = [
        example
        for lesson, its_labels, count in zip(lessons, labels, repeats, strict=True)
        for example in _examples(lesson, its_labels, table, tokenizer) * count
    ]
    runner = TorchRunner(encoder)
    loss = Loss(table, decoder(model.requires_grad_(False)), device)
    if device == "cpu":
        encoder.set_attn_implementation("eager")  # its gradient is far quicker on short texts
    torch.manual_seed(course.schedule.seed)  # for the first weights
    add_adapter(encoder, course.rank, upper_layers(encoder))
    first = _first_weights(2 * model.config.hidden_size, table.vectors.codes.shape[1])
    slowed = torch.nn.ParameterDict({n: (w / PACES.get(n, 1)).to(device) for n, w in first.items()})

    def weights() -> dict[str, Tensor]:
        return {name: slowed[name] * PACES.get(name, 1) for name in first}

    def summed_loss(part: list[int]) -> Tensor:
        questions = [examples[index].question for index in part]
        # Under autocast, peft's own casts would only copy each input to fp32 and back.
        with disable_input_dtype_casting(encoder):
            found = wanted_states(runner, [each.sequence for each in questions])
        states = [pair for q, own in zip(questions, found, strict=True) for pair in q.states(own)]
        taught = [label for index in part for label in examples[index].labels]
        return loss(weights(), torch.stack(list(map(torch.cat, states))), taught) / USUAL_TARGETS

    precisions = train(
        torch.nn.ModuleList([encoder, slowed, loss.decode]),
        [len(each.question.sequence.ids) for each in examples],
        summed_loss,
        course.schedule,
        bf16=has_bf16(device),
        tokens_per_part=TOKENS_PER_BATCH,
        checkpoint=course.checkpoint,
    )
    write_adapter(course.adapter, encoder, weights(), stored)
    return precisions


def _examples(
    lesson: Lesson, labels: Sequence[Label], table: Table, tokenizer: Any
) -> list[Example]:
    """A target teaches nothing if the table has none of its substitutes."""
    passages: dict[tuple[int, int], list[Any]] = {}
    for mark, label in zip(lesson.marks, labels, strict=True):
        if not label.right or right_rows(label, table):
            first, last = passage_around(lesson.text, mark.start, mark.end)
            span = (mark.start - first, mark.end - first)
            passages.setdefault((first, last), []).append((span, label))
    return [
        Example(ask(tokenizer, lesson.text[first:last], [s for s, _ in own]), [e for _, e in own])
        for (first, last), own in passages.items()
    ]


def _first_weights(states: int, components: int) -> dict[str, Tensor]:
    lengths = torch.arange(KINDS)[:, None] % MOST_PIECES + 1
    offsets = torch.zeros(KINDS, 2)
    offsets[1:, 0] = -3
    weights = {
        "pieces": (torch.arange(MOST_PIECES) < lengths) / lengths,
        "offsets": offsets,
        "likeness": torch.full((components,), 6.0),
        "links": torch.zeros(len(LINKS)),
        "means": torch.zeros(len(LINKS)),
        "usual_levels": torch.tensor([8.0, 3.0]),
        "usable_slope": torch.tensor(0.7),
        "part": torch.zeros(states, len(PARTS)),
        "part_uses": torch.tensor(0.5),
        "look_links": torch.randn(len(LINKS), HIDDEN_UNITS) * 0.4,
        "look_out": torch.zeros(HIDDEN_UNITS),
    }
    for name in ("first", "spelt", "cosine"):
        weights[f"look_{name}"] = torch.randn(HIDDEN_UNITS) * 0.4
    for name in ("vectors", "products"):
        weights[f"look_{name}"] = torch.randn(components, HIDDEN_UNITS) * 0.03
    read = {"meaning": components, "gates": 2 * len(LINKS) + 1, "hidden": HIDDEN_UNITS, "levels": 2}
    for name, size in read.items():
        weights |= {name: torch.zeros(states, size), f"{name}_facts": torch.zeros(FACTS, size)}
    return weights
