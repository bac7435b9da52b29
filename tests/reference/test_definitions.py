"""One formula gives the value on floats, and the exact value in the reference."""

import math
from fractions import Fraction

import mpmath
import numpy as np
import pytest

import metricref
from metriccheck.catalogue import METRICS
from metriccheck.core.bounded import ROUNDOFF
from metriccheck.core.case import Case
from metriccheck.core.data import Data
from metriccheck.families.common.textbook import bounded
from metricref import definitions
from metricref.exact import BLOCK_ROWS, rational, rounded, sqrt
from metricref.outputs import exactly, score

ROWS = 41
RANDOM = np.random.default_rng(0)
Y, P, HISTORY = RANDOM.lognormal(0, 1, (3, ROWS))
Y[1] = 1
TRUE, SAID = RANDOM.integers(0, 3, (2, ROWS))
TABLE = RANDOM.dirichlet(np.ones(3), ROWS)
#: Rounded, so that some scores tie.
SCORES = TABLE[:, 0].round(1)
WEIGHTS = RANDOM.random(ROWS)
each_weighting = pytest.mark.parametrize("w", [None, WEIGHTS], ids=["plain", "weighted"])

REGRESSION = {
    **{name: {} for name in ("mse", "rmse", "mae", "median_absolute_error", "mape", "smape", "wape", "rmspe")},
    **{name: {} for name in ("msle", "rmsle", "poisson_deviance", "gamma_deviance")},
    **{name: {} for name in ("r2", "explained_variance", "d2_absolute_error")},
    **{name: {"alpha": 0.3} for name in ("pinball", "d2_pinball")},
    **{name: {"power": 1.5} for name in ("tweedie_deviance", "d2_tweedie")},
    "mase": {"y_train": HISTORY, "seasonality": 2},
}


def assert_agrees(plain, name, *arguments, **options):
    assert plain == pytest.approx(METRICS[name].reference(*arguments, **options), rel=1e-12)


@each_weighting
@pytest.mark.parametrize("name", REGRESSION)
def test_regression_formulas_on_floats(name, w):
    plain = getattr(definitions, name)(Y, P, w, **REGRESSION[name])
    assert_agrees(plain, name, Y, P, sample_weight=w, **REGRESSION[name])


def test_formulas_that_take_no_weights_on_floats():
    assert_agrees(definitions.max_error(Y, P), "max_error", Y, P)
    assert_agrees(definitions.adjusted_r2(Y, P, None, ROWS, 3), "adjusted_r2", Y, P, n_features=3)


@each_weighting
def test_label_formulas_on_floats(w):
    table = np.zeros((3, 3))
    np.add.at(table, (TRUE, SAID), 1 if w is None else w)
    hits, actual, predicted, n = table.diagonal(), table.sum(axis=1), table.sum(axis=0), table.sum()
    overall = {
        "accuracy": definitions.accuracy(hits.sum(), n),
        "hamming": definitions.hamming(n - hits.sum(), n),
        "balanced_accuracy": definitions.balanced_accuracy(hits, actual),
        "mcc": definitions.mcc(hits.sum(), actual, predicted, n),
        "cohen_kappa": definitions.cohen_kappa(hits.sum() / n, actual @ predicted / n**2),
    }
    for name, plain in overall.items():
        assert_agrees(plain, name, TRUE, SAID, sample_weight=w)
    counts = hits, predicted - hits, actual - hits
    for name, options in {"precision": {}, "recall": {}, "jaccard": {}, "f1": {}, "fbeta": {"beta": 2}}.items():
        plain = getattr(definitions, "fbeta" if name == "f1" else name)(*counts, **options)
        assert_agrees(plain, name, TRUE, SAID, average=None, sample_weight=w, **options)


@each_weighting
def test_score_formulas_on_floats(w):
    one_hot, weights = np.eye(3, dtype=bool)[TRUE], np.ones(ROWS) if w is None else w
    of_tables = {
        "log_loss": definitions.log_loss(TABLE[one_hot], w),
        "brier": definitions.brier(one_hot, TABLE, w),
        "hinge": definitions.hinge(TABLE[one_hot], np.where(one_hot, -np.inf, TABLE).max(axis=1), w),
        "top_k_accuracy": definitions.accuracy(weights @ definitions.in_top_k(TRUE, TABLE, 2), weights.sum()),
    }
    for name, plain in of_tables.items():
        assert_agrees(plain, name, TRUE, TABLE, sample_weight=w)
    positive = TRUE == 0
    own, positives, negatives = SCORES[positive, None], weights * positive, weights * ~positive
    below, tied, called = own > SCORES, own == SCORES, own <= SCORES
    area = definitions.roc_auc(below @ negatives, tied @ negatives, negatives.sum(), weights[positive])
    assert_agrees(area, "roc_auc", positive, SCORES, sample_weight=w)
    precision = definitions.average_precision(called @ positives, called @ weights, weights[positive])
    assert_agrees(precision, "average_precision", positive, SCORES, sample_weight=w)


