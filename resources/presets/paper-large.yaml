# LexSubCon with the paper's models wherever the hub serves them, at a cost that a CPU can bear.
extends: paper
models:
  stand_ins:
    kanishka/GlossBERT: sentence-transformers/all-MiniLM-L6-v2
    sentence-transformers/stsb-roberta-large: sentence-transformers/all-roberta-large-v1
  translator:
    stand_in: google/flan-t5-base
sense_method: auto
precision: fast
shard_size: 200

validation:
  skip_layers: 8  # in its last layers, this model's states flip at the slightest change
finetuning:
  back_translations: 100
  epochs: 1
  adapter_rank: 8
  learning_rate: 1.0e-4  # an adapter takes a higher rate than all the weights
  dropout: false  # with it, this encoder learns to give every sentence the same vector
  bf16: true
