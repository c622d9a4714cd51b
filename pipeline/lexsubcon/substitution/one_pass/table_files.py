"""Prepares the table of forms, once for each adapter."""

import hashlib
import logging
from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from inspect import getfile
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lexsubcon.core.vectors import Floats
from lexsubcon.io.prepared import checksum, code_version, prepared, write_arrays
from lexsubcon.lexicon import inflection
from lexsubcon.lexicon.function_words import CONNECTIVES
from lexsubcon.lexicon.readings import likely_readings
from lexsubcon.models.hub import model_identity
from lexsubcon.models.int8.vectors import Vectors
from lexsubcon.models.sentence_encoder import SentenceEncoder
from lexsubcon.models.toolkit import Toolkit
from lexsubcon.models.wordpieces import WordPieces
from lexsubcon.substitution.one_pass.forms import PARTS, Forms, describe, read_form, vectors_of
from lexsubcon.substitution.one_pass.relations import link_entries
from lexsubcon.substitution.one_pass.thesaurus import TARGET, index_items

ROLE, WORDS_ROLE = "one_pass", "one_pass_words"
WORDS_PER_CHUNK = 4096

# The part of an adapter that says which forms there are, and how the labels used them.
Stored = Mapping[str, NDArray[Any]]

logger = logging.getLogger(__name__)


def table_folder(stored: Stored, toolkit: Toolkit, tokenizer: WordPieces) -> Path:
    content = hashlib.sha256(b"".join(stored[name].tobytes() for name in sorted(stored)))
    writers: list[Any] = [_write, describe, link_entries, index_items, likely_readings]
    identity = [
        content.hexdigest(),
        checksum(toolkit.files["wordnet"]),
        [model_identity(toolkit.folders[role]) for role in (ROLE, WORDS_ROLE)],
        toolkit.precision,
        code_version(*map(getfile, [*writers, inflection, Vectors])),
    ]
    write = partial(_write, stored=stored, toolkit=toolkit, tokenizer=tokenizer)
    return prepared("forms", identity, write, toolkit.folders[ROLE].resolve())


def embed(words: Sequence[str], toolkit: Toolkit) -> Floats:
    encoder = toolkit.fast_model(WORDS_ROLE, SentenceEncoder)
    chunks = (words[at : at + WORDS_PER_CHUNK] for at in range(0, len(words), WORDS_PER_CHUNK))
    found = {word: vector for chunk in chunks for word, vector in encoder.embed(chunk).items()}
    return np.stack([found[word] for word in words])


def _write(folder: Path, stored: Stored, toolkit: Toolkit, tokenizer: WordPieces) -> None:
    """The names are the forms, and after them the lemmas that are no forms."""
    logger.warning("building the table of word forms, once; it takes about a minute")
    wordnet, words = toolkit.wordnet, stored["words"].tobytes().decode().split("\n")
    read = [read_form(word, wordnet) for word in words]
    lemmas = (lemma for own, _ in read for part in own for lemma, _ in part)
    names = list(dict.fromkeys([*words, *lemmas, *(lemma for lemma, _ in wordnet.entries())]))
    numbers = {name: number for number, name in enumerate(names)}
    forms = describe(words, read, numbers, tokenizer)
    popularity = np.bincount(stored["members"][stored["shares"] > 0], minlength=len(words))
    vectors = Vectors.of(vectors_of(forms, embed(words, toolkit), popularity))
    order = np.argsort(entries := forms.entries.ravel(), kind="stable")
    starts = np.searchsorted(entries[order], np.arange(len(names) * len(PARTS) + 1))
    by_entry = {"starts": starts, "rows": order // forms.entries[0].size}
    for name, lines in {"names": names, "phrases": _set_phrases(words, forms, stored)}.items():
        (folder / f"{name}.txt").write_bytes("\n".join(lines).encode())
    write_arrays(folder / "forms", vars(forms))
    write_arrays(folder / "vectors", vars(vectors))
    write_arrays(folder / "by_entry", {name: e.astype(np.int32) for name, e in by_entry.items()})
    write_arrays(folder / "links", link_entries(wordnet, numbers, np.diff(starts) > 0))
    write_arrays(folder / "thesaurus", index_items(stored, forms.entries))


def _set_phrases(words: Sequence[str], forms: Forms, stored: Stored) -> Iterator[str]:
    """Connectives like `prior to`, which the dictionaries lack and the labels replace whole."""
    shares = np.append(stored["shares"], TARGET)
    has_answer = (shares[:-1] == TARGET) & (shares[1:] > 0)
    for row in np.unique(stored["members"][has_answer]):
        own, is_verb = words[row].split(), forms.tags[row, PARTS.index("v")].any()
        if len(own) > 1 and not is_verb and not CONNECTIVES.isdisjoint(own):
            yield words[row]
