"""Makes a failing case small enough to read, while it keeps failing in the same way."""

from __future__ import annotations

from collections.abc import Callable, Iterator

import numpy as np

from ..case import Array, Case
from ..catalogue.expectation import VISIBLE, factor
from .examiner import Examiner
from .observation import Observation

#: Each round may halve the rows, so this is ample for the longest case. A slow target gets only a few.
_ROUNDS = 40
_SLOW_ROUNDS = 2
#: Candidates go out a few at a time, because the first that still fails ends the round.
_BATCH = 4
#: With fewer rows, a case is degenerate for many metrics and shows less.
_READABLE_ROWS = 3


def out_of_range(examiner: Examiner, seen: Observation) -> bool:
    """A value that the metric cannot have convinces at a glance."""
    value, metric = seen.outcome.value, examiner.metric
    if not isinstance(value, float) or not seen.outcome.finite or seen.variation:
        return False
    return not metric.low - VISIBLE <= value / factor(examiner.settings) <= metric.high + VISIBLE


def shrink(examiner: Examiner, failure: Observation, keeps: Callable[[Observation], bool]) -> Observation:
    if failure.outcome.fatal or failure.expectation.value is None:
        return failure
    original, slow = failure, examiner.subject.budget is not None or failure.outcome.seconds > 0.1

    def same_failure(candidate: Observation) -> bool:
        return (
            candidate.failed
            and (candidate.kind, candidate.tier) == (original.kind, original.tier)
            and (candidate.outcome.kind, candidate.outcome.finite) == (original.outcome.kind, original.outcome.finite)
            and candidate.severity >= min(original.severity / 4, 0.01)
            # A faulty function gives 0 or 1 when it gives up, so those answers would prove little.
            and (candidate.expectation.value not in (0, 1) or original.expectation.value in (0, 1))
            and (out_of_range(examiner, candidate) or not out_of_range(examiner, original))
            and keeps(candidate)
        )

    for simplify in (fewer_rows, fewer_digits):
        for _ in range(_SLOW_ROUNDS if slow else _ROUNDS):
            cases = [case for case in simplify(failure.drawn) if examiner.task.domain.admits(case)]
            batches = (cases[start : start + _BATCH] for start in range(0, len(cases), _BATCH))
            tried = (seen for batch in batches for seen in examiner.observe(failure.family, batch))
            if (smaller := next(filter(same_failure, tried), None)) is None:
                break
            failure = smaller
    return failure


def fewer_rows(case: Case) -> Iterator[Case]:
    stored = len(case.y_true)
    rows = np.arange(stored)
    if stored > 40 and case.repeats is None:
        # If only the length matters, a few runs show it as well.
        yield case.take(rows[-4:]).but(repeats=np.array([stored - 3, 1, 1, 1]))
        yield case.take(rows[-4:]).but(repeats=(stored + np.arange(4)) // 4)
    if case.repeats is not None and case.rows <= 100_000:
        yield from [case.expanded()] if case.rows <= 12 else []
        if case.repeats.max() > 1:
            yield case.but(repeats=(case.repeats + 1) // 2)
    if stored <= _READABLE_ROWS or (case.repeats is not None and case.rows > 100_000):
        return
    for size in sorted({stored // 2, stored // 4, stored // 8, 2, 1} - {0}, reverse=True):
        for start in range(0, stored, size)[:10] if stored - size >= _READABLE_ROWS else ():
            kept = (rows < start) | (rows >= start + size)
            smaller = case.take(kept)
            if case.repeats is not None and smaller.repeats is not None:
                smaller.repeats[0] += case.rows - smaller.rows
            yield smaller


def fewer_digits(case: Case) -> Iterator[Case]:
    floats = {name: array for name, array in case.arrays().items() if array.dtype == np.float64 and array.size < 200}
    for digits in (1, 2, 3, 4, 6, 9, 12):
        shorter = {name: _with_digits(array, digits) for name, array in floats.items()}
        if all((shorter[name] == array).all() for name, array in floats.items()):
            return
        yield case.but(**shorter)


def _with_digits(values: Array, digits: int) -> Array:
    return np.array([float(f"{value:.{digits - 1}e}") for value in values.ravel()]).reshape(values.shape)
