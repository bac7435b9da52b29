"""Does a function's source show that it computes a value from targets and predictions? Only then is it tried."""

from __future__ import annotations

import ast
import builtins
import contextlib
import functools
import linecache
from collections import defaultdict
from types import CodeType
from typing import Iterable

from ..signatures import SIDE_DATA, named_as_pair
from .syntax import Function, arguments, dotted, imported, in_scope, names_in, targets

_NUMERIC_MODULES = (
    *("math", "statistics", "fractions", "decimal", "operator", "itertools", "functools", "collections"),
    *("numpy", "scipy", "pandas", "polars", "sklearn.metrics", "torch", "jax", "tensorflow", "keras", "metricref"),
)
_BUILTINS_THAT_ACT = {"open", "input", "exec", "eval", "exit", "quit", "breakpoint", "__import__"}
#: Calls that only tell the user something, as a metric does about odd input.
_TELLING = {"print", "warn", "warning", "info", "debug", "error"}
#: Methods that put their argument into their object.
_COLLECTING = {"append", "extend", "add", "update", "insert"}
#: What a value may derive from: either argument, and an operation on the two together.
_FIRST, _SECOND, _BOTH = "first", "second", "both"


class Outline:
    """A module's imports and functions, by name."""

    def __init__(self, trees: Iterable[ast.AST]) -> None:
        self.imports: dict[str, str] = {}
        self.functions: dict[str, ast.FunctionDef] = {}
        self.classes: dict[str, ast.ClassDef] = {}
        for node in (node for tree in trees for node in in_scope(tree)):
            self.imports.update(imported(node))
            if isinstance(node, ast.FunctionDef):
                self.functions[node.name] = node
            elif isinstance(node, ast.ClassDef):
                self.classes[node.name] = node

    def computes_from_pair(self, function: Function, returns: bool = True) -> bool:
        """It combines its two arguments, and they are named as targets and predictions or it only does arithmetic.

        With `returns`, what it returns must come of that combination. Without, it is a streaming metric's update,
        which may take the two as one argument, and may only store them for later.
        """
        pair = _data_parameters(function)
        if len(pair) == 1 and not returns:
            pair = _unpacked_from(function, pair[0])
        if len(pair) < 2 or any(name.partition("_")[0] == "X" for name in pair):  # X is a table of features.
            return False
        flow = _Flow(function, pair)
        if not returns and named_as_pair(*pair) and {_FIRST, _SECOND} <= flow.sources["self"]:
            return True
        return _BOTH in (flow.returned if returns else flow.computed) and (
            named_as_pair(*pair) or self._only_calculates(function, set())
        )

    def _only_calculates(self, function: Function, seen: set[Function]) -> bool:
        seen.add(function)
        nodes = list(ast.walk(function))
        imports = {**self.imports, **{name: path for node in nodes for name, path in imported(node).items()}}
        local = {node.id for node in nodes if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store)}
        local |= {getattr(node, "arg", None) or getattr(node, "name", "") for node in nodes[1:]} - imports.keys()

        def is_arithmetic(path: list[str]) -> bool:
            if _TELLING.intersection(path[-1:]):
                return True
            if not path or path[0] in local or "fit" in path:
                return "fit" not in path
            if helper := self.functions.get(path[0]):
                return helper in seen or self._only_calculates(helper, seen)
            if path[0] in imports:
                full = ".".join([imports[path[0]], *path[1:], ""])
                return full.startswith(tuple(f"{module}." for module in _NUMERIC_MODULES))
            return hasattr(builtins, path[0]) and path[0] not in _BUILTINS_THAT_ACT

        calls = [dotted(node.func) for node in nodes if isinstance(node, ast.Call)]
        # A call whose result is thrown away is made for its effect.
        discarded = [dotted(n.value) for n in nodes if isinstance(n, ast.Expr) and isinstance(n.value, ast.Call)]
        harmless = all(path and (path[-1] in (*_COLLECTING, *_TELLING, "sort", "at")) for path in discarded)
        return harmless and all(map(is_arithmetic, calls))


#: By file name, its syntax tree and the outline of the module that it belongs to.
_SOURCES: dict[str, tuple[ast.Module, Outline]] = {}


def remember_source(file_name: str, tree: ast.Module, outline: Outline) -> None:
    _SOURCES[file_name] = tree, outline


