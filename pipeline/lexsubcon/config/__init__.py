"""The config: the defaults, then a preset, then the user's values. Unknown keys are refused."""

import difflib
import re
import reprlib
from collections.abc import Callable, Iterable, Mapping
from functools import cache, reduce
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import Field, FiniteFloat, ValidationError, model_validator

from lexsubcon.config import sections
from lexsubcon.config.adapters import ONE_PASS, RECORD, TRAINED_PAIR, AdapterRecord
from lexsubcon.config.features import (
    FEATURES,
    ONE_PASS_ROLES,
    PAPER_FEATURES,
    SLOT_VALIDATION,
    WIDE_FEATURES,
    Feature,
)
from lexsubcon.config.sections import Count, Name, OrNull, Section, require
from lexsubcon.config.settling import features_named, with_listed_weights, with_rankers_depth
from lexsubcon.core.errors import LexSubConError
from lexsubcon.core.locations import RESOURCES, read_resource
from lexsubcon.io.manifest import read_manifest

# These decide where and how a run happens, not what it finds.
EXECUTION_KEYS = {"results_dir", "device", "threads", "shards", "shard_size", "slurm"}
# Besides the models and the ranker, these can change a suggestion.
METHOD_KEYS = {
    *("preset", "features", "weights", "standardise", "precision", "window", "sense_method"),
    *("pool", "candidates", "proposal", "gloss", "validation", "adapters"),
}
# Besides the models, these change what a ranker sees.
RANKER_KEYS = (
    "window",
    "sense_method",
    "pool.proposals",
    "pool.target_share",
    "pool.noise",
    "candidates.count",
    "validation.slot_depth",
)
# The keys that the one-pass model never reads, and those that only the wide pool and the slot do.
OTHER_FEATURES_KEYS = re.compile(
    r"window|sense_method|ranker|adapters\.proposals|(pool|proposal|gloss|validation)\..*"
    r"|candidates\.(?!count).*|models\.(?!one_pass|stand_ins).*"
)
WIDE_KEYS = re.compile(
    r"adapters\.proposals|pool\.mix_window|validation\.slot_depth"
    r"|models\.(slot_encoder|trained_.*|entailment)"
)
# The tables that a feature's stands beside, and the ranking's other columns.
TAKEN_NAMES = (
    *("instances", "pool", "candidates", "finetuned_encoder", "gloss_table", "ranker", "table"),
    *("instance", "candidate", "word", "source", "score", "rank", "row", "confidence"),
    *("kept", "given", "in_paper", "prune_score", "clues", "wordnet"),
)
# The wide pool has no such choices, so there they keep these values.
MIXUP_POOL_ONLY = {"strategy": "mixup", "dropout": 0.3, "relatives": True}
POOL_MODULES = {
    "mixup": "lexsubcon.substitution.candidates.mixup_pool",
    "wide": "lexsubcon.substitution.candidates.wide_pool",
}


