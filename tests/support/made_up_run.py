"""Seeded tables of a run without models, and its report."""

import random

import polars as pl

from lexsubcon.benchmark.evaluation.answers import answers
from lexsubcon.benchmark.evaluation.reference import run_reference
from lexsubcon.core.schemas import INSTANCES
from lexsubcon.io.files import write_json
from lexsubcon.metrics.summary import summarise
from lexsubcon.substitution.ranking import KEYS, rank
from support.stages import run_stage

# Each of the official scorer's quirks has a word here.
WORDS = ["well-lit", "well lit", "non-stop", "nonstop", "o'clock", "oclock", "x", "pn", "café"]
WORDS += ["clever", "smart", "able", "apt", "keen", "quick", "sharp", "wise", "Wise"]
WEIGHTS = {"gloss": 0.5, "proposal": 1}


class MadeUpRun:
    def __init__(self, instances, candidates, seed=0, swords=(), weights=WEIGHTS):
        draw = random.Random(seed)
        self.instances, self.candidates, self.swords = instances, candidates, swords
        self.weights = weights
        # Few distinct values, so that ties are common.
        self.features = {
            name: candidates.with_columns(
                score=pl.Series([draw.randint(0, 5) / 4 for _ in candidates.rows()])
            )
            for name in weights
        }

    @classmethod
    def draw(cls, size, seed=0, text="A *bright* lamp."):
        draw, (left, word, right) = random.Random(seed), text.split("*")
        rows, keys = [], []
        for number in range(size):
            lemma, pos = f"lemma{number % 9}", "nvar"[number % 4]
            gold = [
                {"substitute": w, "count": draw.randint(1, 3)}
                for w in draw.sample(WORDS, draw.randint(1, 4))
            ]
            span = (left + word + right, len(left), len(left + word))
            rows.append((str(number), f"{lemma}.{pos}", *span, lemma, pos, "NN", gold))
            keys += [
                (str(number), w) for w in draw.sample(WORDS, draw.randint(0 if number else 12, 16))
            ]
        instances = pl.DataFrame(rows, INSTANCES, orient="row")
        return cls(instances, pl.DataFrame(keys, KEYS, orient="row"), seed)

    def ranking(self, weights=None):
        return rank(self.candidates, self.features, weights or self.weights)

    def metrics(self, weights=None, instances=None):
        reference = run_reference(self.instances if instances is None else instances, self.swords)
        kinds = ["swords"] if self.swords else ["best", "oot"]
        return summarise(reference.tally(answers(kinds, self.instances, self.ranking(weights))))[0]

    def report(self, folder, split="test", dataset="made-up", published=None):
        signature = {"preset": "paper", "seed": 0, "precision": "fp32", "device": "cpu"}
        result = {"dataset": dataset, "split": split, "instances": len(self.instances)}
        result |= {"metrics": self.metrics(), "trained_on": {}}
        result["signature"] = {**signature, "models": {}, "weights": self.weights}
        write_json(folder / "metrics.json", result)
        write_json(folder / "ablation.json", {"rows": {}, "notes": []})
        inputs = {"instances": self.instances, "ranking": self.ranking()}
        inputs["candidates"] = self.candidates
        inputs |= {name: folder / f"{name}.json" for name in ("metrics", "ablation")}
        settings = {"config": {"preset": "paper"}, "results_dir": "my results"}
        settings |= {"swords": self.swords, "published": published or {}}
        settings["credit"] = "Made up, with model-labelled gold."
        settings["meanings"] = {name: f"What {name} measures." for name in self.weights}
        return run_stage("reports.report", folder, inputs, ("page", "report.html"), **settings)
