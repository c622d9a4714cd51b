"""The wide pool. No clue names a word, so what is learned from them carries over to new targets."""

from collections.abc import Callable, Mapping, Sequence
from itertools import takewhile
from operator import call, eq
from typing import Any, NamedTuple

import numpy as np
import polars as pl

from lexsubcon.core.instances import Instance
from lexsubcon.core.schemas import POOL
from lexsubcon.core.vectors import Floats
from lexsubcon.lexicon import inflection
from lexsubcon.lexicon.wordnet import Synset
from lexsubcon.models.proposal_lm import ProposalLM
from lexsubcon.models.toolkit import Toolkit
from lexsubcon.substitution.candidates.proposer import propose
from lexsubcon.substitution.candidates.wide_passes import read_target
from lexsubcon.substitution.candidates.wide_relations import Neighbourhood
from lexsubcon.substitution.candidates.wide_search import Search, likeness
from lexsubcon.substitution.candidates.word_table import NO_TOKEN, Words, vocabularies
from lexsubcon.substitution.senses import rank_senses

TRAINED_COLUMNS = {"trained_proposal": pl.List(pl.Float32), "offered": pl.List(pl.String)}


class Entry(NamedTuple):
    """What the dictionary and the word table say of a target, while the masked LM reads it."""

    senses: Sequence[tuple[Synset, float]]
    neighbourhood: Neighbourhood
    word: Words
    alike: Mapping[str, Floats]


def build_pool(
    instances: Sequence[Instance],
    toolkit: Toolkit,
    *,
    proposals: int,
    target_share: float,
    noise: float,
    sense_method: str,
    mix_window: int | None = None,
    trained_proposals: int | None = None,
) -> pl.DataFrame:
    """The paper's pool table, plus `clues`: for each clue's name, one value per word.

    If the trained proposer runs, it also has that one's score for each word, and its best words.
    """
    sources: list[Callable[[], Sequence[Any]]] = [
        lambda: _look_up(instances, toolkit, sense_method),  # first, as most of it needs no lane
        lambda: read_target(instances, toolkit, target_share, noise, mix_window),
        lambda: (
            [None] * len(instances) if trained_proposals is None else propose(instances, toolkit)
        ),
    ]

    def gather(found: tuple[Any, ...]) -> tuple[dict[str, Any], dict[str, Floats]]:
        instance, entry, readings, answer = found
        offered = answer.best(trained_proposals) if answer else []
        row, own, words = _gather(instance, readings, entry, toolkit, proposals, offered)
        if answer:
            row |= {"trained_proposal": answer.scores(words).tolist(), "offered": offered}
        return row, own

    by_instance = zip(instances, *toolkit.map(call, sources), strict=True)
    rows, clues = zip(*toolkit.map(gather, by_instance), strict=True)
    matrix = np.hstack([np.array(list(each.values()), np.float32) for each in clues])
    owners = pl.Series("owner", np.repeat(range(len(rows)), [len(each["words"]) for each in rows]))
    by_word = pl.DataFrame(matrix.T, schema=list(clues[0]), orient="row")
    table = by_word.group_by(owners, maintain_order=True).all().drop("owner")
    schema = {**POOL, **({} if trained_proposals is None else TRAINED_COLUMNS)}
    return pl.DataFrame(rows, schema=schema).with_columns(table.to_struct("clues"))


def _look_up(instances: Sequence[Instance], toolkit: Toolkit, sense_method: str) -> list[Entry]:
    senses, entries = rank_senses(instances, toolkit, sense_method), {}
    for pos, vocabulary in vocabularies(toolkit).items():
        if places := [place for place, each in enumerate(instances) if each.pos == pos]:
            words = vocabulary.look_up([instances[place].lemma for place in places], toolkit)
            for row, alike in enumerate(likeness(vocabulary.words, words)):
                own = senses[places[row]]
                entries[places[row]] = Entry(
                    own, Neighbourhood(own, toolkit.wordnet), words[[row]], alike
                )
    return [entries[place] for place in range(len(instances))]


def _gather(
    instance: Instance,
    readings: Mapping[str, Floats],
    entry: Entry,
    toolkit: Toolkit,
    proposals: int,
    offered: Sequence[str],
) -> tuple[dict[str, Any], dict[str, Floats], Words]:
    vocabulary = vocabularies(toolkit)[instance.pos]
    senses, neighbourhood, target, alike = entry
    own_forms = {instance.target.lower(), *target.forms[0]}
    search = Search(vocabulary, target, own_forms, readings, alike)
    sources = search.propose(proposals, neighbourhood)
    proposed = len(sources)
    sources |= {lemma: "trained" for lemma in offered if lemma not in sources}
    sources |= {lemma: "given" for lemma in instance.listed if lemma not in sources}

    words = vocabulary.look_up(list(sources), toolkit)
    scores = search.scores(words)
    clues = {f"{name}_gap": values - search.highest[name] for name, values in scores.items()}
    clues |= {name: scores[name] for name in ("concat", "embedding", "meaning", "like_best")}
    for name in ("concat", "mix"):
        clues[f"head_{name}_gap"] = readings[name][words.head_tokens].max(1) - search.highest[name]
    tokens = toolkit.fast_model("masked_lm", ProposalLM).vocabulary
    own = readings["concat"][tokens.get(instance.target.lower(), NO_TOKEN)]
    clues["target_concat"] = np.full(len(sources), own)
    support = np.exp(clues["blend_gap"].astype(np.float64) / 2)
    support[proposed:] = 0
    clues |= neighbourhood.clues(words, own_forms, support)
    clues |= _surface_clues(instance, target, words)

    mixup = [value if np.isfinite(value) else None for value in scores["mix"].tolist()]
    row = {
        "instance": instance.id,
        "senses": [{"synset": synset.name, "probability": share} for synset, share in senses],
        "words": [
            {"lemma": lemma, "source": source, "log_probability": value}
            for (lemma, source), value in zip(sources.items(), mixup, strict=True)
        ],
    }
    finite = {name: np.where(np.isfinite(each), each, np.nan) for name, each in clues.items()}
    return row, finite, words


def _surface_clues(instance: Instance, target: Words, words: Words) -> dict[str, Floats]:
    context = set(instance.text.lower().split())
    lemma = instance.lemma
    clues = {
        "zipf": words.zipf,
        "zipf_difference": words.zipf - target.zipf,
        "target_zipf": target.zipf,
        "uses": words.uses,
        "pos_share": words.pos_share,
        "pos": list(inflection.TAGS).index(instance.pos),
        "letters": [len(word) for word in words.lemma],
        "spaces": [word.count(" ") for word in words.lemma],
        "shared_prefix": [_shared_prefix(word, lemma) for word in words.lemma],
        "holds_target": [lemma in word for word in words.lemma],
        "in_context": [not context.isdisjoint(forms) for forms in words.forms],
    }
    return {name: np.full(len(words.lemma), each, np.float64) for name, each in clues.items()}


def _shared_prefix(word: str, other: str) -> int:
    return sum(takewhile(bool, map(eq, word, other)))
