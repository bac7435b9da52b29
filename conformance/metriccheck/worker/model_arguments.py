"""How to call a forest's constructor: its names for the trees and the seed, and values for what else it requires."""

from __future__ import annotations

import itertools
import re
from typing import Any, Iterator

from .origins import signature_of
from .signatures import parameters_of

_COUNT, _MEMBERS = "(n|no|nb|num|number)(of)?", "(tree|estimator|learner|model|classifier|regressor)s?"
#: These match a name in lower case and without underscores.
_TREES = re.compile(f"{_COUNT}{_MEMBERS}|{_MEMBERS}(count|num|number)|(forest|ensemble)size")
_SEED = re.compile("randomstate|(random|rand|rng)?seed")
_FEATURES = re.compile(f"({_COUNT}|max)(sub)?feat(ure)?s?|mtry")
#: For each required parameter, values that hold a tree back as little as possible. The first that works is used.
_UNRESTRICTED: dict[re.Pattern[str], tuple[Any, ...]] = {
    re.compile("(max)?(tree)?depth(limit)?"): (None, 100),
    _FEATURES: (None, "sqrt", 1),
    re.compile("min(imum)?(samples?)?split(size|samples)?"): (2,),
    re.compile("min(imum)?(samples?)?(leaf|node)?(size|samples)?"): (1,),
    re.compile("min(imum)?(info|impurity|split)?(gain|decrease|impurity)"): (0.0,),
    re.compile("njobs"): (1,),
}
_WRAP = "wrap it in a factory that takes n_estimators and random_state"


def _matches(pattern: re.Pattern[str], name: str) -> bool:
    return bool(pattern.fullmatch(name.lower().replace("_", "")))


def _named(pattern: re.Pattern[str], usual: str, names: list[str]) -> str | None:
    return usual if usual in names else next((name for name in names if _matches(pattern, name)), None)


def _values(name: str, strict: bool) -> tuple[Any, ...]:
    if strict and _matches(_FEATURES, name):
        raise LookupError(f"it needs {name}, and random patches are judged by that number; {_WRAP}")
    for pattern, values in _UNRESTRICTED.items():
        if _matches(pattern, name):
            return values
    raise LookupError(f"it needs {name}, for which no value is known; {_WRAP}")


def argument_lists(build: Any, strict: bool) -> tuple[Iterator[str], list[str]]:
    """The arguments to try, as source with the fields {trees}, {seed} and {keywords}, and the names of those that are
    guessed. Raises LookupError, with the reason, if it cannot be called."""
    parameters = parameters_of(build)
    by_name = [p for p in parameters if p.kind in (p.POSITIONAL_OR_KEYWORD, p.KEYWORD_ONLY)]
    names = [parameter.name for parameter in by_name]
    trees, seed = _named(_TREES, "n_estimators", names), _named(_SEED, "random_state", names)
    if _takes_any_keyword(build) and trees in (None, "n_estimators"):
        trees, seed = "n_estimators", seed or "random_state"
    if trees is None:
        raise LookupError(f"none of its parameters is a number of trees; {_WRAP}")
    known = f"{trees}={{trees}}" + (f", {seed}={{seed}}" if seed else "")
    required = [p.name for p in by_name if p.default is p.empty and p.name not in (trees, seed)]
    choices = [[f", {name}={value!r}" for value in _values(name, strict)] for name in required]
    return (f"{known}{''.join(guess)}{{keywords}}" for guess in itertools.product(*choices)), required


def _takes_any_keyword(build: Any) -> bool:
    try:
        return any(p.kind is p.VAR_KEYWORD for p in signature_of(build).parameters.values())
    except (TypeError, ValueError):
        return False
