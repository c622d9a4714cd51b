# The plan (lexsubcon.planning) knows each job's inputs and settings, and finds a job by its output.
import re
import sys
from contextlib import contextmanager
from pathlib import Path

from snakemake.exceptions import WorkflowError
from snakemake.logging import logger
from snakemake.settings.types import DeploymentMethod

# A checkout runs its own code, whichever copy is installed.
if Path(workflow.basedir, "pipeline").is_dir():
    sys.path.insert(0, str(Path(workflow.basedir, "pipeline")))

from lexsubcon.config import load_config
from lexsubcon.datasets.manifest import read_manifest
from lexsubcon.errors import LexSubConError
from lexsubcon.execution import preflight
from lexsubcon.execution.damage import is_damaged, protect_finished_work
from lexsubcon.execution.job_command import job_command
from lexsubcon.execution.needs import RESOURCE_NAMES, job_resources
from lexsubcon.files import remove_drafts, write_text
from lexsubcon.planning.augment import FORMATS
from lexsubcon.planning.flow import ENCODER_FILE, PRUNER_FILES
from lexsubcon.planning.paper_tables import COSTS_TABLE, GAP_TABLES, GENERATIVE_TABLES, table_files
from lexsubcon.planning.plan import (
    GAP_FILES,
    GAP_FOLDER,
    GAP_KINDS,
    GENERATIVE_KINDS,
    METRICS_FILES,
    RANKER_FILE,
    SUBSTITUTES_FILES,
    SWORDS_KINDS,
    rank_files,
)
from lexsubcon.planning.report import REPORT_FILE
from lexsubcon.planning.similarity import SIMILARITY_FILES
from lexsubcon.planning.stand_in import retire_stand_in_if_possible
from lexsubcon.planning.steps import FETCHED, SHARD_FILE
from lexsubcon.planning.targets import plan_every_target
from lexsubcon.planning.tuning import TUNING_FILES


@contextmanager
def one_line_errors():
    try:
        yield
    except LexSubConError as error:
        sys.exit(f"lexsubcon: {error}")


def make_plan():
    with one_line_errors():
        plan = plan_every_target(load_config(config))
        starts_jobs = workflow.is_main_process and not workflow.output_settings.dryrun
        if starts_jobs and retire_stand_in_if_possible(plan.steps.translator()):
            return plan_every_target(plan.config)
        return plan


def prepare_run():
    outputs = [str(path) for job in workflow.dag.needrun_jobs() for path in job.output]
    with one_line_errors():
        protect_finished_work(PLAN, outputs)
        preflight.check({PLAN.job(output)[0] for output in outputs})
    for output in filter(is_damaged, outputs):
        logger.warning(f"lexsubcon: warning: {output} is damaged, and is made again")
    for output in map(Path, outputs):
        remove_drafts(output)
        remove_drafts(output.parent)  # an encoder is written as a whole folder


def planned_inputs(pattern):
    """The input function of a rule whose first output is `pattern`."""

    def inputs(wildcards):
        output = pattern.format(**wildcards)
        try:
            step, shard = PLAN.job(output)
        except KeyError:
            reason = PLAN.refusals.get(output, f"this config does not lead to {output}")
            raise WorkflowError(reason) from None
        if workflow.is_main_process:  # Snakemake has no directive that tests an old output
            workflow.dag.forcefiles.update(filter(is_damaged, step.paths(shard)))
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


def command(wildcards, output, threads):
    # Snakemake doesn't track a param that takes `output`. So another `device`, other `threads` or
    # a moved environment reruns nothing.
    in_conda = DeploymentMethod.CONDA in workflow.deployment_settings.deployment_method
    return job_command(
        PLAN.describe(str(output[0]), threads), "python" if in_conda else sys.executable
    )


def needs(mem_mb, minutes, gpu=False):
    """A rule's resources. Each is a function, as the executor is not known yet."""

    def resource(name):
        def value(wildcards, attempt):
            executor = workflow.executor_plugin
            on_slurm = executor is not None and executor.name.startswith("slurm")
            return job_resources(PLAN.config, mem_mb, minutes, gpu, attempt, on_slurm).get(name)

        return value

    return {name: resource(name) for name in RESOURCE_NAMES}


def gpu_threads(wildcards):
    """With `gpu=N` on one machine, few enough for N jobs to run at once."""
    gpus = workflow.global_resources.get("gpu").value
    if workflow.non_local_exec or not gpus:
        return PLAN.config.threads
    return max(1, min(PLAN.config.threads, workflow.cores // gpus))


def shard_file(stage, suffix=".parquet"):
    return f"{CACHE}/{stage}/{Path(SHARD_FILE).with_suffix(suffix).as_posix()}"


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
SMALL_JOB = needs(mem_mb=4000, minutes=30)
MODEL_JOB = needs(mem_mb=8000, minutes=120, gpu=True)
ENVIRONMENT = str(Path(workflow.basedir, "envs", "lexsubcon.yaml"))
RUN_STAGE = "{params.command} 2>&1 | tee {log:q} >&2"


wildcard_constraints:
    dataset="|".join(map(re.escape, PLAN.datasets)),
    rated="|".join(each.folder for each in read_manifest().similarity.values()),
    key="[0-9a-f]+",
    shard=r"\d+-of-\d+",
