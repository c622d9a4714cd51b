"""The loaded models behind `rate_similarity`."""

import logging
from collections.abc import Sequence

from lexsubcon.api.user_cache import library_device, model_folder
from lexsubcon.config import Config
from lexsubcon.config.similarity_methods import DEFAULT_ENCODERS
from lexsubcon.core.languages import group_of
from lexsubcon.io import files
from lexsubcon.models.device import select_precision
from lexsubcon.models.word_encoder import WordEncoder
from lexsubcon.similarity.blending import Line
from lexsubcon.similarity.contexts import Context
from lexsubcon.similarity.cosines import Cosines
from lexsubcon.similarity.data_files import WEIGHTS_FILE

logger = logging.getLogger(__name__)


class Rater:
    def __init__(self, config: Config) -> None:
        self._config = config
        self._device = library_device(config)
        self._shipped = files.read_json(WEIGHTS_FILE)
        self._encoders: dict[str, WordEncoder] = {}
        self._cosines: dict[tuple[str, str], Cosines] = {}

    def rate(self, contexts: Sequence[Context], language: str) -> list[float]:
        measures = {
            f"{role}.{kind}": values
            for role in DEFAULT_ENCODERS
            for kind, values in self._load(role, language).measure(contexts).items()
        }
        line = Line(**self._shipped["lines"][group_of(language)])
        return list(map(float, line.rate(measures)))

    def prepare(self) -> None:
        """For every language of the config."""
        for role in DEFAULT_ENCODERS:
            for language in self._config.similarity.languages:
                self._load(role, language)

    def _load(self, role: str, language: str) -> Cosines:
        if (role, language) not in self._cosines:
            name = getattr(self._config.similarity.encoders, role).of(language)
            if name.partition("@")[0] != (
                fitted := self._shipped["encoders"][role][group_of(language)]
            ):
                logger.warning("the ratings were fitted to %s, and may not suit %s", fitted, name)
            self._cosines[role, language] = Cosines(self._encoder(name), language)
        return self._cosines[role, language]

    def _encoder(self, name: str) -> WordEncoder:
        if name not in self._encoders:
            precision = select_precision(self._config.precision, self._device)
            self._encoders[name] = WordEncoder(model_folder(name), self._device, precision)
        return self._encoders[name]
