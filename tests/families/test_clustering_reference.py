"""The exact metrics of clusterings, beside an independent oracle, scikit-learn, and their own definitions."""

import itertools

import numpy as np
import pytest
import sklearn.datasets
import sklearn.metrics
from hypothesis import given, settings
from hypothesis import strategies as st

import metricref
import oracle
from metricref.clusters import formulas
from oracle.calls import calls

NAMES = list(oracle.clustering.FORMULAS)
OF_POINTS = NAMES[9:]


def outcome(function, undefined, *arguments, **options):
    try:
        return repr(function(*arguments, **options) + 0.0)
    except undefined:
        return "undefined"


@pytest.mark.parametrize("name", NAMES)
@settings(max_examples=settings().max_examples // 3)
@given(data=st.data())
def test_bit_for_bit_with_every_keyword(name, data):
    y, p, options = data.draw(calls(name))
    got = outcome(getattr(metricref, name), metricref.UndefinedMetricError, y, p, **options)
    assert got == outcome(oracle.value, ZeroDivisionError, name, y, p, **options)


@pytest.mark.slow
def test_ami_is_exact_where_rare_cell_sizes_are_cut_off():
    y, p = [0, 1] * 200, [0, 0, 1, 1] * 90 + [0, 1] * 20
    assert metricref.adjusted_mutual_info_score(y, p) == oracle.value("adjusted_mutual_info_score", y, p)


def test_the_silhouette_does_not_depend_on_its_blocks(monkeypatch):
    points, labels = np.random.default_rng(0).normal(size=(11, 2)), np.arange(11) % 3
    monkeypatch.setattr(formulas, "_BLOCK", points.size)
    assert metricref.silhouette_score(points, labels) == oracle.value("silhouette_score", points.tolist(), list(labels))


@pytest.mark.parametrize(
    "load",
    [
        sklearn.datasets.load_iris,
        pytest.param(sklearn.datasets.load_wine, marks=pytest.mark.slow),
    ],
)
def test_scikit_learn_agrees_on_real_data(load):
    points, truth = load(return_X_y=True)
    found = np.digitize(points[:, 2], np.quantile(points[:, 2], [0.2, 0.5, 0.7]))
    for name in NAMES:
        first = points if name in OF_POINTS else truth
        theirs = getattr(sklearn.metrics, name)(first, found)
        assert getattr(metricref, name)(first, found) == pytest.approx(theirs, rel=1e-9), name


@pytest.mark.parametrize("name", ["adjusted_rand_score", "adjusted_mutual_info_score"])
def test_an_adjusted_score_averages_0_over_all_shuffles(name):
    shuffles = set(itertools.permutations([0, 0, 1, 1, 2]))
    values = [getattr(metricref, name)([0, 0, 0, 1, 1], shuffle) for shuffle in shuffles]
    assert abs(sum(values)) < 1e-14 < max(values)


def test_long_input_and_far_points_lose_nothing():
    y = np.arange(120_000) % 2
    assert metricref.adjusted_rand_score(y, y ^ (np.arange(120_000) % 10 == 0)) == pytest.approx(
        0.639997119953, abs=1e-12
    )
    assert metricref.silhouette_score(np.array([0, 1, 4, 5]) + 1e15, [0, 0, 1, 1]) == 47 / 63


@pytest.mark.parametrize("name", NAMES)
@pytest.mark.parametrize(
    ("first", "second", "message"),
    [
        ([0, 1, 1], [0, 1], "has 3 rows and .* has 2"),
        ([0, np.nan], [0, 1], "nan in row 1"),
        ([0, 1], [0, 0.5], "0.5 in row 1"),
        ([0, 1], [[0, 1], [1, 0]], "2 columns"),
        ([], [], "is empty"),
    ],
)
def test_bad_input_is_named(name, first, second, message):
    with pytest.raises(metricref.InvalidInputError, match=message):
        getattr(metricref, name)(first, second)
