"""A NumPy formula's exact value against mpmath and fractions, and its allowance against NumPy's own floats."""

import math
from fractions import Fraction
from itertools import accumulate, pairwise
from statistics import median

import mpmath
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import metriccheck
from metriccheck.catalogue.own import metric_of
from metriccheck.core.bounded import ROUNDOFF
from metriccheck.core.case import Case
from metriccheck.core.expectation import expect
from metricref import InvalidInputError, UndefinedMetricError
from metricref.formulas import Formula, exact_value

#: Sums and products of the inputs below are exact at this precision.
mp = mpmath.mp.clone()
mp.prec = 4000


def mean(items):
    items = list(items)
    return sum(items) / len(items)


def variance(items, ddof=0):
    return sum((x - mean(items)) ** 2 for x in items) / (len(items) - ddof)


def interpolated(items, share):
    place, items = share * (len(items) - 1), sorted(items)
    return items[int(place)] + (place - int(place)) * (items[int(place) + 1] - items[int(place)])


def looped(y, p):
    total = 0.0
    for a, b in zip(y, p, strict=True):
        total += math.sqrt(abs(a - b)) if a > b else float(b - a) / 4
    return total / len(y)


def assigned(y, p):
    errors = np.zeros(len(y))
    errors[y > p] = (y - p)[y > p] ** 3
    return np.asarray(np.copy(errors), dtype=y.dtype).sum() + p[0]


#: Each formula in NumPy, and again over lists of mpmath's numbers: y, p and the errors e.
PAIRS = {
    "arithmetic": (
        lambda y, p: ((y + 2) * p - y / 3).sum(),
        lambda y, p, e: sum((a + 2) * (a - d) - a / 3 for a, d in zip(y, e, strict=True)),
    ),
    "powers": (lambda y, p: np.mean(abs(y - p) ** 1.5), lambda y, p, e: mean(abs(d) ** 1.5 for d in e)),
    "sqrt": (lambda y, p: np.sqrt(np.square(y - p).mean()), lambda y, p, e: mp.sqrt(mean(d * d for d in e))),
    "log": (lambda y, p: np.log(1 + abs(y - p)).sum(), lambda y, p, e: sum(mp.log(1 + abs(d)) for d in e)),
    "log1p": (lambda y, p: np.log1p(np.abs(y - p)).max(), lambda y, p, e: max(mp.log1p(abs(d)) for d in e)),
    "exp": (lambda y, p: np.exp(-abs(y - p)).mean(), lambda y, p, e: mean(mp.exp(-abs(d)) for d in e)),
    "var": (lambda y, p: np.var(y - p), lambda y, p, e: variance(e)),
    "std": (lambda y, p: (y - p).std(ddof=1), lambda y, p, e: mp.sqrt(variance(e, 1))),
    "dot": (lambda y, p: np.dot(y, p) - y @ y, lambda y, p, e: -sum(a * d for a, d in zip(y, e, strict=True))),
    "min": (lambda y, p: np.min(y - p) + p.max(), lambda y, p, e: min(e) + max(p)),
    "minimum": (lambda y, p: (np.maximum(y, p) - np.minimum(y, p)).sum(), lambda y, p, e: sum(map(abs, e))),
    "clip": (
        lambda y, p: np.clip(y - p, -1, 2).mean(),
        lambda y, p, e: mean(min(max(d, mp.mpf(-1)), mp.mpf(2)) for d in e),
    ),
    "where": (lambda y, p: np.where(y >= p, 3 * (y - p), p - y).sum(), lambda y, p, e: sum(max(3 * d, -d) for d in e)),
    "masks": (
        lambda y, p: (y - p)[(y > p) | (y < 0)].sum(),
        lambda y, p, e: sum(d for a, d in zip(y, e, strict=True) if d > 0 or a < 0),
    ),
    "counts": (lambda y, p: np.mean(y > p) / 3, lambda y, p, e: mp.mpf(sum(d > 0 for d in e)) / len(e) / 3),
    "sort": (lambda y, p: np.sort((y - p) / 3)[1], lambda y, p, e: sorted(e)[1] / 3),
    "median": (lambda y, p: np.median(abs(y - p)), lambda y, p, e: median(map(abs, e))),
    "diff": (lambda y, p: abs(np.diff(y - p)).sum(), lambda y, p, e: sum(abs(b - a) for a, b in pairwise(e))),
    "cumsum": (lambda y, p: np.cumsum(y - p).max(), lambda y, p, e: max(accumulate(e))),
    "norm": (lambda y, p: np.linalg.norm(y - p) + np.linalg.norm(y - p, 1), lambda y, p, e: mp.norm(e) + mp.norm(e, 1)),
    "cov": (lambda y, p: np.cov(y, p)[0, 1], lambda y, p, e: (variance(y, 1) + variance(p, 1) - variance(e, 1)) / 2),
    "quantile": (lambda y, p: np.quantile(y - p, 0.3), lambda y, p, e: interpolated(e, mp.mpf(0.3))),
    "percentile": (
        lambda y, p: np.diff(np.percentile(y - p, [10, 100]))[0],
        lambda y, p, e: max(e) - interpolated(e, mp.mpf(1) / 10),
    ),
    "keywords": (lambda y, p: np.nanmean(y - p, axis=0, dtype=np.float64, keepdims=True)[0], lambda y, p, e: mean(e)),
    "finite": (
        lambda y, p: np.sum((p / y)[np.isfinite(p / y) & ~np.isnan(y)]),
        lambda y, p, e: sum(b / a for a, b in zip(y, p, strict=True) if a),
    ),
    "loop": (looped, lambda y, p, e: mean(mp.sqrt(d) if d > 0 else -d / 4 for d in e)),
    "assignment": (assigned, lambda y, p, e: sum(d**3 for d in e if d > 0) + p[0]),
}
NUMBERS = st.floats(1e-6, 1e6) | st.floats(-1e6, -1e-6) | st.sampled_from([0.0, 0.1, 1.0, 2.0, 1e6 + 0.1])
ROWS = st.lists(st.tuples(NUMBERS, NUMBERS), min_size=2, max_size=9)


