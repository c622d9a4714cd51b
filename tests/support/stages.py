"""Runs a stage that needs no model, in this process."""

from importlib import import_module

import polars as pl

from lexsubcon import tables
from lexsubcon.models.toolkit import Toolkit
from lexsubcon.stages.job import Job


def run_stage(stage, folder, inputs, outputs=("output.parquet",), **settings):
    """Its first output, from its inputs. Each is a table or a path."""
    paths = {}
    for name, given in inputs.items():
        paths[name] = [given]
        if isinstance(given, pl.DataFrame):
            paths[name] = [folder / f"{name}.parquet"]
            tables.write(given, paths[name][0], {})
    written = [folder / name for name in outputs]
    job = Job(stage, settings, paths, written, 1, 1, Toolkit({}, "cpu", None), {})
    import_module(f"lexsubcon.stages.{stage}").run(job)
    return tables.read(written[0]) if written[0].suffix == ".parquet" else written[0]
