"""Mistakes that several correlations share."""

lazy import scipy.stats

from ...core.bounded import Bounded
from ...core.case import Settings
from ...core.data import Data
from ...core.metric import Formula, Mistake

MIXED_DIVISORS = Mistake(
    "mixed-divisors",
    "One of the covariance and the variances divides by n, and the other by n - 1.",
    "Divide both alike: np.cov, pandas and torch use n - 1, and np.var and np.std use n.",
    lambda right, d, s: right(d, s) * (d.y.lift(d.n) / (d.n - 1)) ** s["degree"],
    variants=[{"degree": 1}, {"degree": -1}],
)
#: A tail probability magnifies the rounding of its statistic.
_P_VALUE_ROUNDOFF = 1e-9


def p_value_of(test: str) -> Mistake:
    """`test` is the function of scipy.stats whose result holds the coefficient, and then its p-value."""

    def formula(right: Formula, d: Data, s: Settings) -> Bounded:
        case = d.case.expanded()
        if min(case.rows, *(len(set(column.ravel().tolist())) for column in (case.truth, case.prediction))) < 2:
            raise ValueError("there is nothing to test")
        return Bounded.given(
            getattr(scipy.stats, test)(case.truth.ravel(), case.prediction.ravel())[1], _P_VALUE_ROUNDOFF
        )

    return Mistake("p-value", "It returns the p-value, not the coefficient.", "Take the first of the two.", formula)