class Config(Section):
    preset: str
    split: OrNull[Literal["trial", "dev", "test", "all"]]
    limit: OrNull[Count]
    seed: Annotated[int, Field(ge=0, lt=2**32)]
    features: Annotated[list[str], Field(min_length=1)]
    weights: dict[str, FiniteFloat]
    standardise: bool
    datasets: dict[str, sections.OwnDataset]
    augment: dict[str, sections.Augmentation]
    outside: sections.Outside
    models: sections.Models
    ranker: OrNull[Name]
    precision: Literal["full", "fast"]
    window: Count
    sense_method: Literal["embedding", "glossbert", "auto"]
    pool: sections.Pool
    candidates: sections.Candidates
    proposal: sections.Proposal
    gloss: sections.Gloss
    validation: sections.Validation
    finetuning: sections.Finetuning
    adapters: sections.Adapters
    experiments: sections.Experiments
    similarity: sections.WordSimilarity
    results_dir: sections.SiteName
    device: Literal["auto", "cpu", "cuda"]
    threads: Count
    shards: OrNull[Count]
    shard_size: Count
    slurm: sections.Slurm

    @model_validator(mode="after")
    def _check_across_keys(self) -> Self:
        for name in self.outside.features:
            if name in (*FEATURES, *TAKEN_NAMES) or not re.fullmatch(r"[A-Za-z]\w*", name):
                raise LexSubConError(
                    f"config key 'outside.features': the name {name!r} is taken, or is not one word"
                )
        for key, names in (("features", self.features), ("weights", self.weights)):
            for name in names:
                require(
                    name,
                    [*FEATURES, *self.outside.features],
                    f"config key '{key}': unknown feature",
                )
        bundled = list(read_manifest().datasets)
        taken = {*bundled, *read_manifest().similarity, "cache"}
        for name, files in self.datasets.items():
            if set(files.model_dump(exclude_none=True)) not in ({"table"}, {"sentences", "gold"}):
                raise LexSubConError(
                    f"config key 'datasets.{name}': give either table, or sentences and gold"
                )
        for key in ("datasets", "augment"):
            for name in self.value(key):
                if name.lower() in taken or not re.fullmatch(r"\w[\w-]*", name):
                    raise LexSubConError(
                        f"config key '{key}': the name {name!r} is taken, or is not one word"
                    )
        if self.finetuning.dataset is not None:
            datasets = [*bundled, *self.datasets]
            require(self.finetuning.dataset, datasets, "config key 'finetuning.dataset': unknown")
        for key, value in MIXUP_POOL_ONLY.items():
            if self.pool.mode == "wide" and getattr(self.pool, key) != value:
                raise LexSubConError(
                    f"config key 'pool.{key}' needs 'pool.mode' mixup, as in the preset paper-small"
                )
        for key, count in self.candidates.model_dump(exclude={"most_related"}).items():
            if self.pool.mode == "mixup" and count > self.pool.proposals:
                raise LexSubConError(
                    f"config key 'candidates.{key}' is {count}: "
                    f"raise 'pool.proposals' from {self.pool.proposals} to at least that"
                )
        return self

    @property
    def learns(self) -> bool:
        """Whether the tables that a ranker is made from are computed."""
        return self.pool.mode == "wide" and self.validation.mode == "slot"

    @property
    def results_folder(self) -> Path:
        return Path(self.results_dir).expanduser()

    @property
    def cache_folder(self) -> Path:
        return self.results_folder / "cache"

    @property
    def portable(self) -> Self:
        """The same run with the usual execution keys, so that no cache key depends on those."""
        usual = _usual_config()
        return self.model_copy(update={key: getattr(usual, key) for key in EXECUTION_KEYS})

    @property
    def ranker_file(self) -> Path:
        return Path(self.ranker).expanduser() if self.ranker else RESOURCES / "ranker.json"

    @property
    def is_one_pass_alone(self) -> bool:
        """Then the candidates are its own, and no other pool is built."""
        return self.computed() == [ONE_PASS]

    @property
    def proposes(self) -> bool:
        """Whether the trained proposer runs, in the pool's stage."""
        return "trained_proposal" in self.features

    @property
    def has_papers_modes(self) -> bool:
        return self.pool.mode == "mixup" and self.validation.mode == "exact"

    @property
    def has_papers_tables(self) -> bool:
        """Whether the paper's system can be scored from what this config computes."""
        return self.has_papers_modes and set(PAPER_FEATURES) <= set(self.features)

    def trained(self) -> list[str]:
        """Those of the trained pair that are listed."""
        return [name for name in TRAINED_PAIR if name in self.features]

    def stored_features(self) -> list[str]:
        """Those whose adapters are in `adapters.folder`, or will be once it is trained."""
        if not self.adapters.folder:
            return []
        record = Path(self.adapters.folder).expanduser() / RECORD
        return list(AdapterRecord.read(record).models) if record.exists() else [ONE_PASS]

    def adapter_file(self, feature: str) -> Path:
        """Its record lies beside it."""
        folder = RESOURCES / "adapters" / ("quick" if feature == ONE_PASS else "default")
        if self.adapters.folder and feature in self.stored_features():
            folder = Path(self.adapters.folder).expanduser()
        return folder / f"{feature}.safetensors"

    def adapter_files(self) -> dict[str, Path]:
        """Those of the trained pair that are used, with their record."""
        found = {name: self.adapter_file(name) for name in self.trained()}
        return found and {**found, "record": found[self.trained()[0]].with_name(RECORD)}

    def one_pass_files(self) -> dict[str, Path]:
        adapter = self.adapter_file(ONE_PASS)
        return {ONE_PASS: adapter, f"{ONE_PASS}_record": adapter.with_name(RECORD)}

    def check_adapters(self, *features: str) -> None:
        """Not when the config is read, as training an adapter for other models is no mistake."""
        for name in features:
            record = AdapterRecord.read(self.adapter_file(name).with_name(RECORD))
            if others := record.other_models(name, self.models.model_dump().__getitem__):
                raise LexSubConError(
                    f"the adapter of {name} is for {'; '.join(others)}: name its models under "
                    "'models', or an adapter for these as 'adapters.folder'"
                )

    def adapter_settings(self) -> dict[str, Any]:
        return {**self.adapters.model_dump(exclude={"folder", "proposals"}), "seed": self.seed}

    def ranker_settings(self) -> dict[str, Any]:
        return {key: self.value(key) for key in RANKER_KEYS}

    def pool_builder(self) -> tuple[str, dict[str, Any]]:
        """The module that has `build_pool`, and that function's options."""
        unused = {"mode", *(MIXUP_POOL_ONLY if self.pool.mode == "wide" else ["mix_window"])}
        options = {**self.pool.model_dump(exclude=unused), "sense_method": self.sense_method}
        if self.proposes:
            options["trained_proposals"] = self.adapters.proposals
        return POOL_MODULES[self.pool.mode], options

    def declared_features(self) -> dict[str, Feature]:
        """Every feature, listed or not, each after those that it reads."""
        is_slot = self.validation.mode == "slot"
        return FEATURES | ({"validation": SLOT_VALIDATION} if is_slot else {})

    def feature_meanings(self) -> dict[str, str]:
        declared = self.declared_features()
        outside = "A score from your own table."
        return {n: declared[n].meaning if n in declared else outside for n in self.features}

    def computed(self) -> list[str]:
        """The listed features that are not from outside, and those that they read."""
        return self.with_those_read(self.features)

    def with_those_read(self, features: Iterable[str]) -> list[str]:
        declared = self.declared_features()
        names = [name for name in features if name in declared]
        for name in names:
            names += [table for table in declared[name].tables if table in declared]
        return list(dict.fromkeys(names))

    def method_modules(self) -> list[str]:
        """The modules that the library imports by name, for the pool and those features."""
        declared = self.declared_features()
        return [self.pool_builder()[0], *(declared[name].module for name in self.computed())]

    def hub_roles(self) -> list[str]:
        """The hub models that `suggest` needs, for the pool, those features and the wording."""
        if self.is_one_pass_alone:
            return list(ONE_PASS_ROLES)
        declared = self.declared_features()
        roles = {role for name in self.computed() for role in declared[name].models}
        return sorted({*self.pool_roles(), *roles, *ONE_PASS_ROLES} - {"finetuned_encoder"})

    def pool_roles(self) -> list[str]:
        return ["masked_lm", "senses", *["trained_proposal"] * self.proposes]

    def options(self, feature: Feature) -> dict[str, Any]:
        return {key.rpartition(".")[2]: self.value(key) for key in feature.settings}

    def value(self, dotted_key: str) -> Any:
        return reduce(getattr, dotted_key.split("."), self)

    def varied(self, weights: Mapping[str, float], **changes: Any) -> Self:
        """With these features alone. A section that is given in part keeps its other keys."""
        features = {"features": list(weights), "weights": dict(weights)}
        return self.model_validate(_merge(self.model_dump(), changes) | features)

    def beyond_preset(self) -> dict[str, Any]:
        """The shortest config file that gives this run, but for its weights."""
        own = self.model_dump(exclude={*EXECUTION_KEYS, "weights"})
        preset = load_config({"preset": self.preset}).model_dump()
        return {"preset": self.preset, **_differences(own, preset)}


