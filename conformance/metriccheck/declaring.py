"""The decorator `metriccheck.metric`. It is light, because production code imports it with the formula."""

import importlib
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, overload

#: The attribute under which a function keeps its declaration.
_ATTRIBUTE = "_metriccheck_declaration"


@dataclass(frozen=True)
class Declaration:
    name: str | None = None
    range: tuple[float, float] | None = None
    laws: Sequence[str] = ()
    domain: str | Callable[..., Any] | None = None


def is_declared(function: object) -> bool:
    return hasattr(function, _ATTRIBUTE)


def declaration_of(function: Callable[..., Any]) -> Declaration:
    return getattr(function, _ATTRIBUTE, Declaration())


@overload
def metric[Function: Callable[..., Any]](function: Function, /) -> Function: ...
@overload
def metric[Function: Callable[..., Any]](
    *,
    name: str | None = None,
    range: tuple[float, float] | None = None,
    laws: Sequence[str] = (),
    domain: str | Callable[..., Any] | None = None,
) -> Callable[[Function], Function]: ...
def metric(function: Any = None, /, **declared: Any) -> Any:
    """Makes a plain NumPy formula a metric that other functions can be held to.

    The function itself stays as it is, and gains `.exact(y_true, y_pred)`, which gives the correctly rounded value.
    """
    declaration = Declaration(**declared)

    def declare(formula: Any) -> Any:
        def exact(y_true: Any, y_pred: Any, **keywords: Any) -> float:
            # The catalogue reads declarations, and is far heavier than this module, so it is loaded on first use.
            own = importlib.import_module(".catalogue.own", __package__)
            return float(own.metric_of(formula).reference(y_true, y_pred, **keywords))

        vars(formula).update({_ATTRIBUTE: declaration, "exact": exact})
        return formula

    return declare if function is None else declare(function)
