"""Arguments other than the data: those that the user gives, those that are evident, and a wrapper for the rest."""

from __future__ import annotations

import inspect
import math
import re
from dataclasses import dataclass, field
from typing import Any, Collection, Iterable, Mapping, Sequence

#: By a parameter's name, the values to try. Each either cannot change a metric, or is the plain choice.
_EVIDENT: list[tuple[str, list[Any]]] = [
    (r"task|(task|problem)_type|problem|mode", ["binary", "regression", "multiclass", "classification"]),
    (r"device|dev", ["cpu"]),
    (r"reduction", ["mean"]),
    (r"axis|dims?", [None, 0, "dim_0"]),
    (r"verbose|debug|plot|show|use_(cuda|gpu|amp)|cuda|amp", [False]),
    (r"epoch|fold|step|iteration|seed|random_state", [0]),
    (r"batch_size", [32]),
    (r"((model|run|dataset|set|split)_)?name|prefix|split|stage|phase|title|desc|tag", ["test"]),
]


@dataclass(frozen=True)
class Wishes:
    """What the user has said about one function."""

    order: str | None = None
    #: The user has named it.
    asked_for: bool = True
    #: Arguments for any function that has such a parameter, and those for this one.
    shared: Mapping[str, Any] = field(default_factory=dict)
    own: Mapping[str, Any] = field(default_factory=dict)

    def arguments_among(self, parameters: Sequence[inspect.Parameter]) -> dict[str, Any]:
        """Raises LookupError if one that is meant for this function does not fit it."""
        names = [parameter.name for parameter in parameters if parameter.kind is not parameter.VAR_KEYWORD]
        meant = {**(self.shared if self.asked_for else {}), **self.own}
        unknown = [name for name in meant if name not in names]
        if unknown and not any(parameter.kind is parameter.VAR_KEYWORD for parameter in parameters):
            raise LookupError(f"it has no parameter {unknown[0]}; it takes {', '.join(names)}")
        return {**{name: value for name, value in self.shared.items() if name in names}, **meant}


def given_for(name: str, hints: Mapping[str, Any]) -> tuple[dict[str, Any], dict[str, Any]]:
    """The arguments for any function that has such a parameter, and those for this one. A class's go to its methods."""
    by_function = hints.get("arguments_of") or {}
    own = {**by_function.get(name.partition(".")[0], {}), **by_function.get(name, {})}
    return dict(hints.get("arguments") or {}), own


def evident_values(parameter: inspect.Parameter) -> list[Any]:
    return next((values for pattern, values in _EVIDENT if re.fullmatch(pattern, parameter.name.lower())), [])


def fixed_arguments(
    parameters: Sequence[inspect.Parameter], wishes: Wishes, options: Collection[str]
) -> tuple[dict[str, Any], bool]:
    """For a meter's constructor: the user's and the first evident ones, and whether there are any of the second."""
    given = wishes.arguments_among(parameters)
    needed = [p for p in parameters if p.default is p.empty and p.name not in given and p.name not in options]
    evident = {parameter.name: values[0] for parameter in needed if (values := evident_values(parameter))}
    return {**evident, **given}, bool(evident)


def literal(value: Any) -> str:
    """The source of a JSON value."""
    if isinstance(value, float) and not math.isfinite(value):
        return f'float("{value}")'
    if isinstance(value, dict):
        return "{" + ", ".join(f"{key!r}: {literal(item)}" for key, item in value.items()) + "}"
    return f"[{', '.join(map(literal, value))}]" if isinstance(value, list) else repr(value)


def ask_for(names: Iterable[str]) -> str:
    names = list(names)
    return f"it also needs {', '.join(names)}: pass {' '.join(f'--arg {name}=VALUE' for name in names)}"


def offer_wrapper(name: str, blank_call: str) -> str:
    """The wrapper's name keeps the function's, since that says which metric it is held to."""
    function, bracket, part = name.partition("[")
    own_name = re.sub(r"\W", "_", function.rpartition(".")[2]).lstrip("_")
    call = (blank_call or f"{function}(...)") + bracket + part
    return f"fill in and check this wrapper: def my_{own_name}(y_true, y_pred): return {call}"
