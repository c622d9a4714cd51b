# Wide proposals, pruning, slot scoring and a learned score, sized for a laptop CPU.
models:
  masked_lm: google-bert/bert-base-uncased
  slot_encoder: sentence-transformers/all-mpnet-base-v2
  senses: sentence-transformers/all-MiniLM-L6-v2
  gloss_encoder: sentence-transformers/all-MiniLM-L6-v2
  sentence_encoder: sentence-transformers/all-MiniLM-L6-v2
  translator:
    en_fr: Helsinki-NLP/opus-mt-en-ROMANCE
    fr_en: Helsinki-NLP/opus-mt-ROMANCE-en
    fr_es: Helsinki-NLP/opus-mt-fr-es
    es_en: Helsinki-NLP/opus-mt-ROMANCE-en
    stand_in: google/flan-t5-base  # only if the hub refuses OPUS-MT
sense_method: embedding
window: 12
precision: fast

features: [proposal, gloss, sentence, validation, learned, trained_slot, trained_proposal]
# The paper's four don't improve on the others: see docs/results.md.
weights:
  {proposal: 0, gloss: 0, sentence: 0, validation: 0, learned: 1, trained_slot: 0.3, trained_proposal: 1.3}
standardise: true

pool: {mode: wide, mix_window: 4}
candidates: {count: 40}
proposal: {scale: log}
gloss: {context: original}
validation: {mode: slot, slot_depth: 0.67}  # the upper layers tell the ranker nothing more
finetuning:
  back_translations: 100
  epochs: 1
  batch_size: 16
  labels: {gold: 1.0, rarest_gold: 0.9, synonym: null, other_sense: null, wrong: 0.7}
