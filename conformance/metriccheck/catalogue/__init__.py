"""Every metric that can be checked."""

from __future__ import annotations

import difflib
import re

from ..errors import UsageError
from ..worker.reading.syntax import words_of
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
NAME_KEYS = sorted(_BY_KEY)


def named(name: str) -> Metric | None:
    return _BY_KEY.get(_key(name))


#: Words that may stand around a metric's name without changing what it means.
_FILLER = re.compile(
    r"my|custom|calc|calculate|compute|get|eval|evaluate|metrics?|score|loss|error|err|fn|func|function|np|numpy|torch"
    r"|pytorch|tf|keras|manual|scratch|from|simple|naive|fast|safe|stable|impl|old|new|own|value|val|weighted|masked"
    r"|binary|multiclass|multi|class|macro|micro|percent|pct|loop|vectorized|coefficient|coef|index|mean|avg|v?\d+"
)


def suggested_by(function_name: str) -> Metric | None:
    """The metric whose name is the longest run of words in the function's, if the rest is filler."""
    words = words_of(function_name.rpartition(".")[2])
    for length in range(len(words), 0, -1):
        for start in range(len(words) - length + 1):
            rest = words[:start] + words[start + length :]
            if metric := named("".join(words[start : start + length])):
                return metric if all(map(_FILLER.fullmatch, rest)) else None
    return None


def find(name: str) -> Metric:
    if metric := named(name):
        return metric
    near = difflib.get_close_matches(_key(name), _BY_KEY, 1)
    hint = f"Did you mean {_BY_KEY[near[0]].name}?" if near else f"Use one of: {', '.join(METRICS)}."
    raise UsageError(f"There is no metric called {name!r}. {hint}")
