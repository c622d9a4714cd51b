# What the ranker brings with it, in any preset: the wide pool and the slot scores that it reads.
# This goes over the preset when a ranker is named, or a feature that needs one is listed.
models: {slot_encoder: sentence-transformers/all-mpnet-base-v2}
window: 12
standardise: true
pool: {mode: wide, mix_window: 4}
candidates: {count: 40}
validation: {mode: slot, slot_depth: 0.67}  # the upper layers tell the ranker nothing more
