"""A file as a list of steps, each with the global names that it reads, binds and changes."""

from __future__ import annotations

import ast
import copy
import dis
import re
from dataclasses import dataclass, field
from functools import cached_property
from types import CodeType
from typing import Collection, Iterator, Sequence

from .syntax import dotted, imported, in_scope, targets

#: Methods that change their object, as against those that only report, plot or save it.
_CHANGING = re.compile(
    r"append|extend|insert|update|pop|remove|clear|sort|reverse|eval|mkdir|makedirs|chdir|use|seed|\w*[^_]_"
    r"|(add|set|register|fit|partial_fit|load|fill|enable|disable|adapt)\w*"
)
_BLOCKS = (ast.If, ast.Try, ast.With)


@dataclass(eq=False)
class Step:
    """A statement. An `if`, `try` or `with` stands for its first line only, and its body has steps of its own."""

    node: ast.stmt
    #: The innermost block that holds it.
    block: Step | None = None
    #: The steps of a `try` body. A handler makes sense only if they all run.
    guarded: list[Step] = field(default_factory=list)

    @cached_property
    def _own_part(self) -> ast.stmt:
        return (pruned(self.node, {self.node}) or self.node) if isinstance(self.node, _BLOCKS) else self.node

    @cached_property
    def _instructions(self) -> list[tuple[str, str]]:
        try:
            # Functions keep their bodies here, so what they read when they are called counts too.
            code = compile(ast.Module([self._own_part], []), "", "exec", dont_inherit=True)
        except SyntaxError:
            return []  # A notebook may await at its top level.
        return [(step.opname, step.argval) for inner in _codes(code) for step in dis.get_instructions(inner)]

    @cached_property
    def reads(self) -> set[str]:
        return {name for operation, name in self._instructions if operation in ("LOAD_NAME", "LOAD_GLOBAL")}

    @cached_property
    def _nodes(self) -> list[ast.AST]:
        """What runs when the step does."""
        return [self.node] if hasattr(self.node, "decorator_list") else list(in_scope(self._own_part))

    @cached_property
    def binds(self) -> set[str]:
        names = {node.name for node in self._nodes if hasattr(node, "decorator_list")}  # type: ignore[attr-defined]
        for node in self._nodes:
            names |= imported(node).keys()
            if not isinstance(node, ast.comprehension):
                names |= {target.id for target in targets(node) if isinstance(target, ast.Name)}
        return names

    @cached_property
    def changes(self) -> set[str]:
        decorators = [dotted(decorator) for decorator in getattr(self.node, "decorator_list", ())]
        return changed_by(self._nodes) | {path[0] for path in decorators if _changes_object(path)}

    @cached_property
    def calls(self) -> set[str]:
        """The global functions that it calls when it runs."""
        called = [node.func for node in self._nodes if isinstance(node, ast.Call)]
        return {name for node in (*called, *getattr(self.node, "decorator_list", ())) for name in dotted(node)[:1]}


def _codes(code: CodeType) -> Iterator[CodeType]:
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _codes(constant)


def _changes_object(path: list[str]) -> bool:
    return len(path) > 1 and bool(_CHANGING.fullmatch(path[-1]))


def changed_by(nodes: Sequence[ast.AST]) -> set[str]:
    """The names whose objects these nodes change in place, or that they declare global."""
    paths = [dotted(target) for node in nodes for target in targets(node) if not isinstance(target, ast.Name)]
    for node in nodes:
        if isinstance(node, ast.Global):
            paths += [[name] for name in node.names]
        elif isinstance(node, ast.Call):
            in_place = any(keyword.arg == "inplace" for keyword in node.keywords)
            paths += [dotted(node.func)] if in_place or _changes_object(dotted(node.func)) else []
    return {path[0] for path in paths if path}


def steps_of(statements: Sequence[ast.stmt], block: Step | None = None) -> list[Step]:
    steps = []
    for node in statements:
        steps.append(step := Step(node, block))
        if isinstance(node, _BLOCKS):
            body = steps_of(node.body, step)
            handling = steps_of([inner for handler in getattr(node, "handlers", ()) for inner in handler.body], step)
            for handler in handling:
                handler.guarded = [*handler.guarded, *body]
            steps += body + handling + steps_of([*getattr(node, "orelse", ()), *getattr(node, "finalbody", ())], step)
    return steps


def pruned(node: ast.stmt, kept: Collection[ast.stmt]) -> ast.stmt | None:
    """The statement with only the kept steps in its blocks. None if it is not kept itself."""
    if node not in kept or not isinstance(node, _BLOCKS):
        return node if node in kept else None

    def with_kept(owner: ast.AST) -> ast.AST:
        shell = copy.copy(owner)
        for part in ("body", "orelse", "finalbody"):
            if statements := getattr(owner, part, None):
                inner = [found for statement in statements if (found := pruned(statement, kept))]
                setattr(shell, part, inner or [ast.copy_location(ast.Pass(), statements[0])])
        if isinstance(shell, ast.Try):
            shell.handlers = [with_kept(handler) for handler in shell.handlers]  # type: ignore[misc]
        return shell

    return with_kept(node)  # type: ignore[return-value]
