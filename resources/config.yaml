# Every config key, with its default. A preset (presets/) adds `models`, `window` and
# `sense_method`, and your own values go on top. docs/configuration.md explains each key.
preset: paper-small

split: test
limit: null
seed: 0

features: [proposal, gloss, sentence, validation]
weights: {proposal: 0.05, gloss: 0.05, sentence: 1.0, validation: 0.5}

pool:
  proposals: 60
  target_share: 0.25
  noise: 0.01
candidates:
  count: 30
proposal:
  scale: probability
validation:
  layers: 4
finetuning:
  dataset: null
  epochs: 4
  batch_size: 4
  learning_rate: 2.0e-5
  warmup: 0.1
  labels: {gold: 1.0, synonym: 0.9, other_sense: null}

results_dir: results
device: auto
threads: 8
shards: null
