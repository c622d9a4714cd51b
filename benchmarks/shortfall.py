"""Where `learned` loses its points, on CoInCo dev, out of fold by lemma.

Make results/coinco/ranker.json, then run `python benchmarks/shortfall.py`.
"""

import polars as pl

from lexsubcon.substitution.ranker.applying import pool_rows, pruner_inputs, scorer_inputs
from lexsubcon.substitution.ranking import KEYS
from lexsubcon.substitution.training import ranker_fitting
from training_tables import read_training_table


def main() -> None:
    instances, pool, candidates, slot = map(
        read_training_table, ("instances", "pool", "candidates", "validation")
    )
    gold = instances.select("instance", "gold").explode("gold").unnest("gold")
    gold = gold.rename({"substitute": "candidate"})
    words = pool_rows(pool).select(KEYS)
    for name, rows in (("gold", gold), ("pool", words), ("candidates", candidates)):
        counts = rows.select(KEYS).join(gold, on=KEYS, how="left").fill_null(0)
        print(
            f"perfect, {name}:",
            ranker_fitting.measure(counts, counts["count"].to_numpy(), instances),
        )
    inputs = scorer_inputs(pruner_inputs(candidates), slot)
    labels = ranker_fitting.label(candidates, instances)
    _, scores = ranker_fitting.fit(inputs, labels, ranker_fitting.SCORER, "folds")
    print("learned:", ranker_fitting.measure(candidates, scores, instances))

    found = words.with_columns(pooled=True).join(
        candidates.select(*KEYS, kept=True), on=KEYS, how="left"
    )
    fate = (
        pl.when("kept")
        .then(pl.lit("a candidate"))
        .when("pooled")
        .then(pl.lit("pruned"))
        .when(pl.col("candidate").str.contains(" "))
        .then(pl.lit("a phrase that was not proposed"))
        .otherwise(pl.lit("a word that was not proposed"))
    )
    print(
        gold.join(found, on=KEYS, how="left")
        .group_by(fate=fate)
        .agg(
            percent_of_votes=100 * pl.col("count").sum() / gold["count"].sum(),
            percent_given_once=100 * (pl.col("count") == 1).mean(),
        )
        .sort("fate")
    )


if __name__ == "__main__":
    main()
