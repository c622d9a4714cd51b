cores: all
# `gpu` is unlimited if left out. At 1, model jobs take turns, on a CPU too.
resources:
  gpu: 1
rerun-incomplete: true
# A file that was only touched, or rebuilt with the same content, then reruns nothing.
max-checksum-file-size: 1GB
# All but `input`. A cache key covers a job's inputs, and a stale job has one more than usual.
rerun-triggers: [mtime, params, code, software-env]
