"""The functions that rules give as inputs and params. Each looks its value up in a job's run.

An input's value is what a rule makes, the path of a file that no rule makes, or None to leave it
out. A list or a dict of those is one input with several parts.
"""

from collections.abc import Callable
from operator import attrgetter
from pathlib import Path
from typing import Any

from lexsubcon.workflow.planning import downloads
from lexsubcon.workflow.planning.runs import Made, Run

LEFT_OUT = object()  # a param may be None, so this is what leaves one out
ToRun = Callable[[Run], Run]


class Code(str):
    """The dotted path of a function or a module, which joins the code hash of its rule's stage."""


class LargeFile(str):
    """The path of a file or folder that counts by its size and time, as hashing it is too slow."""


class Lookup:
    """Snakemake calls it with a job's wildcards, like any input function."""

    def __init__(self, in_run: Callable[[Run], Any]) -> None:
        self.in_run = in_run
        self.in_job: Callable[[Any], Any] | None = None  # the graph sets it

    def __call__(self, wildcards: Any) -> Any:
        if isinstance(wildcards, Probe):
            wildcards.found.append(self)
            return []
        assert self.in_job, "this rule names no stage, or the Snakefile includes it too late"
        return self.in_job(wildcards)


class Probe:
    """Finds the lookup behind an entry of `rules.NAME.input`, which Snakemake has wrapped."""

    def __init__(self) -> None:
        self.found: list[Lookup] = []


def from_run(value: str | Callable[[Run], Any]) -> Lookup:
    """An attribute of the run, such as `dataset.encoding`, or any function of it."""
    return Lookup(attrgetter(value) if isinstance(value, str) else value)


def setting(key: str) -> Lookup:
    """A key of the run's config, such as `candidates.count`."""
    return from_run(f"config.{key}")


def detail(name: str) -> Lookup:
    """What the rule that reads this one's output asked for, as in `run.made_by(RULE, name=...)`."""
    return Lookup(lambda run: run.details[name])


def by_setting(key: str, **cases: Any) -> Lookup:
    """The case that a config key's value names. Without such a case, the entry is left out."""

    def in_run(run: Run) -> Any:
        case = cases.get(run.config.value(key), LEFT_OUT)
        return case.in_run(run) if isinstance(case, Lookup) else case

    return Lookup(in_run)


def only_if(condition: Callable[[Run], Any], value: Lookup) -> Lookup:
    return Lookup(lambda run: value.in_run(run) if condition(run) else LEFT_OUT)


def code(name: str) -> Code:
    return Code(f"lexsubcon.{name}")


def made_by(rule: str, run: ToRun | None = None, *, output: str | None = None) -> Lookup:
    """A rule's output for the same run, or for another that follows from it."""
    return Lookup(lambda own: (run(own) if run else own).made_by(rule, output))


def pinned(*roles: str) -> Lookup:
    """The models that have these roles under the config key `models`."""
    return Lookup(lambda run: models_of(run, *roles))


def models_of(run: Run, *roles: str) -> list[Made]:
    return [downloads.model(run, role, getattr(run.config.models, role)) for role in roles]


def given_file(path: str | Callable[[Run], Any]) -> Lookup:
    """A file that no rule makes, named by an attribute or a function of the run.

    It counts by its content alone. Snakemake is not told of it, or it would rerun when touched.
    """
    named = from_run(path)
    return Lookup(lambda run: (name := named.in_run(run)) and Path(name).expanduser())


def adapter(feature: str) -> Lookup:
    """A feature's stored adapter, which counts by its content."""
    return Lookup(lambda run: {feature: run.config.adapter_file(feature)})


def one_pass_adapter() -> Lookup:
    return Lookup(lambda run: {"one_pass": run.one_pass_files["one_pass"]})


def merged(table: str) -> Lookup:
    """A table in the dataset's results folder, such as `candidates` or `gap/candidates`."""
    return Lookup(lambda run: run.made_by("merge", table=table))


def merged_features(folder: str = "") -> Lookup:
    """Those of all the listed features, by name."""
    return Lookup(
        lambda run: {
            name: run.made_by("merge", table=f"{folder}features/{name}")
            for name in sorted(run.config.features)
        }
    )


def shards_to_merge(run: Run) -> Made:
    *folders, name = run.details["table"].split("/")
    own = run.for_gap() if "gap" in folders else run
    return own.feature(name) if "features" in folders else own.made_by(name)


def prediction_files(run: Run) -> dict[str, Made]:
    kinds = {"semeval": ["best", "oot"], "swords": ["best", "oot", "swords"], "tsar": ["tsar"]}
    return {kind: run.made_by("rank", kind) for kind in kinds[run.dataset.format]}
