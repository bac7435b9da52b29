"""Every metric that can be checked."""

from __future__ import annotations

import contextlib
import difflib
import re
from collections.abc import Iterable, Iterator

from ..errors import UsageError
from .metrics import agreement, errors, logarithmic, overlap, percentages, probabilities, ranking, skill
from .record import Metric

METRICS: dict[str, Metric] = {
    metric.name: metric
    for family in (errors, percentages, skill, logarithmic, agreement, overlap, probabilities, ranking)
    for metric in family.RECORDS
}


def _key(name: str) -> str:
    return re.sub(r"[^a-z0-9]", "", name.lower().replace("²", "2"))


_BY_KEY = {_key(name): metric for metric in METRICS.values() for name in (metric.name, *metric.aliases)}
#: The user's formulas that are in use, by the keys of their names.
_OWN: dict[str, Metric] = {}


def add(own: Iterable[Metric]) -> None:
    for metric in own:
        _OWN.update(dict.fromkeys(map(_key, (metric.name, *metric.aliases)), metric))


@contextlib.contextmanager
def including(own: Iterable[Metric]) -> Iterator[None]:
    before = dict(_OWN)
    add(own)
    try:
        yield
    finally:
        _OWN.clear()
        _OWN.update(before)


def in_use() -> list[Metric]:
    """The user's own come first."""
    return list(dict.fromkeys([*_OWN.values(), *METRICS.values()]))


def is_own(metric: Metric) -> bool:
    return METRICS.get(metric.name) is not metric


def name_keys() -> list[str]:
    return sorted({*_BY_KEY, *_OWN})


def named(name: str) -> Metric | None:
    return _BY_KEY.get(_key(name)) or _OWN.get(_key(name))


def meant_by(name: str) -> Metric | None:
    """In the user's code, a name that they gave to a formula means that formula."""
    return _OWN.get(_key(name)) or named(name)


def find(name: str) -> Metric:
    if metric := named(name):
        return metric
    near = difflib.get_close_matches(_key(name), _BY_KEY, 1)
    hint = f"Did you mean {_BY_KEY[near[0]].name}?" if near else f"Use one of: {', '.join(METRICS)}."
    raise UsageError(f"There is no metric called {name!r}. {hint}")
