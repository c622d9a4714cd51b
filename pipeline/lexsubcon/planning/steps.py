"""Makes steps, and finds each again by a file that it writes."""

from collections.abc import Iterable, Mapping
from functools import cache
from pathlib import Path
from typing import Any

from lexsubcon.config import Config
from lexsubcon.files import sha256
from lexsubcon.models.hub import folder_files, local_folder
from lexsubcon.planning.codehash import code_hash
from lexsubcon.planning.stand_in import stand_in_retired
from lexsubcon.planning.step import Step

SHARD_FILE = "{key}/{shard}.parquet"
PIN_FILE = "{key}/pins.json"
# The cache's folders that the rule `fetch` fills. No other rule needs a network.
FETCHED = ("models", "wordnet", "instances", "word_pairs", "simlex")


class Steps:
    def __init__(self, config: Config, folder: Path) -> None:
        self._config = config
        self.cache = folder
        # A plan asks hundreds of times for the same module, file and model.
        self._code_hash, self._sha256 = cache(code_hash), cache(sha256)
        self._model_files = cache(_model_files)
        self.by_output: dict[str, tuple[Step, int]] = {}

    def add(
        self,
        name: str,
        settings: Mapping[str, Any],
        inputs: Mapping[str, Step] | None = None,
        models: Mapping[str, Step] | None = None,
        shards: int = 1,
        *,
        folder: Path | None = None,
        outputs: tuple[str, ...] = (SHARD_FILE,),
        stage: str | None = None,
        ranker: Path | None = None,
        table: Path | None = None,
        modules: Iterable[str] = (),
    ) -> Step:
        """By default a step runs the stage of its name, and writes shards to the cache.

        The code hash takes in what the stage imports by name: its setting `module`, and `modules`.
        """
        module = f"lexsubcon.stages.{stage or name}"
        chosen = [*modules, *filter(None, [settings.get("module")])]
        files = {role: path for role, path in (("ranker", ranker), ("table", table)) if path}
        step = Step(
            name,
            module,
            "" if name == "fetch_model" else self._code_hash(module, *chosen),
            folder or self.cache / name,
            outputs,
            settings,
            inputs or {},
            models or {},
            shards,
            files,
            {role: self._sha256(path) for role, path in files.items() if path.is_file()},
        )
        for shard in range(1, shards + 1):
            self.by_output.update(dict.fromkeys(step.paths(shard), (step, shard)))
        return step

    def models(self, *roles: str) -> dict[str, Step]:
        return {role: self._fetch({role: getattr(self._config.models, role)}) for role in roles}

    def named_model(self, name: str) -> dict[str, Step]:
        """A model whose role is its own name."""
        return {name: self._fetch({name: name})}

    def translator(self) -> Step:
        chosen = self._config.models.translator
        names = {f"translator_{pair}": name for pair, name in chosen if pair != "stand_in"}
        step = self._fetch(names, chosen.stand_in)
        return self._fetch(names) if stand_in_retired(step) else step

    def _fetch(self, names: Mapping[str, str], stand_in: str | None = None) -> Step:
        states = [state for n in (*names.values(), stand_in) if n for state in self._model_files(n)]
        settings = {"names": names, "stand_in": stand_in, "local_files": states}
        return self.add("fetch_model", settings, folder=self.cache / "models", outputs=(PIN_FILE,))


def _model_files(name: str) -> list[list[Any]]:
    """A model that is retrained in its folder must not reuse the old one's results."""
    folder = local_folder(name)
    return file_states(folder / file for file in folder_files(folder)) if folder else []


def file_states(paths: Iterable[Path]) -> list[list[Any]]:
    """Stands for the content of files that are too large to hash at every start."""
    return [[str(p), p.stat().st_size, p.stat().st_mtime_ns] for p in paths if p.is_file()]
