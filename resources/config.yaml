# Every config key, with the paper's method as the base. A preset (presets/) goes over it and adds
# the other `models`, `window` and `sense_method`; yours go on top. See docs/configuration.md.
preset: default

split: null
limit: null
seed: 0
datasets: {}
augment: {}
outside:
  features: {}
  missing: error
  candidates: null
  keep_own: true
models:
  one_pass: FacebookAI/roberta-large
  one_pass_words: sentence-transformers/all-MiniLM-L6-v2
  trained_slot: sentence-transformers/all-mpnet-base-v2
  trained_proposal: FacebookAI/roberta-base
  entailment: cross-encoder/nli-MiniLM2-L6-H768
  stand_ins: {}

features: [proposal, gloss, sentence, validation]
weights:  # each feature's usual one
  proposal: 0.05
  gloss: 0.05
  sentence: 1.0
  validation: 0.5
  one_pass: 1.0
  learned: 1.0
  trained_slot: 0.3
  trained_proposal: 1.3
  entailment: 0.1
standardise: false
ranker: null
precision: full

pool:
  mode: mixup
  proposals: 60
  relatives: true
  strategy: mixup
  target_share: 0.25
  noise: 0.01
  dropout: 0.3
  mix_window: null
candidates:
  count: 30
  most_related: 30
  least_proposed: 5
proposal:
  scale: probability
gloss:
  context: substituted
validation:
  mode: exact
  layers: 4
  skip_layers: 0
  target_weight: 0.33
  slot_depth: 1.0
finetuning:
  dataset: null
  back_translations: null
  epochs: 4
  batch_size: 4
  learning_rate: 2.0e-5
  warmup: 0.1
  dropout: true
  labels: {gold: 1.0, rarest_gold: null, synonym: 0.9, other_sense: null, wrong: null}
  adapter_rank: null
  bf16: false
adapters:
  folder: null
  proposals: 20
  rank: 16
  epochs: 1
  learning_rate: 4.0e-4
  tuning_share: 0.0
experiments:
  seeds: 5
  baseline: true
  folds: 4
similarity:
  methods: null
  languages: [en, hr, fi, sl]
  encoders:
    bert:
      english: google-bert/bert-base-uncased
      other: google-bert/bert-base-multilingual-cased
    paraphrase:
      english: sentence-transformers/paraphrase-multilingual-mpnet-base-v2
      other: sentence-transformers/paraphrase-multilingual-mpnet-base-v2
    labse:
      english: sentence-transformers/LaBSE
      other: sentence-transformers/LaBSE
    xlmr:
      english: FacebookAI/xlm-roberta-base
      other: FacebookAI/xlm-roberta-base
  fasttext: {}
  word2vec: {}
  elmo: {}
  simlex: {}

results_dir: results
device: auto
threads: 8
shards: null
shard_size: 500
slurm:
  account: null
  qos: null
  cpu_partition: null
  gpu_partition: null
  gpu_request: gres
  gpu_type: null