def nearest_float(value):
    value = mp.mpf(value)
    # What is left of a sum of thirds that cancels is the oracle's own rounding.
    if abs(value) < mp.mpf(2) ** -1100:
        return 0.0
    return float(Fraction(*mpmath.libmp.to_rational(value._mpf_)))


@pytest.mark.parametrize("name", PAIRS)
@settings(max_examples=25)
@given(ROWS)
def test_the_value_is_correctly_rounded_and_numpy_s_lies_within_the_allowance(name, rows):
    formula, oracle = PAIRS[name]
    y, p = np.array(rows).T
    ys, ps = ([mp.mpf(value) for value in column] for column in (y.tolist(), p.tolist()))
    expected = expect(metric_of(formula), Case(y, p), {}, ROUNDOFF["float64"])
    assert expected.value == nearest_float(oracle(ys, ps, [a - b for a, b in zip(ys, ps, strict=True)]))
    with np.errstate(all="ignore"):
        assert expected.admits(float(formula(y, p)))


@pytest.mark.parametrize("name", PAIRS)
def test_the_allowance_is_tight_on_plain_input(name):
    case = Case(np.array([3.0, -1.5, 7.25, 0.7, 4.1]), np.array([2.2, 0.4, 5.0, 1.9, 3.3]))
    expected = expect(metric_of(PAIRS[name][0]), case, {}, ROUNDOFF["float64"])
    assert not expected.admits(expected.value * (1 + 1e-12))


def exactly(formula, y, p):
    return exact_value(Formula(formula), {"y": np.array(y), "p": np.array(p)}, {})


def test_cancellation_costs_no_digits():
    one_pass = lambda y, p: (y * y).mean() - y.mean() ** 2  # noqa: E731
    assert exactly(one_pass, [1e15, 1e15 + 1, 1e15 + 2], [0.0] * 3) == 2 / 3
    assert exactly(lambda y, p: (y + p - y).sum(), [1e300], [1e-300]) == 1e-300


def test_a_correlation_is_exact():
    assert exactly(lambda y, p: np.corrcoef(y, p)[0, 1], [1e15, 1e15 + 1, 1e15 + 2], [1.0, 3.0, 2.0]) == 0.5


def test_a_comparison_is_decided_exactly():
    assert exactly(lambda y, p: np.sum(y + p > y), [1.0, 1.0], [1e-30, 0.0]) == 1
    assert exactly(lambda y, p: np.sum(y / 3 * 3 == p), [0.1, 0.7], [0.1, 0.7]) == 2


@pytest.mark.parametrize(
    "formula",
    [lambda y, p: (y - p).sum() / y.std(), lambda y, p: np.log(y - p).sum(), lambda y, p: np.sqrt(y - p).sum()],
)
def test_where_there_is_no_value_none_is_given(formula):
    with pytest.raises(UndefinedMetricError):
        exactly(formula, [0.1, 0.1, 0.1], [0.0, 0.0, 1.0])


def test_the_branch_that_is_not_taken_may_be_undefined():
    assert exactly(lambda y, p: np.where(y == 0, 0, p / y).sum(), [0.0, 4.0], [1.0, 1.0]) == 0.25


def test_the_decorated_function_stays_itself_and_gains_its_exact_value():
    def total(y_true, y_pred, sample_weight=None, scale=1):
        return scale * np.average(y_true - y_pred, weights=sample_weight)

    assert metriccheck.metric(total) is total
    assert total.exact([1e17, 3.0, -1e17], [0, 0, 0]) == 1.0
    assert total.exact([1.0, 2.0], [0, 0], sample_weight=[1, 2], scale=3) == 5.0
    with pytest.raises(InvalidInputError):
        total.exact([1.0, 2.0], [0.0])
