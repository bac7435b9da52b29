"""Runs the chosen steps of one file, and remembers why any name is left undefined."""

from __future__ import annotations

import ast
import linecache
import logging
from types import ModuleType
from typing import Any, Collection, Sequence

from ..failures import Missing, describe_error, lacks_resource, undefined_name
from .evidence import Outline
from .importing import run_statement
from .slicing import Interest, Slicer
from .steps import Step, pruned, steps_of
from .syntax import DEFINITIONS, IMPORTS, in_scope

NOT_RUN = "it is set by code that is not run"


class Reading:
    def __init__(self, cells: dict[str, str], trees: dict[str, ast.Module], interest: Interest) -> None:
        """`cells` has each cell's source under the file name that tracebacks show. A .py file is one cell."""
        self.outline = Outline(trees.values())
        self.missing: dict[str, Missing] = {}
        self._cells = cells
        # A notebook's cells are no files, so `inspect` and tracebacks find their lines only here.
        linecache.cache.update({name: (len(text), None, text.splitlines(True), name) for name, text in cells.items()})
        self._top = [(path, part) for path, tree in trees.items() for node in tree.body for part in _apart(node)]
        self._steps = steps_of([node for _, node in self._top])
        self._slicer = Slicer(self._steps, self.outline, interest)
        self._ran: set[Step] = set()

    def run_in(self, module: ModuleType) -> None:
        namespace = vars(module)

        def on_demand(name: str) -> Any:
            """For a module of the same package that imports more than the metrics need."""
            self._run(self._slicer.needed_for(name) - self._ran, namespace)
            if name not in namespace:
                raise AttributeError(f"module {module.__name__!r} has no attribute {name!r}")
            return namespace[name]

        self._run(self._slicer.chosen(), namespace)
        namespace.setdefault("__getattr__", on_demand)
        for step in self._steps:
            why = Missing(NOT_RUN)
            if isinstance(step.node, IMPORTS) and step in self._ran:
                why = Missing("ImportError: an import in a `try` block failed", broken_import=True, handled=True)
            for name in step.binds - namespace.keys() - {"*"}:
                self.missing.setdefault(name, why)

    @property
    def leaves_out_work(self) -> bool:
        return any(step.calls and step not in self._ran for step in self._steps)

    def line_of(self, name: str) -> int | None:
        """Where it is last given a value."""
        return next((step.node.lineno for step in reversed(self._steps) if name in step.binds), None)

    def code(self, name: str | None = None) -> str:
        """A program that defines this name, or all that was run."""
        steps = self._ran if name is None else self._slicer.needed_for(name) | self._slicer.start_up()
        kept = {step.node for step in steps}
        chosen = [(path, shown) for path, node in self._top if (shown := pruned(node, kept))]
        return "\n".join(_source_of(statement, self._cells[path]) for path, statement in chosen)

    def _run(self, steps: Collection[Step], namespace: dict[str, Any]) -> None:
        self._ran.update(steps)
        by_node = {step.node: step for step in steps}
        for path, node in self._top:
            if statement := pruned(node, by_node):
                inner = [by_node[part] for part in in_scope(node) if part in by_node]
                before = {name: namespace.get(name) for step in inner for name in step.binds}
                try:
                    run_statement(statement, path, namespace)
                except (Exception, SystemExit) as error:
                    self._give_up(inner, before, namespace, self._cause(error, inner))
                else:
                    for name in before.keys() & namespace.keys():
                        self.missing.pop(name, None)

    def _give_up(self, steps: Sequence[Step], before: dict[str, Any], namespace: dict[str, Any], why: Missing) -> None:
        """An earlier value must not stand in for what these steps would have made."""
        stale = {name for name, value in before.items() if namespace.get(name) is value}
        half_made = {name for step in steps for name in step.changes} - self.outline.imports.keys()
        # A logger works as well without its file.
        half_made = {name for name in half_made if not isinstance(namespace.get(name), logging.Logger)}
        for name in stale | half_made:
            namespace.pop(name, None)
            self.missing[name] = why

    def _cause(self, error: BaseException, steps: Sequence[Step]) -> Missing:
        if name := undefined_name(error):
            return self.missing.get(name) or self.missing.get("*") or Missing(f"it needs {name}, but {NOT_RUN}")
        importing = isinstance(error, ImportError) or all(isinstance(step.node, IMPORTS) for step in steps)
        return Missing(describe_error(error), importing and isinstance(error, Exception) and not lacks_resource(error))


def _apart(statement: ast.stmt) -> list[ast.stmt]:
    """One statement for each name of an import, so that one bad name does not take the others with it."""
    if isinstance(statement, ast.ImportFrom):
        parts: list[ast.stmt] = [ast.ImportFrom(statement.module, [one], statement.level) for one in statement.names]
    elif isinstance(statement, ast.Import):
        parts = [ast.Import([one]) for one in statement.names]
    else:
        return [statement]
    return [ast.copy_location(part, statement) for part in parts]


def _source_of(statement: ast.stmt, text: str) -> str:
    if hasattr(ast, "unparse") and not isinstance(statement, DEFINITIONS):
        return ast.unparse(statement)
    decorators = [f"@{ast.get_source_segment(text, one)}" for one in getattr(statement, "decorator_list", ())]
    return "\n".join([*decorators, ast.get_source_segment(text, statement) or ""])
