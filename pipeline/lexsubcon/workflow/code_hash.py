"""A hash of what a function does, with all that it uses from this package.

It follows names from one top-level definition to the next, so a function that a stage never
reaches doesn't count. Nor do comments, docstrings, layout, or the wording of errors and log lines.
"""

import ast
import hashlib
from collections import defaultdict
from collections.abc import Iterator
from functools import cache
from pathlib import Path

from lexsubcon.core.locations import PACKAGE
from lexsubcon.io.prepared import file_states, prepared

# The modules and packages that no hash covers. A test checks that all others are in some hash.
EXEMPT = {
    "lexsubcon.api": "no job runs it",
    "lexsubcon.cli": "no job runs it",
    "lexsubcon.server": "no job runs it",
    "lexsubcon.substitution.whole_text": "no job runs it",
    "lexsubcon.augmentation.journal": "no job runs it",
    "lexsubcon.benchmark.evaluation.checking": "no job runs it",
    "lexsubcon.benchmark.evaluation.systems": "no job runs it",
    "lexsubcon.benchmark.datasets.catalogue": "a stage gets its values as params",
    "lexsubcon.benchmark.experiments.published": "a stage gets its values as params",
    "lexsubcon.config": "a stage gets its values as params",
    "lexsubcon.io.manifest": "a stage gets its values as params",
    "lexsubcon.core.errors": "it words messages",
    "lexsubcon.core.progress": "it words messages",
    "lexsubcon.core.locations": "it says where files are, not what they hold",
    "lexsubcon.core.version": "a new version alone changes no result",
    "lexsubcon.io.files": "it says how files are written, not what they hold",
    "lexsubcon.io.prepared": "it says how files are written, not what they hold",
    "lexsubcon.core.threads": "no result depends on the threads",
    "lexsubcon.io.downloads": "downloads are known by their checksums",
    "lexsubcon.lexicon.wordnet_download": "downloads are known by their checksums",
    "lexsubcon.models.hub": "a model is known by its name and revision",
    "lexsubcon.models.pins": "a model is known by its name and revision",
    "lexsubcon.workflow.stages.fetch": "a model is known by its name and revision",
    "lexsubcon.models.gpus": "it chooses among like devices",
    "lexsubcon.workflow.planning": "it decides a job's inputs and params, which are hashed",
    "lexsubcon.workflow.code_hash": "it is the hash",
    "lexsubcon.workflow.launcher": "it starts Snakemake",
    "lexsubcon.workflow.start_job": "it starts a job",
}


def code_hash(*names: str, package: Path = PACKAGE) -> str:
    """`names` are dotted paths of functions, or of whole modules."""
    code = sorted(reached_code(*names, package=package).items())
    return hashlib.sha256(repr(code).encode()).hexdigest()


def remembered_code_hash(name: str) -> str:
    """For the library's start. Parsing the code takes longer than an answer."""

    def write(folder: Path) -> None:
        (folder / "hash").write_text(code_hash(name))

    source = file_states(sorted(PACKAGE.rglob("*.py")))
    return (prepared("code", [name, source], write, PACKAGE) / "hash").read_text()


def reached_code(*names: str, package: Path = PACKAGE) -> dict[tuple[str, str], str]:
    """The code of each definition that those names lead to, by module and name."""
    code: dict[tuple[str, str], str] = {}
    pending, seen = list(names), set(names)
    while pending:
        module, path, wanted = _locate(pending.pop(), package)
        if path is None or is_exempt(module):
            continue
        parsed = _parse(module, path)
        for name in [wanted, ""] if wanted else parsed.statements:
            code[module, name], used = _describe(parsed, name)
            pending += used - seen
            seen |= used
    return code


def is_exempt(module: str) -> bool:
    return any(f"{module}.".startswith(f"{name}.") for name in EXEMPT)


@cache
def _locate(dotted: str, package: Path) -> tuple[str, Path | None, str]:
    """The module that a dotted path starts with, its file, and the next name."""
    top, *parts = dotted.split(".")
    for length in range(1, len(parts) + 1) if top == package.name else ():
        if (path := package.joinpath(*parts[:length]).with_suffix(".py")).is_file():
            return ".".join([top, *parts[:length]]), path, "".join(parts[length : length + 1])
    return dotted, None, ""


