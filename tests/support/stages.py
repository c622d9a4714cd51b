"""Runs a stage that needs no model, in this process."""

import polars as pl
from pydantic_core import to_jsonable_python

from lexsubcon.io import tables
from lexsubcon.workflow.running import Order, run_job


def run_stage(stage, folder, inputs, output=("table", "output.parquet"), **params):
    """Its one output, from its inputs. Each is a table or a path."""
    paths = {name: folder / f"{name}.parquet" for name in inputs}
    for name, given in inputs.items():
        if isinstance(given, pl.DataFrame):
            tables.write(given, paths[name], {})
        else:
            paths[name] = given
    given, written = {name: [str(path)] for name, path in paths.items()}, folder / output[1]
    run_job(Order("test", stage, to_jsonable_python(params), {}, given, {output[0]: str(written)}))
    return tables.read(written) if written.suffix == ".parquet" else written
