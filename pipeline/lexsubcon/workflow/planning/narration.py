"""What a run says in the terminal. Snakemake's own notes go only to its log file."""

import logging
import sys
import time
from collections.abc import Iterable
from contextlib import suppress
from datetime import timedelta
from pathlib import Path

from lexsubcon.core.errors import LexSubConError
from lexsubcon.models.hub import find_models
from lexsubcon.models.pins import Pin, read_pins
from lexsubcon.workflow.planning.binding import Binding
from lexsubcon.workflow.planning.closing import closing_lines
from lexsubcon.workflow.planning.steps import Step

TERMINAL = "DefaultStreamHandler"  # the name of Snakemake's handler
NOTHING_TO_DO = "Nothing to be done"
UNMENTIONED = ("all", "fetch", "merge")  # they only gather files, or say what they download


class Narrator(logging.Filter):
    def __init__(self, binding: Binding) -> None:
        super().__init__()
        self._binding, self._has_started = binding, False
        self._running: dict[int, tuple[str, float]] = {}  # by job id: its label and its start
        self._finished: list[str] = []

    def attach(self, snakemake: logging.Logger) -> None:
        for handler in snakemake.handlers:
            if handler.name == TERMINAL:
                handler.addFilter(self)

    def filter(self, record: logging.LogRecord) -> bool:
        """Warnings and errors pass, and so does all that a command like --unlock says."""
        facts = vars(record)
        match str(facts.get("event", "")).rpartition(".")[2].lower():
            case "workflow_started":
                self._has_started = True
            case "job_info" if facts["rule_name"] not in UNMENTIONED:
                label = self._label(facts["rule_name"], facts["output"])
                self._running[facts["jobid"]] = (label, time.monotonic())
            case "job_finished" if facts["job_id"] in self._running:
                label, start = self._running.pop(facts["job_id"])
                taken = timedelta(seconds=round(time.monotonic() - start))
                self._finished.append(f"{label} ({taken})")
            case "progress":
                _say(f"[{facts['done']}/{facts['total']}] {each}" for each in self._finished)
                self._finished.clear()
            case _ if str(record.msg).startswith(NOTHING_TO_DO):
                _say([f"{NOTHING_TO_DO}: the results are up to date."])
                self.close()
        return record.levelno > logging.INFO or not self._has_started

    def open(self) -> None:
        steps, config = self._steps(), self._binding.graph.root.config
        weights = ", ".join(f"{name} {weight:g}" for name, weight in config.weights.items())
        is_ranked = any(step.rule.startswith(("rank", "paper_table", "tune")) for step in steps)
        _say([f"Preset {config.preset}" + f", with the weights {weights}" * is_ranked + "."])
        replaced: dict[str, set[str]] = {}
        for pin in (pin for step in steps for pin in _pins_with_stand_in(step)):
            replaced.setdefault(pin.name, set()).add(str(pin.stands_in_for))
        _say(
            f"{name} stands in for {', '.join(sorted(others))}, which the hub refuses."
            for name, others in sorted(replaced.items())
        )

    def close(self, logs: Iterable[str] = ()) -> None:
        _say(closing_lines(self._steps(), logs))

    def _steps(self) -> list[Step]:
        return list(dict.fromkeys(step for step, _ in self._binding.jobs))

    def _label(self, rule: str, outputs: Iterable[str]) -> str:
        """As in `pool: ls07 test, shard 2/4`."""
        for step, shard in self._binding.jobs:
            if step.rule == rule and step.paths()[shard - 1] in outputs:
                scope = "" if step.stage.shared else f"{step.run.name} {step.run.split}".strip()
                parts = [scope, f"shard {shard}/{step.shards}" * (step.shards > 1)]
                return ": ".join(filter(None, [rule, ", ".join(filter(None, parts))]))
        return rule


def _pins_with_stand_in(step: Step) -> list[Pin]:
    download, file = step.params.get("download", {}), Path(step.paths()[0])
    if step.rule == "fetch" and download.get("stand_in"):
        with suppress(LexSubConError):  # the job says what is wrong, if it is needed
            names, stand_in = download["names"], download["stand_in"]
            pins = read_pins(file) if file.exists() else find_models(names, stand_in)
            return [pin for pin in pins.values() if pin.stands_in_for]
    return []


def _say(lines: Iterable[str]) -> None:
    for line in lines:
        print(line, file=sys.stderr, flush=True)
