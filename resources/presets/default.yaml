# LexSubCon's chain, with the one-pass model as a fifth feature and a third source of candidates.
extends: paper-small
models: {slot_encoder: sentence-transformers/all-mpnet-base-v2}
precision: fast
window: 6

features: [proposal, gloss, sentence, validation, one_pass]
weights: {proposal: 0.02, gloss: 0.02, sentence: 0.05, validation: 0.05, one_pass: 1}
standardise: true

proposal: {scale: log}
gloss: {context: original}
validation: {skip_layers: 0.34}  # the middle layers rank as well as the last ones
finetuning:
  back_translations: 100
  epochs: 1
  batch_size: 16
  bf16: true
  labels: {gold: 1.0, rarest_gold: 0.9, synonym: null, other_sense: null, wrong: 0.7}
