"""A user's config file."""

import logging
from pathlib import Path
from typing import Any

import yaml

from lexsubcon.core.errors import LexSubConError

logger = logging.getLogger(__name__)


class _Loader(yaml.SafeLoader):
    def compose_mapping_node(self, anchor: Any) -> Any:
        node, seen = super().compose_mapping_node(anchor), set()
        for key in (key for key, _ in node.value if isinstance(key, yaml.ScalarNode)):
            if key.value in seen:
                message = "%s, line %d: the key %r is repeated, and only its last value counts"
                logger.warning(message, self.name, key.start_mark.line + 1, key.value)
            seen.add(key.value)
        return node


def read_config(path: Path) -> dict[str, Any]:
    try:
        with path.open("rb") as file:
            config = yaml.load(file, _Loader) or {}
    except OSError as error:
        raise LexSubConError(f"{path}: {error.strerror}") from error
    except yaml.YAMLError as error:
        raise LexSubConError(f"{path} is not YAML: {' '.join(str(error).split())}") from error
    except RecursionError:
        raise LexSubConError(f"{path} is nested too deeply to be a config") from None
    if not isinstance(config, dict):
        raise LexSubConError(f"{path} must hold config keys, such as 'weights: {{gloss: 0.2}}'")
    return config
