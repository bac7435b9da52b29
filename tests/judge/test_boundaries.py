"""Where one verdict ends and the next begins, and what a finding's evidence must show."""

from dataclasses import replace

import numpy as np
import pytest

import metriccheck
from gallery import styles
from metriccheck import catalogue
from metriccheck.core.case import Case
from metriccheck.core.expectation import expect
from metriccheck.engine import run_check
from metriccheck.judge import Plan, laws
from metriccheck.judge.evidence import Evidence
from metriccheck.targets import InProcessTarget


def found(result):
    return {finding.id.partition("/")[2]: finding for finding in result.findings}


@pytest.mark.parametrize(
    "decide",
    [
        (lambda p: p > 0.5),
        (lambda p: np.where(p.max() < 1.2, p > 0.6, p > 0.5)),
        (lambda p: p > 0),
        (lambda p: np.where(p == 2, 1, p)),
    ],
)
def test_a_function_that_is_right_on_two_classes_only_is_fragile(decide):
    assert metriccheck.check(lambda y, p: np.mean(y == decide(p)), "accuracy").verdict == "fragile"


def test_a_kind_of_input_that_is_refused_is_left_out_and_one_that_crashes_is_a_finding():
    def mae(y, p, stop):
        if np.ndim(y) == 2 and np.shape(y)[1] > 1:
            raise stop
        return np.mean(np.abs(np.subtract(y, p)))

    refusing = metriccheck.check(lambda y, p: mae(y, p, ValueError), "mae")
    assert "several outputs input, which it refuses" in refusing.left_out
    crashing = metriccheck.check(lambda y, p: mae(y, p, SystemExit), "mae")
    assert found(crashing)["several-outputs-fails"].kind == "fragile"


def test_a_mistake_on_every_input_does_not_hide_the_convention():
    result = metriccheck.check(lambda y, p: 100 * np.sum(np.abs(1 - p / y)) / (len(y) - 1), "mape")
    assert result.conventions["percent"] and [f.id for f in result.failures()] == ["mape/n-minus-one"]


def test_a_convention_s_example_shows_both_values():
    finding = found(metriccheck.check(lambda y, p: 100 * np.mean(np.abs(1 - p / y)), "mape"))["convention-percent"]
    assert finding.got == pytest.approx(100 * finding.expected)


def test_a_pinned_nan_is_not_a_pinned_zero():
    def precision(y, p):
        return np.sum((y == 1) & (p == 1)) / max(np.sum(p == 1), 1)

    assert metriccheck.check(precision, conventions={"zero_division": 0}).failures() == []
    assert metriccheck.check(precision, conventions={"zero_division": float("nan")}).verdict == "wrong"


def test_answers_to_undefined_input_are_recorded():
    def mape(y, p):
        return np.mean(np.abs(1 - p / y)) if np.all(y) else -1.0

    result = metriccheck.check(mape)
    assert result.conventions["undefined"]["zero target"] == -1.0
    assert "outside the metric's range" in found(result)["undefined-value"].summary


def test_a_value_outside_the_range_is_kept_as_the_example():
    def r2(y, p):
        return 1 - np.sum((y - p) ** 2) / np.sum((y - y.mean()) ** 2) + (0.02 if len(y) % 3 else 5.0)

    (finding,) = metriccheck.check(r2).failures()
    assert finding.got > 1.1


def test_a_fault_with_ties_and_one_with_signs_are_two_findings():
    def mae(y, p):
        errors = np.abs(np.array(y, float) - p).ravel()
        return errors.mean() * (1.1 if len(np.unique(y)) < len(errors) else 1) * (1.3 if np.min(y) < 0 else 1)

    assert sorted(finding.trigger for finding in metriccheck.check(mae).failures()) == ["sign", "ties"]


@pytest.mark.parametrize(
    ("metric", "truth", "judged"),
    [("accuracy", [1.0, 0, 1, 0], True), ("accuracy", [1.5, 0, 1, 0], False), ("mae", [1.5, 0, 1, 0], True)],
)
def test_own_data_is_converted_only_without_loss(metric, truth, judged):
    plan = Plan(data=Case(np.array(truth), np.array([1, 0, 0, 1])))
    (result,) = run_check(InProcessTarget(catalogue.find(metric).reference), [metric], plan).results
    assert any("your data" in note for note in result.left_out) != judged


