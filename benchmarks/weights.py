"""Whether any other term improves on `learned`, on CoInCo dev, out of fold by lemma.

Make results/coinco/ranker.json and results/ls07/metrics.json, then run
`python benchmarks/weights.py [ITEMS]`. The fine-tuned encoder never saw CoInCo.
"""

import sys
from importlib import import_module

from lexsubcon.config import load_config
from lexsubcon.core.schemas import as_instances
from lexsubcon.substitution.features.items import make_items
from lexsubcon.substitution.ranker.applying import pruner_inputs, scorer_inputs
from lexsubcon.substitution.ranking import KEYS, rank
from lexsubcon.substitution.training import ranker_fitting
from training_tables import read_training_table
from workflow_toolkit import load_toolkit

WEIGHTS = (0.1, 0.3)


def main(count: int = 1000) -> None:
    config = load_config({"preset": "large"})
    instances, pool, candidates, slot = map(
        read_training_table, ("instances", "pool", "candidates", "validation")
    )
    inputs = scorer_inputs(pruner_inputs(candidates), slot)
    _, scores = ranker_fitting.fit(
        inputs, ranker_fitting.label(candidates, instances), ranker_fitting.SCORER, "folds"
    )
    features = {"learned": candidates.select(KEYS).with_columns(score=scores), "validation": slot}

    instances = instances.sample(count, seed=0)
    candidates = candidates.join(instances, on="instance", how="semi")
    known = {"candidates": candidates, "pool": pool, **features}
    items = make_items([each.window(config.window) for each in as_instances(instances)], known)
    toolkit = load_toolkit(config)
    for name in ("proposal", "gloss", "sentence", "entailment"):
        feature = config.declared_features()[name]
        score = import_module(feature.module).score
        features[name] = score(items, toolkit, **config.options(feature))

    for extra in [{}, *({name: w} for name in features if name != "learned" for w in WEIGHTS)]:
        weights = dict.fromkeys(features, 0.0) | {"learned": 1.0, **extra}
        ranking = rank(candidates, features, weights, standardise=True)
        print(extra, ranker_fitting.measure(ranking, ranking["score"].to_numpy(), instances))
    ranking = rank(candidates, features, config.weights, config.standardise)
    print("large", ranker_fitting.measure(ranking, ranking["score"].to_numpy(), instances))


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
