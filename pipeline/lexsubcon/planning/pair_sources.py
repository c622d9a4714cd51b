"""The steps that measure a similarity dataset's pairs, by source and language."""

from collections import defaultdict
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from lexsubcon.datasets.manifest import DataFile, RatedPairs
from lexsubcon.files import sha256
from lexsubcon.planning.plan import Plan
from lexsubcon.planning.step import Step
from lexsubcon.planning.steps import file_states
from lexsubcon.similarity.given_files import advice
from lexsubcon.similarity.methods import ENCODERS
from lexsubcon.similarity.shipped import reference_file


class Sources:
    def __init__(self, plan: Plan, data: Mapping[str, RatedPairs]) -> None:
        self._plan, self._data = plan, data
        settings = {
            "files": [[code, each.pairs.model_dump()] for code, each in data.items()],
            "checksums": [each.pairs.checksum() for each in data.values()],
            "limit": plan.config.limit,
        }
        self.pairs = plan.steps.add("word_pairs", settings)
        # For each source and language, the step or why there is none.
        self.found: dict[str, dict[str, Step | str]] = defaultdict(dict)
        self._measure("counts", "pair_lookup", "count_centroids", list(data), {})
        for encoder in ENCODERS:
            self._transformer(encoder)
        for language in data:
            self._simlex(language)
            self._vectors("fasttext", language)
            self._vectors("word2vec", language)
            self._elmo(language)
            self.found["overlaps"][language] = self._overlaps(language)

    def _measure(
        self,
        source: str,
        rule: str,
        module: str,
        languages: list[str],
        options: Mapping[str, str],
        **settings: Any,
    ) -> None:
        steps = self._plan.steps
        settings |= {"module": f"lexsubcon.similarity.{module}", "languages": languages}
        models = steps.named_model(options["model"]) if "model" in options else {}
        inputs = {"pairs": self.pairs}
        step = steps.add(
            rule, {**settings, "options": options}, inputs, models, stage="pair_measures"
        )
        self.found[source].update(dict.fromkeys(languages, step))

    def _transformer(self, encoder: str) -> None:
        """One job for all the languages of a model, as loading it takes much of the time."""
        config, by_model = self._plan.config, defaultdict(list)
        for language in self._data:
            by_model[getattr(config.similarity.encoders, encoder).of(language)].append(language)
        for model, languages in by_model.items():
            self._measure(
                encoder,
                "pair_encoding",
                "transformer",
                languages,
                {"model": model},
                precision=config.precision,
                references=[sha256(reference_file(language)) for language in languages],
            )

    def _simlex(self, language: str) -> None:
        file, layout = self._data[language].simlex, self._data[language].simlex_format
        if path := self._given("simlex", language):
            file, layout = DataFile(path=str(path)), "table"
        if file:
            checksum = file.checksum() if not path or path.is_file() else None
            settings = {"file": file.model_dump(), "checksum": checksum, "layout": layout}
            self.found["simlex"][language] = self._plan.steps.add(
                "simlex", {**settings, "language": language}, {"pairs": self.pairs}
            )

    def _vectors(self, kind: str, language: str) -> None:
        if path := self._given(kind, language):
            options, states = {"kind": kind, "path": str(path)}, file_states([path])
            self._measure(kind, "pair_lookup", "vector_files", [language], options, states=states)

    def _elmo(self, language: str) -> None:
        if folder := self._given("elmo", language):
            settings = {"on_device": True, "states": file_states(sorted(folder.glob("*")))}
            options = {"elmo": str(folder)}
            self._measure("elmo", "pair_encoding", "elmo_cosines", [language], options, **settings)

    def _given(self, kind: str, language: str) -> Path | None:
        self.found[kind][language] = advice(kind, language)
        name = getattr(self._plan.config.similarity, kind).get(language)
        # Links stay as they are named: the suffix says how a file is read.
        return Path(name).expanduser().absolute() if name else None

    def _overlaps(self, language: str) -> Step | str:
        config, flow, steps = self._plan.config, self._plan.flow, self._plan.steps
        if language != "en":
            return "substitutes and senses are for English only"
        if not config.learns:
            return "it reads the feature learned, which the paper's presets lack"
        precision, inputs = {"precision": config.precision}, {"wordnet": flow.wordnet}
        inputs["pairs"] = self.pairs
        targets = steps.add("pair_targets", precision, inputs, steps.models("masked_lm"))
        pairs = min(self._data[language].items, config.limit or self._data[language].items)
        known = flow.scoring(targets, 4 * pairs, "ls07")
        read = {name: known[name] for name in ("instances", "pool", "learned")}
        return steps.add("overlaps", precision, inputs | read, steps.models("senses"))
