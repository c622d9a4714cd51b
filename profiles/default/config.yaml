cores: all
# `gpu` is only a counter, and unlimited if left out. At 1, model jobs take turns, on a CPU too.
resources:
  gpu: 1
rerun-incomplete: true
