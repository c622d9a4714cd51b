# Published figures, by dataset and split. Metrics are in percent.

# Tables 1, 2, 4 and 5 of Michalopoulos et al. 2022, under the names of our rows.
paper:
  ls07 test:
    all features: &ls07 {best: 21.1, best_mode: 35.5, oot: 51.3, oot_mode: 68.6, p_at_1: 51.7, gap: 60.6}
    without proposal: {best: 20.1, best_mode: 32.6, oot: 50.8, oot_mode: 68.1, p_at_1: 50.6, gap: 58.8}
    without gloss: {best: 19.9, best_mode: 33.7, oot: 50.4, oot_mode: 67.6, p_at_1: 48.6, gap: 60.3}
    without sentence: {best: 20.7, best_mode: 34.9, oot: 50.9, oot_mode: 68.2, p_at_1: 50.6, gap: 59.8}
    without validation: {best: 18.8, best_mode: 31.7, oot: 47.8, oot_mode: 64.9, p_at_1: 46.6, gap: 56.8}
    proposal alone: {best: 16.3, best_mode: 27.6, oot: 45.6, oot_mode: 62.4, p_at_1: 40.8}
    gloss alone: {best: 12.4, best_mode: 19.5, oot: 40.5, oot_mode: 55.0, p_at_1: 32.7}
    sentence alone: {best: 16.7, best_mode: 28.3, oot: 45.3, oot_mode: 62.0, p_at_1: 40.7}
    validation alone: {best: 18.6, best_mode: 30.8, oot: 48.9, oot_mode: 66.2, p_at_1: 46.3}
    Zhou et al.: {best: 12.8, best_mode: 22.1, oot: 43.9, oot_mode: 59.7, p_at_1: 31.7, gap: 58.6}
    mixup: {best: 16.3, best_mode: 27.6, oot: 45.6, oot_mode: 62.4, p_at_1: 40.8}
    gaussian: {best: 15.4, best_mode: 25.1, oot: 44.3, oot_mode: 61.4, p_at_1: 38.9}
    dropout: {best: 15.5, best_mode: 25.6, oot: 44.3, oot_mode: 61.2, p_at_1: 38.8}
    mask: {best: 10.4, best_mode: 16.4, oot: 35.5, oot_mode: 48.6, p_at_1: 27.0}
    keep: {best: 15.5, best_mode: 25.4, oot: 44.4, oot_mode: 61.4, p_at_1: 39.2}
  ls07 all:
    all features: {gap: 60.3}
    Zhou et al.: {gap: 57.9}
  coinco test:
    all features: &coinco {best: 14.0, best_mode: 29.7, oot: 38.0, oot_mode: 59.2, p_at_1: 50.5, gap: 58.0}
    without proposal: {best: 12.9, best_mode: 26.5, oot: 37.6, oot_mode: 58.5, p_at_1: 47.8, gap: 56.3}
    without gloss: {best: 13.4, best_mode: 28.5, oot: 37.2, oot_mode: 58.2, p_at_1: 48.8, gap: 57.4}
    without sentence: {best: 13.6, best_mode: 29.9, oot: 37.2, oot_mode: 58.3, p_at_1: 49.2, gap: 57.1}
    without validation: {best: 12.7, best_mode: 27.0, oot: 35.9, oot_mode: 57.4, p_at_1: 46.6, gap: 53.8}
    proposal alone: {best: 11.3, best_mode: 23.8, oot: 33.6, oot_mode: 54.4, p_at_1: 41.3}
    gloss alone: {best: 8.4, best_mode: 16.7, oot: 29.6, oot_mode: 47.2, p_at_1: 33.6}
    sentence alone: {best: 10.9, best_mode: 22.5, oot: 34.0, oot_mode: 54.9, p_at_1: 40.5}
    validation alone: {best: 11.7, best_mode: 23.7, oot: 35.3, oot_mode: 55.2, p_at_1: 44.2}
    Zhou et al.: {best: 11.8, best_mode: 24.2, oot: 36.0, oot_mode: 56.8, p_at_1: 43.5, gap: 55.2}
    mixup: {best: 11.3, best_mode: 23.8, oot: 33.6, oot_mode: 54.4, p_at_1: 41.3}
    gaussian: {best: 10.8, best_mode: 22.6, oot: 33.0, oot_mode: 54.4, p_at_1: 39.7}
    dropout: {best: 10.8, best_mode: 22.5, oot: 32.9, oot_mode: 54.2, p_at_1: 39.5}
    mask: {best: 8.6, best_mode: 17.5, oot: 28.9, oot_mode: 46.6, p_at_1: 31.7}
    keep: {best: 10.8, best_mode: 22.6, oot: 33.0, oot_mode: 54.3, p_at_1: 39.7}
  coinco all:
    all features: {gap: 58.0}
    Zhou et al.: {gap: 55.5}

# Its table 3, on a Tesla K80.
costs:
  ls07 test:
    proposal: {seconds: 228}
    gloss: {seconds: 20449}
    sentence: {seconds: 11239}
    validation: {seconds: 42335}
    all features: {seconds: 74251}
    Zhou et al.: {seconds: 30517}
  coinco test:
    proposal: {seconds: 1335}
    gloss: {seconds: 160374}
    sentence: {seconds: 48417}
    validation: {seconds: 370217}
    all features: {seconds: 580343}
    Zhou et al.: {seconds: 266583}

# Tables 9 and 10 of Gómez-Adorno et al. 2020: subtasks 1 and 2, as correlations.
similarity:
  cosimlex test:
    A1[1]: {en: [-0.105, 0.686], hr: [-0.063, 0.613], fi: [-0.353, 0.537], sl: [0.038, 0.487]}
    A1[2]: {en: [0.052, 0.477], hr: [-0.027, 0.256], fi: [0.361, 0.079], sl: [-0.166, 0.202]}
    A1[3]: {en: [0.029, 0.723], hr: [-0.119, 0.602], fi: [0.389, 0.597], sl: [-0.130, 0.479]}
    A2: {en: [0.544, 0.470], hr: [0.374, 0.137], fi: [0.123, 0.088], sl: [0.328, 0.257]}

# Whole systems, for the report. docs/results.md says where each figure was read.
systems:
  ls07 test:
    LexSubCon: *ls07
    CILex3: {best: 23.31, best_mode: 40.98, oot: 56.32, oot_mode: 74.88, p_at_1: 55.96, gap: 57.83}
  coinco test:
    LexSubCon: *coinco
    CILex3: {best: 16.39, best_mode: 35.80, oot: 46.87, oot_mode: 72.98, p_at_1: 57.25, gap: 53.57}
    ParaLS with its reranker, from a public rerun: {best: 18.19, oot: 50.33, p_at_1: 63.34}
  swords test:
    Wada et al.:
      {lenient_a_f_at_10: 33.61, lenient_c_f_at_10: 65.84, strict_a_f_at_10: 24.52, strict_c_f_at_10: 39.90}
    ParaLS, as given by Shi et al.: {strict_a_f_at_10: 24.9, strict_c_f_at_10: 40.1}
    PromptSub+: {strict_a_f_at_10: 24.0, strict_c_f_at_10: 46.4}
