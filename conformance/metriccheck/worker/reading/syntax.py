"""Small questions about Python's syntax trees."""

from __future__ import annotations

import ast
import re
from typing import Collection, Iterator, Union

Function = Union[ast.FunctionDef, ast.Lambda]
DEFINITIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)
IMPORTS = (ast.Import, ast.ImportFrom)


def dotted(node: ast.AST) -> list[str]:
    """["a", "b", "c"] for a.b.c, a.b[0].c or a.b().c. Empty if it does not start from a name."""
    if isinstance(node, ast.Name):
        return [node.id]
    if isinstance(node, ast.Attribute):
        return [*start, node.attr] if (start := dotted(node.value)) else []
    if isinstance(node, (ast.Subscript, ast.Starred)):
        return dotted(node.value)
    return dotted(node.func) if isinstance(node, ast.Call) else []


def names_in(node: ast.AST) -> set[str]:
    return {inner.id for inner in ast.walk(node) if isinstance(inner, ast.Name)}


def arguments(call: ast.Call) -> list[ast.expr]:
    return [*call.args, *(keyword.value for keyword in call.keywords)]


def targets(statement: ast.AST) -> list[ast.expr]:
    """What it assigns to or deletes, with tuples taken apart."""
    pending = list(getattr(statement, "targets", ()))
    pending += filter(None, (getattr(statement, field, None) for field in ("target", "optional_vars")))
    found = []
    while pending:
        target = pending.pop()
        if isinstance(target, (ast.Tuple, ast.List)):
            pending += target.elts
        else:
            found.append(target)
    return found


def in_scope(node: ast.AST) -> Iterator[ast.AST]:
    """It and all below it, but not the insides of the functions and classes that it defines."""
    yield node
    for child in ast.iter_child_nodes(node):
        yield from [child] if isinstance(child, (*DEFINITIONS, ast.Lambda)) else in_scope(child)


def returns_a_value(function: ast.FunctionDef) -> bool:
    return any(isinstance(node, ast.Return) and node.value for part in function.body for node in in_scope(part))


def imported(statement: ast.AST) -> dict[str, str]:
    """Each name that an import binds, and the dotted path of what it stands for."""
    if isinstance(statement, ast.Import):
        return {alias.asname or alias.name.partition(".")[0]: alias.name for alias in statement.names}
    if isinstance(statement, ast.ImportFrom):
        module = "." * statement.level + (statement.module or "")
        return {alias.asname or alias.name: f"{module}.{alias.name}" for alias in statement.names}
    return {}


def words_of(name: str) -> list[str]:
    return [word.lower() for word in re.findall(r"[A-Z]+(?![a-z])\d*|[A-Z]?[a-z]+\d*|\d+", name)]


def runs_of(name: str) -> Iterator[str]:
    """Each run of consecutive words in it, joined."""
    words = words_of(name)
    return ("".join(words[start:end]) for end in range(len(words) + 1) for start in range(end))


def mentions(name: str, keys: Collection[str]) -> bool:
    return any(run in keys for run in runs_of(name))
