"""Chooses the steps to run: imports, definitions, and what the possible metrics among them depend on."""

from __future__ import annotations

import ast
import re
from collections import defaultdict
from dataclasses import dataclass
from typing import Collection, Iterable, Iterator, Sequence

from ..shapes.words import may_have_a_shape
from .evidence import Outline
from .steps import Step, changed_by
from .syntax import DEFINITIONS, IMPORTS, arguments, dotted, in_scope, mentions, names_in

#: Settings of these decide what an import finds, and how a library starts.
_START_UP = ("sys.path", "os.environ", "site.addsitedir")
#: An imported function with such a name hands out a function or an object, where another would do work.
_FACTORY = re.compile(r"[A-Z]\w*|(get|make|load|create|build)(_\w+)?|getattr")
_TOTALS = ("update", "update_state", "add_batch", "accumulate", "add")


@dataclass(frozen=True)
class Interest:
    """Which definitions may be called, so that what they depend on must run."""

    #: Metrics' names, in lower case and without punctuation.
    metric_names: Collection[str] = ()
    #: The one name that the user gave.
    asked_for: str | None = None
    models: bool = False
    #: For a formula: run only what `asked_for` depends on, and prepare nothing for child processes.
    nothing_else: bool = False


class Slicer:
    def __init__(self, steps: Sequence[Step], outline: Outline, interest: Interest) -> None:
        self._steps, self._outline, self._interest = steps, outline, interest
        self._callables = {*outline.functions, *outline.classes}
        self._literals: set[str] = set()
        self._definitions: set[Step] = set()
        #: For each name, the steps that give it its value.
        self._makers: dict[str, list[Step]] = defaultdict(list)
        for step in steps:
            self._take_note(step)

    def chosen(self) -> set[Step]:
        """What is cheap is tried as it stands, and fails if it needs work that nothing else asks for."""
        needed = self._with_dependencies(filter(self._is_essential, self._steps)) | self.start_up()
        for step in () if self._interest.nothing_else else filter(self._is_cheap, self._steps):
            needed |= {step, *_blocks_around(step)}
        return needed

    def needed_for(self, name: str) -> set[Step]:
        return self._with_dependencies(self._makers.get(name, ()))

    def start_up(self) -> set[Step]:
        """What any name may depend on without saying so."""
        futures = [step for step in self._steps if getattr(step.node, "module", "") == "__future__"]
        others = [step for step in self._steps if "*" in step.binds or self._prepares_imports(step)]
        return self._with_dependencies([*futures, *others])

    def _with_dependencies(self, steps: Iterable[Step]) -> set[Step]:
        pending, found = list(steps), set()
        while pending:
            if (step := pending.pop()) not in found:
                found.add(step)
                pending += [*_blocks_around(step), *step.guarded]
                pending += [maker for name in step.reads for maker in self._makers.get(name, ())]
        return found

    def _take_note(self, step: Step) -> None:
        value = getattr(step.node, "value", None) if step.binds else None
        if isinstance(step.node, DEFINITIONS) or (value and self._gives_function(value)):
            self._definitions.add(step)
            self._callables |= step.binds
        elif value and _is_literal(value):
            self._literals |= step.binds
        for name in step.binds:
            if not self._is_result(step, name):
                self._makers[name].append(step)
        for name in step.changes | self._changed_through(step.calls, set()):
            if name not in self._outline.imports or self._is_setting(step):
                self._makers[name].append(step)

    def _is_result(self, step: Step, name: str) -> bool:
        """As in `rmse = rmse(y, p)`: scripts reuse a function's name for its value."""
        if step in self._definitions or isinstance(step.node, (*IMPORTS, ast.Delete)):
            return False
        if any(isinstance(node, DEFINITIONS) and node.name == name for node in in_scope(step.node)):
            return False
        if name in self._outline.functions or name in self._outline.classes:
            return True
        value = getattr(step.node, "value", None)
        is_call = isinstance(value, ast.Call) and not any(name in names_in(given) for given in arguments(value))
        return is_call and (name in self._outline.imports or name in self._callables)

    def _is_setting(self, step: Step) -> bool:
        """As in `torch.set_default_dtype(torch.float64)`, and not `np.add(data, 1)` or a loop."""
        value = getattr(step.node, "value", None)
        if isinstance(step.node, ast.Expr):
            return isinstance(value, ast.Call) and not any(map(self._is_data, arguments(value)))
        return value is not None and not step.binds

    def _changed_through(self, functions: set[str], seen: set[str]) -> set[str]:
        """The globals that calling these functions of the file changes."""
        changed: set[str] = set()
        for name in (functions & self._outline.functions.keys()) - seen:
            seen.add(name)
            nodes = list(ast.walk(function := self._outline.functions[name]))
            called = {path[0] for node in nodes if isinstance(node, ast.Call) and (path := dotted(node.func))}
            own = changed_by(nodes) & (
                Step(function).reads | changed_by([n for n in nodes if isinstance(n, ast.Global)])
            )
            # What a metric changes, such as its own log, is no reason to run the work that calls it.
            if not self._outline.computes_from_pair(function):
                changed |= (own - self._outline.imports.keys()) | self._changed_through(called, seen)
        return changed

    def _is_data(self, node: ast.expr) -> bool:
        known = self._callables | self._literals | self._outline.imports.keys()
        return not isinstance(node, ast.Lambda) and bool(names_in(node) - known)

    def _gives_function(self, value: ast.expr, local: Collection[str] = ()) -> bool:
        """Whether an expression names or makes something to call, as against doing work."""
        if isinstance(value, ast.Name):
            return value.id in self._callables or value.id in self._outline.imports or value.id in local
        if isinstance(value, (ast.Attribute, ast.Subscript)):
            return self._gives_function(value.value, local)
        if isinstance(value, (ast.IfExp, ast.BoolOp, ast.Dict, ast.List, ast.Tuple)):
            parts = [part for part in ast.iter_child_nodes(value) if isinstance(part, ast.expr)]
            return any(self._gives_function(part, local) for part in parts)
        return self._makes_function(value) if isinstance(value, ast.Call) else isinstance(value, ast.Lambda)

    def _makes_function(self, call: ast.Call) -> bool:
        path = dotted(call.func)
        if path[-1:] == ["partial"]:
            return True
        if not path or any(map(self._is_data, arguments(call))):
            return False
        if factory := self._outline.functions.get(path[0]):
            return self._returns_function(factory)
        wraps = any(isinstance(given, ast.Lambda) or names_in(given) & self._callables for given in arguments(call))
        return wraps or path[-1] in self._outline.classes or bool(_FACTORY.fullmatch(path[-1]))

    def _returns_function(self, factory: ast.FunctionDef) -> bool:
        nodes = list(in_scope(factory))[1:]
        local = {node.name for node in nodes if isinstance(node, DEFINITIONS)} | self._outline.classes.keys()
        returned = [node.value for node in nodes if isinstance(node, ast.Return) and node.value]
        return any(
            dotted(value.func)[-1:] in (["partial"], *([name] for name in self._outline.classes))
            if isinstance(value, ast.Call)
            else self._gives_function(value, local)
            for value in returned
        )

    def _is_cheap(self, step: Step) -> bool:
        node = step.node
        if not all(isinstance(block.node, ast.Try) for block in _blocks_around(step)):
            return False
        makes_folder = isinstance(node, ast.Expr) and dotted(node.value)[-1:] in (["makedirs"], ["mkdir"])
        is_constant = isinstance(node, (ast.Assign, ast.AnnAssign)) and _is_literal(node.value) and bool(step.binds)
        keeps_functions = all(step in self._makers[name] for name in step.binds)
        return isinstance(node, (*DEFINITIONS, *IMPORTS)) or makes_folder or (is_constant and keeps_functions)

    def _is_essential(self, step: Step) -> bool:
        asked_for = self._interest.asked_for
        if "globals" in step.changes:
            return True  # It may define any name.
        if asked_for:
            return step in self._makers[asked_for]
        if step in self._makers["__all__"]:
            return True
        names = [name for name in step.binds if step in self._makers[name]]
        if isinstance(step.node, ast.Delete):
            return bool(self._callables.intersection(names))
        defines = step in self._definitions or any(isinstance(node, DEFINITIONS) for node in in_scope(step.node))
        if defines and not isinstance(step.node, (ast.If, ast.Try, ast.With)):
            return any(self._may_be_called(name, getattr(step.node, "value", None)) for name in names)
        # An import may take the place of a function that was defined above it.
        return isinstance(step.node, IMPORTS) and any(
            self._may_be_called(name) for name in self._callables & step.binds
        )

    def _prepares_imports(self, step: Step) -> bool:
        if isinstance(step.node, (*DEFINITIONS, ast.If, ast.Try, ast.With, ast.While)) or not step.changes:
            return False
        paths = [dotted(node) for node in in_scope(step.node) if isinstance(node, (ast.Attribute, ast.Name))]
        changed = [path for path in paths if path and path[0] in step.changes and path[0] in self._outline.imports]
        return any(".".join([self._outline.imports[path[0]], *path[1:]]) in _START_UP for path in changed)

    def _may_be_called(self, name: str, value: ast.expr | None = None) -> bool:
        """`value` is what is assigned to the name, if that is how it is defined."""
        outline, interest = self._outline, self._interest
        if isinstance(value, ast.Call) and dotted(value.func)[-1:] == ["partial"] and value.args:
            value = value.args[0]
        if isinstance(value, (ast.Name, ast.Attribute)):
            named = [part for part in dotted(value) if part != name]
            return interest.models or any(map(self._may_be_called, named)) or mentions(name, interest.metric_names)
        if interest.models:
            factory = value if isinstance(value, ast.Lambda) else outline.functions.get(name)
            return name in outline.classes or (factory is not None and _takes_trees(factory.args))
        if mentions(name, interest.metric_names):
            return True
        if kind := outline.classes.get(name):
            return any(self._is_metric_method(member) for member in kind.body if isinstance(member, ast.FunctionDef))
        if value is not None and any(dotted(node)[-1:] == ["make_scorer"] for node in ast.walk(value)):
            return True
        function = value if isinstance(value, ast.Lambda) else outline.functions.get(name)
        if isinstance(function, ast.FunctionDef) and may_have_a_shape(function, interest.metric_names):
            return True
        return function is not None and outline.computes_from_pair(function)

    def _is_metric_method(self, method: ast.FunctionDef) -> bool:
        computes = self._outline.computes_from_pair(method, returns=method.name not in _TOTALS)
        computes = computes or may_have_a_shape(method, self._interest.metric_names)
        return computes or (mentions(method.name, self._interest.metric_names) and len(method.args.args) > 1)


def _takes_trees(parameters: ast.arguments) -> bool:
    return bool(parameters.kwarg) or any(one.arg == "n_estimators" for one in parameters.args + parameters.kwonlyargs)


def _is_literal(value: ast.expr | None) -> bool:
    return value is not None and not names_in(value)


def _blocks_around(step: Step) -> Iterator[Step]:
    if step.block:
        yield step.block
        yield from _blocks_around(step.block)
