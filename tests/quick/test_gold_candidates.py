import polars as pl
import pytest

from lexsubcon.benchmark.datasets.splits import read_split
from lexsubcon.core.schemas import INSTANCES
from lexsubcon.io.manifest import read_manifest
from lexsubcon.metrics.gap import is_single
from support.stages import run_stage

PUBLISHED = {
    "ls07": "ls07/lst.gold.candidates",
    "coinco": "coinco/coinco.no_problematic.candidates",
}


def test_a_list_pools_the_single_words_of_a_lemma_over_all_splits(tmp_path):
    gold = {"bar.n": ["pub", "wine bar"], "bar.n.v": ["Block", "x-ray"], "bar.v": ["ban"]}
    whole = pl.DataFrame(
        {"key": key, "gold": [{"substitute": word, "count": 1} for word in words]}
        for key, words in gold.items()
    )
    found = run_stage(
        "datasets.gold_candidates", tmp_path, {"instances": whole[:1], "whole": whole}
    )
    assert found.select("typed", "given").rows() == [(["Block", "pub"], ["block", "pub"])]


@pytest.mark.parametrize("name", PUBLISHED)
def test_the_lists_are_the_published_ones(name, benchmark_data, monkeypatch, tmp_path):
    monkeypatch.setenv("LEXSUBCON_DATA", str(benchmark_data))
    dataset = read_manifest().datasets[name]
    splits = (
        each.model_copy(update={"not_for_training": None}) for each in dataset.splits_of("all")
    )
    whole = pl.DataFrame(
        [r for each in splits for r in read_split(each, dataset.encoding)], INSTANCES
    )
    found = run_stage("datasets.gold_candidates", tmp_path, {"instances": whole, "whole": whole})
    lists = {key: set(words) for key, words in found["key", "typed"].iter_rows()}

    lines = (benchmark_data / PUBLISHED[name]).read_text(dataset.encoding).split("\n")
    published = {
        key: set(filter(is_single, filter(None, words.split(";"))))
        for key, _, words in (line.partition("::") for line in lines if line)
    }
    lists["."] = lists.get("..N")  # as CoInCo's list abbreviates that key
    assert {key: lists[key] for key in published} == published
