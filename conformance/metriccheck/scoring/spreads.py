"""What people write after ±, other than the standard deviation that divides by n - 1."""

import math
from collections.abc import Callable, Sequence
from statistics import pstdev, stdev
from typing import NamedTuple

lazy from scipy.special import stdtrit


class Spread(NamedTuple):
    id: str
    text: str
    of: Callable[[Sequence[float]], float]


def _standard_error(values: Sequence[float]) -> float:
    return stdev(values) / math.sqrt(len(values))


def _t_interval(values: Sequence[float]) -> float:
    return float(stdtrit(len(values) - 1, 0.975)) * _standard_error(values)


POPULATION_SD = Spread("population-sd", "the standard deviation that divides by n, as NumPy's does", pstdev)
OTHER_SPREADS = (
    POPULATION_SD,
    Spread("standard-error", "the standard error of the mean", _standard_error),
    Spread("population-se", "the standard error that divides by n twice", lambda v: pstdev(v) / math.sqrt(len(v))),
    Spread("two-sd", "two standard deviations", lambda values: 2 * stdev(values)),
    Spread("two-population-sd", "two standard deviations that divide by n", lambda values: 2 * pstdev(values)),
    Spread("normal-interval", "half of a 95% normal interval", lambda values: 1.96 * _standard_error(values)),
    Spread("t-interval", "half of a 95% t interval", _t_interval),
)
