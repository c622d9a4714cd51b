"""Both words' substitutes and senses -> how much they overlap, in each English context."""

import polars as pl

from lexsubcon.glosses import embed_glosses
from lexsubcon.similarity.overlaps import sense_overlap, substitute_overlap, substitute_profile
from lexsubcon.similarity.pair_table import KEYS
from lexsubcon.stages.job import Job
from lexsubcon.vectors import Floats


def run(job: Job) -> None:
    scored = job.table("learned").select("instance", "candidate", "score").rows_by_key("instance")
    profiles = [
        substitute_profile(lemma, scored.get(instance, ()))
        for instance, lemma in job.table("instances").select("instance", "lemma").iter_rows()
    ]
    senses = _gloss_vectors(job)
    overlaps = {
        "substitutes": list(map(substitute_overlap, profiles[::2], profiles[1::2])),
        "senses": list(map(sense_overlap, senses[::2], senses[1::2])),
    }
    job.write(job.table("pairs").filter(language="en").select(KEYS).hstack(pl.DataFrame(overlaps)))


def _gloss_vectors(job: Job) -> list[list[tuple[Floats, float]]]:
    ranked = [
        [(job.toolkit.wordnet.synset(each["synset"]), each["probability"]) for each in senses]
        for senses in job.table("pool")["senses"]
    ]
    vectors = embed_glosses([synset for row in ranked for synset, _ in row], job.toolkit, "senses")
    return [[(vectors[synset.gloss], share) for synset, share in row] for row in ranked]
