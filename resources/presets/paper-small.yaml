# LexSubCon with models that run on a laptop CPU.
models:
  masked_lm: google-bert/bert-base-uncased
  slot_encoder: google-bert/bert-base-uncased  # only with `validation.mode: slot`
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
window: 8  # chosen for speed: validation encodes the window once per candidate
