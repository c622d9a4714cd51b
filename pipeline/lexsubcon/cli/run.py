"""run the workflow here; takes Snakemake's flags and targets"""

import argparse
import re
from collections.abc import Sequence
from pathlib import Path

from lexsubcon.config.yaml_file import read_config
from lexsubcon.core.locations import WORKFLOW
from lexsubcon.workflow.launcher import start_snakemake

HELP = """\
usage: lexsubcon run TARGET... [--config KEY=VALUE...] [Snakemake's flags]

Targets, where NAME is sample, ls07, coinco, swords or a dataset of your own:
  results/NAME/metrics.json      find substitutes, and score them
  results/NAME/gap.json          rank given candidates, and score them by GAP
  results/NAME/report.html       the run as one page, with weight sliders
  results/NAME/tables/TABLE.md   the paper's tables, such as main and ablation
  results/NAME/tuned.yaml        weights tuned on the training split
  results/NAME/ranker.json       a trained ranker; see adapters/record.json too
  results/NAME/substitutes.csv   your table, with substitutes for each row
  results/NAME/augmented.jsonl   variants of a table named under `augment`
  results/tsar2022/metrics.json  lexical simplification
  results/cosimlex/metrics.json  word similarity; there is a report.html too

Presets, chosen with --config preset=PRESET:
  quick        the one-pass model alone, as in `lexsubcon suggest`
  default      LexSubCon's method, with that model as a fifth feature
  large        the most accurate sum, with a wide pool and a trained ranker
  paper-small  LexSubCon's method with small models
  paper-large  LexSubCon's method with large models; takes hours on a CPU
  paper        LexSubCon's method with its own models; wants a GPU
Example: lexsubcon run results/ls07/metrics.json --config limit=50 --dry-run
For Snakemake's flags, such as --configfile and --profile: snakemake --help
"""


def run(arguments: Sequence[str]) -> int:
    if {"-h", "--help"} & set(arguments):
        print(HELP, end="")
        return 0
    parser = argparse.ArgumentParser(add_help=False, allow_abbrev=False)
    parser.add_argument("--configfile", "--configfiles", nargs="*", type=Path, default=[])
    for path in parser.parse_known_args(arguments)[0].configfile:
        if path.suffix in (".yaml", ".yml"):
            read_config(path)  # Snakemake would pass over a repeated key, and crash on deep nesting
    start_snakemake([f"--snakefile={WORKFLOW / 'Snakefile'}", *map(_bundled_profile, arguments)])


def _bundled_profile(argument: str) -> str:
    """Outside a checkout, profiles/slurm is the installed one."""
    given = re.fullmatch(r"(--profile=)?(profiles/\w+/?)", argument)
    if given and not Path(given[2]).exists() and (WORKFLOW / given[2]).is_dir():
        return f"{given[1] or ''}{WORKFLOW / given[2]}"
    return argument
