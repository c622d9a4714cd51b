preset: default
split: null
limit: null
seed: 0
features: [proposal, gloss, sentence, validation, learned]
weights: {proposal: 0.0, gloss: 0.0, sentence: 0.0, validation: 0.0, learned: 1.0}
standardise: true
datasets: {}
augment: {}
outside:
  features: {}
  missing: error
  candidates: null
  keep_own: true
models:
  masked_lm: google-bert/bert-base-uncased
  slot_encoder: sentence-transformers/all-mpnet-base-v2
  senses: sentence-transformers/all-MiniLM-L6-v2
  gloss_encoder: sentence-transformers/all-MiniLM-L6-v2
  sentence_encoder: sentence-transformers/all-MiniLM-L6-v2
  entailment: cross-encoder/nli-MiniLM2-L6-H768
  translator: {en_fr: Helsinki-NLP/opus-mt-en-ROMANCE, fr_en: Helsinki-NLP/opus-mt-ROMANCE-en, fr_es: Helsinki-NLP/opus-mt-fr-es,
    es_en: Helsinki-NLP/opus-mt-ROMANCE-en, stand_in: google/flan-t5-base}
ranker: null
precision: fast
window: 12
sense_method: embedding
pool: {mode: wide, proposals: 60, relatives: true, strategy: mixup, target_share: 0.25, noise: 0.01, dropout: 0.3}
candidates: {count: 40}
proposal: {scale: log}
gloss: {context: original}
validation: {mode: slot, layers: 4}
finetuning:
  dataset: null
  back_translations: 100
  epochs: 1
  batch_size: 16
  learning_rate: 2.0e-05
  warmup: 0.1
  labels: {gold: 1.0, rarest_gold: 0.9, synonym: null, other_sense: null, wrong: 0.7}
experiments: {seeds: 5, baseline: true, folds: 4}
similarity:
  methods: null
  languages: [en, hr, fi, sl]
  encoders:
    bert: {english: google-bert/bert-base-uncased, other: google-bert/bert-base-multilingual-cased}
    paraphrase: {english: sentence-transformers/paraphrase-multilingual-mpnet-base-v2, other: sentence-transformers/paraphrase-multilingual-mpnet-base-v2}
    labse: {english: sentence-transformers/LaBSE, other: sentence-transformers/LaBSE}
    xlmr: {english: FacebookAI/xlm-roberta-base, other: FacebookAI/xlm-roberta-base}
  fasttext: {}
  word2vec: {}
  elmo: {}
  simlex: {}
results_dir: results
device: auto
threads: 8
shards: null
slurm: {account: null, qos: null, cpu_partition: null, gpu_partition: null, gpu_request: gres, gpu_type: null}