def load_config(
    overrides: Mapping[str, Any],
    warn: Callable[[str], object] = lambda message: None,
    has_encoder: bool = False,
    for_ranker: bool = False,
) -> Config:
    defaults = _read_yaml("config.yaml")
    preset = str(overrides.get("preset", defaults["preset"]))
    presets = sorted(path.stem for path in (RESOURCES / "presets").glob("*.yaml"))
    require(preset, presets, "config key 'preset': unknown preset")
    known = _merge(defaults, _read_preset(preset))
    config = _validated(known, overrides)
    changed = _differences(config.model_dump(), known)
    features = features_named(config, overrides, has_encoder)
    wide = [name for name in features if name in WIDE_FEATURES]
    if (wide or config.ranker or for_ranker) and not config.learns:
        config = _validated(_merge(known, _read_yaml("wide.yaml")), overrides)
    if wide and not config.learns:
        raise LexSubConError(
            f"the feature {wide[0]} needs 'pool.mode' wide and 'validation.mode' slot: "
            "leave those keys out, or take it out of 'features'"
        )
    config = with_listed_weights(config.model_copy(update={"features": features}))
    config = with_rankers_depth(config, overrides.get("validation", {}))
    for key in _unread_keys(config, changed):
        warn(f"config key '{key}' is read by none of the features {', '.join(config.features)}")
    return config


