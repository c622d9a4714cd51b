"""Kills, full disks, damaged files and broken downloads, through real Snakemake on tiny models."""

import os
import shlex
import shutil
import signal
import subprocess
from concurrent.futures import ThreadPoolExecutor

import pytest

from lexsubcon.io import tables
from support.checkout import TARGET, Checkout, Run, mishap, tiny_paper
from support.server import COMMIT

RESULT_RULES = {"merge", "rank", "metrics"}
STAGES = RESULT_RULES | {
    "gold",
    "fetch",
    "wordnet",
    "instances",
    "pool",
    "candidates",
    "back_translation",
}
STAGES |= {"pairs", "finetune", "proposal", "gloss", "sentence", "validation"}


@pytest.fixture(scope="module")
def new_checkout(tmp_path_factory, tiny):
    config = tiny_paper(tiny) | {"limit": 3, "finetuning": {"epochs": 1, "back_translations": 2}}
    return lambda: Checkout(tmp_path_factory.mktemp("crash"), config)


@pytest.fixture(scope="module")
def checkout(new_checkout):
    return new_checkout()


@pytest.fixture(scope="module")
def expected(checkout):
    """What a run gives when nothing goes wrong."""
    checkout.run()
    return outcome(checkout)


def outcome(checkout):
    ranking = tables.read(checkout.root / "results/sample/ranking.parquet")
    return checkout.metrics(), ranking.rows()


def cached(checkout):
    """When each finished output of the cache was written."""
    patterns = ("*/*/*.parquet", "*/*/pins.json", "*/*/encoder/*.safetensors")
    paths = (path for each in patterns for path in (checkout.root / "results/cache").glob(each))
    return {path: path.stat().st_mtime_ns for path in paths}


def cut_short(path):
    os.truncate(path, path.stat().st_size // 2)


def test_a_kill_in_every_stage_loses_no_finished_job(new_checkout, expected, tmp_path):
    checkout, killing, finished = new_checkout(), mishap("kill", tmp_path), {}
    assert checkout.run(env=killing, succeeds=False).status == -signal.SIGKILL
    assert "--unlock" in checkout.run(succeeds=False).log
    checkout.run(flags=["--unlock"])
    # With one core no other job dies, and with no lock no time goes into unlocking.
    while status := checkout.run(
        flags=["--cores=1", "--nolock"], env=killing, succeeds=None
    ).status:
        assert status == -signal.SIGKILL
        assert not (checkout.root / TARGET).exists()
        finished = cached(checkout) | finished
    assert {path.name for path in tmp_path.iterdir()} == STAGES
    assert cached(checkout) == finished
    assert outcome(checkout) == expected
    assert list(checkout.root.rglob(".partial-*")) == []


def test_a_job_that_cannot_write_says_so_and_the_same_command_goes_on(checkout, expected):
    before = cached(checkout)
    for stage, file in (("finetune", "encoder"), ("sentence", "1-of-1.parquet")):
        run = checkout.run("seed=1", env=mishap("no_space", stage), succeeds=False)
        (message,) = run.messages
        assert message.startswith(f"lexsubcon: cannot write results/cache/{stage}/")
        assert f"/{file}: " in message
        assert list(checkout.root.rglob(".partial-*")) == []
    assert checkout.run("seed=1").rules == {"sentence"} | RESULT_RULES
    assert before.items() < cached(checkout).items()
    checkout.run()
    assert outcome(checkout) == expected


def test_a_full_disk_under_snakemake_itself_loses_nothing(checkout, expected, tmp_path):
    private = ["unshare", "--map-root-user", "--mount"]
    mount = ["mount", "-t", "tmpfs", "-o", "size=300m", "none", str(tmp_path)]
    if not shutil.which("unshare") or subprocess.run([*private, *mount]).returncode:
        pytest.skip("needs `unshare`, and leave to mount a small disk under it")
    run = shlex.join(checkout.command(flags=["--forcerun=merge"]))
    script = f"""{shlex.join(mount)} && cp -a . {tmp_path} && cd {tmp_path} || exit
        cat /dev/zero > filler; truncate --size=-20K filler
        {run} && exit 9
        rm filler; {run} && cat {TARGET}"""
    done = subprocess.run(
        [*private, "sh", "-c", script], cwd=checkout.root, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr
    assert "No space left on device" in done.stderr
    assert Run(done.stderr, 0).rules == {"gold"} | RESULT_RULES
    assert done.stdout.endswith((checkout.root / TARGET).read_text())


def test_damaged_files_that_no_model_reads_are_made_again(checkout, expected):
    (gloss,) = (checkout.root / "results/cache/gloss").glob("*/*.parquet")
    for path in (
        gloss,
        checkout.root / "results/sample/candidates.parquet",
        checkout.root / TARGET,
    ):
        cut_short(path)
    run = checkout.run()
    assert (run.rules, len(run.messages)) == ({"gloss"} | RESULT_RULES, 3)
    assert outcome(checkout) == expected


def test_a_damaged_table_is_rebuilt_without_the_work_that_rests_on_it(checkout, expected):
    (pool,) = (checkout.root / "results/cache/pool").glob("*/*.parquet")
    cut_short(pool)
    before = cached(checkout)
    (message,) = checkout.run(succeeds=False).messages
    step = shlex.split(message.partition("run this command once with ")[2])
    assert checkout.run(flags=step).rules == {"pool"}
    assert checkout.run().rules == set()
    assert {path for path, _ in before.items() ^ cached(checkout).items()} == {pool}
    assert outcome(checkout) == expected


def test_predictions_that_lost_a_line_are_not_scored(checkout, expected):
    best = checkout.root / "results/sample/predictions.best"
    best.write_text(best.read_text().partition("\n")[2])
    (message,) = checkout.run(succeeds=False).messages
    assert message.endswith("predictions.best is damaged: delete it and run again")
    best.unlink()
    checkout.run()
    assert outcome(checkout) == expected


def test_two_runs_share_a_model_cache_after_a_download_broke_off(
    checkout, new_checkout, expected, server, tiny, tmp_path
):
    runs, weights = (
        [new_checkout(), new_checkout()],
        f"/lab/bert/resolve/{COMMIT}/model.safetensors",
    )
    env = {"HF_ENDPOINT": server.url, "HF_HUB_CACHE": str(tmp_path)}
    target = "results/sample/pool.parquet"

    def run(own, **options):
        return own.run("models={masked_lm: lab/bert}", target=target, env=env, **options)

    server.publish_model("lab/bert", tiny.masked_lm)
    server.cut_short.add(weights)
    (message,) = run(runs[0], succeeds=False).messages
    assert message.startswith(f"lexsubcon: cannot download lab/bert to {tmp_path}")

    server.cut_short.clear()
    server.requests.clear()
    with ThreadPoolExecutor() as threads:
        logs = "".join(each.log for each in threads.map(run, runs))
    assert "Loading weights" not in logs  # these jobs start cold, as a user's do
    assert {path for path in server.requests if "/resolve/" in path} == {weights}
    for own in runs:
        assert tables.read(own.root / target).equals(tables.read(checkout.root / target))
