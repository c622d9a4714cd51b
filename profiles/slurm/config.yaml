# Goes together with profiles/default. Your account and partitions belong in a config file:
# see docs/cluster.md.
executor: slurm
jobs: 100
local-cores: 2
retries: 2
latency-wait: 60
# Or a shell would expand any $ in a --config value on its way to sbatch.
slurm-pass-command-as-script: true
# Slurm hands out the GPUs, so the default profile's gpu=1 is each job's share and not the total.
set-resource-scopes:
  gpu: local
