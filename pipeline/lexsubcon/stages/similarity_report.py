"""A similarity run's metrics and scores -> report.html."""

from itertools import pairwise

from lexsubcon.files import read_json, write_text
from lexsubcon.report.page import render
from lexsubcon.similarity.contexts import LANGUAGES, Context
from lexsubcon.similarity.pair_table import as_pairs
from lexsubcon.stages.job import Job


def run(job: Job) -> None:
    result = read_json(job.inputs["metrics"][0])
    languages = {}
    for (code,), rows in job.table("metrics").group_by("language", maintain_order=True):
        methods = [name for name, scored in result["metrics"].items() if code in scored]
        languages[code] = {
            "name": LANGUAGES[code],
            "pairs": [
                {"words": pair.lemmas, "contexts": list(map(_parts, pair.contexts))}
                for pair in as_pairs(rows)
            ],
            "human": rows["rating"].to_list(),
            "scores": {name: rows[name].round(4).to_list() for name in methods},
        }
    shown = {name: job.settings[name] for name in ("published", "with_simlex", "credit")}
    content = {"result": result, "languages": languages, **shown}
    write_text(job.outputs[0], render(content, "similarity"))


def _parts(context: Context) -> list[str]:
    """The two words have the odd places."""
    edges = [0, *(edge for span in context.spans for edge in span), len(context.text)]
    return [context.text[start:end] for start, end in pairwise(edges)]
