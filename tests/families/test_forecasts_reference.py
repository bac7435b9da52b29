"""The exact calibration errors and scores of probabilistic forecasts, against the oracle and against bad input."""

import json
import math

import numpy as np
import pytest
import sklearn.calibration
from hypothesis import given, settings
from hypothesis import strategies as st

import metricref
import oracle

NUMBERS = st.sampled_from([0, 1, -2.5, 0.1, 0.3, 1e-300, 1e17, 1e17 + 16, 2**60 + 1]) | st.floats(-9, 9)
PROBABILITIES = st.sampled_from([0, 1, 0.5, 0.3, 0.1 + 0.2, 0.7, 1 / 3, 2 / 3, 5e-324]) | st.floats(0, 1)
LEVELS = st.sampled_from([0.05, 0.5, 0.9, 1])
BINS = {"n_bins": st.sampled_from([1, 2, 3, 10, 15, 300]), "closed": st.sampled_from(["left", "right"])}
SIDES = st.sampled_from(["both", "left", "right", "neither"])


def several(numbers, count):
    return st.lists(numbers, min_size=count, max_size=count)


CALLS = [
    *(
        (name, st.integers(0, classes - 1), forecasts, BINS)
        for name in ("expected_calibration_error", "maximum_calibration_error")
        for classes, forecasts in ((2, PROBABILITIES), (3, several(PROBABILITIES, 3)))
    ),
    ("continuous_ranked_probability_score", NUMBERS, several(NUMBERS, 4), {"fair": st.booleans()}),
    ("interval_score", NUMBERS, several(NUMBERS, 2).map(sorted), {"alpha": LEVELS}),
    ("interval_coverage", NUMBERS, several(NUMBERS, 2).map(sorted), {"closed": SIDES}),
    ("weighted_quantile_loss", NUMBERS, NUMBERS, {"alpha": LEVELS}),
    ("weighted_quantile_loss", NUMBERS, several(NUMBERS, 3), {"quantiles": several(LEVELS, 3)}),
]


@pytest.mark.parametrize(("name", "targets", "forecasts", "options"), CALLS, ids=[call[0] for call in CALLS])
@settings(max_examples=settings().max_examples // 3)
@given(data=st.data())
def test_bit_for_bit_on_short_and_long_input(name, targets, forecasts, options, data):
    y, p = map(list, zip(*data.draw(st.lists(st.tuples(targets, forecasts), min_size=1, max_size=5)), strict=True))
    options = data.draw(st.fixed_dictionaries(options))
    weights = data.draw(st.sampled_from([None, [0.1, 0, 3, 1, 2][: len(y)]]))
    function = getattr(metricref, name)
    try:
        expected = oracle.value(name, y, p, weights, **options)
    except ZeroDivisionError:
        with pytest.raises(metricref.UndefinedMetricError):
            function(y, p, sample_weight=weights, **options)
        return
    for copies in (1, 40):
        assert function(y * copies, p * copies, sample_weight=weights and weights * copies, **options) == expected


@pytest.mark.slow
def test_more_rows_than_one_block_give_the_same_value():
    y, p, copies = [2.0, 0.1], [[0.3, 4.0], [1.0, 1.5]], 40_000
    for function, options in (
        (metricref.continuous_ranked_probability_score, {"fair": True}),
        (metricref.interval_score, {"alpha": 0.1}),
        (metricref.weighted_quantile_loss, {"quantiles": [0.1, 0.9]}),
    ):
        assert function(np.tile(y, copies), np.tile(p, (copies, 1)), **options) == function(y, p, **options)


def test_the_largest_gap_is_that_of_scikit_learns_calibration_curve():
    random = np.random.default_rng(0)
    y, p = random.integers(0, 2, 200), np.r_[0, 1, 0.25, 0.5, random.random(196)]
    accuracy, confidence = sklearn.calibration.calibration_curve(y, p, n_bins=8)
    got = metricref.maximum_calibration_error(y, p, n_bins=8, closed="right")
    assert got == pytest.approx(abs(accuracy - confidence).max(), rel=1e-14)


@pytest.mark.parametrize(
    ("name", "y", "p", "options", "message"),
    [
        ("expected_calibration_error", [0, 1], [0.5, 1.5], {}, "1.5 in row 1"),
        ("expected_calibration_error", [0, 1, 2], [0.5] * 3, {}, "one per class"),
        ("expected_calibration_error", [0, 1], [0.5] * 2, {"n_bins": 0}, "n_bins is 0"),
        ("expected_calibration_error", [0, 1], [0.5] * 2, {"n_bins": 2**60}, "at most"),
        ("maximum_calibration_error", [0, 1], [0.5] * 2, {"closed": "both"}, "'left', 'right'"),
        ("continuous_ranked_probability_score", [1, 2], [[1, 2], [3, math.nan]], {}, "nan in row 1"),
        ("continuous_ranked_probability_score", [[1, 2]], [[1, 2]], {}, "one target for each row"),
        ("interval_score", [1, 2], [[0, 1], [3, 2]], {"alpha": 0.1}, "3.0 in row 1.*lower bound first"),
        ("interval_score", [1], [[0, 1]], {"alpha": 0}, "alpha is 0"),
        ("interval_score", [1], [[0, 1]], {"alpha": 90}, "alpha is 90"),
        ("interval_coverage", [1, 2], [0, 3], {}, "Give two"),
        ("weighted_quantile_loss", [1], [2], {}, "Pass alpha="),
        ("weighted_quantile_loss", [1], [[2, 3]], {"alpha": 0.5}, "a level for each"),
    ],
)
def test_bad_input_is_refused_with_its_cause(name, y, p, options, message):
    with pytest.raises(metricref.InvalidInputError, match=message):
        getattr(metricref, name)(y, p, **options)


@pytest.mark.parametrize(
    ("table", "arguments", "expected"),
    [
        ("y,p\nspam,0.875\nham,0.75\nham,0.25", "--pred p --metric ece,mce --option n_bins=2", [7 / 24, 5 / 16]),
        ("y,b,a,c\na,0.25,0.75,0\nb,0.5,0.25,0.25", "--pred b,a,c --metric ece", [3 / 8]),
        ("y,lo,hi\n0,1,3\n2,1,3\n5,1,3", "--pred lo,hi --metric winkler,picp --option alpha=0.25", [10, 1 / 3]),
        ("y,m0,m1,m2\n2,4,0,1\n5,1,2,3", "--pred m0,m1,m2 --metric crps", [5 / 3]),
        ("y,q1,q3\n1,0,2\n3,1,2", "--pred q1,q3 --metric wql --option quantiles=[0.25,0.75]", [7 / 16]),
    ],
)
@pytest.mark.slow
def test_score_reads_a_table(cli, tmp_path, table, arguments, expected):
    (file := tmp_path / "forecasts.csv").write_text(table)
    run = cli("score", str(file), "--truth", "y", *arguments.split(), "--json", "-")
    assert list(json.loads(run.stdout)["values"].values()) == expected
