"""A stage's code hash changes when its result could, and only then."""

import shutil

import pytest

from lexsubcon.config.features import FEATURES
from lexsubcon.core.locations import PACKAGE
from lexsubcon.workflow.code_hash import EXEMPT, code_hash, is_exempt, reached_code
from workflow_graph import behind, graph, planned

MESSAGE = "the feature {name} lacks a finite score for some candidates"
MODEL_RULES = {"one_pass_pool", "one_pass", "pool", "back_translation", "pairs", "finetune"}
MODEL_RULES |= {"gloss", "sentence", "validation"}


def module_names():
    paths = (path for path in PACKAGE.rglob("*.py") if path.stem != "__init__")
    return {".".join(path.relative_to(PACKAGE.parent).with_suffix("").parts) for path in paths}


def test_every_module_is_hashed_or_exempt(tmp_path):
    (table := tmp_path / "in.csv").write_text("text,gold\nA *big* dog.,large")
    files = {kind: {"en": str(table)} for kind in ("fasttext", "elmo")}
    tables = {"mine": {"table": str(table)}}
    found = graph(features=list(FEATURES), datasets=tables, augment=tables, similarity=files)
    targets = [
        ("report", {"dataset": "mine"}),
        ("paper_table", {"dataset": "ls07", "comparison": "gap"}),
        ("similarity_report", {"rated": "cosimlex"}),
        ("augmented", {"augmented": "mine", "suffix": "csv"}),
    ]
    code = {f"lexsubcon.workflow.stages.{rule.stage.name}" for rule in found.rules.values()}
    code |= {name for each in targets for step in behind(found.job(*each)[0]) for name in step.code}
    hashed = {module for module, _ in reached_code(*code)}
    assert hashed == {name for name in module_names() if not is_exempt(name)}
    for name in EXEMPT:
        assert any(f"{module}.".startswith(f"{name}.") for module in module_names()), name


def test_a_package_file_holds_no_code_that_the_hash_would_miss():
    with_code = {
        path.parent.name for path in PACKAGE.rglob("__init__.py") if "\n\n" in path.read_text()
    }
    assert with_code == {"lexsubcon", "config"}


@pytest.mark.parametrize(
    ("file", "old", "new", "rules"),
    [
        ("substitution/ranking.py", MESSAGE, "{name} has a gap", set()),
        ("io/files.py", "cannot write", "could not write", set()),
        ("models/batching.py", "so trying %d", "now trying %d", set()),
        ("models/loading.py", "does not load: {reason}", "is broken", set()),
        ("workflow/stages/outside.py", "of the {len(table)} instances", "instances", set()),
        ("core/instances.py", '"""A word', '# Note\n"""One word', set()),
        ("substitution/ranking.py", "1e-9", "1e-8", {"rank", "metrics"}),
        ("substitution/features/gloss.py", "else 0.0", "else 0.5", {"gloss"}),
        ("substitution/features/validation.py", "mean(0, ", "mean(-2, ", {"validation"}),
        ("substitution/features/slot.py", "LAYER_GROUPS = 4", "LAYER_GROUPS = 2", set()),
        (
            "substitution/features/validation.py",
            "import torch\n",
            "import jax as torch\n",
            {"validation"},
        ),
        ("models/translator.py", "\nclass ", "\nprint()\nclass ", {"back_translation"}),
        ("models/device.py", '"cpu": "int8"', '"cpu": "fp32"', MODEL_RULES),
    ],
)
def test_an_edit_changes_the_code_hash_of_these_rules(tmp_path, file, old, new, rules):
    package = shutil.copytree(PACKAGE, tmp_path / "lexsubcon")
    source = (package / file).read_text()
    assert old in source
    (package / file).write_text(source.replace(old, new))
    code = {step.rule: step.code for step in planned("metrics", "ls07")}
    code["outside_candidates"] = ["lexsubcon.workflow.stages.outside.outside_candidates"]
    edited = {rule: code_hash(*names, package=package) for rule, names in code.items()}
    assert {rule for rule, names in code.items() if edited[rule] != code_hash(*names)} == rules
