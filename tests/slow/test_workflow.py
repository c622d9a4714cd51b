"""The `paper` preset on tiny models, through real Snakemake: what is made, and what reruns."""

import json
import os
import re
import shutil
import subprocess
import sys
from contextlib import ExitStack, contextmanager
from importlib.metadata import version
from pathlib import Path

import polars as pl
import pytest
from hatchling.builders.wheel import WheelBuilder
from polars.testing import assert_frame_equal

from lexsubcon.io import tables
from lexsubcon.models.device import CPU_ADVICE
from support import PROJECT
from support.checkout import TARGET, Checkout, mishap, tiny_paper
from support.warm_start import warm_environment

FEATURES = ["proposal", "gloss", "sentence", "validation"]
MODEL_RULES = {"pool", "back_translation", "pairs", "finetune", "gloss", "sentence", "validation"}
RESULT_RULES = {"merge", "rank", "metrics"}
LEXSUBCON = str(Path(sys.executable).with_name("lexsubcon"))


@pytest.fixture(scope="module")
def checkout(tmp_path_factory, tiny):
    return Checkout(tmp_path_factory.mktemp("a checkout"), tiny_paper(tiny))


@pytest.fixture(scope="module")
def first_run(checkout):
    return checkout.run()


@pytest.fixture(scope="module")
def first_result(checkout, first_run):
    return checkout.metrics()


@pytest.fixture
def finished(checkout, first_result):
    """The checkout, with its results as the first run left them."""
    if checkout.metrics() != first_result:
        checkout.run()
    return checkout


@pytest.fixture
def without_torch(tmp_path):
    (tmp_path / "torch.py").write_text("raise SystemExit('torch was imported')")
    return {"PYTHONPATH": str(tmp_path)}


def test_a_first_run_makes_every_output(first_run, finished, tiny):
    assert first_run.rules >= MODEL_RULES | RESULT_RULES | {"proposal", "candidates"}
    folder = finished.root / "results/sample"
    result = finished.metrics()
    assert (result["dataset"], result["split"], result["instances"]) == ("sample", "test", 5)
    assert " ".join(result["metrics"]) == "best best_mode oot oot_mode p_at_1 p_at_3 r_at_10"
    signature = result["signature"]
    assert (signature["limit"], signature["seed"], signature["precision"]) == (5, 0, "fp32")
    assert signature["models"]["senses"]["name"] == str(tiny.glossbert)
    assert sum(signature["finetuning"]["back_translations"].values()) == 16
    assert signature["finetuning"]["before"] != signature["finetuning"]["after"]

    candidates = tables.read(folder / "candidates.parquet").select("instance", "candidate")
    ranking = tables.read(folder / "ranking.parquet")
    for name in FEATURES:
        feature = tables.read(folder / f"features/{name}.parquet")
        assert_frame_equal(feature.select("instance", "candidate"), candidates)
        assert feature["score"].n_unique() > 5
    lines = (folder / "predictions.best").read_text().splitlines()
    assert [line.split(" :: ")[1] for line in lines] == ranking.filter(rank=1)[
        "candidate"
    ].to_list()


def test_exactly_the_rules_that_run_a_model_ask_for_a_gpu(first_run):
    jobs = [block for block in first_run.log.split("rule ")[1:] if "resources:" in block]
    asking = {job.partition(":")[0] for job in jobs if "gpu=1" in job.partition("\n\n")[0]}
    assert asking == MODEL_RULES


def test_nothing_changed_reruns_nothing(finished):
    assert finished.run().rules == set()
    assert finished.would_run("threads=2", "device=cpu") == set()


def test_a_weight_reruns_only_ranking_and_metrics_without_torch(finished, without_torch):
    run = finished.run("weights={gloss: -2}", env=without_torch)
    assert run.rules == {"rank", "metrics"}
    weights = {"proposal": 0.05, "gloss": -2, "sentence": 1, "validation": 0.5}
    assert finished.metrics()["signature"]["weights"] == weights
    ranking = tables.read(finished.root / "results/sample/ranking.parquet")
    expected = sum(weight * ranking[name] for name, weight in weights.items())
    assert ranking["score"].to_list() == pytest.approx(expected.to_list())


