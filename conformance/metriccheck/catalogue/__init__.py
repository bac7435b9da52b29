"""Every metric that can be checked."""

from __future__ import annotations

import difflib
import re

from ..errors import UsageError
from .metrics import agreement, errors, percentages, skill
from .record import Metric

METRICS: dict[str, Metric] = {
    metric.name: metric for family in (errors, percentages, skill, agreement) for metric in family.RECORDS
}


def _key(name: str) -> str:
    return re.sub(r"[^a-z0-9]", "", name.lower().replace("²", "2"))


_BY_KEY = {_key(name): metric for metric in METRICS.values() for name in (metric.name, *metric.aliases)}


def named(name: str) -> Metric | None:
    return _BY_KEY.get(_key(name))


def find(name: str) -> Metric:
    if metric := named(name):
        return metric
    near = difflib.get_close_matches(_key(name), _BY_KEY, 1)
    hint = f"Did you mean {_BY_KEY[near[0]].name}?" if near else f"Use one of: {', '.join(METRICS)}."
    raise UsageError(f"There is no metric called {name!r}. {hint}")
