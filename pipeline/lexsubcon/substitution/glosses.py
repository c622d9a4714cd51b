"""The embeddings of WordNet's glosses: from a table built once if there is one, else on demand."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import polars as pl

from lexsubcon.core.vectors import Floats
from lexsubcon.io import tables
from lexsubcon.lexicon.wordnet import Synset
from lexsubcon.models.sentence_encoder import SentenceEncoder
from lexsubcon.models.toolkit import Toolkit


def tabulate_glosses(synsets: Sequence[Synset], toolkit: Toolkit) -> pl.DataFrame:
    """Rows of the table, which holds the `senses` model's vectors."""
    vectors = toolkit.fast_model("senses", SentenceEncoder).embed([s.gloss for s in synsets])
    return pl.DataFrame({"gloss": list(vectors), "vector": np.stack(list(vectors.values()))})


def embed_glosses(synsets: Sequence[Synset], toolkit: Toolkit, role: str) -> dict[str, Floats]:
    """A unit vector for each synset's gloss, by the model that has this role."""
    glosses = [synset.gloss for synset in synsets]
    tabled = "gloss_table" in toolkit.files and toolkit.folders[role] == toolkit.folders["senses"]
    table = toolkit.file("gloss_table", _read_table) if tabled else {}
    vectors = {gloss: table[gloss] for gloss in glosses if gloss in table}
    encoder = toolkit.fast_model(role, SentenceEncoder)
    return vectors | encoder.embed_once([gloss for gloss in glosses if gloss not in table])


def _read_table(path: Path) -> dict[str, Floats]:
    table = tables.read(path)
    return dict(zip(table["gloss"], table["vector"].to_numpy(), strict=True))
