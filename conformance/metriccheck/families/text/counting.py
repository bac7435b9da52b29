"""The exact step before an error rate's formula: from text to each sentence's edits and length."""

from collections.abc import Callable
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from metricref.text import ERROR_RATE, SENTENCE_RATES, Tokens, edit_distance

from ...core.bounded import Bounded
from ...core.bounding import bounded_value
from ...core.case import Case, Settings
from ...core.data import Data
from ...core.metric import Formula
from .tokenisation import is_beyond_probes

type Tokeniser = Callable[[str, Settings], Tokens]


class Counting(NamedTuple):
    """What is divided, and by what. Each takes the reference's tokens and the hypothesis's."""

    edits: Callable[[Tokens, Tokens], float] = edit_distance
    length: Callable[[Tokens, Tokens], float] = lambda reference, hypothesis: len(reference)


#: The setting in which a mistake puts its own `Counting`.
COUNTING = "counting"


# A diagnosis counts the same sentences under many settings.
@lru_cache(maxsize=8192)
def _counted(counting: Counting, reference: Tokens, hypothesis: Tokens) -> tuple[float, float]:
    return counting.edits(reference, hypothesis), counting.length(reference, hypothesis)


def _pairs(case: Case, s: Settings) -> list[tuple[str, str]]:
    sides = [side.tolist() for side in (case.truth, case.prediction)]
    if s.get("reference") == "second":
        sides.reverse()
    if s["average"] == "joined":
        sides = [[" ".join(filter(None, side))] for side in sides]
    pairs = zip(*sides, strict=True)
    return [pair for pair in pairs if pair[0] or s.get("empty_references") != "skipped"]


def error_rate(tokens: Tokeniser) -> Formula:
    """The reference's own formula, over `Bounded` counts."""

    def textbook(d: Data, s: Settings) -> Bounded:
        counting = s.get(COUNTING, Counting())
        counts = [_counted(counting, tokens(y, s), tokens(p, s)) for y, p in _pairs(d.case.expanded(), s)]
        edits, lengths = np.array(counts, dtype=np.longdouble).reshape(-1, 2).T
        if s.get("empty_references") == "of length 1":
            lengths = np.maximum(lengths, 1)
        if s.get("empty_references") in ("score 0", "score 1"):
            edits = np.where(lengths, edits, np.minimum(edits, s["empty_references"] == "score 1"))
            lengths = np.maximum(lengths, 1)
        rate = _rate(Bounded.given(edits, d.u, 0.0), Bounded.given(lengths, d.u, 0.0), s)
        return rate.unknown() if is_beyond_probes(d.case, s) else rate

    return textbook


def _rate(edits: Bounded, lengths: Bounded, s: Settings) -> Bounded:
    average, floor = s["average"], s["epsilon"]
    if s["epsilon_rule"] == "added":
        divisors = 1 if average != "micro" else max(len(lengths), 1)
        lengths, floor = lengths + Bounded.given(s["epsilon"], lengths.u) / divisors, 0.0
    counts = {"edits": edits, "lengths": lengths}
    if average == "none":
        return bounded_value(SENTENCE_RATES, counts, {"epsilon": floor})
    return bounded_value(ERROR_RATE, counts, {"epsilon": floor, "average": average})
