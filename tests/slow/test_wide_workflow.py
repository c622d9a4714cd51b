"""The wide pool on tiny models, through real Snakemake, with a user's data and ranker."""

import csv
import json
import os
import re
import shutil
import subprocess
import sys

import pytest
from polars.testing import assert_frame_equal

from lexsubcon.benchmark.datasets.predictions import read_answers
from lexsubcon.config.library import find_encoder
from lexsubcon.io import tables
from lexsubcon.io.files import sha256
from lexsubcon.metrics.summary import gold_from_rows, summarise, tally
from support import PROJECT
from support.checkout import Checkout
from support.warm_start import warm_environment

OWN_RANKER = "ranker=results/mine/ranker.json"
PAPER_CHAIN = {"pool", "candidates", "back_translation", "pairs", "finetune", "rank", "metrics"}
FEATURES = {"proposal", "gloss", "sentence", "validation", "learned"}
TEXTS = """Id;Text;POS;Candidates;Gold
007;She *bought* it.;v;purchased;purchased 3
008;It was a *huge* error.;a;enormous;
009;The *cars* stopped.;n;;zzxq 2
"""
TAUGHT = """text,gold
She *bought* it.,get 3; purchase; take; pay
A *big* dog.,large 2; huge; great
It ended *quickly*.,fast 2; soon; rapidly
The *car* stopped.,vehicle 2; machine; bus
"""
LABELLED = """{"text": "A big dog chased the small cat.", "spans": [[27, 30, "PET"]]}
{"text": "No."}
{"text": "They bought a cheap car.", "spans": []}
"""


@pytest.fixture(scope="module")
def checkout(tmp_path_factory, tiny):
    roles = ("slot_encoder", "senses", "gloss_encoder", "sentence_encoder")
    models = dict.fromkeys(roles, str(tiny.encoder)) | {"masked_lm": str(tiny.masked_lm)}
    models["translator"] = dict.fromkeys(("en_fr", "fr_en", "fr_es", "es_en"), str(tiny.marian))
    datasets = {"mine": {"sentences": "my sentences.tsv", "gold": "my.gold"}}
    datasets |= {"texts": {"table": "texts.csv"}, "plain": {"table": "plain.txt"}}
    datasets["taught"] = {"table": "taught.csv"}
    config = {"models": models, "datasets": datasets, "finetuning": {"back_translations": 3}}
    config |= {"features": sorted(FEATURES), "weights": dict.fromkeys(FEATURES - {"learned"}, 0)}
    config["augment"] = {"more": {"table": "ner.jsonl", "min_score": 0, "variants": 2}}
    checkout = Checkout(tmp_path_factory.mktemp("default"), config)
    for source, name in (("trial.tsv", "my sentences.tsv"), ("trial.gold", "my.gold")):
        shutil.copy(checkout.root / "resources/sample" / source, checkout.root / name)
    (checkout.root / "texts.csv").write_text(TEXTS)
    (checkout.root / "taught.csv").write_text(TAUGHT)
    (checkout.root / "plain.txt").write_text("A *huge* error.\n")
    (checkout.root / "ner.jsonl").write_text(LABELLED)
    # A smaller word table is much quicker to build.
    with checkout.edited(
        "pipeline/lexsubcon/substitution/candidates/word_table.py", "_ZIPF = 2.5", "_ZIPF = 4.2"
    ):
        yield checkout


@pytest.fixture(scope="module")
def first_run(checkout):
    run = checkout.run()
    learned = tables.read(checkout.root / "results/sample/features/learned.parquet")
    return run, checkout.metrics(), learned


def test_every_stage_of_the_paper_runs_beside_the_new_ones(first_run):
    run, result, _ = first_run
    assert run.rules >= PAPER_CHAIN | FEATURES | {"word_table"}
    signature = result["signature"]
    assert signature["precision"].endswith("fp32+int8")
    assert sum(signature["finetuning"]["back_translations"].values()) == 3


def test_the_shipped_ranker_says_that_it_was_trained_for_other_models(first_run, tiny):
    run, result, _ = first_run
    (warning,) = run.messages
    assert "trained with models.masked_lm google-bert/bert-base-uncased" in warning
    assert str(tiny.masked_lm) in warning
    assert len(result["signature"]["ranker"]["mismatches"]) == 3


