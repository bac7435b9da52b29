import math
from fractions import Fraction

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import metricref
import oracle

PAIRS = [
    (metricref.mean_squared_error, oracle.mse),
    (metricref.root_mean_squared_error, oracle.rmse),
    (metricref.mean_absolute_error, oracle.mae),
    (metricref.mean_absolute_percentage_error, oracle.mape),
    (metricref.r2_score, oracle.r2),
]
each_metric = pytest.mark.parametrize(("reference", "formula"), PAIRS, ids=lambda f: f.__name__)
numbers = st.floats(allow_nan=False, allow_infinity=False) | st.floats(-9, 9) | st.integers(-(2**70), 2**70)


def assert_same(reference, formula, y, p, w=None, **options):
    plain = [np.asarray(v, dtype=object).tolist() for v in (y, p, [1] * len(y) if w is None else w)]
    try:
        expected = oracle.nearest(formula(*map(oracle.fractions, plain), **options))
    except ZeroDivisionError:
        with pytest.raises(metricref.UndefinedMetricError):
            reference(y, p, sample_weight=w, **options)
    else:
        assert reference(y, p, sample_weight=w, **options) == expected


@each_metric
@given(st.lists(st.tuples(numbers, numbers, numbers.map(abs)), min_size=1, max_size=8), st.booleans())
def test_bit_for_bit_over_the_whole_range(reference, formula, rows, weighted):
    y, p, w = map(list, zip(*rows, strict=True))
    assert_same(reference, formula, y, p, w if weighted and any(w) else None)


@given(st.lists(st.tuples(numbers, numbers), min_size=1, max_size=6), st.floats(5e-324, 10))
def test_mape_with_a_floor(rows, epsilon):
    assert_same(*PAIRS[3], *map(list, zip(*rows, strict=True)), epsilon=epsilon)


@each_metric
@pytest.mark.parametrize("dtype", ["int8", "uint8", "int32", "int64", "uint64", "float16", "float32", "bool"])
def test_every_dtype_at_its_limits(reference, formula, dtype):
    info = {"i": np.iinfo, "u": np.iinfo, "f": np.finfo}.get(np.dtype(dtype).kind)
    y = np.array([info(dtype).max, info(dtype).min or 3, 1] if info else [1, 0, 1], dtype)
    assert_same(reference, formula, y, np.roll(y, 1))


def test_extended_precision_is_not_rounded_on_the_way_in():
    step = np.finfo(np.longdouble).eps
    assert metricref.mean_absolute_error(np.array([1 + step]), np.array([1], np.longdouble)) == float(step)


@each_metric
def test_input_longer_than_one_block(reference, formula):
    random = np.random.default_rng(0)
    y = random.choice(random.normal(size=40) * 10.0 ** random.integers(-8, 8, 40), 20_000)
    assert_same(reference, formula, y, y * random.normal(size=len(y)), random.random(len(y)))


def test_a_quotient_sum_on_a_rounding_boundary_goes_to_even():
    # 1/3 + 2/3 + 2**-53 lies halfway between two floats.
    assert metricref.mean_absolute_percentage_error([3, 3, 2**53, 1], [4, 5, 2**53 + 1, 1]) == 0.25


def test_outputs_are_averaged_before_rounding():
    y, p = np.random.default_rng(1).normal(size=(2, 9, 3))
    columns = [[oracle.fractions(v[:, k]) for v in (y, p)] + [[1] * 9] for k in range(3)]
    scores = [oracle.r2(*column) for column in columns]
    variances = [oracle.mse(c[0], [oracle.mean(c[0], c[2])] * 9, c[2]) for c in columns]
    assert metricref.r2_score(y, p) == float(sum(scores) / 3)
    assert metricref.r2_score(y, p, multioutput="raw_values").tolist() == list(map(float, scores))
    assert metricref.r2_score(y, p, multioutput=[1, 0, 3]) == float(oracle.mean(scores, [1, 0, 3]))
    assert metricref.r2_score(y, p, multioutput="variance_weighted") == float(oracle.mean(scores, variances))


@given(st.lists(st.tuples(st.integers(0, 2), st.integers(0, 2), st.floats(1e-300, 1e300)), min_size=1))
def test_accuracy(rows):
    assert_same(metricref.accuracy_score, oracle.accuracy, *map(list, zip(*rows, strict=True)))


def test_labels_above_2_to_the_53_stay_apart():
    assert metricref.accuracy_score(np.array([2**53 + 1, 1]), np.array([2.0**53, 1])) == 0.5


def test_pandas_pairs_by_position():
    assert metricref.mean_absolute_error(pd.Series([1, 5], index=[1, 0]), pd.Series([1, 5])) == 0
    frame = pd.DataFrame({"a": [2**53 + 1], "b": [0.5]})
    assert metricref.mean_absolute_error(frame, [[2**53, 0.5]]) == Fraction(1, 2)


def test_constant_target_conventions():
    assert [metricref.r2_score([0.1] * 3, [v] * 3, force_finite=True) for v in (0.1, 0.2)] == [1, 0]
    assert metricref.r2_score([0.1] * 3, [0.2] * 3, force_finite=False) == -math.inf
    with pytest.raises(metricref.UndefinedMetricError, match="force_finite"):
        metricref.r2_score([0.1] * 3, [0.2] * 3)
    with pytest.raises(metricref.UndefinedMetricError, match=r"row 1.*epsilon"):
        metricref.mean_absolute_percentage_error([1, 0], [1, 1])


@pytest.mark.parametrize(
    ("y", "p", "w", "message"),
    [
        ([1, 2, 3], [1, 2], None, "y_pred has 2, so row 2"),
        ([], [], None, "y_true is empty"),
        ([1, math.nan], [1, 2], None, "y_true has nan in row 1"),
        ([1, 2], [-math.inf, 2], None, "y_pred has -inf in row 0"),
        ([1, None], [1, 2], None, "y_true has None in row 1"),
        ([1, 2], [1, 2], [1, -1], "sample_weight has -1 in row 1"),
        ([1, 2], [1, 2], [0, 0], "sample_weight is zero"),
    ],
)
@pytest.mark.parametrize("reference", [metricref.mean_squared_error, metricref.accuracy_score])
def test_bad_input_is_named(reference, y, p, w, message):
    with pytest.raises(metricref.InvalidInputError, match=message):
        reference(y, p, sample_weight=w)
