"""How long reports take to open and to follow a slider, against the first one named.

`python benchmarks/report.py results/sample/report.html results/coinco/report.html` needs Chromium.
"""

import shutil
import statistics
import sys
import time
from pathlib import Path

from playwright.sync_api import Browser, sync_playwright

REPEATS = 5
PAINTED = "new Promise(done => requestAnimationFrame(() => setTimeout(done)))"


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
    main(list(map(Path, sys.argv[1:])))
