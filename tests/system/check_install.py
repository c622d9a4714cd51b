"""Installs the last commit as users would, and runs the sample from an empty folder each time.

python tests/system/check_install.py [wheel] [git] [conda]

`conda` installs the wheel and runs with --sdm conda, which needs the program conda.
"""

import json
import subprocess
import sys
import tempfile
from pathlib import Path

PROJECT = Path(__file__).resolve().parents[2]
WAYS = ("wheel", "git", "conda")
TORCH = "torch==2.13.0"  # first, as in the Makefile
TARGET = "results/sample/metrics.json"


def run(*command, **options):
    subprocess.run(command, check=True, **options)


def check(way, scratch):
    programs, source = scratch / "venv/bin", f"git+{PROJECT.as_uri()}"
    run(sys.executable, "-m", "venv", scratch / "venv")
    if way != "git":
        run(programs / "pip", "wheel", "--quiet", "--no-deps", f"--wheel-dir={scratch}", source)
        (source,) = scratch.glob("*.whl")
    for package in (TORCH, source):
        run(programs / "pip", "install", "--quiet", package)
    (folder := scratch / "empty").mkdir()
    flags = ["--sdm", "conda"] if way == "conda" else []
    run(programs / "lexsubcon", "run", TARGET, *flags, cwd=folder)
    result = json.loads((folder / TARGET).read_text())
    assert result["metrics"]["oot"] > 0
    return result["metrics"], result["signature"]["versions"]


def main(ways):
    if unknown := set(ways) - set(WAYS):
        sys.exit(f"unknown: {', '.join(unknown)}; choose from {', '.join(WAYS)}")
    found = {}
    for way in ways:
        with tempfile.TemporaryDirectory() as scratch:
            found[way] = check(way, Path(scratch))
    for way, (metrics, versions) in found.items():
        print(f"{way}: {metrics}, with {versions}")
    if {"wheel", "git"} <= set(found):
        assert found["wheel"] == found["git"]


if __name__ == "__main__":
    main(sys.argv[1:] or WAYS[:2])
