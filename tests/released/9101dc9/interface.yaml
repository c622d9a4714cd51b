calls:
  Change: [old, new, old_start, old_end, new_start, new_end]
  Example: [text, spans=(), tags=None]
  Query: [text, target=None, start=None, end=None, pos=None, lemma=None, candidates=None]
  RatedContext: [text, words, rating]
  Similarity: [language, contexts, change]
  Similarity.to_dict: []
  Substitute: [word, lemma, score, confidence, text, features]
  Substituter: [preset='default', weights=None, encoder=None, blocked=(), allow_offensive=False, config=None]
  Substituter.load: []
  Substituter.suggest: [text, top=None, target=None, start=None, end=None, pos=None, lemma=None, candidates=None]
  Substituter.suggest_many: [queries, top=None, return_errors=False]
  Substituter.augment: [example, variants=None, rate=None, min_score=None, seed=None, protected=()]
  Substituter.augment_many: [examples, variants=None, rate=None, min_score=None, seed=None, protected=()]
  Suggestion: [text, start, end, lemma, pos, substitutes]
  Suggestion.to_dict: []
  Variant: [text, tokens, spans, changes]
  rate_similarity: [text, second_text=None, language='en', config=None]
flags: {suggest: --input --output --top --target --pos --candidates --json --preset --configfile --encoder --block
    --block-file --allow-offensive, augment: --input --output --column --variants --rate --min-score --seed --protect
    --protect-file --spans --tags --outside --preset --configfile --encoder --block --block-file --allow-offensive,
  similarity: --language --json --configfile, download: --only --preset --configfile, evaluate: --dataset --gold
    --split --limit --best --oot --ranked --swords --json, compare: --dataset --gold --split --limit --format --metrics,
  run: ''}
rules: [all, augment, augmented, back_translation, candidates, entailment, fetch, finetune, fold, gap, gloss,
  gloss_table, gold_candidates, learned, learned_out_of_fold, merge, metrics, outside_candidates,
  outside_feature, overlaps, pair_encoding, pair_lookup, pair_targets, pairs, paper_table, pool, proposal,
  rank, rank_given, rank_swords, report, sentence, similarity_method, similarity_metrics, similarity_report,
  substitutes, tagging, train_pruner, train_ranker, tune, validation, word_table]
targets: [sample/metrics.json, sample/config.yaml, sample/predictions.best, sample/predictions.oot,
  sample/gap.json, sample/predictions.ranked, sample/gap/config.yaml, sample/gap/candidates.parquet,
  sample/gap/features/gloss.parquet, sample/ranking.parquet, sample/features/learned.parquet,
  sample/candidates.parquet, sample/pool.parquet, sample/instances.parquet, sample/report.html,
  sample/tuned.yaml, sample/tuning.json, sample/ranker.json, sample/tables/main.md,
  sample/tables/ablation.tex, sample/tables/costs.json, sample/tables/strategies.md, sample/tables/gap.md,
  sample/tables/gap_ablation.md, sample/similarity/metrics.json, ls07/metrics.json,
  swords/predictions.lsr.json, cosimlex/scores.parquet, cosimlex/report.html, mine/substitutes.csv,
  mine/substitutes.jsonl, more/augmented.jsonl, more/augmented.parquet, more/augmented.csv,
  more/augmented.tsv]
bert_pins: results/cache/models/f6554e10ace071e2/pins.json
