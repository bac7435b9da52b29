"""What a correlation ignores, and how the coefficients bound each other."""

from dataclasses import replace

import numpy as np

import metricref

from ...core.case import Case
from ...core.metric import Law
from ...core.scenarios import Trigger
from ..common import laws

OF_ROWS = tuple(law for law in laws.ROW_LAWS if law.trigger is not Trigger.WEIGHTS)
OF_COEFFICIENTS = (laws.perfect(1), laws.bounds(-1, 1), laws.SYMMETRY, laws.scaling(0), laws.SHIFT)

LINEAR_MAP = laws.invariance(
    "linear-map",
    "Multiplying the predictions alone by c > 0 and adding a constant changes nothing.",
    lambda case: case.but(prediction=case.prediction * 4 + 64),
)
RISING_MAP = laws.invariance(
    "rising-map",
    "Any strictly increasing function of the predictions changes nothing.",
    lambda case: case.but(prediction=case.prediction**3),
)


def _negated(case: Case, amount: float) -> tuple[Case, Case]:
    return case, case.but(prediction=-case.prediction)


NEGATION = Law(
    "negation", "Negating the predictions negates the value.", Trigger.SIGN, _negated, lambda v, *_: (-v, -v)
)
REVERSAL = Law(
    "reversal",
    "Negating the predictions turns the value v into 1 - v.",
    Trigger.SIGN,
    _negated,
    lambda v, *_: (1 - v, 1 - v),
    on_every_task=True,
)


def _within_pearson(before: float, case: Case, amount: float) -> tuple[float, float]:
    size = abs(laws.exact_of(metricref.pearson_correlation, case))
    return -size, size


WITHIN_PEARSON = Law(
    "within-pearson", "Its size is at most that of Pearson's r.", Trigger.ORDINARY, laws.itself, _within_pearson
)
FROM_KENDALL = replace(
    laws.identity(
        "from-kendall",
        "Without censoring and ties, C = (τ + 1) / 2.",
        lambda case: (laws.exact_of(metricref.kendall_tau, case) + 1) / 2,
    ),
    precondition=lambda case: len(np.unique(case.truth)) == len(np.unique(case.prediction)) == case.rows,
)