def test_finetuning_settings_rerun_what_follows_and_going_back_runs_no_model(
    finished, without_torch
):
    before = finished.metrics()
    run = finished.run("finetuning={learning_rate: 0.001}")
    assert run.rules == {"finetune", "sentence"} | RESULT_RULES
    assert finished.metrics() != before
    assert finished.run(env=without_torch).rules == RESULT_RULES
    assert finished.metrics() == before


def test_a_features_code_reruns_only_that_feature(finished):
    scores = finished.root / "results/sample/features/proposal.parquet"
    before = tables.read(scores)["score"]
    module = "pipeline/lexsubcon/substitution/features/proposal.py"
    with finished.edited(module, "weight / total", "2 * weight / total"):
        assert finished.run().rules == {"proposal"} | RESULT_RULES
        assert tables.read(scores)["score"].to_list() == pytest.approx((2 * before).to_list())
    assert finished.run().rules == RESULT_RULES
    with finished.edited(
        "pipeline/lexsubcon/substitution/features/validation.py", "mean(0, ", "mean(-2, "
    ):
        assert finished.would_run() == {"validation"} | RESULT_RULES


def test_a_comment_or_a_reworded_message_reruns_nothing(finished):
    with (
        finished.edited("pipeline/lexsubcon/core/instances.py", '"""A word', '# Note\n"""One word'),
        finished.edited("pipeline/lexsubcon/substitution/ranking.py", "lacks a finite", "has no"),
    ):
        assert finished.run().rules == set()


def test_the_seed_reaches_only_finetuning_and_the_split_only_scoring(finished):
    assert finished.would_run("seed=1") == {"finetune", "sentence"} | RESULT_RULES
    scoring = {"instances", "gold", "pool", "candidates", *FEATURES}
    assert finished.would_run("split=trial") == scoring | RESULT_RULES


def test_shards_run_on_a_gpu_each_give_the_same_ranking_and_do_not_retrain(finished, tmp_path):
    ranking, seen = finished.root / "results/sample/ranking.parquet", tmp_path / "seen"
    whole = tables.read(ranking)
    seen.mkdir()
    assert finished.would_run("shards=2") == set()  # the results would be the same
    shutil.rmtree(ranking.parent)
    env = mishap("meet", seen) | {"CUDA_VISIBLE_DEVICES": "3,5"}
    run = finished.run("shards=2", "threads=8", flags=["--resources=gpu=2"], env=env)
    assert run.rules - {"gold"} == {"pool", "candidates", *FEATURES} | RESULT_RULES
    assert_frame_equal(tables.read(ranking), whole, check_exact=True)
    assert sorted(path.read_text() for path in seen.iterdir()) == ["3", "5"]


def test_a_feature_that_is_no_longer_listed_leaves_the_results_folder(finished):
    assert finished.run("features=[proposal]").rules <= RESULT_RULES
    features = finished.root / "results/sample/features"
    assert [path.name for path in features.iterdir()] == ["proposal.parquet"]


@contextmanager
def following_the_manual(checkout, heading):
    """Makes the edits of one section of docs/extending.md, and runs its commands."""
    section = (
        (PROJECT / "docs/extending.md").read_text().split(f"## {heading}")[1].split("\n## ")[0]
    )
    with ExitStack() as edits:
        for language, block in re.findall(r"```(\w+)\n(.*?)```", section, re.DOTALL):
            if language == "sh":
                checkout.shell(block)
                continue
            name, *lines = block.removeprefix("# ").splitlines(keepends=True)
            (path := checkout.root / name.strip()).touch()
            if language == "diff":
                old, new = ("".join(x[1:] for x in lines if x[0] != sign) for sign in "+-")
            else:
                old, new = path.read_text(), f"{path.read_text()}\n\n{''.join(lines)}"
            edits.enter_context(checkout.edited(path, old, new))
        yield


