import numpy as np
import pytest
from sklearn import metrics

import metriccheck
import metricref
from gallery import styles
from metriccheck import catalogue
from metriccheck.core.case import Case
from metriccheck.judge import laws
from metriccheck.judge.calibration import calibrated
from metriccheck.judge.runner import Runner
from metriccheck.targets import InProcessTarget
from seeds import SEEDS

pytestmark = pytest.mark.slow

RIGHT = ["mse_loop", "rmse_dot", "r2_welford", "r2_float32", "mape_float32_percent"]
FAULTS = {
    "r2_one_pass": ("unstable", "r2/one-pass-variance", "offset"),
    "r2_correlation": ("wrong", "r2/squared-correlation", "ordinary"),
    "mape_by_prediction": ("wrong", "mape/divided-by-prediction", "ordinary"),
    "rmse_n_minus_one": ("wrong", "rmse/n-minus-one", "ordinary"),
}


def check(name, seed=0):
    return metriccheck.check(getattr(styles, name), name.partition("_")[0], seed=seed)


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("name", RIGHT)
def test_right_styles_raise_no_alarm(name, seed):
    result = check(name, seed)
    assert result.failures() == []
    assert result.precision == ("float32" if "float32" in name else "float64")


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("name", FAULTS)
def test_one_mistake_is_one_finding_with_an_input_to_paste(name, seed):
    (finding,) = check(name, seed).failures()
    assert (finding.kind, finding.id, finding.trigger) == FAULTS[name]
    assert len(finding.case["y_true"]) <= 5
    assert eval(finding.call, vars(styles)) == finding.got


def test_the_floor_of_scikit_learn_is_recovered():
    result = metriccheck.check(metrics.mean_absolute_percentage_error, "mape")
    assert result.conventions["epsilon"] == 2.0**-52
    assert result.laws["blow-up-near-zero"] == "waived"


def test_an_inconsistent_fallback_is_found():
    result = metriccheck.check(metrics.r2_score, "r2")
    (finding,) = [finding for finding in result.findings if finding.id == "r2/undefined-value"]
    assert (finding.case["y_true"], finding.case["y_pred"]) == ([0.1] * 3, [0.2] * 3)
    assert finding.got == pytest.approx(-5.2e31, rel=0.01)
    assert result.conventions["undefined"]["constant target"] == 0


def test_percent_does_not_bury_a_defect():
    result = metriccheck.check(lambda y, p: 100 * np.mean(np.abs(y - p) / y), "mape")
    assert result.conventions["percent"]
    assert [(finding.kind, finding.trigger) for finding in result.failures()] == [("wrong", "sign")]


def test_a_careful_percentage_is_a_variant_until_the_textbook_is_pinned():
    def mape(y_true, y_pred):
        return 100 * metricref.mean_absolute_percentage_error(y_true, y_pred)

    assert metriccheck.check(mape).verdict == "variant"
    assert metriccheck.check(mape, conventions={"percent": True}).verdict == "variant"
    assert metriccheck.check(mape, conventions={}).verdict == "wrong"
    assert metriccheck.check(metricref.mean_absolute_percentage_error, conventions={"percent": True}).verdict == "wrong"


def test_changed_arguments_are_found():
    def mae(y_true, y_pred):
        y_pred -= y_true
        return np.abs(y_pred).mean()

    assert "mutation" in [finding.trigger for finding in metriccheck.check(mae).findings]


def test_state_is_found():
    errors = []

    def mae(y_true, y_pred):
        errors.append(np.abs(y_true - y_pred).mean())
        return sum(errors[-3:]) / len(errors[-3:])

    assert [finding.trigger for finding in metriccheck.check(mae).failures()] == ["state"]


@pytest.mark.parametrize("settings", [{}, {"force_finite": True}])
def test_a_law_is_silent_where_the_textbook_has_no_value(settings):
    target = InProcessTarget(metrics.r2_score)
    runner = Runner(target, target.contents().subjects[0])
    profile = calibrated(runner, catalogue.find("r2"))[0].but(settings=settings)
    constant = Case(np.full(3, 2.0), np.array([1.0, 2, 4]))
    for law in laws.applicable(profile):
        assert laws.observe(runner, profile, law, [constant]).laws[law.id] != "broken", law.id
