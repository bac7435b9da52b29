"""Small questions about functions that are already defined."""

from __future__ import annotations

import ast
import inspect
from types import CodeType
from typing import Any, Iterator

from .evidence import definition_of

#: Calls whose arguments name columns.
_TAKE_COLUMNS = {"col", "groupby", "group_by", "over", "sort_values", "sort", "set_index", "get", "pop", "get_column"}
#: A frame's own attributes, as against its columns.
_OF_A_FRAME = {"loc", "iloc", "index", "columns", "values", "shape", "size", "empty", "height", "dtypes", "T"}


def reachable(function: Any, seen: set[CodeType] | None = None) -> Iterator[CodeType]:
    """Its code, and that of the functions beside it that it names."""
    seen = set() if seen is None else seen
    function = inspect.unwrap(getattr(function, "func", function))
    pending = [function.__code__] if hasattr(function, "__code__") else []
    while pending:
        code = pending.pop()
        if code in seen:
            continue
        seen.add(code)
        yield code
        pending += [constant for constant in code.co_consts if isinstance(constant, CodeType)]
        for other in map(function.__globals__.get, code.co_names):
            if inspect.isfunction(other) and other.__globals__ is function.__globals__:
                yield from reachable(other, seen)


def words_used(code: CodeType) -> list[str]:
    strings = [constant for constant in code.co_consts if isinstance(constant, str) and constant.isidentifier()]
    return [*code.co_names, *code.co_varnames, *strings]


def keys_read(function: Any, attributes_of: str = "") -> dict[str, str]:
    """The strings by which it looks things up, each with the name of the constant that holds it, or else itself."""
    constants = getattr(inspect.unwrap(getattr(function, "func", function)), "__globals__", {})
    definitions = filter(None, map(definition_of, reachable(function)))
    nodes = [node for definition in definitions for node in ast.walk(definition)]
    methods = {node.func for node in nodes if isinstance(node, ast.Call)}
    read: dict[str, str] = {}
    assigning = [node for node in methods if getattr(node, "attr", "") == "assign"]
    made = {one.arg for node in nodes if isinstance(node, ast.Call) and node.func in assigning for one in node.keywords}
    for node in nodes:
        if isinstance(node, ast.Subscript) and isinstance(node.ctx, ast.Store):
            made.update(_strings_in(node.slice, constants))
        elif isinstance(node, ast.Subscript):
            read.update(_strings_in(node.slice, constants))
        elif isinstance(node, ast.Call) and getattr(node.func, "attr", "") in _TAKE_COLUMNS:
            for argument in node.args:
                read.update(_strings_in(argument, constants))
        elif isinstance(node, ast.Attribute) and node not in methods and node.attr not in _OF_A_FRAME:
            read.update({node.attr: node.attr} if getattr(node.value, "id", None) == attributes_of else {})
    return {key: hint for key, hint in read.items() if key not in made}


def _strings_in(node: ast.AST, constants: dict[str, Any]) -> dict[str, str]:
    found = {}
    for part in ast.walk(node):
        if isinstance(part, ast.Constant) and isinstance(part.value, str):
            found[part.value] = part.value
        elif isinstance(part, ast.Name) and isinstance(constants.get(part.id), str):
            found[constants[part.id]] = part.id
    return found