def test_an_input_and_a_param_that_are_added_to_a_rule_reach_its_job_and_its_key(finished):
    target = "results/sample/candidates.parquet"
    before = set(tables.read(finished.root / target)["candidate"])
    with following_the_manual(finished, "Giving a rule"):
        kept = set(tables.read(finished.root / target)["candidate"])
        assert kept == {word for word in before if len(word) >= 4} - {"make", "take"} != before
        (finished.root / "banned.txt").write_text(
            banned := min(kept - {w for w in kept if " " in w})
        )
        assert finished.run(target=target).rules == {"candidates", "merge"}
        assert banned not in tables.read(finished.root / target)["candidate"]
        with finished.edited("rules/candidates.smk", "shortest=4", "shortest=5"):
            assert finished.run(target=target, flags=["-n"]).rules == {"candidates", "merge"}
    assert finished.run().rules <= RESULT_RULES


def test_the_manuals_new_stage(finished):
    folder = finished.root / "results/sample"
    with following_the_manual(finished, "Adding a stage"):
        assert finished.run(target="results/sample/coverage.json").rules == set()
    listed = set(tables.read(folder / "candidates.parquet")["instance", "candidate"].rows())
    covered = sum(
        any((name, each["substitute"]) in listed for each in gold if each["count"] >= 2)
        for name, gold in tables.read(folder / "instances.parquet")["instance", "gold"].rows()
    )
    assert json.loads((folder / "coverage.json").read_text())["covered"] == covered > 0


def test_the_manuals_new_feature(finished):
    with following_the_manual(finished, "Adding a feature"):
        ranking = tables.read(finished.root / "results/sample/ranking.parquet")
    assert ranking["brevity"].to_list() == [-len(word) for word in ranking["word"]]


def test_a_dry_run_shows_what_would_rerun_and_leaves_no_trace(finished):
    def files():
        paths = (path for path in finished.root.rglob("*") if path.is_file())
        own = (path for path in paths if not {"__pycache__", "iocache"} & set(path.parts))
        return {path: path.stat().st_mtime_ns for path in own}

    before = files()
    assert finished.would_run("weights={gloss: 3}") == {"rank", "metrics"}
    assert "pool" in finished.would_run("window=3")
    assert files() == before


def test_the_users_command_runs_a_copied_tree_by_the_checkouts_script(finished):
    script = Path(sys.executable).with_name("snakemake")
    if PROJECT not in script.parents:
        pytest.skip("needs the environment that `make install` makes")
    command = [
        script,
        "--configfile",
        "test.yaml",
        "--config",
        "weights={gloss: 1}",
        "--cores",
        "8",
    ]
    options = {"cwd": finished.root, "stderr": subprocess.STDOUT, "text": True}
    with finished.edited("pipeline/lexsubcon/workflow/planning/closing.py", "in percent", "own"):
        log = subprocess.check_output([*command, "--resources", "gpu=1", TARGET], **options)
    assert "sample test, 5 instances, own:" in log
    log = subprocess.check_output(
        [*command, "--resources", "mem_mb=9000", TARGET, "-pR", "metrics"], **options
    )
    assert re.search(r"Provided resources: .*gpu\W+1\b", log)
    finished.run()


def test_cuda_that_is_asked_for_and_absent_is_an_error(finished):
    env = warm_environment() | {"CUDA_VISIBLE_DEVICES": ""}
    target = "results/sample/features/validation.parquet"
    config = ("device=cuda", "validation={layers: 1}")
    run = finished.run(*config, target=target, env=env, succeeds=False)
    assert run.messages == [
        f"lexsubcon: torch {version('torch')} finds no CUDA device: {CPU_ADVICE}"
    ]
    finished.run()


