import re
import subprocess
import sys
import tomllib
from importlib.metadata import packages_distributions, version

import grimp
import yaml
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from lexsubcon import __version__
from support import PROJECT

DECLARED = tomllib.loads((PROJECT / "pyproject.toml").read_text())["project"]["dependencies"]
REQUIRED = {each.name: each for each in (Requirement(line.split(";")[0]) for line in DECLARED)}


def test_each_dependency_has_both_bounds_and_is_tested_within_them():
    for name, requirement in REQUIRED.items():
        assert {each.operator for each in requirement.specifier} == {">=", "<"}
        assert version(name) in requirement.specifier


def test_each_library_that_is_imported_is_declared():
    graph = grimp.build_graph("lexsubcon", include_external_packages=True, cache_dir=None)
    imported = {name.partition(".")[0] for name in graph.modules} - sys.stdlib_module_names
    providers = packages_distributions()
    needed = {canonicalize_name(providers[name][0]) for name in imported - {"lexsubcon"}}
    assert needed - set(REQUIRED) == {"pydantic-core"}  # pydantic pins it


def test_the_conda_environment_has_the_same_libraries_and_bounds():
    environment = yaml.safe_load((PROJECT / "envs/lexsubcon.yaml").read_text())
    _python, *built, _pip, from_pip = environment["dependencies"]
    listed = {Requirement(each) for each in built + from_pip["pip"]}
    outside_jobs = ("snakemake", "fastapi", "starlette", "uvicorn")
    assert listed == {each for name, each in REQUIRED.items() if not name.startswith(outside_jobs)}
    assert any(each.startswith("torch") for each in from_pip["pip"])  # whatever the node's driver
    assert environment["channels"] == ["conda-forge"]


def test_the_citation_is_of_this_version():
    assert yaml.safe_load((PROJECT / "CITATION.cff").read_text())["version"] == __version__


def test_the_picture_has_todays_rules(tmp_path):
    """`make graph` draws it again."""
    targets = re.search(r"--rulegraph=dot (.*) >", (PROJECT / "Makefile").read_text())[1].split()
    command = [sys.executable, "-m", "snakemake", f"--snakefile={PROJECT}/Snakefile", *targets]
    graph = subprocess.check_output([*command, "--rulegraph"], cwd=tmp_path, text=True)
    picture = (PROJECT / "docs/rules.svg").read_text()
    assert set(re.findall(r">(\w+)</text>", picture)) == set(re.findall(r'label = "(\w+)"', graph))
