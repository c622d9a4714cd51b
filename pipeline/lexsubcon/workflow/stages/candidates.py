"""The pool of words for each instance, and the candidates that are chosen from it."""

from typing import Any

import polars as pl

from lexsubcon.workflow.job import Function, Job, with_params

INSTANCES_PER_CHUNK = 128


def pool(job: Job, *, build: Function, window: int, **options: Any) -> None:
    build_pool = with_params(build, options)
    chunks = job.instance_chunks(window, INSTANCES_PER_CHUNK)
    job.write(pl.concat([build_pool(chunk, job.toolkit) for chunk in chunks]))


def one_pass_pool(job: Job, *, candidate_count: int) -> None:
    from lexsubcon.substitution.one_pass.stages import build_pool  # most jobs here need no model

    chunks = job.instance_chunks(None, INSTANCES_PER_CHUNK)
    job.write(pl.concat([build_pool(each, job.toolkit, count=candidate_count) for each in chunks]))


def candidates(
    job: Job, *, choose: Function, window: int, candidate_count: int, **options: Any
) -> None:
    select = with_params(choose, {"count": candidate_count, **options})
    chosen = select(job.instances(window), job.table("pool"), job.toolkit)
    job.write(chosen)
