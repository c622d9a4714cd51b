"""How WordNet relates a word to the target, weighted by how likely the senses involved are."""

import re
from collections.abc import Iterable, Sequence

import numpy as np
import polars as pl

from lexsubcon.core.vectors import Floats
from lexsubcon.lexicon.wordnet import Synset, WordNet
from lexsubcon.substitution.candidates.word_table import NO_SYNSET, Words

# How far a word that is related like this speaks for the sense.
CLOSENESS = {
    "synonym": 1.0,
    "hypernym": 0.5,
    "similar": 0.5,
    "hyponym": 0.25,
    "sister": 0.25,
    "kin": 0.0,
    "grandparent": 0.0,
    "antonym": 0.0,
}
RELATIONS = list(CLOSENESS)
UNSUPPORTED_SENSE = 0.02


class Neighbourhood:
    """The synsets around each of a target's senses."""

    def __init__(self, senses: Sequence[tuple[Synset, float]], wordnet: WordNet) -> None:
        self._wordnet = wordnet
        self._senses = [synset for synset, _ in senses]
        self._probabilities = np.array([probability for _, probability in senses])
        links = [
            (RELATIONS.index(relation), sense, wordnet.synset(name).row)
            for sense, synset in enumerate(self._senses)
            for relation, names in _related(synset, wordnet).items()
            for name in names
        ]
        self._relation, self._sense, self._synset = np.array(links, np.int64).reshape(-1, 3).T

    def synsets(self, relation: str) -> list[int]:
        return list(self._synset[self._relation == RELATIONS.index(relation)])

    def clues(self, words: Words, own_forms: set[str], support: Floats) -> dict[str, Floats]:
        """`support` is how far each word may vote for the senses that it is related to."""
        synsets, priors = np.concatenate(list(words.synsets)), np.concatenate(list(words.priors))
        sizes = np.array(list(map(len, words.synsets)))
        firsts = np.cumsum(sizes) - sizes
        linked = self._linked(synsets)
        # Both are [relation, target's sense, word].
        holds = np.maximum.reduceat(linked, firsts, axis=2)
        likely = np.add.reduceat(linked * priors, firsts, axis=2)
        chosen = self._probabilities
        clues = {"senses": (sizes - (synsets[firsts] == NO_SYNSET)).astype(np.float64)}
        clues["target_senses"] = np.full(len(sizes), len(self._senses), np.float64)
        for index, relation in enumerate(RELATIONS):
            clues[f"{relation}_of_sense"] = chosen @ holds[index]
            clues[f"{relation}_of_both_senses"] = chosen @ likely[index]

        closeness = np.array(list(CLOSENESS.values()))[:, None, None]
        close = (closeness * holds).max(0)
        voted = np.sqrt(chosen) * (close @ support + UNSUPPORTED_SENSE)
        voted /= voted.sum() or 1
        clues["close_to_voted_sense"] = voted @ close
        clues["likely_close_to_voted_sense"] = voted @ (closeness * likely).sum(0)
        clues["synonym_of_voted_sense"] = voted @ likely[RELATIONS.index("synonym")]

        named = self._named_in_definitions(words)
        clues |= {"in_definitions": named.sum(0), "in_definition_of_sense": chosen @ named}
        rows = self._wordnet.texts[np.maximum(synsets, 0)]
        pattern = "|".join(rf"(?-u:\b){pl.escape_regex(form)}(?-u:\b)" for form in own_forms)
        names_target = rows["definition"].str.contains(pattern).to_numpy()
        clues["defined_by_target"] = np.add.reduceat(names_target * priors, firsts)
        topics = np.array([synset.topic for synset in self._senses], object)
        same_topic = np.equal.outer(topics, rows["topic"].to_numpy()).astype(np.float64)
        clues["same_topic"] = np.add.reduceat(chosen @ same_topic * priors, firsts)
        return clues

    def _linked(self, synsets: np.ndarray) -> Floats:
        """1 at [relation, target's sense, one of `synsets`] where the relation holds."""
        distinct, places = np.unique(synsets, return_inverse=True)
        at = np.minimum(np.searchsorted(distinct, self._synset), len(distinct) - 1)
        found = distinct[at] == self._synset
        linked = np.zeros((len(RELATIONS), len(self._senses), len(distinct)), np.float32)
        linked[self._relation[found], self._sense[found], at[found]] = 1
        return linked.take(places, axis=2)

    def _named_in_definitions(self, words: Words) -> Floats:
        defining = [set(re.findall("[a-z]+", synset.definition)) for synset in self._senses]
        named = [[not each.isdisjoint(forms) for forms in words.forms] for each in defining]
        return np.array(named, np.float64).reshape(len(defining), len(words.forms))


def _related(synset: Synset, wordnet: WordNet) -> dict[str, Iterable[str]]:
    def follow(names: Iterable[str], pointer: str) -> set[str]:
        return {other for name in names for other in getattr(wordnet.synset(name), pointer)}

    itself = {synset.name}
    # WordNet doesn't relate adverbs, but their adjectives: quickly, quick, rapid, rapidly.
    derived = follow([*synset.derived, *follow(synset.derived, "similar")], "derived")
    return {
        "synonym": itself,
        "hypernym": synset.hypernyms,
        "similar": synset.similar,
        "hyponym": synset.hyponyms,
        "sister": follow(synset.hypernyms, "hyponyms") - itself,
        "kin": (derived | follow(synset.similar, "similar")) - itself,
        "grandparent": follow(synset.hypernyms, "hypernyms"),
        "antonym": {
            *synset.antonyms,
            *follow(synset.antonyms, "similar"),
            *follow(synset.similar, "antonyms"),
        },
    }
