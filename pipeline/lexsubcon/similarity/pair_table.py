"""Rated pairs as a table, with a row for each pair's context 1 and then its context 2."""

from collections.abc import Sequence

import polars as pl

from lexsubcon.similarity.contexts import Context, Pair

KEYS = ("language", "pair", "context")
SCHEMA = pl.Schema(
    {
        "language": pl.String(),
        "pair": pl.Int64(),  # its row in the data, from 0: Slovene has some words twice
        "context": pl.Int64(),
        "lemmas": pl.List(pl.String),
        "text": pl.String(),
        "spans": pl.List(pl.List(pl.Int64)),
        "rating": pl.Float64(),
    }
)


def as_table(language: str, rated: Sequence[tuple[Pair, Sequence[float]]]) -> pl.DataFrame:
    rows = [
        (language, row, side + 1, list(pair.lemmas), each.text, list(map(list, each.spans)), rating)
        for row, (pair, ratings) in enumerate(rated)
        for side, (each, rating) in enumerate(zip(pair.contexts, ratings, strict=True))
    ]
    return pl.DataFrame(rows, SCHEMA, orient="row")


def as_contexts(table: pl.DataFrame) -> list[Context]:
    rows = table.select("text", "spans").iter_rows()
    return [Context(text, tuple((start, end) for start, end in spans)) for text, spans in rows]


def as_pairs(table: pl.DataFrame) -> list[Pair]:
    contexts = as_contexts(table)
    rows = zip(table["lemmas"][::2].to_list(), contexts[::2], contexts[1::2], strict=True)
    return [Pair((lemmas[0], lemmas[1]), (first, second)) for lemmas, first, second in rows]
