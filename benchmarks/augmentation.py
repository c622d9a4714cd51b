"""`augment` beside WordNet synonym replacement and mask filling, at the same number of changes.

python benchmarks/augmentation.py [SENTENCES]

The sentences are from SWORDS dev's contexts, which nothing here was trained or tuned on. Both
rivals draw from the words that we may replace, so they too spare names, numbers and negations.
"""

import random
import re
import sys
import time
from collections.abc import Callable, Sequence

import numpy as np
from tabulate import tabulate
from transformers import pipeline

from lexsubcon import Substituter, Variant
from lexsubcon.api.user_cache import wordnet_file
from lexsubcon.augmentation.eligibility import Eligibility
from lexsubcon.augmentation.passages import Edit, Passage, apply
from lexsubcon.benchmark.datasets.splits import subset
from lexsubcon.benchmark.datasets.swords import read_targets
from lexsubcon.core.instances import Span
from lexsubcon.io.downloads import fetch
from lexsubcon.io.manifest import read_manifest
from lexsubcon.lexicon.readings import readings
from lexsubcon.lexicon.wordnet import WordNet
from lexsubcon.metrics.bootstrap import RESAMPLES, interval
from lexsubcon.models.hub import find_model
from lexsubcon.models.pair_classifier import PairClassifier
from lexsubcon.substitution.wording.targets import TargetFinder

JUDGE = "facebook/bart-large-mnli"
SENTIMENT = "distilbert/distilbert-base-uncased-finetuned-sst-2-english"
MASKED_LM = "google-bert/bert-base-uncased"
SENTENCE = re.compile(r"(?<=[a-z][.!?])\s+(?=[A-Z])")
FILLERS = 5
SURE = 0.95  # the sentiment model's probability for an original's label
# A word to put at a span of a text, if there is one.
Rival = Callable[[str, Span, random.Random], str | None]


def sentences(count: int | None) -> list[str]:
    targets = read_targets(fetch(read_manifest().datasets["swords"].splits["dev"].sentences))
    found = {" ".join(s.split()) for each in targets.values() for s in SENTENCE.split(each.text)}
    return sorted(subset((each for each in found if 6 <= len(each.split()) <= 25), count))


def synonyms(wordnet: WordNet) -> Rival:
    def choose(text: str, span: Span, generator: random.Random) -> str | None:
        word = text[slice(*span)]
        uses = readings(word.lower(), wordnet)
        pos = max(uses, key=uses.get).pos
        others = [
            each for each in wordnet.synonyms(word, pos) if each != wordnet.lemmatise(word, pos)
        ]
        return generator.choice(others) if others else None

    return choose


def mask_filling() -> Rival:
    fill = pipeline("fill-mask", str(find_model(MASKED_LM).folder()), device="cpu", top_k=30)

    def choose(text: str, span: Span, generator: random.Random) -> str | None:
        found = fill(f"{text[: span[0]]}[MASK]{text[span[1] :]}")
        words = [each["token_str"] for each in found if each["token_str"].isalpha()]
        others = [word for word in words if word != text[slice(*span)]][:FILLERS]
        return generator.choice(others) if others else None

    return choose


def imitate(text: str, ours: Variant, rival: Rival, eligibility: Eligibility) -> str | None:
    """A variant with as many new words as ours. None if the rival can't find that many."""
    wanted = sum(change.old.lower() not in ("a", "an") for change in ours.changes)
    passage, generator, edits = Passage(text), random.Random(ours.text), []
    spans = eligibility.targets(passage, eligibility.frozen(passage))
    for span in generator.sample(spans, len(spans)):
        if len(edits) < wanted and (word := rival(text, span, generator)):
            edits.append(Edit(*span, word))
    return apply(passage, sorted(edits)).text if len(edits) == wanted else None


def with_interval(values: Sequence[float], sources: Sequence[str]) -> str:
    """In percent. The interval resamples source sentences."""
    _, groups = np.unique(sources, return_inverse=True)
    sums, sizes = np.bincount(groups, values), np.bincount(groups)
    draws = np.random.default_rng(0).integers(len(sums), size=(RESAMPLES, len(sums)))
    low, high = interval(100 * sums[draws].sum(1) / sizes[draws].sum(1))
    return f"{100 * np.mean(values):.1f} ({low:.1f} to {high:.1f})"


def main(count: int | None) -> None:
    texts, substituter = sentences(count), Substituter().load()
    started = time.perf_counter()
    found = list(substituter.augment_many(texts))
    seconds = {"lexsubcon": time.perf_counter() - started}
    pairs = [(text, each) for text, own in zip(texts, found, strict=True) for each in own]
    made: dict[str, list[str | None]] = {"lexsubcon": [each.text for _, each in pairs]}

    wordnet = WordNet(wordnet_file())
    eligibility = Eligibility(TargetFinder(wordnet), ())
    for name, rival in {"WordNet": synonyms(wordnet), "mask filling": mask_filling()}.items():
        started = time.perf_counter()
        made[name] = [imitate(text, each, rival, eligibility) for text, each in pairs]
        seconds[name] = time.perf_counter() - started
    kept = [row for row in range(len(pairs)) if all(own[row] for own in made.values())]
    sources = [pairs[row][0] for row in kept]
    print(
        f"{len(texts)} sentences, {sum(not own for own in found)} without a variant and "
        f"{sum(len(own) < 3 for own in found)} with fewer than 3; {len(pairs)} variants, "
        f"of which every system matched {len(kept)}"
    )

    sentiment = pipeline("text-classification", str(find_model(SENTIMENT).folder()), device="cpu")
    judge = PairClassifier(find_model(JUDGE).folder(), "cpu")
    labels = {text: sentiment(text)[0] for text in set(sources)}
    sure = np.array([labels[text]["score"] >= SURE for text in sources])
    print(f"the sentiment model is sure of the originals of {sure.sum()} variants")
    # The judge is slow, so it reads each sentence's first variant.
    firsts = [place for place, text in enumerate(sources) if sources.index(text) == place]
    rows = []
    for name, own in made.items():
        variants = [str(own[row]) for row in kept]
        flips = [
            sentiment(new)[0]["label"] != labels[old]["label"]
            for old, new in zip(sources, variants, strict=True)
        ]
        judged = [(sources[place], variants[place]) for place in firsts]
        entailed = np.exp(judge.log_probabilities(judged, judge.label("entailment"))) > 0.5
        speed = len(texts) / seconds[name]
        rows.append(
            {
                "system": name,
                "entailed, %": with_interval(entailed.tolist(), [old for old, _ in judged]),
                "flips": sum(flips),
                "flips, %": with_interval(flips, sources),
                "flips where it was sure": np.sum(flips, where=sure),
                "rows a second": f"{speed:.2f}",
                "times ours": f"{seconds['lexsubcon'] / seconds[name]:.1f}",
            }
        )
    print(tabulate(rows, headers="keys", tablefmt="github"))


if __name__ == "__main__":
    main(int(sys.argv[1]) if len(sys.argv) > 1 else None)