def test_a_float64_formula_that_is_slightly_off_does_not_pass_for_float32():
    result = metriccheck.check(lambda y, p: np.mean(np.abs(y - p)) * (1 + 3e-8), "mae")
    assert "ordinary" in [limit.trigger for limit in result.limits] and result.precision != "float32"


def test_the_allowance_is_the_documented_bound():
    y, p, u = np.array([1e6, 2e6, 3.0]), np.array([1e6 + 1, 2e6 - 2, 5.0]), 2.0**-53
    d, errors = u * (y + p), np.abs(y - p)
    documented = np.mean(2 * errors * d + d**2) + 7 * u * np.mean(errors**2)
    assert expect(catalogue.find("mse"), Case(y, p), {}, u).allowed == pytest.approx(documented, rel=0.01, abs=0)
    # One rounding of the input, one of the difference, and four to finish.
    single = expect(catalogue.find("max_error"), Case(np.array([1.0]), np.array([0.0])), {}, u)
    assert single.allowed / u == pytest.approx(6, rel=0.01)


def test_lost_digits_are_worded_and_plotted_as_such_and_a_wrong_value_is_not():
    (unstable,) = metriccheck.check(styles.r2_one_pass, "r2").failures()
    assert unstable.summary.startswith("Loses digits") and unstable.curve["axis"] == "offset"
    assert unstable.curve["points"][0][1] > 10 > 1 > unstable.curve["points"][-1][1]
    (wrong,) = metriccheck.check(styles.rmse_n_minus_one, "rmse").failures()
    assert wrong.summary.startswith("Wrong value") and wrong.curve is None


def test_the_search_runs_although_unusual_input_fails(monkeypatch):
    searched = []
    monkeypatch.setattr(laws, "search", lambda runner, profile: searched.append(profile) or Evidence())
    assert metriccheck.check(lambda y, p: np.mean(np.abs(y - p)), "mae").verdict == "fragile" and len(searched) == 1
    assert metriccheck.check(lambda y, p: np.sum(np.abs(y - p)), "mae").verdict == "wrong" and len(searched) == 1


def test_a_quadratic_target_is_spared_the_long_cases():
    class Quadratic(InProcessTarget):
        def run(self, subject, cases, preamble=""):
            outcomes = super().run(subject, cases, preamble)
            return [replace(o, seconds=(case.rows / 5000) ** 2) for o, case in zip(outcomes, cases, strict=True)]

    (result,) = run_check(Quadratic(catalogue.find("mae").reference), ["mae"]).results
    assert "many-rows from 10,001 rows on, which would take too long" in result.left_out


def test_a_pin_is_held_against_its_own_convention_only():
    def mape(y, p):
        return 100 * np.mean(np.abs(y - p) / np.maximum(np.abs(y), 1e-7))

    (finding,) = metriccheck.check(mape, conventions={"percent": True, "epsilon": 1e-3}).failures()
    assert finding.id == "mape/convention-epsilon"


def test_an_example_avoids_the_values_that_a_fallback_gives():
    (finding,) = metriccheck.check(lambda y, p: np.mean(y == p) * (0.5 if len(y) < 9 else 1), "accuracy").failures()
    assert finding.expected not in (0, 1)


def test_an_impossible_value_from_another_scenario_of_the_same_trigger_is_preferred():
    def r2(y, p, sample_weight):
        total = sample_weight.sum()
        spread = np.average((y - np.average(y, weights=sample_weight)) ** 2, weights=sample_weight)
        correction = 1 if np.all(sample_weight == 1) else (total - 1.5) / total
        return 1 - np.average((y - p) ** 2, weights=sample_weight) / spread * correction

    (finding,) = metriccheck.check(r2).failures()
    assert finding.trigger == "weights" and finding.got > 1
