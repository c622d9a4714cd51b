"""The embeddings of WordNet's glosses: from a table that is built once, or else on demand."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl

from lexsubcon.core.progress import chunks
from lexsubcon.core.vectors import Floats
from lexsubcon.io import tables
from lexsubcon.io.prepared import checksum, code_version, map_arrays, prepared, write_arrays
from lexsubcon.lexicon.frequency import zipf
from lexsubcon.lexicon.wordnet import Synset
from lexsubcon.models.sentence_encoder import SentenceEncoder
from lexsubcon.models.toolkit import Toolkit

COMMON_ZIPF, GLOSSES_PER_CHUNK = 3.0, 2048


def tabulate_glosses(synsets: Sequence[Synset], toolkit: Toolkit) -> pl.DataFrame:
    """Rows of the table, which holds the `senses` model's vectors."""
    vectors = toolkit.fast_model("senses", SentenceEncoder).embed([s.gloss for s in synsets])
    return pl.DataFrame({"gloss": list(vectors), "vector": np.stack(list(vectors.values()))})


def embed_glosses(synsets: Sequence[Synset], toolkit: Toolkit, role: str) -> dict[str, Floats]:
    """A unit vector for each synset's gloss, by the model that has this role."""
    is_tabled = toolkit.folders[role] == toolkit.folders["senses"]
    vectors = _tabled(synsets, toolkit) if is_tabled else {}
    encoder = toolkit.fast_model(role, SentenceEncoder)
    return vectors | encoder.embed_once([s.gloss for s in synsets if s.gloss not in vectors])


def _tabled(synsets: Sequence[Synset], toolkit: Toolkit) -> dict[str, Floats]:
    if "gloss_table" in toolkit.files:
        table = toolkit.file("gloss_table", _read_table)
        return {each.gloss: table[each.gloss] for each in synsets if each.gloss in table}
    if toolkit.precision != "int8" or "word_table" not in toolkit.files:
        return {}  # beside any other way of ranking, the glosses take little time
    common = toolkit.made(_common_glosses)
    places, vectors = common["places"], common["vectors"]
    return {each.gloss: vectors[places[each.row]] for each in synsets if places[each.row] >= 0}


def _common_glosses(toolkit: Toolkit) -> dict[str, Any]:
    """Those of the common words that have several senses, and each synset's place among them."""
    wordnet, encoder = toolkit.wordnet, toolkit.fast_model("senses", SentenceEncoder)

    def write(folder: Path) -> None:
        words = (wordnet.senses(*each) for each in wordnet.entries() if _is_common(each[0]))
        glosses = {each.row: each.gloss for senses in words if senses[1:] for each in senses}
        rows, vectors = sorted(glosses, key=lambda row: len(glosses[row])), list[Floats]()
        for chunk in chunks([glosses[row] for row in rows], GLOSSES_PER_CHUNK, "glosses"):
            vectors += map(encoder.embed(chunk).__getitem__, chunk)
        places = np.full(len(wordnet.texts), -1, np.int32)
        places[rows] = range(len(rows))
        write_arrays(folder, {"places": places, "vectors": np.stack(vectors)})

    model = encoder.prepared
    identity = [checksum(toolkit.files["wordnet"]), model and model.name, code_version(__file__)]
    return map_arrays(prepared("glosses", identity, write, model))


def _is_common(lemma: str) -> bool:
    return lemma.isalpha() and zipf(lemma) >= COMMON_ZIPF


def _read_table(path: Path) -> dict[str, Floats]:
    table = tables.read(path)
    return dict(zip(table["gloss"], table["vector"].to_numpy(), strict=True))
