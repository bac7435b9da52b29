"""A parameter whose meaning is evident is a claim."""

import numpy as np
import pytest
from scipy.stats import rankdata

import metriccheck


def errors(y, p):
    return np.asarray(y, float) - np.asarray(p, float)


def ids(findings):
    return [finding.id for finding in findings]


@pytest.mark.parametrize(("undo", "found"), [(np.sqrt, []), (np.square, ["mse/parameter-squared"])])
def test_squared(undo, found):
    def mse(y_true, y_pred, squared=True, colour="red"):
        value = np.mean(errors(y_true, y_pred) ** 2)
        return value if squared else undo(value)

    result = metriccheck.check(mse)
    assert ids(result.failures()) == found and result.untried_parameters == ["colour"]


def test_a_reduction_that_is_never_read():
    def mae(y_true, y_pred, reduction="mean"):
        return np.mean(np.abs(errors(y_true, y_pred)))

    (finding,) = metriccheck.check(mae).failures()
    assert finding.cause == "It never reads reduction."


def test_a_threshold_is_recovered_and_its_parameter_is_tried():
    def follows(y_true, y_prob, threshold=0.3):
        return np.mean((y_prob >= threshold) == y_true)

    def ignores(y_true, y_prob, threshold=0.3):
        return np.mean((y_prob >= 0.3) == y_true)

    result = metriccheck.check(follows, "accuracy")
    assert not result.failures() and result.recovered == {"threshold": "0.3"}
    assert ids(metriccheck.check(ignores, "accuracy").failures()) == ["accuracy/parameter-threshold"]


def test_a_threshold_on_something_else_is_left_out():
    def accuracy(y_true, y_pred, thresh=0.5):
        return min(y_pred) > thresh if isinstance(y_true, dict) else np.mean(np.round(y_pred) == y_true)

    result = metriccheck.check(accuracy)
    assert not result.failures() and "thresh=0.3, which changes nothing on vectors" in result.left_out


def test_probabilities_that_are_cut_to_whole_numbers():
    def accuracy(y_true, y_prob):
        return np.mean(y_prob.astype(int) == y_true)

    assert ids(metriccheck.check(accuracy).failures()) == ["accuracy/probabilities-misread"]


@pytest.mark.slow
def test_scores_in_two_columns_and_a_value_for_each_row():
    def roc_auc(y_true, proba):
        ranks, positives = rankdata(proba[:, 1]), np.sum(y_true == 1)
        return (ranks[y_true == 1].mean() - (positives + 1) / 2) / (len(y_true) - positives)

    def mse(y_true, y_pred):
        return errors(y_true, y_pred) ** 2

    for function, layout in ((roc_auc, "two columns"), (mse, "one value per row")):
        result = metriccheck.check(function)
        assert not result.failures() and result.conventions["input"] == layout


def test_weights_that_broadcast_against_a_column():
    def mae(y_true, y_pred, weights):
        return np.mean(weights * np.abs(errors(y_true, y_pred)).reshape(-1, 1))

    assert ids(metriccheck.check(mae).failures()) == ["mae/weights-broadcast"]
