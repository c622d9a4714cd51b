"""A hash of what a module and its in-package imports do, blind to comments and layout."""

import ast
import hashlib
from collections.abc import Iterator
from functools import cache
from pathlib import Path

from lexsubcon.locations import PACKAGE

# These can't change a result, or only through settings and checksums that are hashed already.
UNHASHED = {
    "lexsubcon",
    "lexsubcon.cli",
    "lexsubcon.config",
    "lexsubcon.config_sections",
    "lexsubcon.datasets.download",
    "lexsubcon.datasets.manifest",
    "lexsubcon.datasets.wordnet_download",
    "lexsubcon.errors",
    "lexsubcon.features.registry",
    "lexsubcon.locations",
    "lexsubcon.progress",
}


def code_hash(*modules: str, package: Path = PACKAGE) -> str:
    code: dict[str, str] = {}
    pending = list(modules)
    while pending:
        module = pending.pop()
        if module not in code and module not in UNHASHED and (path := _source(module, package)):
            code[module], imported = _analyse(path.read_text(encoding="utf-8"))
            pending += imported
    return hashlib.sha256(repr(sorted(code.items())).encode()).hexdigest()


def _source(module: str, package: Path) -> Path | None:
    top, *parts = module.split(".")
    base = package.joinpath(*parts)
    paths = (base.with_suffix(".py"), base / "__init__.py") if top == package.name else ()
    return next((path for path in paths if path.is_file()), None)


@cache
def _analyse(source: str) -> tuple[str, tuple[str, ...]]:
    """The code without comments and docstrings, and the names that it imports."""
    tree = ast.parse(source)
    for node in ast.walk(tree):
        documented = ast.Module | ast.ClassDef | ast.FunctionDef | ast.AsyncFunctionDef
        if isinstance(node, documented) and ast.get_docstring(node) is not None:
            del node.body[0]
    return ast.unparse(tree), tuple(_imports(tree))


def _imports(tree: ast.AST) -> Iterator[str]:
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom) and node.module:  # ruff bans relative imports
            yield node.module
            yield from (f"{node.module}.{alias.name}" for alias in node.names)