def paper_weights() -> dict[str, float]:
    return {name: _read_yaml("config.yaml")["weights"][name] for name in PAPER_FEATURES}


def _validated(known: Mapping[str, Any], overrides: Mapping[str, Any]) -> Config:
    try:
        return Config.model_validate(_merge(known, overrides))
    except ValidationError as error:
        problems = (_explain(problem, known) for problem in error.errors())
        raise LexSubConError("; ".join(problems)) from error


def _unread_keys(config: Config, changed: Mapping[str, Any]) -> list[str]:
    """`changed` has the keys that differ from the preset's."""
    keys = [
        f"{key}.{inner}".rstrip(".")
        for key, value in changed.items()
        for inner in (value if isinstance(value, Mapping) else [""])
    ]
    if config.is_one_pass_alone:
        return [key for key in keys if OTHER_FEATURES_KEYS.fullmatch(key)]
    return [key for key in keys if config.has_papers_modes and WIDE_KEYS.fullmatch(key)]


@cache
def _usual_config() -> Config:
    return load_config({})


def _read_preset(name: str) -> dict[str, Any]:
    preset = dict(_read_yaml(f"presets/{name}.yaml"))
    return _merge(_read_preset(preset.pop("extends")), preset) if "extends" in preset else preset


@cache
def _read_yaml(name: str) -> Mapping[str, Any]:
    return dict(read_resource(name))


def _merge(base: Mapping[str, Any], overrides: Mapping[str, Any]) -> dict[str, Any]:
    merged = dict(base)
    for key, value in overrides.items():
        nested = isinstance(value, Mapping) and isinstance(base.get(key), Mapping)
        merged[key] = _merge(base[key], value) if nested else value
    return merged


def _differences(own: Mapping[str, Any], base: Mapping[str, Any]) -> dict[str, Any]:
    return {
        key: _differences(value, base.get(key, {})) if isinstance(value, Mapping) else value
        for key, value in own.items()
        if value != base.get(key)
    }


def _explain(problem: Mapping[str, Any], known: Mapping[str, Any]) -> str:
    key = ".".join(map(str, problem["loc"]))
    if problem["type"] != "extra_forbidden":
        return f"config key '{key}' is {reprlib.repr(problem['input'])}: {problem['msg'].lower()}"
    *parents, name = problem["loc"]
    siblings = reduce(lambda section, part: section.get(part, {}), parents, known)
    close = difflib.get_close_matches(str(name).lower(), list(siblings), n=1)
    return f"unknown config key '{key}'" + (f" (did you mean '{close[0]}'?)" if close else "")
