"""Conventions are recovered with their parameters, and are never faults."""

import numpy as np
import pytest
from sklearn import metrics

import metriccheck

pytestmark = pytest.mark.slow


def f1_with_epsilons(y, p):
    tp = np.sum((y == 1) & (p == 1))
    precision, recall = tp / (np.sum(p == 1) + 1e-7), tp / (np.sum(y == 1) + 1e-7)
    return 2 * precision * recall / (precision + recall + 1e-7)


def clipped_log_loss(y, p):
    p = np.clip(p, 1e-10, 1 - 1e-10)
    return -np.mean(y * np.log(p) + (1 - y) * np.log(1 - p))


def auc_on_a_grid(y, p):
    above = p >= np.linspace(1, 0, 101)[:, None]
    tpr, fpr = above[:, y == 1].mean(axis=1), above[:, y == 0].mean(axis=1)
    return np.sum(np.diff(fpr) * (tpr[1:] + tpr[:-1]) / 2)


def trapezoid_pr_area(y, p):
    precision, recall, _ = metrics.precision_recall_curve(y, p)
    return metrics.auc(recall, precision)


CASES = {
    "added": (
        "mape",
        lambda y, p: np.mean(np.abs((y - p) / (y + 3e-6))),
        {"epsilon": 3e-6, "epsilon_rule": "added inside"},
    ),
    "masked": ("mae", lambda y, p: np.abs(y - p)[y != 0].mean(), {"zero_targets": "skipped"}),
    "range": ("smape", lambda y, p: 100 * np.mean(abs(y - p) / (abs(y) + abs(p))), {"percent": True, "halved": True}),
    "variance": ("r2", lambda y, p: 1 - np.mean((y - p) ** 2) / (np.var(y) + 1e-8), {"epsilon": 1e-8}),
    "pooled": ("rmse", lambda y, p: np.sqrt(np.mean((y - p) ** 2)), {"multioutput": "pooled"}),
    "f1": ("f1", f1_with_epsilons, {"epsilon": 1e-7}),
    "positive": ("recall", lambda y, p: np.mean(p[y == 0] == 0), {"pos_label": 0}),
    "macro": ("recall", lambda y, p: np.mean([np.mean(p[y == c] == c) for c in np.unique(y)]), {"average": "macro"}),
    "clip": ("log_loss", clipped_log_loss, {"eps": 1e-10}),
    "grid": ("roc_auc", auc_on_a_grid, {"thresholds": 101}),
    "area": ("average_precision", trapezoid_pr_area, {"area": "trapezoid"}),
    "scores": ("accuracy", lambda y, p: np.mean(p.argmax(axis=1) == y), {"input": "class scores"}),
}


@pytest.mark.parametrize(("metric", "function", "expected"), CASES.values(), ids=CASES)
def test_the_convention_is_recovered(metric, function, expected):
    result = metriccheck.check(function, metric)
    assert result.failures() == []
    assert {name: result.conventions.get(name) for name in expected} == expected


def test_a_running_mean_of_hits_is_no_fault():
    def accuracy(y, p):
        mean = 0.0
        for count, hit in enumerate((y == p).tolist(), 1):
            mean += (hit - mean) / count
        return mean

    assert metriccheck.check(accuracy).failures() == []


def test_logits_are_no_convention_for_a_function_that_says_it_takes_probabilities():
    def log_loss(y, probabilities):
        return np.mean(np.logaddexp(0, probabilities) - y * probabilities)

    assert [finding.id for finding in metriccheck.check(log_loss).failures()] == ["log_loss/squashed-twice"]


def test_a_slow_target_gets_shorter_cases_and_the_report_says_so(monkeypatch):
    monkeypatch.setattr("metriccheck.judge.battery.SLOWEST_CALL_SECONDS", 0.05)

    def roc_auc(y, p):
        gaps = p[y == 1][:, None] - p[y == 0]
        return np.mean((gaps > 0) + (gaps == 0) / 2)

    result = metriccheck.check(roc_auc)
    assert result.failures() == [] and any("many-rows from" in note for note in result.left_out)
