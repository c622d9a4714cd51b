# The names that the other files of rules use.
import re
import sys
from functools import partial
from pathlib import Path

# A checkout runs its own code, whichever copy is installed.
if Path(workflow.basedir, "pipeline").is_dir():
    sys.path.insert(0, str(Path(workflow.basedir, "pipeline")))

from lexsubcon.benchmark.datasets.catalogue import all_datasets
from lexsubcon.benchmark.experiments.published import published
from lexsubcon.config import METHOD_KEYS, load_config, paper_weights
from lexsubcon.config.features import ONE_PASS_ROLES
from lexsubcon.config.similarity_methods import METHODS
from lexsubcon.core.locations import RESOURCES
from lexsubcon.io.manifest import read_manifest
from lexsubcon.similarity.data_files import WHAT_TO_GET, reference_file
from lexsubcon.workflow.planning import downloads, experiments, similarity
from lexsubcon.workflow.planning.binding import Binding, one_line_errors
from lexsubcon.workflow.planning.command_line import read_command_line
from lexsubcon.workflow.planning.graph import Graph
from lexsubcon.workflow.planning.lookups import (
    Code,
    adapter,
    by_setting,
    code,
    detail,
    from_run,
    given_file,
    made_by,
    merged,
    merged_features,
    models_of,
    one_pass_adapter,
    only_if,
    pinned,
    prediction_files,
    setting,
    shards_to_merge,
)
from lexsubcon.workflow.planning.narration import Narrator
from lexsubcon.workflow.planning.resources import job_resources
from lexsubcon.workflow.planning.runs import Run

with one_line_errors():
    CONFIG = load_config(config, lambda text: print(f"lexsubcon: warning: {text}", file=sys.stderr))
    DATASETS = all_datasets(CONFIG)
MANIFEST = read_manifest()
COMMAND_LINE = read_command_line(sys.argv[1:])
if COMMAND_LINE.starts_jobs:
    downloads.retire_stand_ins(CONFIG)

RESULTS = str(CONFIG.results_folder)
CACHE = str(CONFIG.cache_folder)
REPORT_ASSETS = sorted((RESOURCES / "report").glob("[!.]*.*"))
OPPOSITES = RESOURCES / "opposites.tsv"
MARKED_WORDS = RESOURCES / "marked_words.tsv"
CORPUS = sorted((RESOURCES / "corpus" / "en").glob("[!.]*.txt"))
TABLES = ["instances", "pool", "candidates", *(f"features/{name}" for name in CONFIG.features)]
WITH_GOLD_FILE = [
    name for name, each in DATASETS.items() if each.gets_gold_file(Path(RESULTS, name, "gold.txt"))
]
# The values of each wildcard in a result's path.
WILDCARDS = {
    "dataset": list(DATASETS),
    "table": [*TABLES, *(f"gap/{table}" for table in TABLES)],
    "comparison": experiments.COMPARISONS,
    "rated": [each.folder for each in MANIFEST.similarity.values()],
    "augmented": list(CONFIG.augment),
    "suffix": ["jsonl", "parquet", "csv", "tsv"],
}

GRAPH = Graph(Run(CONFIG, DATASETS, config), WILDCARDS)
BINDING = Binding(GRAPH, COMMAND_LINE.until, workflow.output_settings.dryrun)
NARRATOR = Narrator(BINDING)
wants_detail = workflow.output_settings.verbose or workflow.output_settings.printshellcmds
if COMMAND_LINE.starts_jobs and not wants_detail:
    NARRATOR.attach(logger)
stage = BINDING.stage
RUN_STAGE = "{params.stage} 2>&1 | tee {log:q} >&2"
ENVIRONMENT = str(Path(workflow.basedir, "envs", "lexsubcon.yaml"))

needs = partial(job_resources, CONFIG, COMMAND_LINE.on_slurm)
SMALL_JOB = needs(mem_mb=4000, minutes=30)
MODEL_JOB = needs(mem_mb=8000, minutes=120, gpu=True)


def gpu_threads(wildcards):
    """With `gpu=N` on one machine, few enough for N jobs to run at once."""
    if COMMAND_LINE.on_slurm or COMMAND_LINE.gpus < 2:
        return CONFIG.threads
    return max(1, min(CONFIG.threads, workflow.cores // COMMAND_LINE.gpus))


def cached(rule, suffix="parquet"):
    """A file in the cache, for a rule that has one job for each run."""
    return f"{CACHE}/{rule}/{{key}}/1-of-1.{suffix}"


def sharded(rule, suffix="parquet"):
    """A file in the cache, for a rule that has one job for each share of the instances."""
    return f"{CACHE}/{rule}/{{key}}/{{shard}}.{suffix}"


def result(name):
    return f"{RESULTS}/{{dataset}}/{name}"


def result_log(name, suffix="log"):
    return f"{CACHE}/logs/{{dataset}}/{name}.{suffix}"


def one_of(names):
    return "|".join(map(re.escape, names))


def in_format(wanted):
    """Where no dataset has that format, no name may match."""
    return one_of(name for name, each in DATASETS.items() if each.format == wanted) or "(?!)"


wildcard_constraints:
    **{name: one_of(values) for name, values in WILDCARDS.items() if values},
    key="[0-9a-f]+",
    shard=r"\d+-of-\d+",
