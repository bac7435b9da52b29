"""Names a mistaken way of combining batches, if it reproduces the failures."""

from collections.abc import Callable, Sequence

import numpy as np

from metricref import InvalidInputError

from ..core.encoding import Array
from ..worker.streams import spans
from .observation import Observation
from .profile import Profile

FIX = "Keep running totals, and divide or take a root only in compute."
#: From each batch's value and size.
_COMBINATIONS: dict[str, Callable[[Array, Array], float]] = {
    "It averages the batches' values, whatever their sizes.": lambda values, sizes: values.mean(),
    "It averages the batches' values by their sizes, but this metric is no mean over rows.": (
        lambda values, sizes: values @ sizes / sizes.sum()
    ),
    "Only the last batch counts.": lambda values, sizes: values[-1],
    "It adds up the batches' values.": lambda values, sizes: values.sum(),
}
#: Fewer may agree with a wrong way of combining batches by chance, and more add only time.
_FEWEST_WITNESSES, _MOST_WITNESSES = 3, 10
#: A cause must account for all but this share of the error.
_UNEXPLAINED = 1e-2


def _batches(profile: Profile, seen: Observation) -> tuple[Array, Array] | None:
    """Each batch's exact value and size, if each has one."""
    parts = [seen.case.take(slice(*span)) for span in spans(seen.case.stream["batches"], seen.case.rows)]
    try:
        values = [profile.expect(part).value for part in parts]
    except InvalidInputError:
        return None
    return (np.array(values), np.array([p.rows for p in parts])) if all(isinstance(v, float) for v in values) else None


def batch_cause(profile: Profile, failures: Sequence[Observation]) -> str | None:
    plain = [f for f in failures if f.outcome.finite and f.case.repeats is None and f.case.sample_weight is None]
    witnesses = [(seen, batches) for seen in plain[:_MOST_WITNESSES] if (batches := _batches(profile, seen))]
    for cause, combine in _COMBINATIONS.items() if len(witnesses) >= _FEWEST_WITNESSES else ():
        if all(_explains(combine(*batches), seen) for seen, batches in witnesses):
            return cause
    return None


def _explains(modelled: float, seen: Observation) -> bool:
    got = seen.outcome.value
    return isinstance(got, float) and bool(abs(got - modelled) <= _UNEXPLAINED * seen.expectation.error(got))
