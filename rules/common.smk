# The plan (lexsubcon.planning) knows each job's inputs and settings, and finds a job by its output.
import os
import re
import sys
from contextlib import contextmanager
from pathlib import Path

from snakemake.exceptions import WorkflowError

# Jobs use this interpreter and, in a checkout, this checkout's code, which is the code that is
# hashed. Naming either in the shell text would rerun everything when a folder moves.
os.environ["PATH"] = os.pathsep.join([os.path.dirname(sys.executable), os.environ["PATH"]])
SOURCE = Path(workflow.basedir, "pipeline")
if SOURCE.is_dir():
    sys.path.insert(0, str(SOURCE))
    os.environ["PYTHONPATH"] = os.pathsep.join(
        filter(None, [str(SOURCE), os.environ.get("PYTHONPATH")])
    )

from lexsubcon.config import load_config
from lexsubcon.datasets.manifest import read_manifest
from lexsubcon.errors import LexSubConError
from lexsubcon.files import write_text
from lexsubcon.planning import preflight
from lexsubcon.planning.augment import FORMATS, plan_augmentation
from lexsubcon.planning.flow import ENCODER_FILE, PRUNER_FILES
from lexsubcon.planning.paper_tables import (
    COSTS_TABLE,
    GAP_TABLES,
    GENERATIVE_TABLES,
    plan_tables,
    table_files,
)
from lexsubcon.planning.plan import (
    GAP_FILES,
    GAP_FOLDER,
    GAP_KINDS,
    GENERATIVE_KINDS,
    METRICS_FILES,
    RANKER_FILE,
    SUBSTITUTES_FILES,
    SWORDS_KINDS,
    Plan,
    rank_files,
)
from lexsubcon.planning.report import REPORT_FILE, plan_reports
from lexsubcon.planning.similarity import SIMILARITY_FILES, plan_similarity
from lexsubcon.planning.steps import PIN_FILE, SHARD_FILE
from lexsubcon.planning.stand_in import retire_stand_in_if_possible
from lexsubcon.planning.tuning import TUNING_FILES, plan_tuning


@contextmanager
def one_line_errors():
    try:
        yield
    except LexSubConError as error:
        sys.exit(f"lexsubcon: {error}")


def make_plan():
    with one_line_errors():
        plan = Plan(load_config(config))
        starts_jobs = workflow.is_main_process and not workflow.output_settings.dryrun
        if starts_jobs and retire_stand_in_if_possible(plan.steps.translator()):
            plan = Plan(plan.config)
        plan_tables(plan)
        plan_tuning(plan)
        plan_reports(plan)
        plan_similarity(plan)
        plan_augmentation(plan)
        return plan


def check_data_and_models():
    outputs = [str(job.output[0]) for job in workflow.dag.needrun_jobs() if job.output]
    with one_line_errors():
        preflight.check(PLAN.job(output)[0] for output in outputs)


def planned_inputs(pattern):
    """The input function of a rule whose first output is `pattern`."""

    def inputs(wildcards):
        output = pattern.format(**wildcards)
        try:
            step, shard = PLAN.job(output)
        except KeyError:
            reason = PLAN.refusals.get(output, f"this config does not lead to {output}")
            raise WorkflowError(reason) from None
        paths = [path for paths in step.input_paths(shard).values() for path in paths]
        return paths if "key" in wildcards.keys() else [*paths, stamp(output, step.key)]

    return inputs


def stamp(output, key):
    """A file that changes when `output` must, as its name has no key to show that.

    A param would miss the change wherever .snakemake is absent, as in a copied results folder.
    """
    path = PLAN.cache / "stamps" / f"{Path(output).relative_to(PLAN.results)}.key"
    if not path.exists() or path.read_text() != key:
        write_text(path, key)
    return str(path)


def job_description(wildcards, output, threads):
    # Snakemake doesn't track a param that takes `output`, so `device` and `threads` rerun nothing.
    return PLAN.describe(str(output[0]), threads)


def shard_file(stage):
    return f"{CACHE}/{stage}/{SHARD_FILE}"


def result_files(names):
    return [f"{RESULTS}/{{dataset}}/{name}" for name in names]


def similarity_files(names):
    return [f"{RESULTS}/{{rated}}/{name}" for name in names]


def datasets_pattern(swords):
    names = (name for name, each in PLAN.datasets.items() if each.is_swords == swords)
    return "|".join(map(re.escape, names))


PLAN = make_plan()
RESULTS = str(PLAN.results)
CACHE = str(PLAN.cache)
MODEL_THREADS = PLAN.config.threads
ENVIRONMENT = str(Path(workflow.basedir, "envs", "lexsubcon.yaml"))
# -P keeps a file in the working folder, such as datasets.py, from shadowing a library.
RUN_STAGE = "python -P -m lexsubcon.stages {params.job:q} 2>&1 | tee {log:q} >&2"


wildcard_constraints:
    dataset="|".join(map(re.escape, PLAN.datasets)),
    rated="|".join(each.folder for each in read_manifest().similarity.values()),
    key="[0-9a-f]+",
    shard=r"\d+-of-\d+",
