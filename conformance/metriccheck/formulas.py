"""Loads users' formulas from their files. They run in this process, with only what they depend on, under guard."""

from __future__ import annotations

import ast
import contextlib
import os
import sys
from collections.abc import Iterator
from functools import cache

from .catalogue.record import Metric
from .errors import UsageError
from .targets.notebooks import code_cells
from .worker.failures import describe_error
from .worker.guard import ThreadGuard
from .worker.loading import split_target
from .worker.reading.importing import own_modules_from_source
from .worker.reading.slicing import Interest
from .worker.reading.sources import Source, open_file, open_module, open_notebook
from .worker.reading.syntax import dotted, imported, in_scope

_FILES = (".py", ".ipynb")
_DECORATOR = "metriccheck.metric"


@cache
def load_formula(reference: str) -> Metric:
    """From file.py:name, notebook.ipynb:name or package.module:name."""
    from .catalogue.own import metric_of  # Arb is loaded only for those who use a formula.

    place, name = split_target(reference)
    if not name:
        raise UsageError(f"{reference} names no formula. Write it as in formulas.py:nrmse.")
    if not place.endswith(_FILES) and (os.sep in place or os.path.isfile(place)):
        raise UsageError(f"Could not load {place}. A formula is in a .py file, a notebook or a module.")
    try:
        with _imports_kept_apart(), ThreadGuard().watching():
            source = _open(place, Interest(asked_for=name, nothing_else=True))
    except (OSError, SyntaxError, ImportError) as error:
        raise UsageError(f"Could not load {place}: {describe_error(error)}") from error
    for needed, why in source.missing.items():
        if needed == name or why.broken_import:
            raise UsageError(f"Could not load the formula {reference}: {why.reason}")
    if not callable(function := getattr(source.module, name, None)):
        raise UsageError(f"{place} has no function called {name}. Check the name.")
    return metric_of(function)


def _open(place: str, interest: Interest) -> Source:
    if place.endswith(".ipynb"):
        return open_notebook(os.path.abspath(place), place, code_cells(place), interest)
    return open_file(os.path.abspath(place), place, interest) if place.endswith(".py") else open_module(place, interest)


@contextlib.contextmanager
def _imports_kept_apart() -> Iterator[None]:
    """A user's random.py must not take the place of a module that we import later."""
    before = sys.path[:]
    sys.path.insert(0, os.getcwd())
    try:
        with own_modules_from_source():
            yield
    finally:
        sys.path[:] = before


def declared_in(target: str) -> list[Metric]:
    """The formulas that a target's file declares with the decorator."""
    place = split_target(target)[0]
    if not place.endswith(_FILES) or not os.path.isfile(place):
        return []
    with open(place, "rb") as file:
        if b"metriccheck" not in (content := file.read()):
            return []
    nodes: list[ast.AST] = []
    for text in code_cells(place) if place.endswith(".ipynb") else [content]:
        with contextlib.suppress(SyntaxError, ValueError):
            nodes += in_scope(ast.parse(text))
    imports = {name: path for node in nodes for name, path in imported(node).items()}

    def is_ours(decorator: ast.expr) -> bool:
        path = dotted(decorator)
        return bool(path) and ".".join([imports.get(path[0], ""), *path[1:]]) == _DECORATOR

    functions = [node for node in nodes if isinstance(node, ast.FunctionDef)]
    return [load_formula(f"{place}:{node.name}") for node in functions if any(map(is_ours, node.decorator_list))]