def test_the_wheel_follows_the_config_in_a_copied_results_folder(finished, tmp_path):
    """Through `lexsubcon run`, with no .snakemake folder and no environment activated."""
    (wheel,) = WheelBuilder(str(PROJECT)).build(directory=str(tmp_path), versions=["standard"])
    shutil.unpack_archive(wheel, tmp_path / "site", "zip")
    shutil.copytree(finished.root / "results", tmp_path / "out")
    for library in ("snakemake", "polars"):
        (tmp_path / f"{library}.py").write_text("raise SystemExit('shadowed by a file here')")
    command = [LEXSUBCON, "run", "--configfile", finished.root / "results/sample/config.yaml"]
    command += ["--config", "results_dir=out", "weights={sentence: 0}"]
    command += ["--resources", "gpu=1", "out/sample/metrics.json"]
    done = subprocess.run(
        command,
        cwd=tmp_path,
        env={**os.environ, "PATH": os.defpath, "PYTHONPATH": str(tmp_path / "site")},
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stderr
    assert "site/lexsubcon/bundled/profiles/default" in done.stderr
    assert not any(f"rule {name}:" in done.stderr for name in MODEL_RULES)
    result = json.loads((tmp_path / "out/sample/metrics.json").read_text())
    assert result["signature"]["weights"]["sentence"] == 0


def assert_stops_before_any_job(checkout, *config, **options):
    before = (checkout.root / TARGET).read_bytes()
    run = checkout.run(*config, succeeds=False, **options)
    assert run.rules == set()
    assert "Traceback" not in run.log
    assert (checkout.root / TARGET).read_bytes() == before
    (message,) = run.messages
    return message


def test_an_unknown_key_stops_the_run(finished):
    message = assert_stops_before_any_job(finished, "finetuning={epoch: 2}")
    assert message == "lexsubcon: unknown config key 'finetuning.epoch' (did you mean 'epochs'?)"


def test_a_malformed_row_stops_the_run(finished):
    with finished.edited("resources/sample/test.tsv", "sharp.a\t19\t7", "sharp.a\t19\t70"):
        assert "sample/test.tsv, line 3: the token index" in assert_stops_before_any_job(finished)


def test_every_missing_model_is_named_and_the_folder_is_not_left_locked(finished, server):
    models = "models={masked_lm: ./nowhere, senses: lab/senses, translator: {fr_es: lab/fr-es}}"
    message = assert_stops_before_any_job(finished, models, env={"HF_ENDPOINT": server.url})
    assert all(name in message for name in ("./nowhere", "lab/senses", "lab/fr-es"))
    assert finished.run().rules == set()


def test_the_stand_in_warns_once_and_gives_way_when_the_real_translator_comes(
    finished, server, tiny, tmp_path
):
    config = f"models={{translator: {{en_fr: lab/en-fr, stand_in: '{tiny.marian}'}}}}"
    env = {"HF_ENDPOINT": server.url, "HF_HUB_CACHE": str(tmp_path)}

    def translate():
        run = finished.run(config, flags=["--until=back_translation"], env=env)
        outputs = (finished.root / "results/cache/back_translation").glob("*/*.parquet")
        record = tables.read_provenance(max(outputs, key=lambda path: path.stat().st_mtime))
        return run, record["back_translation"]["models"]["translator_en_fr"]

    run, model = translate()
    assert len(run.messages) == 1
    assert "refuses lab/en-fr" in run.messages[0]
    assert (model["name"], model["stands_in_for"]) == (str(tiny.marian), "lab/en-fr")
    assert translate()[0].rules == set()

    server.publish_model("lab/en-fr", tiny.marian)
    run, model = translate()
    assert (run.rules, run.messages) == ({"fetch", "back_translation"}, [])
    assert model == {"name": "lab/en-fr", "revision": "ab" * 20}


def test_any_model_can_have_a_stand_in(finished, server, tiny, tmp_path):
    config = f"models={{gloss_encoder: lab/glosses, stand_ins: {{lab/glosses: '{tiny.encoder}'}}}}"
    env = {"HF_ENDPOINT": server.url, "HF_HUB_CACHE": str(tmp_path)}

    def gloss_encoder():
        finished.run(config, env=env)
        result = json.loads((finished.root / "results/sample/metrics.json").read_text())
        return result["signature"]["models"]["gloss_encoder"]

    assert gloss_encoder()["stands_in_for"] == "lab/glosses"
    server.publish_model("lab/glosses", tiny.encoder)
    assert gloss_encoder() == {"name": "lab/glosses", "revision": "ab" * 20}


def test_ls07_has_the_items_that_the_manifest_declares(finished, benchmark_data):
    target = "results/ls07/instances.parquet"
    finished.run(
        "limit=null", "split=all", target=target, env={"LEXSUBCON_DATA": str(benchmark_data)}
    )
    instances = tables.read(finished.root / target)
    assert len(instances) == 300 + 1703
    assert instances.filter(pl.col("key") == "bar.n.v")["pos"].to_list() == ["v"]
