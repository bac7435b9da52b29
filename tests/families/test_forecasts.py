"""Calibration errors and scores of probabilistic forecasts are found by name, called in their own shape and judged."""

import numpy as np
import pytest

import metriccheck
from families.forecast_gallery import FAULTY, OTHER, RIGHT, by_flooring, of_two_bounds, pinball, with_both_bounds
from families.test_ranking import chosen
from metriccheck.catalogue import METRICS
from metriccheck.catalogue.naming import Certainty, claim_of
from metriccheck.core.case import Case
from metriccheck.core.expectation import expect
from metriccheck.judge.recognition import is_meant_as
from metriccheck.judge.runner import Runner
from metriccheck.targets import InProcessTarget
from metriccheck.worker.signatures import obstacle
from seeds import SEEDS

ECE = """
import numpy as np

def ece(y, p, n_bins):
    bins = np.minimum((p * n_bins).astype(int), n_bins - 1)
    return sum(abs((y - p)[bins == number].sum()) for number in range({bins})) / len(y)
"""


def each(gallery):
    marks = [pytest.mark.slow if index % 7 != 6 else () for index in range(len(gallery))]
    entries = [pytest.param(*e, id=e[0].id, marks=mark) for e, mark in zip(gallery, marks, strict=True)]
    return pytest.mark.parametrize(("function", "metric", "expected"), entries)


@pytest.mark.parametrize("seed", SEEDS)
@each(RIGHT)
def test_a_right_function_passes_with_its_conventions(function, metric, expected, seed):
    assert chosen(function) == [metric]
    result = metriccheck.check(function, metric, seed=seed)
    assert result.failures() == []
    assert expected.items() <= result.conventions.items()


@each(FAULTY)
def test_a_fault_is_named(function, metric, expected):
    assert chosen(function) == [metric]
    assert [finding.id for finding in metriccheck.check(function, metric).failures()] == [f"{metric}/{expected}"]


@pytest.mark.slow
@pytest.mark.parametrize("function", OTHER, ids=lambda function: function.id)
def test_a_namesake_is_not_held_to_the_name(function):
    target, claim = InProcessTarget(function), claim_of(function.__name__)
    assert claim is None or claim.certainty is not Certainty.PLAIN
    assert claim is None or not is_meant_as(Runner(target, target.contents().subjects[0]), claim.metric)


@pytest.mark.slow
def test_a_pinball_loss_with_sample_weights_stays_one():
    def weighted_quantile_loss(y_true, y_pred, alpha=0.5, weights=None):
        return np.average(pinball(y_true - y_pred, alpha), weights=weights)

    assert chosen(weighted_quantile_loss) == ["pinball"]


@pytest.mark.slow
def test_functions_without_a_telling_name_are_known_by_their_values():
    assert chosen(lambda y_true, y_prob: by_flooring(y_true, y_prob, 15)) == ["ece"]
    assert chosen(lambda y, low, high: with_both_bounds(y, low, high)) == ["coverage"]


@pytest.mark.slow
def test_the_parts_of_a_result_on_intervals_are_checked():
    def evaluate(y, lower, upper, alpha=0.1):
        return {"coverage": with_both_bounds(y, lower, upper), "winkler": of_two_bounds(y, lower, upper, alpha)}

    assert chosen(evaluate) == ["coverage", "interval_score"]


@pytest.mark.slow
def test_a_diff_speaks_only_of_the_input_that_a_function_takes(cli, tmp_path):
    for name, bins in (("old", "n_bins"), ("new", "n_bins - 1")):
        (tmp_path / f"{name}.py").write_text(ECE.format(bins=bins))
    run = cli("diff", str(tmp_path / "old.py"), str(tmp_path / "new.py"))
    assert "Now wrong on ordinary input." in run.stdout
    assert "one-hot" not in run.stdout and "logits" not in run.stdout


def test_bounds_of_something_other_than_targets_are_no_interval():
    assert "high" in obstacle(lambda x, low, high: x)
    assert obstacle(lambda low, high, target: target) is None


@pytest.mark.parametrize(("edge", "bins", "admitted"), [(0.3, 10, [True, True]), (0.25, 4, [False, True])])
def test_either_side_is_allowed_only_where_rounding_decides(edge, bins, admitted):
    case = Case(np.array([1, 0]), np.array([edge, edge + 0.05]), options={"n_bins": bins})
    apart, together = (1 - edge + edge + 0.05) / 2, abs(1 - 2 * edge - 0.05) / 2
    expectation = expect(METRICS["ece"], case, {}, 2.0**-53)
    assert [expectation.admits(apart), expectation.admits(together)] == admitted