def shows_evidence(code: CodeType, returns: bool = True) -> bool | None:
    """As Outline.computes_from_pair, for a function that is already defined. None if its source cannot be found."""
    definition = definition_of(code)
    return _SOURCES[code.co_filename][1].computes_from_pair(definition, returns) if definition else None


def definition_of(code: CodeType) -> Function | None:
    if code.co_filename not in _SOURCES:
        tree = ast.Module([], [])
        with contextlib.suppress(SyntaxError, ValueError):
            tree = ast.parse("".join(linecache.getlines(code.co_filename)))
        remember_source(code.co_filename, tree, Outline([tree]))
    return _definitions_in(_SOURCES[code.co_filename][0]).get((code.co_name, code.co_firstlineno))


@functools.lru_cache(maxsize=32)
def _definitions_in(tree: ast.Module) -> dict[tuple[str, int], Function]:
    """By name and first line."""
    found: dict[tuple[str, int], Function] = {}
    for node in ast.walk(tree):
        if isinstance(node, (ast.FunctionDef, ast.Lambda)):
            first_line = min(part.lineno for part in (node, *getattr(node, "decorator_list", ())))
            found.setdefault((getattr(node, "name", "<lambda>"), first_line), node)
    return found


def _data_parameters(function: Function) -> list[str]:
    names = [one.arg for one in (*function.args.posonlyargs, *function.args.args, *function.args.kwonlyargs)]
    names = names[1:] if names[:1] in (["self"], ["cls"]) else names
    others = [name for name in names if name not in SIDE_DATA]
    return (others if len(others) >= 2 else names)[:2]


def _unpacked_from(function: Function, parameter: str) -> list[str]:
    """The first two variables that are assigned from it, as in `y_pred, y = output`."""
    assignments = [node for node in ast.walk(function) if isinstance(node, ast.Assign)]
    taken = [node for node in assignments if parameter in names_in(node.value)]
    return [name for node in taken for target in targets(node) for name in dotted(target)[:1]][:2]


class _Flow:
    """What each variable, and the result, may derive from. The order of the statements is ignored."""

    def __init__(self, function: Function, pair: list[str]) -> None:
        self.sources: dict[str, set[str]] = defaultdict(set, {pair[0]: {_FIRST}, pair[1]: {_SECOND}})
        self.returned: set[str] = set()
        self.computed: set[str] = set()
        body = [ast.Return(function.body)] if isinstance(function, ast.Lambda) else function.body
        known = 0
        while known < self._facts():
            known = self._facts()
            for statement in body:
                self._follow(statement, set())

    def _facts(self) -> int:
        return sum(map(len, self.sources.values()))

    def _follow(self, node: ast.AST, deciding: set[str]) -> None:
        """`deciding` is what the conditions and loops around it derive from."""
        given = next(filter(None, (getattr(node, part, None) for part in ("test", "iter", "context_expr"))), None)
        value = given or (getattr(node, "value", None) if isinstance(node, (ast.stmt, ast.NamedExpr)) else None)
        derived = self._of(value) if value else set()
        self.computed |= derived
        receivers = targets(node)
        if isinstance(node, ast.Expr) and isinstance(value, ast.Call) and _COLLECTING.intersection(dotted(value)):
            receivers = [value.func]
        for receiver in receivers:
            for name in dotted(receiver)[:1]:
                kept = self._of(receiver) if isinstance(node, ast.AugAssign) else set()
                self.sources[name] |= _joined([derived, deciding, kept])
                self.computed |= self.sources[name]
        if isinstance(node, ast.Return) and value:
            self.returned |= derived | deciding
        elif isinstance(node, ast.FunctionDef):
            self.sources[node.name] |= self._of(node)
            return
        for child in ast.iter_child_nodes(node):
            self._follow(child, deciding | derived if given else deciding)

    def _of(self, node: ast.AST) -> set[str]:
        if isinstance(node, ast.Name):
            return set(self.sources.get(node.id, ()))
        operands = [node.func, *arguments(node)] if isinstance(node, ast.Call) else ast.iter_child_nodes(node)
        parts = [self._of(operand) for operand in operands]
        operates = isinstance(node, (ast.BinOp, ast.Compare, ast.Subscript, ast.Call))
        return _joined(parts) if operates else set().union(*parts)


def _joined(operands: list[set[str]]) -> set[str]:
    """The sources of an operation, which has combined the arguments if they come to it in different operands."""
    everything = set().union(*operands)
    meet = {_FIRST, _SECOND} <= everything and sum(map(bool, operands)) > 1
    return everything | {_BOTH} if meet else everything
