"""The files that the default method brings with it, and those that only the user can give."""

from collections.abc import Mapping
from pathlib import Path

from lexsubcon.core.errors import LexSubConError
from lexsubcon.core.locations import RESOURCES
from lexsubcon.models.word_vectors import require_gensim

WEIGHTS_FILE = RESOURCES / "similarity" / "weights.json"
ELMO_ENDINGS = ("options.json", "weights.hdf5")
WHAT_TO_GET = {
    "fasttext": (
        "cc.{language}.300.bin or .vec, from "
        "github.com/facebookresearch/fastText/blob/master/docs/crawl-vectors.md"
    ),
    "word2vec": "a Word2Vec file, such as one from vectors.nlpl.eu/repository",
    "elmo": (
        "a folder with ELMo's options.json and weights.hdf5: AllenNLP's "
        "elmo_2x4096_512_2048cnn_2xhighway for English, else from hdl.handle.net/11356/1277"
    ),
    "simlex": "a table of word1, word2 and score, from hdl.handle.net/11356/1309",
}


def reference_file(language: str) -> Path:
    return RESOURCES / "similarity" / f"{language}.txt"


def advice(kind: str, language: str) -> str:
    return f"set similarity.{kind}.{language} to {WHAT_TO_GET[kind].format(language=language)}"


def elmo_files(folder: Path) -> list[Path]:
    """Its options, then its weights."""
    paths = []
    for ending in ELMO_ENDINGS:
        found = [path for path in folder.glob(f"*{ending}") if not path.name.startswith(".")]
        if len(found) != 1:
            raise LexSubConError(
                f"config key 'similarity.elmo': {folder} must be a folder with one file whose name "
                f"ends in {ending}, but it has {len(found)}"
            )
        paths += found
    return paths


def check(options: Mapping[str, str]) -> None:
    """That the file of a source with these options is there."""
    if "elmo" in options:
        elmo_files(Path(options["elmo"]))
    elif "path" in options and not Path(options["path"]).is_file():
        raise LexSubConError(
            f"config key 'similarity.{options['kind']}': {options['path']} is not a file"
        )
    elif "path" in options:
        require_gensim()
