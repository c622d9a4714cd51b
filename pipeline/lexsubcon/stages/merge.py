"""A stage's shards in the cache -> one table in the dataset's folder."""

from lexsubcon import tables
from lexsubcon.stages.job import Job


def run(job: Job) -> None:
    upstream = {name: record for name, record in job.provenance.items() if name != job.name}
    tables.write(job.table("shards"), job.outputs[0], upstream)
