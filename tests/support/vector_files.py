"""Tiny fastText, Word2Vec and ELMo files in the published formats."""

import json
import re

import h5py
import numpy as np
from gensim.models import FastText
from gensim.models.fasttext import save_facebook_model

from lexsubcon.core.locations import RESOURCES


def write_vectors(folder):
    """fasttext.bin, and its whole words as words.vec and words.bin."""
    lines = (RESOURCES / "sample/pairs.tsv").read_text().lower().splitlines()
    sentences = [re.findall(r"\w+", line) for line in lines]
    model = FastText(sentences, vector_size=8, min_count=1, bucket=200, workers=1, epochs=1)
    save_facebook_model(model, str(folder / "fasttext.bin"))
    model.wv.save_word2vec_format(str(folder / "words.vec"))
    model.wv.save_word2vec_format(str(folder / "words.bin"), binary=True)
    return model.wv


def write_elmo(folder):
    lstm = {"cell_clip": 3, "proj_clip": 3, "use_skip_connections": True, "n_layers": 2}
    cnn = {"filters": [[2, 6]], "n_highway": 0, "max_characters_per_token": 9, "activation": "tanh"}
    options = {"lstm": lstm | {"dim": 5, "projection_dim": 4}, "char_cnn": cnn}
    shapes = {"char_embed": (261, 3), "CNN/W_cnn_0": (1, 2, 3, 6), "CNN/b_cnn_0": (6,)}
    shapes |= {"CNN_proj/W_proj": (6, 4), "CNN_proj/b_proj": (4,)}
    for cell in (f"RNN_{i}/RNN/MultiRNNCell/Cell{j}/LSTMCell" for i in "01" for j in "01"):
        shapes |= {f"{cell}/W_0": (8, 20), f"{cell}/B": (20,), f"{cell}/W_P_0": (5, 4)}
    folder.mkdir()
    (folder / "tiny_options.json").write_text(json.dumps(options))
    generator = np.random.default_rng(0)
    with h5py.File(folder / "tiny_weights.hdf5", "w") as file:
        for name, shape in shapes.items():
            file[name] = generator.normal(size=shape)
    return folder
