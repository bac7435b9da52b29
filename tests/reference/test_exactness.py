"""Inputs on which rounding once, and only once, takes care."""

import math
from fractions import Fraction

import numpy as np
import pandas as pd
import pytest

import metricref
import oracle
from metricref.outputs import score

NAMES = ["mean_squared_error", "mean_absolute_error", "mean_absolute_percentage_error", "r2_score"]
ORDERED = ["median_absolute_error", "d2_pinball_score"]


def assert_same(name, y, p, w=None, **options):
    plain = [None if v is None else np.asarray(v).tolist() for v in (y, p, w)]
    assert getattr(metricref, name)(y, p, sample_weight=w, **options) == oracle.value(name, *plain, **options)


@pytest.mark.parametrize("name", NAMES + ORDERED)
@pytest.mark.parametrize("dtype", ["int8", "uint8", "int32", "int64", "uint64", "float16", "float32", "bool"])
def test_every_dtype_at_its_limits(name, dtype):
    info = {"i": np.iinfo, "u": np.iinfo, "f": np.finfo}.get(np.dtype(dtype).kind)
    y = np.array([info(dtype).max, info(dtype).min or 3, 1] if info else [1, 0, 1], dtype)
    p, w = np.roll(y, 1), np.array([y[0], info is not None or name != "mean_absolute_percentage_error", 1], dtype)
    assert_same(name, y, p, w)
    longer = [np.tile(v, 20) for v in (y, p, w)]
    function = getattr(metricref, name)
    assert function(*longer[:2], sample_weight=longer[2]) == function(y, p, sample_weight=w)


@pytest.mark.parametrize("rows", [1, 40])
def test_extended_precision_is_not_rounded_on_the_way_in(rows):
    step = np.finfo(np.longdouble).eps
    y, p = np.full(rows, 1 + step), np.ones(rows, np.longdouble)
    for name in ("mean_absolute_error", "mean_absolute_percentage_error", "max_error", "median_absolute_error"):
        assert getattr(metricref, name)(p, y) == float(step)


@pytest.mark.parametrize("name", [*NAMES, "mean_poisson_deviance", "f1_score", "average_precision_score"])
def test_input_longer_than_one_block(name):
    random = np.random.default_rng(0)
    y, p, w = random.lognormal(0, 8, (3, 12))
    if name in ("f1_score", "average_precision_score"):
        y, p = np.arange(12) % 2, p if name != "f1_score" else p > 1
    counts = random.integers(1000, 2000, 12)
    summed = [Fraction(weight) * int(count) for weight, count in zip(w, counts, strict=True)]
    got = getattr(metricref, name)(y.repeat(counts), p.repeat(counts), sample_weight=w.repeat(counts))
    assert got == oracle.value(name, y.tolist(), p.tolist(), summed)


def test_digit_products_stay_exact_in_long_sums():
    # The variance is far below the mean square's last place, so one rounded product or sum would swamp it.
    random = np.random.default_rng(0)
    levels = 2.0**19 - 1 - random.random() / 4 - np.array([0, 2.0**-34, 2.0**-32])
    weights, counts = random.random(3), [60_001, 50_003, 40_005]
    for w in (None, weights):
        summed = counts if w is None else [Fraction(v) * count for v, count in zip(w, counts, strict=True)]
        y, p, repeated = levels.repeat(counts), levels[::-1].repeat(counts), None if w is None else w.repeat(counts)
        expected = oracle.value("explained_variance_score", levels.tolist(), levels[::-1].tolist(), summed)
        assert metricref.explained_variance_score(y, p, sample_weight=repeated) == expected


def test_long_int64_input_is_not_rounded():
    y = np.arange(40) + 2**62
    assert metricref.mean_absolute_error(y, y + 1) == 1


def test_weighted_share_of_hits():
    assert metricref.accuracy_score([0, 1, 1], [0, 1, 0], sample_weight=[1, 2, 5]) == 3 / 8


@pytest.mark.parametrize("average", ["macro", "weighted"])
def test_pairs_of_unequal_classes(average):
    y, p = [0, 0, 0, 0, 1, 1, 2], np.random.default_rng(0).random((7, 3))
    assert_same("roc_auc_score", y, p, multi_class="ovo", average=average)


