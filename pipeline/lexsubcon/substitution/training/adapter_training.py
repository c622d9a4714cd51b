"""Trains the slot encoder's and the proposer's adapters on the shares of the gold votes."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import astuple, dataclass
from pathlib import Path
from typing import Any

import numpy as np
import torch
from peft.helpers import disable_input_dtype_casting
from torch import Tensor

from lexsubcon.core.errors import LexSubConError
from lexsubcon.core.instances import Instance
from lexsubcon.lexicon.inflection import inflect
from lexsubcon.models.adapters import add_adapter, upper_layers, write_adapter
from lexsubcon.models.batching import TOKENS_PER_BATCH
from lexsubcon.models.device import has_bf16
from lexsubcon.models.floating import TorchRunner, decoder, load_encoder
from lexsubcon.models.loading import load_tokenizer
from lexsubcon.models.proposal_lm import longest_sentence
from lexsubcon.models.sequences import TokenSequence, max_tokens
from lexsubcon.models.slot_encoder import slot_fillers, with_slots
from lexsubcon.models.toolkit import Toolkit
from lexsubcon.models.wordpieces import WordPieces
from lexsubcon.substitution.candidates import proposer
from lexsubcon.substitution.candidates.word_table import vocabularies
from lexsubcon.substitution.features import trained_slot
from lexsubcon.substitution.features.trained_slot import LAYERS_READ
from lexsubcon.substitution.training.loop import Schedule, train
from lexsubcon.substitution.training.packing import wanted_states

RIVALS = 20  # an item's best candidates, which the slot encoder learns to order
MORE_GOLD = 4  # gold words from further down, which join them
FIRST_SCALE = 6.0
SEVERAL_PIECES = -1.0
OWN_SHARE, RANKERS_SHARE = 0.5, 0.6
# A head has few weights, which must move much further than the adapter's.
PACES = {"scale": 30, "direction": 5, "kinds": 20, "likeness": 200, "meaning": 1}


@dataclass(frozen=True)
class Lesson:
    instance: Instance
    candidates: Mapping[str, float]  # lemmas with their `learned` scores, the pruner's best first
    votes: Mapping[str, int]
    brackets: str = proposer.BRACKETS  # around the target, as the proposer reads it


@dataclass(frozen=True)
class Course:
    """How an adapter is trained, and where it goes."""

    schedule: Schedule
    rank: int
    adapter: Path
    checkpoint: Path


Head = Mapping[str, Tensor]
# One for each sequence, from its wanted states as [layer, token, width], by its index.
Losses = Callable[[Head, Mapping[int, Tensor]], Iterator[Tensor]]


def train_slot_encoder(lessons: Sequence[Lesson], toolkit: Toolkit, course: Course) -> list[str]:
    """Returns the precisions that it trained in."""
    folder, device = toolkit.folders[trained_slot.ROLE], toolkit.device
    encoder, _ = load_encoder(folder, device, predicts=False)
    tokenizer = WordPieces(load_tokenizer(folder), max_tokens(encoder))
    sequences, lengths, shares = [], [], []
    for lesson in lessons:
        instance, votes = lesson.instance, lesson.votes
        ranked = list(lesson.candidates)
        lemmas = ranked[:RIVALS] + [each for each in ranked[RIVALS:] if votes.get(each)][:MORE_GOLD]
        if any(map(votes.get, lemmas)):
            words = [inflect(lemma, instance.tag) for lemma in lemmas]
            sentence, fillers = slot_fillers(tokenizer, instance, words)
            sequences.append(with_slots(sentence, fillers))
            lengths.append([sentence.end - sentence.start, *map(len, fillers)])
            shares.append(_shares([votes.get(lemma, 0) for lemma in lemmas], device))

    def losses(head: Head, states: Mapping[int, Tensor]) -> Iterator[Tensor]:
        for index, pieces in states.items():
            sizes = torch.tensor(lengths[index])
            means = torch.diag(1 / sizes).repeat_interleave(sizes, 1).to(device)
            scores = trained_slot.slot_scores(means @ pieces, torch.arange(len(sizes) - 2), head)
            yield torch.nn.functional.cross_entropy(scores, shares[index])

    head = {
        "scale": torch.tensor(FIRST_SCALE),
        "direction": torch.zeros(encoder.config.hidden_size),
    }
    return _train(encoder, head, sequences, losses, course)


def train_proposer(lessons: Sequence[Lesson], toolkit: Toolkit, course: Course) -> list[str]:
    """Its softmax is over the common words, so a gold word outside them teaches nothing."""
    folder, device = toolkit.folders[proposer.ROLE], toolkit.device
    model, _ = load_encoder(folder, device, predicts=True)
    tokenizer = WordPieces(load_tokenizer(folder), longest_sentence(max_tokens(model)))
    decode, common = decoder(model.requires_grad_(False)), vocabularies(toolkit)
    spellings, vectors = {}, {}
    for pos, vocabulary in common.items():
        arrays = astuple(proposer.Spellings.of(vocabulary.words, tokenizer))
        spellings[pos] = proposer.Spellings(*(torch.tensor(each, device=device) for each in arrays))
        vectors[pos] = torch.tensor(vocabulary.words.vector.floats(), device=device)
    sequences, answers = [], list[tuple[Any, ...]]()
    for lesson in lessons:
        instance, vocabulary = lesson.instance, common[lesson.instance.pos]
        target = vocabulary.look_up([instance.lemma], toolkit)
        others = vocabulary.others(target.forms[0])
        rows = {w: vocabulary.rows.get(w) for w in (*lesson.candidates, *lesson.votes)}
        known = {lemma: row for lemma, row in rows.items() if row is not None and others[row]}
        if any(votes := [lesson.votes.get(lemma, 0) for lemma in known]):
            sequences.append(proposer.question(instance, tokenizer, lesson.brackets))
            learned = [lesson.candidates[lemma] for lemma in known if lemma in lesson.candidates]
            arrays = (
                target.vector.floats()[0],
                np.flatnonzero(~others),
                list(known.values()),
                learned,
            )
            tensors = (torch.tensor(each, device=device) for each in arrays)
            answers.append((instance.pos, _shares(votes, device), *tensors))

    def losses(head: Head, states: Mapping[int, Tensor]) -> Iterator[Tensor]:
        last = torch.stack([each[-1, 0] for each in states.values()])
        for index, state, prediction in zip(
            states, last, decode(last).log_softmax(-1), strict=True
        ):
            pos, shares, target, excluded, rows, learned = answers[index]
            meaning = proposer.wanted_meaning(state, target, head)
            logits = spellings[pos].logits(prediction, head["kinds"]) + vectors[pos] @ meaning
            logits[excluded] = -torch.inf
            own, count = logits.log_softmax(0)[rows], len(learned)
            # The second term teaches it what the ranker doesn't know already.
            together = (OWN_SHARE * own[:count] + RANKERS_SHARE * learned).log_softmax(0)
            yield -own @ shares - together @ shares[:count]

    kinds = torch.zeros(proposer.KINDS, 4)
    kinds[1:, 0] = SEVERAL_PIECES
    meaning = torch.zeros(vectors["n"].shape[1], model.config.hidden_size)
    head = {"kinds": kinds, "likeness": torch.tensor(0.0), "meaning": meaning}
    return _train(model.base_model, head, sequences, losses, course)


def _train(
    encoder: Any,
    first_head: Head,
    sequences: Sequence[TokenSequence],
    losses: Losses,
    course: Course,
) -> list[str]:
    if not sequences:
        raise LexSubConError("no gold substitute was proposed: are they English lemmas?")
    device, runner = encoder.device.type, TorchRunner(encoder)
    if device == "cpu":
        encoder.set_attn_implementation("eager")  # its gradient is far quicker on short texts
    torch.manual_seed(course.schedule.seed)  # for the adapter's first weights
    add_adapter(encoder, course.rank, upper_layers(encoder))
    slowed = {name: (each / PACES[name]).to(device) for name, each in first_head.items()}
    weights = torch.nn.ParameterDict(slowed)

    def head() -> dict[str, Tensor]:
        return {name: weights[name] * PACES[name] for name in first_head}

    def summed_loss(part: list[int]) -> Tensor:
        # Under autocast, peft's own casts would only copy each input to fp32 and back.
        with disable_input_dtype_casting(encoder):
            found = wanted_states(runner, [sequences[index] for index in part], LAYERS_READ)
        states = dict(zip(part, found, strict=True))
        with torch.autocast(device, enabled=False):
            return torch.stack(list(losses(head(), states))).sum()

    precisions = train(
        torch.nn.ModuleList([encoder, weights]),
        [len(each.ids) for each in sequences],
        summed_loss,
        course.schedule,
        bf16=has_bf16(device),
        tokens_per_part=TOKENS_PER_BATCH,
        checkpoint=course.checkpoint,
    )
    write_adapter(course.adapter, encoder, head())
    return precisions


def _shares(votes: Sequence[int], device: str) -> Tensor:
    """Squared, as a word that only one annotator gave is often a loose one."""
    squares = torch.tensor(votes, device=device) ** 2
    return squares / squares.sum()
