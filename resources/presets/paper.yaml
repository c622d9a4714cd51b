# LexSubCon with the paper's own models. It wants a GPU.
models:
  masked_lm: google-bert/bert-large-uncased
  slot_encoder: google-bert/bert-large-uncased  # only with `validation.mode: slot`
  senses: kanishka/GlossBERT
  gloss_encoder: sentence-transformers/stsb-roberta-large
  sentence_encoder: sentence-transformers/stsb-roberta-large
  translator:
    en_fr: Helsinki-NLP/opus-mt-en-ROMANCE
    fr_en: Helsinki-NLP/opus-mt-ROMANCE-en
    fr_es: Helsinki-NLP/opus-mt-fr-es
    es_en: Helsinki-NLP/opus-mt-ROMANCE-en
    stand_in: null
sense_method: glossbert
window: 100  # the whole of every LS07 sentence
