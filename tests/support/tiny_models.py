"""Tiny models of the published classes, which run the same code as the published weights."""

import json
from types import SimpleNamespace

import sentencepiece
import torch
from transformers import (
    AutoTokenizer,
    BertConfig,
    BertForMaskedLM,
    BertForSequenceClassification,
    BertModel,
    MarianConfig,
    MarianMTModel,
    MarianTokenizer,
)

# What the tiny Marian model learns by heart. Like en-ROMANCE, it needs a code to pick a language.
LESSONS = {
    ">>fr<< the bright boy": "le garcon brillant",
    ">>es<< the bright boy": "el chico listo",
    ">>fr<< a very hard question came last": "une question dure",
}


def build_all(root, tokenizer_folder):
    torch.manual_seed(0)
    tokenizer = AutoTokenizer.from_pretrained(tokenizer_folder)
    config = BertConfig(
        hidden_size=16,
        num_hidden_layers=4,
        num_attention_heads=2,
        intermediate_size=32,
        hidden_dropout_prob=0.0,
        attention_probs_dropout_prob=0.0,
        initializer_range=0.5,  # large, so that different inputs get clearly different outputs
    )
    classes = {
        "masked_lm": BertForMaskedLM,
        "encoder": BertModel,
        "glossbert": BertForSequenceClassification,
    }
    for name, model_class in classes.items():
        model = model_class(config)
        tokenizer.save_pretrained(root / name)
        model.save_pretrained(root / name)
        if name == "glossbert":
            _keep_only_bin_weights(model, root / name)
    _build_marian(root / "marian")
    return SimpleNamespace(**{name: root / name for name in (*classes, "marian")})


def _keep_only_bin_weights(model, folder):
    (folder / "model.safetensors").unlink()
    torch.save(model.state_dict(), folder / "pytorch_model.bin")


def _build_marian(folder):
    tokenizer = _marian_tokenizer(folder)
    sizes = {"layers": 1, "attention_heads": 2, "ffn_dim": 64}
    config = MarianConfig(
        vocab_size=len(tokenizer),
        d_model=32,
        dropout=0.0,
        scale_embedding=True,
        pad_token_id=tokenizer.pad_token_id,
        decoder_start_token_id=tokenizer.pad_token_id,
        **{f"{side}_{name}": n for side in ("encoder", "decoder") for name, n in sizes.items()},
    )
    model = MarianMTModel(config)
    batch = tokenizer(
        list(LESSONS), text_target=list(LESSONS.values()), padding=True, return_tensors="pt"
    )
    optimiser = torch.optim.Adam(model.parameters(), lr=0.005)
    for _ in range(200):
        optimiser.zero_grad()
        model(**batch).loss.backward()
        optimiser.step()
    model.generation_config.num_beams = 2
    model.save_pretrained(folder)
    tokenizer.save_pretrained(folder)
    _keep_only_bin_weights(model, folder)


def _marian_tokenizer(folder):
    folder.mkdir()
    pieces_file = folder / "source.spm"
    with pieces_file.open("wb") as file:
        sentencepiece.SentencePieceTrainer.train(
            sentence_iterator=iter([*(text[7:] for text in LESSONS), *LESSONS.values()]),
            model_writer=file,
            model_type="word",
            use_all_vocab=True,
            hard_vocab_limit=False,
            minloglevel=2,
        )
    processor = sentencepiece.SentencePieceProcessor(str(pieces_file))
    pieces = [processor.id_to_piece(index) for index in range(len(processor))]
    tokens = dict.fromkeys(["</s>", *pieces, ">>fr<<", ">>es<<", "<pad>"])
    (folder / "vocab.json").write_text(json.dumps({token: i for i, token in enumerate(tokens)}))
    return MarianTokenizer(str(pieces_file), str(pieces_file), str(folder / "vocab.json"))
