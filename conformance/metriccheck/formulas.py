"""Loads users' formulas from their files. They run in this process, with only what they depend on, under guard."""

import ast
import contextlib
import os
import sys
from collections.abc import Callable, Iterator
from types import ModuleType
from typing import Any

from .core.metric import Metric
from .errors import UsageError
from .targets.notebooks import code_cells
from .worker.failures import describe_error
from .worker.guard import ThreadGuard
from .worker.loading import SOURCE_SUFFIXES, split_target
from .worker.reading.importing import is_users_own, own_modules_from_source
from .worker.reading.slicing import Interest
from .worker.reading.sources import Source, open_file, open_module, open_notebook
from .worker.reading.syntax import dotted, imported, in_scope
lazy from .catalogue.own import metric_of

_OURS = ("metriccheck", "metricref", "metricfixtures")
_DECORATOR = "metriccheck.metric"


def load_formula(reference: str) -> Metric:
    """From file.py:name, notebook.ipynb:name or package.module:name."""
    place, name = split_target(reference)
    if not name:
        raise UsageError(f"{reference} names no formula. Write it as in formulas.py:nrmse.")
    if not place.endswith(SOURCE_SUFFIXES) and (os.sep in place or os.path.isfile(place)):
        raise UsageError(f"Could not load {place}. A formula is in a .py file, a notebook or a module.")
    with _imports_kept_apart(), contextlib.redirect_stdout(sys.stderr):
        return ThreadGuard().run_apart(lambda: metric_of(_function(place, name)))


def _function(place: str, name: str) -> Callable[..., Any]:
    try:
        source = _open(place, Interest(asked_for=name, nothing_else=True))
    except (OSError, SyntaxError, ImportError, ValueError) as error:
        raise UsageError(f"Could not load {place}: {describe_error(error)}") from error
    for needed, why in source.missing.items():
        if needed == name or (why.broken_import and not why.handled):
            raise UsageError(f"Could not load the formula {place}:{name}: {why.reason}")
    function: object = getattr(source.module, name, None) or getattr(_already_imported(place), name, None)
    if not callable(function):
        raise UsageError(f"{place} has no function called {name}. Check the name.")
    return function


def _open(place: str, interest: Interest) -> Source:
    if place.endswith(".ipynb"):
        return open_notebook(os.path.abspath(place), place, code_cells(place), interest)
    return open_file(os.path.abspath(place), place, interest) if place.endswith(".py") else open_module(place, interest)


def _already_imported(place: str) -> ModuleType | None:
    """A module of a package that the calling program has imported is not read again."""
    path = os.path.abspath(place)
    modules = list(sys.modules.items())
    return next((module for name, module in modules if name == place or _file_of(module) == path), None)


def _file_of(module: ModuleType) -> str:
    return getattr(module, "__dict__", {}).get("__file__") or ""


@contextlib.contextmanager
def _imports_kept_apart() -> Iterator[None]:
    """A user's utils.py must not take the place of another folder's, or of its own later edit."""
    path, loaded = sys.path[:], set(sys.modules)
    sys.path.insert(0, os.getcwd())
    try:
        with own_modules_from_source():
            yield
    finally:
        sys.path[:] = path
        for name in sys.modules.keys() - loaded:
            file = _file_of(sys.modules[name])
            if file and is_users_own(file) and name.partition(".")[0] not in _OURS:
                del sys.modules[name]


def declared_in(target: str) -> list[Metric]:
    """The formulas that a target's file declares with the decorator."""
    place = split_target(target)[0]
    if not place.endswith(SOURCE_SUFFIXES) or not os.path.isfile(place):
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
