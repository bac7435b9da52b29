"""Runs a formula of `metricref.definitions` with error bounds, and under the conventions in the settings."""

import inspect
from collections.abc import Callable
from functools import partial
from typing import Any

from ...core.bounded import Bounded
from ...core.case import Settings
from ...core.data import Data
from ...core.metric import Formula
from .conventions import guarded_ratio, root

#: Gives one of a formula's arguments.
type Argument = Callable[[Data, Settings], Any]

_USUAL: dict[str, Argument] = {
    "y": lambda d, s: d.y,
    "p": lambda d, s: d.p,
    "w": lambda d, s: d,
    "divide": lambda d, s: partial(guarded_ratio, s=s),
    "sqrt": lambda d, s: partial(root, s=s),
    "quantile": lambda d, s: lambda values, level, w: d.quantile(values, level),
}


def bounded(formula: Callable[..., Bounded], **special: Argument) -> Formula:
    """A parameter is given by `special`, or by its usual meaning, or else by its default or the setting of its name."""
    arguments: dict[str, Argument] = {}
    for name, parameter in inspect.signature(formula).parameters.items():
        if name in special or name in _USUAL:
            arguments[name] = special.get(name) or _USUAL[name]
        elif parameter.default is parameter.empty:
            arguments[name] = partial(_setting, name)
    return lambda d, s: formula(**{name: argument(d, s) for name, argument in arguments.items()})


def _setting(name: str, d: Data, s: Settings) -> Any:
    return s[name]
