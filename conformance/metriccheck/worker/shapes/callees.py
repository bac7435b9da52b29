"""The chains of calls that lead to a value: a function, a factory's function, an object's call or its method."""

from __future__ import annotations

import ast
import functools
import inspect
from typing import Any, Iterator

from ..reading.evidence import definition_of
from ..reading.syntax import in_scope
from ..signatures import parameters_of
from .calls import Callee, Link, named


def callees_of(thing: Any, path: str, owner: Any = None) -> Iterator[Callee]:
    """`owner` is the class of which `thing` is a method or a property."""
    if owner is None and not inspect.isclass(thing):
        own = Link(path, parameters_of(thing))
        yield Callee(path, [own], 0, [thing])
        if made := _parameters_of_product(thing):
            yield Callee(path, [own, Link("", made)], 1, [thing])
        return
    if owner is None:
        kind, class_path, text = thing, path, ""
        method = getattr(kind, "forward", kind.__call__)
    else:
        kind, (class_path, dot, name) = owner, path.rpartition(".")
        method, text = function_of(thing), dot + name
    constructor = _constructor_of(kind)
    links = [
        Link(class_path, parameters_of(constructor)[1:] if constructor else []),
        Link(text, None if is_property(thing) else parameters_of(method)[1:]),
    ]
    functions = [method, *filter(None, [constructor])]
    yield from (Callee(path, links, receiver, functions) for receiver in (1, 0) if links[receiver].parameters)


def is_scorer(thing: Any) -> bool:
    """What scikit-learn's `make_scorer` returns."""
    return any(base.__name__ == "_BaseScorer" for base in type(thing).__mro__)


def is_property(member: Any) -> bool:
    return isinstance(member, (property, functools.cached_property))


def function_of(member: Any) -> Any:
    return (getattr(member, "fget", None) or member.func) if is_property(member) else member


def _constructor_of(kind: Any) -> Any:
    """A constructor that only passes its arguments on says nothing of them."""
    constructors = [vars(base)["__init__"] for base in kind.__mro__ if inspect.isfunction(vars(base).get("__init__"))]
    return next((one for one in constructors if named(rest := parameters_of(one)[1:]) or not rest), None)


def _parameters_of_product(factory: Any) -> list[inspect.Parameter]:
    """Those of the function that it defines and returns, if it does."""
    code = getattr(inspect.unwrap(factory), "__code__", None)
    definition = definition_of(code) if code and any(map(inspect.iscode, code.co_consts)) else None
    if not isinstance(definition, ast.FunctionDef):
        return []
    nodes = list(in_scope(ast.Module(definition.body, [])))
    inner = {node.name: node for node in nodes if isinstance(node, ast.FunctionDef)}
    returned = [node.value for node in nodes if isinstance(node, ast.Return)]
    products = [inner.get(value.id) if isinstance(value, ast.Name) else value for value in returned]
    product = next((one for one in products if isinstance(one, (ast.FunctionDef, ast.Lambda))), None)
    if product is None:
        return []
    required = product.args.args[: len(product.args.args) - len(product.args.defaults)]
    return [inspect.Parameter(one.arg, inspect.Parameter.POSITIONAL_OR_KEYWORD) for one in required]