def test_the_library_uses_the_word_table_that_the_workflow_built(checkout, first_run):
    program = """
import logging, yaml
from lexsubcon import Substituter
logging.basicConfig()
models = yaml.safe_load(open("test.yaml"))["models"]
Substituter("default", config={"models": models, "features": ["learned"]}).load()
"""
    done = subprocess.run(
        [sys.executable, "-c", program],
        cwd=checkout.root,
        env={**os.environ, "PYTHONPATH": "pipeline"},
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stderr
    assert "the ranker was trained with" in done.stderr
    assert "building word_table" not in done.stderr


def test_the_library_finds_a_runs_encoder(checkout, first_run):
    (encoder,) = (checkout.root / "results/cache/finetune").glob("*/encoder")
    assert find_encoder(checkout.root / "results/sample") == encoder


def test_a_weight_reruns_only_ranking_and_metrics(checkout, first_run):
    assert checkout.run("weights={learned: 0.5, gloss: 2}").rules == {"rank", "metrics"}
    ranking = tables.read(checkout.root / "results/sample/ranking.parquet")
    expected = 0.5 * ranking["learned"] + 2 * ranking["gloss"]
    assert ranking["score"].to_list() == pytest.approx(expected.to_list())
    assert ranking["learned"].std(ddof=0) == pytest.approx(1)


def test_the_ablation_says_what_learned_contains(checkout, first_run):
    assert checkout.run(target="results/sample/tables/ablation.md").rules == {"paper_table"}
    table = (checkout.root / "results/sample/tables/ablation.md").read_text()
    assert "learned already contains other features" in table
    assert "Without learned no feature has a weight, so the others get 1 each" in table


def test_shards_give_the_same_learned_scores(checkout, first_run):
    (checkout.root / "results/sample/features/learned.parquet").unlink()
    run = checkout.run("shards=2", target="results/sample/features/learned.parquet")
    assert run.jobs("learned") == 2
    sharded = tables.read(checkout.root / "results/sample/features/learned.parquet")
    assert_frame_equal(sharded, first_run[2], rel_tol=0, abs_tol=1e-6)


def test_a_ranker_is_built_from_a_users_data_and_models_and_then_used(checkout, first_run, tiny):
    (message,) = checkout.run(OWN_RANKER, succeeds=False).messages
    assert message.startswith("lexsubcon: config key 'ranker': results/mine/ranker.json: No such")

    built = checkout.run(OWN_RANKER, target="results/mine/ranker.json")
    assert built.rules == {"instances", "pool", "train_pruner", "validation", "train_ranker"}
    stored = json.loads((checkout.root / "results/mine/ranker.json").read_text())
    assert (stored["format_version"], stored["trained_on"]["items"]) == (1, 16)
    assert stored["models"]["masked_lm"]["name"] == str(tiny.masked_lm)
    assert stored["cross_validation"]["scorer"]["oot"] > 0

    targets = "results/mine/metrics.json results/mine/tuned.yaml"
    run = checkout.run(OWN_RANKER, "features=[learned]", target=targets)
    tuning = json.loads((checkout.root / "results/mine/tuning.json").read_text())
    assert (tuning["out_of_fold"], "learned_out_of_fold" in run.rules) == (["learned"], True)
    assert (run.messages, "pool" in run.rules) == ([], False)
    result = json.loads((checkout.root / "results/mine/metrics.json").read_text())
    ranker = result["signature"]["ranker"]
    assert (ranker["trained_on"]["dataset"], ranker["mismatches"]) == ("mine", [])


def test_an_adapter_is_trained_on_a_users_table_and_models_and_then_used(checkout, first_run, tiny):
    models = f"models={{one_pass: {tiny.masked_lm}, one_pass_words: {tiny.encoder}}}"
    own = ("features=[one_pass]", "adapters={folder: results/taught/adapters}", models)
    assert "roberta-large, not" in checkout.run(models, own[0], succeeds=False).messages[-1]
    message = checkout.run(*own, succeeds=False).messages[-1]
    assert "'adapters.folder': results/taught/adapters/record.json: No such" in message

    built = checkout.run(*own, "limit=40", target="results/taught/adapters/record.json")
    assert built.rules - {"fetch"} == {"train_one_pass", "adapters"}
    assert re.search(r"rule train_one_pass:(\n .*)*gpu=1", built.log)
    record = json.loads((checkout.root / "results/taught/adapters/record.json").read_text())
    assert (record["format_version"], record["trained_on"]["items"]) == (1, 4)
    assert record["models"]["one_pass"]["one_pass"]["name"] == str(tiny.masked_lm)
    assert record["held_out"]["judged_answers"] > 0

    run = checkout.run(*own, target="results/taught/metrics.json")
    assert not run.rules & {"pool", "word_table", *FEATURES}
    folder = checkout.root / "results/taught"
    trained_on = json.loads((folder / "metrics.json").read_text())["trained_on"]
    assert trained_on == {"one_pass": {"dataset": "taught", "split": "all", "scored_here": True}}
    assert len(tables.read(folder / "features/one_pass.parquet")) == 4 * 30


def test_the_workflow_gives_a_users_table_what_the_library_does(checkout, first_run, substituter):
    checkout.run("preset=quick", "features=[one_pass]", target="results/texts/metrics.json")
    lines = (checkout.root / "results/texts/substitutes.jsonl").read_text().splitlines()
    for row, written in zip(csv.DictReader(TEXTS.splitlines(), delimiter=";"), lines, strict=True):
        found = substituter.suggest(
            row["Text"], pos=row["POS"], candidates=row["Candidates"] or None
        )
        for ours, theirs in zip(found.substitutes, json.loads(written)["substitutes"], strict=True):
            assert ours.text == theirs["text"]
            assert [ours.score, ours.confidence] == pytest.approx(
                [theirs["score"], theirs["confidence"]]
            )


def test_a_users_table_gets_substitutes_and_metrics_for_the_rows_with_gold(checkout, first_run):
    run = checkout.run("features=[learned]", target="results/texts/metrics.json")
    assert {"learned", "wording", "substitutes"} <= run.rules
    folder = checkout.root / "results/texts"
    rows = list(map(json.loads, (folder / "substitutes.jsonl").read_text().splitlines()))
    assert [(row["Id"], row["lemma"], len(row["substitutes"])) for row in rows] == [
        ("007", "buy", 1),
        ("008", "huge", 1),
        ("009", "car", 10),
    ]
    assert list(rows[2]["substitutes"][0]["features"]) == ["learned"]
    assert "It was an enormous error." in (folder / "substitutes.csv").read_text()
    result = json.loads((folder / "metrics.json").read_text())
    assert (result["instances"], result["scored_items"], result["metrics"]["best"]) == (3, 2, 50)


def test_evaluate_and_compare_give_the_figures_of_a_run_on_a_users_table(checkout, first_run):
    checkout.run("features=[learned]", target="results/texts/metrics.json")
    folder = checkout.root / "results/texts"
    metrics = json.loads((folder / "metrics.json").read_text())["metrics"]
    assert (folder / "gold.txt").read_text() == "buy.v 2 :: purchase 3\ncar.n 4 :: zzxq 2\n"
    files = "--best results/texts/predictions.best --oot results/texts/predictions.oot"
    for gold in ("--gold results/texts/gold.txt", "--dataset texts --configfile test.yaml"):
        scored = json.loads(checkout.shell(f"lexsubcon evaluate {gold} {files} --json"))
        assert {name: scored[name] for name in metrics} == metrics
    compared = checkout.shell(
        "lexsubcon compare results/texts --dataset texts --configfile test.yaml"
    )
    assert f"{metrics['best']:.2f}" in compared


def test_a_table_without_gold_gets_substitutes_and_null_metrics(checkout, first_run):
    checkout.run("features=[proposal]", "weights={proposal: 1}", target="results/plain/report.html")
    folder = checkout.root / "results/plain"
    assert len(json.loads((folder / "substitutes.jsonl").read_text())["substitutes"]) == 10
    assert set(json.loads((folder / "metrics.json").read_text())["metrics"].values()) == {None}
    assert not (folder / "gold.txt").exists()


def test_its_report_has_the_ranking_and_no_metrics(checkout, first_run, open_report):
    folder = checkout.root / "results/plain"
    checkout.run("features=[proposal]", "weights={proposal: 1}", target="results/plain/report.html")
    report = open_report(folder / "report.html")
    assert report.answers() == [tables.read(folder / "ranking.parquet")["candidate"][:10].to_list()]
    assert report.visible("no-gold", "scores", "test-warning") == ["no-gold"]


def test_gap_ranks_every_given_candidate_and_all_says_what_was_trained_on(checkout, first_run):
    config = ("split=all", "features=[learned, sentence]", "weights={sentence: 1}", "limit=8")
    run = checkout.run(*config, target="results/sample/gap.json")
    assert "finetuned_encoder was trained on sample trial, which is scored here" in run.log
    folder = checkout.root / "results/sample"
    result = json.loads((folder / "gap.json").read_text())
    assert result["trained_on"] == {
        "ranker": {"dataset": "coinco", "split": "dev", "scored_here": False},
        "finetuned_encoder": {"dataset": "sample", "split": "trial", "scored_here": True},
    }
    ranked = read_answers(folder / "predictions.ranked", "ranked")
    lists = tables.read(folder / "gap/instances.parquet")["instance", "typed"]
    assert {name: sorted(words) for name, words in ranked.items()} == dict(lists.iter_rows())
    gold = gold_from_rows(tables.read(folder / "gap/instances.parquet")["instance", "gold"].rows())
    assert (len(gold), result["metrics"]) == (8, summarise(tally(gold, ranked=ranked))[0])


def test_swords_gets_ten_answers_a_target_in_the_official_format(
    checkout, first_run, benchmark_data
):
    config, env = ("features=[learned]", "limit=3"), {"LEXSUBCON_DATA": str(benchmark_data)}
    checkout.run(*config, target="results/swords/metrics.json", env=env)
    folder = checkout.root / "results/swords"
    written = json.loads((folder / "predictions.lsr.json").read_text())
    assert written["substitutes_lemmatized"] is True
    assert [len(scored) for scored in written["substitutes"].values()] == [40] * 3
    result = json.loads((folder / "metrics.json").read_text())
    keys = [f"{mode}_{level}_f_at_10" for mode in ("lenient", "strict") for level in "ac"]
    assert (result["split"], list(result["metrics"])) == ("dev", keys)


@pytest.fixture
def outside_example(checkout):
    """Writes the files of docs/outside.md, and gives its commands."""
    blocks = re.findall(r"```(\w+)\n(.*?)```", (PROJECT / "docs/outside.md").read_text(), re.DOTALL)
    for language, code in blocks:
        if language != "sh":
            (checkout.root / code.split()[1]).write_text(code)
    return "".join(code for language, code in blocks if language == "sh")


def test_the_worked_example_of_an_outside_feature(checkout, first_run, outside_example):
    output = checkout.shell(outside_example)
    assert re.search(r"^best +baseline .*\n +brevity ", output, re.MULTILINE)
    folder = checkout.root / "results/sample"
    ranking = tables.read(folder / "ranking.parquet").filter(instance="17")
    letters = ranking["word"].str.len_chars().cast(float)
    brevity = (letters.mean() - letters) / letters.std(ddof=0)
    assert ranking["score"].to_list() == pytest.approx(list(ranking["learned"] + 0.3 * brevity))
    signed = checkout.metrics()["signature"]["outside"]["features"]["brevity"]
    assert signed["sha256"] == sha256(checkout.root / "brevity.csv")


def test_outside_candidates_are_ranked_beside_ours(checkout, first_run, outside_example):
    (checkout.root / "mine.csv").write_text("instance,candidate,score\n17,Zzxq,9\n17,call off,1\n")
    checkout.shell("lexsubcon run results/sample/metrics.json --configfile both.yaml")
    ranking = tables.read(checkout.root / "results/sample/ranking.parquet").filter(instance="17")
    assert (len(ranking), ranking["candidate"][0]) == (42, "zzxq")


def test_augmenting_gives_the_same_file_in_any_number_of_shards(checkout, first_run):
    target, written = "results/more/augmented.jsonl", []
    for shards in (1, 3):
        (checkout.root / target).unlink(missing_ok=True)
        run = checkout.run(f"shards={shards}", target=target)
        assert run.jobs("augment") == shards
        written.append((checkout.root / target).read_text())
    assert written[0] == written[1]
    rows = list(map(json.loads, written[0].splitlines()))
    assert [row["source_row"] for row in rows] == [1, 1, 3, 3]
    assert {row["text"][slice(*row["spans"][0][:2])] for row in rows[:2]} == {"cat"}
    assert "variants: 4, from 3 rows; rows with fewer than 2: 1; with none: 1" in run.log
    assert checkout.run("shards=3", target="results/more/augmented.csv").rules == {"augmented"}
    with checkout.edited("ner.jsonl", "27, 30", "27, 99"):
        (message,) = checkout.run(target=target, succeeds=False).messages
    assert "ner.jsonl, line 1: 27 to 99 is no span" in message


def test_a_fault_in_a_users_file_is_named(checkout):
    with checkout.edited("my.gold", "::", ":"):
        (message,) = checkout.run(succeeds=False).messages
    assert "my.gold, line 1: expected" in message


def test_tsar_scores_inflected_words_as_evaluate_does(checkout, first_run, benchmark_data):
    config = ("split=trial", "limit=4", "features=[learned]")
    env = {**warm_environment(), "LEXSUBCON_DATA": str(benchmark_data)}
    checkout.run(*config, target="results/tsar2022/metrics.json", env=env)
    folder = checkout.root / "results/tsar2022"
    rows = [line.split("\t") for line in (folder / "predictions.tsv").read_text().splitlines()]
    assert [len(row) for row in rows] == [12] * 4
    assert all(word in sentence for sentence, word, *_ in rows)
    command = "lexsubcon evaluate --dataset tsar2022 --configfile results/tsar2022/config.yaml"
    command = f"LEXSUBCON_DATA={benchmark_data} {command} --tsar {folder}/predictions.tsv --json"
    stored = json.loads((folder / "metrics.json").read_text())["metrics"]
    assert json.loads(checkout.shell(command)) == stored
    refused = checkout.run(*config, target="results/tsar2022/report.html", succeeds=False)
    assert "ask for metrics.json" in refused.log
    # The tagger runs again, and the data that was fetched for it is not taken for a model.
    checkout.run(config[0], "limit=3", config[2], target="results/tsar2022/metrics.json", env=env)
    assert len((folder / "predictions.tsv").read_text().splitlines()) == 3