@pytest.mark.parametrize("copies", [1, 20])
@pytest.mark.parametrize(("odd", "expected"), [(1, 0.25), (3, 0.25 + 2.0**-53)])
def test_a_quotient_sum_on_a_rounding_boundary_goes_to_even(copies, odd, expected):
    # 1/3 + 2/3 + odd * 2**-53 lies halfway between two floats.
    y, p = [3, 3, 2**53, 1] * copies, [4, 5, 2**53 + odd, 1] * copies
    assert metricref.mean_absolute_percentage_error(y, p) == expected


@pytest.mark.parametrize(("odd", "expected"), [(1, 2.0**53), (3, 2.0**53 + 4)])
def test_logarithms_that_cancel_to_a_rounding_boundary_go_to_even(odd, expected):
    # log(r) + log(1/r) = 0, and the rest of the two rows is r + 1/r - 2 = 1/2 at r = 2.
    weights = [2**53 + odd] * 2 + [2**55 - 2 * (2**53 + odd)]
    value = metricref.mean_gamma_deviance([2, 1, 1], [1, 2, 1], sample_weight=weights)
    assert value == expected / 2**55


def test_roots_that_are_rational_and_on_a_rounding_boundary_go_to_even():
    assert metricref.root_mean_squared_error([2**53 + 1], [0]) == 2**53
    assert metricref.root_mean_squared_percentage_error([1], [2**53 + 4]) == 2**53 + 4
    # At power 1.5 the deviance of a zero target is 4√p.
    assert metricref.mean_tweedie_deviance([0], [(2**53 + 3) ** 2], power=1.5) == 4 * (2**53 + 4)


@pytest.mark.parametrize("power", [-1, 1, 1.3, 1.5, 2, 3])
def test_exact_zeros_among_logarithms_and_powers(power):
    y = np.arange(1, 40) / 8
    assert metricref.mean_tweedie_deviance(y, y, power=power) == 0
    assert metricref.d2_tweedie_score(y, y, power=power) == 1
    assert repr(metricref.d2_tweedie_score(y, np.full(39, 2.5), power=power)) == "0.0"


@pytest.mark.parametrize("power", [1, 1.3, 2])
@pytest.mark.parametrize("gap", [1e-3, 1e-6, 1e-9, 1e-15])
def test_deviances_keep_every_digit_when_their_terms_cancel(power, gap):
    y = np.random.default_rng(0).uniform(1, 2, 20)
    assert_same("mean_tweedie_deviance", y, y * (1 + gap), power=power)


def test_errors_that_round_to_one_float_are_still_ordered():
    # Both large errors round to 1 + 2**-52. Its mean with 1 is a tie, which what the rounding lost must break.
    y, p = [1 + 2.0**-52, 1 + 2.0**-52, 1.0, 0.0], [-(2.0**-60), 2.0**-60, 0.0, 0.0]
    assert metricref.median_absolute_error(y, p) == 1
    assert metricref.median_absolute_error(y[::-1], p[::-1]) == 1
    assert metricref.max_error([1e308, 0], [-1e308, 1]) == math.inf
    assert_same("median_absolute_error", [1.5e308, 1e308, 0, 0], [-1e308, -1e308, 1, 2])


def test_thousands_of_outputs():
    assert metricref.root_mean_squared_error(np.zeros((1, 2000)), np.arange(2000)[None]) == 999.5


def test_many_classes():
    random = np.random.default_rng(0)
    y, p, w = random.integers(-9, 20, 60), random.integers(-9, 20, 60), random.random(60)
    assert_same("f1_score", y, np.where(w < 0.5, y, p), w, average="weighted")
    assert_same("cohen_kappa_score", y, p, weights="linear")


def test_counts_beyond_int64():
    y, p, w = [1, 0, 1, 0], [0.9, 0.8, 0.7, 0.1], np.array([2**50, 2**50 - 1, 2**49 + 1, 3])
    for name in ("roc_auc_score", "average_precision_score"):
        assert_same(name, y, p, w)
        assert_same(name, y, p, w << 12)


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


def test_weights_whose_sum_passes_int64():
    errors = np.arange(4097.0)
    assert metricref.median_absolute_error(errors, 0 * errors, sample_weight=np.full(4097, 2**52)) == 2048


@pytest.mark.parametrize("rows", [3, 500])
def test_vectors_add_and_take_whole_powers(rows):
    y, p = np.random.default_rng(0).lognormal(0, 20, (2, rows))
    got = score(lambda output: output.mean(output.y + output.p + output.error**3), y, p, None, "uniform_average")
    pairs = zip(map(Fraction, y), map(Fraction, p), strict=True)
    assert got == float(sum(a + b + (a - b) ** 3 for a, b in pairs) / rows)