class _Module:
    def __init__(self, name: str, source: str) -> None:
        self.name = name
        self.imports: dict[str, set[str]] = defaultdict(set)
        # By the name that they define. Those that define none are under "", and always count.
        self.statements: dict[str, list[ast.stmt]] = {"": []}
        tree = ast.parse(source)
        for node in ast.walk(tree):
            if isinstance(node, ast.Import):
                for alias in node.names:
                    self.imports[alias.asname or alias.name.partition(".")[0]].add(
                        alias.name if alias.asname else alias.name.partition(".")[0]
                    )
            elif isinstance(node, ast.ImportFrom):  # ruff bans relative imports
                for alias in node.names:
                    self.imports[alias.asname or alias.name].add(f"{node.module}.{alias.name}")
        for statement in tree.body:
            for defined in _defined_names(statement):
                self.statements.setdefault(defined, []).append(statement)


@cache
def _parse(name: str, path: Path) -> _Module:
    return _Module(name, path.read_text(encoding="utf-8"))


def _defined_names(statement: ast.stmt) -> list[str]:
    match statement:
        case ast.Import() | ast.ImportFrom():
            return []
        case ast.FunctionDef(name=name) | ast.ClassDef(name=name):
            return [name]
        case ast.Assign(targets=[ast.Name(id=name)]) | ast.AnnAssign(target=ast.Name(id=name)):
            return [name]
    return [""]


@cache
def _describe(module: _Module, name: str) -> tuple[str, frozenset[str]]:
    """A definition's code, and the dotted paths of what it uses."""
    tree = _WithoutWording().visit(ast.Module(module.statements.get(name, []), []))
    used = set(module.imports.get(name, ()))  # the module may only pass the name on
    for head, *rest in _dotted_names(tree):
        own = [f"{module.name}.{head}"] if head in module.statements else []
        used |= {".".join([origin, *rest]) for origin in (*own, *module.imports.get(head, ()))}
    return f"{ast.unparse(tree)}\n{sorted(used)}", frozenset(used)


def _dotted_names(node: ast.AST) -> Iterator[list[str]]:
    attributes: list[str] = []
    while isinstance(node, ast.Attribute):
        attributes.insert(0, node.attr)
        node = node.value
    if isinstance(node, ast.Name):
        yield [node.id, *attributes]
    for child in ast.iter_child_nodes(node):
        yield from _dotted_names(child)


class _WithoutWording(ast.NodeTransformer):
    def visit_Raise(self, node: ast.Raise) -> ast.AST:
        return ast.Raise(node.exc.func if isinstance(node.exc, ast.Call) else node.exc, None)

    def visit_Expr(self, node: ast.Expr) -> ast.AST | None:
        match node.value:
            case ast.Constant():  # a docstring
                return None
            case ast.Call(func=ast.Attribute(value=ast.Name(id="logger")), args=arguments):
                # A function that is called for the message may do other work too.
                calls: list[ast.expr] = [each for each in arguments if isinstance(each, ast.Call)]
                return ast.Expr(ast.Tuple(calls)) if calls else None
        return self.generic_visit(node)

    def visit_FunctionDef(self, node: ast.FunctionDef) -> ast.AST:
        self.generic_visit(node)
        names = (each for each in ast.walk(node) if isinstance(each, ast.Name))
        read = {name.id for name in names if isinstance(name.ctx, ast.Load)}
        return _WithoutUnreadText(read).generic_visit(node)


class _WithoutUnreadText(ast.NodeTransformer):
    """Drops the variables that only held a part of a message."""

    def __init__(self, read: set[str]) -> None:
        self._read = read

    def visit_Assign(self, node: ast.Assign) -> ast.AST | None:
        match node:
            case ast.Assign([ast.Name(id=name)], ast.JoinedStr() | ast.Constant(str())):
                return node if name in self._read else None
        return node
