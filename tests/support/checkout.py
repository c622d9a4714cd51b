"""A copy of the project that tests can edit and run with real Snakemake."""

import compileall
import json
import os
import re
import shutil
import subprocess
import sys
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import yaml

from support import PROJECT
from support.warm_start import warm_environment

TARGET = "results/sample/metrics.json"


def tiny_paper(tiny):
    """The config of the `paper` preset on tiny models and a few items."""
    models = {
        "masked_lm": str(tiny.masked_lm),
        "senses": str(tiny.glossbert),
        "gloss_encoder": str(tiny.encoder),
        "sentence_encoder": str(tiny.encoder),
        "translator": dict.fromkeys(("en_fr", "fr_en", "fr_es", "es_en"), str(tiny.marian)),
    }
    return {"preset": "paper", "limit": 5, "models": models, "finetuning": {"epochs": 1}}


def mishap(name, argument):
    """An `env` under which jobs meet one of warm_start/mishaps.py."""
    return {**warm_environment(), "MISHAP": f"{name} {argument}"}


@dataclass
class Run:
    log: str
    status: int

    @property
    def rules(self):
        """The rules that ran or, in a dry run, would."""
        return set(re.findall(r"^(?:local)?rule (\w+):", self.log, re.MULTILINE))

    def jobs(self, rule):
        return len(re.findall(rf"^(?:local)?rule {rule}:", self.log, re.MULTILINE))

    @property
    def messages(self):
        return re.findall(r"^lexsubcon: .*", self.log, re.MULTILINE)


class Checkout:
    def __init__(self, root, config):
        self.root = root
        for folder in ("pipeline", "rules", "resources", "profiles", "envs"):
            shutil.copytree(PROJECT / folder, root / folder)
        shutil.copy(PROJECT / "Snakefile", root)
        compileall.compile_dir(root / "pipeline", quiet=1)  # or every job may compile it again
        (root / "test.yaml").write_text(yaml.safe_dump({**config, "threads": 1}))

    def command(self, *config, flags=(), target=TARGET, detail=True):
        command = [sys.executable, "-m", "snakemake", *target.split(), "--cores=2", *flags]
        command += ["--printshellcmds"] * detail  # which also shows each job
        return [*command, "--configfile=test.yaml", *(["--config", *config] if config else [])]

    def run(self, *config, flags=(), target=TARGET, env=None, succeeds=True, detail=True):
        """`succeeds=None` takes either outcome."""
        # The libraries read some variables as they are imported, so with `env` jobs start cold.
        done = subprocess.run(
            self.command(*config, flags=flags, target=target, detail=detail),
            cwd=self.root,
            env={**os.environ, **(env or warm_environment())},
            capture_output=True,
            text=True,
        )
        log = done.stdout + done.stderr
        assert succeeds in (None, done.returncode == 0), log
        return Run(log, done.returncode)

    def shell(self, commands):
        """What the commands print. `lexsubcon run` is this checkout's, with the tests' config."""
        commands = re.sub(
            r"lexsubcon run (\S+)( --configfile)?",
            r"python -m snakemake \1 --cores=2 --configfile test.yaml",
            commands,
        )
        path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
        done = subprocess.run(
            ["bash", "-ec", commands],
            cwd=self.root,
            env={**os.environ, **warm_environment(), "PATH": path},
            capture_output=True,
            text=True,
        )
        assert done.returncode == 0, done.stderr
        return done.stdout

    def would_run(self, *config):
        return self.run(*config, flags=["--dry-run"]).rules

    def metrics(self):
        return json.loads((self.root / TARGET).read_text())

    @contextmanager
    def edited(self, name, old, new):
        path = self.root / name
        original = path.read_text()
        assert old in original
        path.write_text(original.replace(old, new, 1))
        try:
            yield
        finally:
            path.write_text(original)