def mean(terms, w):
    return np.average(terms, weights=w)


#: What no metric above uses, or uses in only one way.
VOCABULARY = {
    "constants": lambda y, p, w: mean((0.1 - y) * (p + 3) - 2 * p * -0.75, w),
    "a third": lambda y, p, w: mean(abs(y - p / 3), w),
    "extremes": lambda y, p, w: mean(np.maximum(y, p) + np.minimum(y * p, 1) + np.maximum(y, 0.5), w),
    "huber": lambda y, p, w: mean(np.where(abs(y - p) <= 1, (y - p) ** 2 / 2, abs(y - p) - 0.5), w),
    "a branch on the target": lambda y, p, w: mean(np.where(y != 1, 1 / p, 2), w),
    "powers": lambda y, p, w: mean(y**3 + p**-2 + p**-1 + (y - p) ** 10, w),
    "centred": lambda y, p, w: mean((y - mean(y, w)) * (p - mean(p, w)), w),
    "a constant alone": lambda y, p, w: mean(np.full_like(y, mean(y, w)), w),
    "means combined": lambda y, p, w: abs(mean(y, w) - mean(p * p, w)) ** 3 / -mean(y / p, w) + 1 / mean(p, w),
}


@each_weighting
@pytest.mark.parametrize("rows", [5, ROWS])
@pytest.mark.parametrize("name", VOCABULARY)
def test_the_exact_layer_rounds_any_such_formula_once(name, rows, w):
    y, p, w = Y[:rows], P[:rows], None if w is None else w[:rows]
    with mpmath.workprec(600):
        wide = [None if v is None else np.array(list(map(mpmath.mpf, v)), object) for v in (y, p, w)]
        expected = float(VOCABULARY[name](*wide))
    for copies in (1, BLOCK_ROWS // rows + 1) if rows == ROWS and name != "huber" else (1,):
        longer = [None if v is None else np.tile(v, copies) for v in (y, p, w)]
        assert score(exactly(VOCABULARY[name]), *longer, "uniform_average") == expected


@pytest.mark.parametrize("name", [name for name in VOCABULARY if name != "huber"])
def test_the_allowance_of_any_such_formula_covers_float32(name):
    """Huber's loss compares rounded values, which `Bounded` refuses to do."""
    y, p, w = (values.astype(np.float32) for values in (Y, P, WEIGHTS))
    formula = VOCABULARY[name]
    with np.errstate(all="ignore"):
        model = bounded(formula)(Data(Case(y, p, w), ROUNDOFF["float32"]), {})
    exact = score(exactly(formula), y, p, w, "uniform_average")
    assert abs(float(formula(y, p, w)) - exact) <= model.radius < 1e-3 * abs(exact)
    assert float(model.value) == pytest.approx(exact, rel=1e-12)


def test_a_divisor_that_cancels_is_resolved_on_many_rows():
    y, p = np.full(ROWS, 1e-200), np.full(ROWS, 1e100)
    formula = exactly(lambda y, p, w: mean(p / (y + p - p), w))
    assert score(formula, y, p, None, "uniform_average") == float(Fraction(1e100) / Fraction(1e-200))


@pytest.mark.parametrize("copies", [1, ROWS])
def test_a_row_that_is_left_out_need_not_be_defined(copies):
    formula = exactly(lambda y, p, w: mean(np.where(y == 0, 0, p / y), w))
    assert score(formula, [0, 3] * copies, [1, 1] * copies, None, "uniform_average") == 1 / 6


def test_what_has_no_exact_value_is_refused():
    with pytest.raises(TypeError, match="sin"):
        score(exactly(lambda y, p, w: mean(np.sin(y), w)), Y, P, None, "uniform_average")
    with pytest.raises(ArithmeticError, match="no finite value"):
        score(exactly(lambda y, p, w: mean(np.log(-y), w)), Y, P, None, "uniform_average")
    with pytest.raises(ZeroDivisionError):
        rounded(1 / (sqrt(rational(2)) - sqrt(rational(2))))


@pytest.mark.parametrize("rows", [3, BLOCK_ROWS + 1])
def test_a_constant_target_is_seen_at_any_length(rows):
    y = np.full(rows, 0.1)
    for name in ("r2_score", "explained_variance_score", "d2_absolute_error_score", "d2_pinball_score"):
        assert getattr(metricref, name)(y, y, force_finite=True) == 1
        assert getattr(metricref, name)(y, np.arange(rows), force_finite=False) == -math.inf
    assert metricref.d2_tweedie_score(y, 2 * y, power=1.5, force_finite=True) == 0


def test_long_outputs_are_weighted_by_their_variances():
    y, p = np.c_[Y, 3 * P], np.c_[P, Y]
    longer = [np.tile(v, (BLOCK_ROWS // ROWS + 1, 1)) for v in (y, p)]
    expected = metricref.r2_score(y, p, multioutput="variance_weighted")
    assert metricref.r2_score(*longer, multioutput="variance_weighted") == expected
