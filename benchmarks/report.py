"""How long reports take to open and to follow a slider, against the first one named.

PYTHONPATH=tests python benchmarks/report.py results/sample/report.html [MORE...]

It needs Chromium. The last report is one of CoInCo test's texts and gold answers, with 40 made-up
candidates an item and five features of random scores.
"""

import random
import shutil
import statistics
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
import polars as pl
from playwright.sync_api import Browser, sync_playwright

from lexsubcon.benchmark.datasets.splits import read_split
from lexsubcon.config import load_config
from lexsubcon.core.schemas import INSTANCES
from lexsubcon.io.manifest import read_manifest
from lexsubcon.substitution.ranking import KEYS
from support.made_up_run import MadeUpRun

REPEATS = 5
PAINTED = "new Promise(done => requestAnimationFrame(() => setTimeout(done)))"


def coinco_sized(folder: Path) -> Path:
    coinco, draw = read_manifest().datasets["coinco"], random.Random(0)
    rows = read_split(coinco.splits["test"], coinco.encoding)
    words = sorted({gold["substitute"] for row in rows for gold in row["gold"]})
    keys = [(row["instance"], word) for row in rows for word in draw.sample(words, 40)]
    candidates = pl.DataFrame(keys, KEYS, orient="row")
    weights = dict.fromkeys(load_config({}).features, 1)
    run = MadeUpRun(pl.DataFrame(rows, INSTANCES), candidates, weights=weights)
    scores = np.random.default_rng(0).normal(size=(len(weights), len(keys)))
    run.features = {
        name: candidates.with_columns(score=each)
        for name, each in zip(weights, scores, strict=True)
    }
    return run.report(folder)


def seconds(browser: Browser, report: Path) -> tuple[float, float]:
    with browser.new_page() as page:
        started = time.perf_counter()
        page.goto(report.resolve().as_uri())
        page.evaluate(PAINTED)
        opened = time.perf_counter()
        page.locator("#sliders [type=range]").first.fill("0.37")
        page.evaluate(PAINTED)
        return opened - started, time.perf_counter() - opened


def main(reports: list[Path]) -> None:
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        medians = {}
        for report in reports:
            runs = [seconds(browser, report) for _ in range(REPEATS)]
            medians[report] = list(map(statistics.median, zip(*runs, strict=True)))
    for report, (opening, sliding) in medians.items():
        ratio = opening / medians[reports[0]][0]
        print(
            f"{report}, {report.stat().st_size / 1e6:.1f} MB: opens in {opening:.2f} s, "
            f"{ratio:.1f} times the first; a slider takes {sliding:.2f} s"
        )


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main([*map(Path, sys.argv[1:]), coinco_sized(Path(scratch))])
