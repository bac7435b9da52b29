"""A function's name is a claim, as far as it is certain."""

from functools import partial

import numpy as np
import pytest
from sklearn import metrics

import metriccheck
from metriccheck.catalogue.naming import Certainty, claim_of, conventions_in
from metriccheck.engine import survey
from metriccheck.targets import InProcessTarget


@pytest.mark.parametrize(
    ("name", "claim"),
    [
        ("calcRMSEScore", ("rmse", Certainty.PLAIN)),
        ("brier_score_loss", ("brier", Certainty.PLAIN)),
        ("roc_auc", ("roc_auc", Certainty.PLAIN)),
        ("get_auc", ("roc_auc", Certainty.AMBIGUOUS)),
        ("HousePriceMAE", ("mae", Certainty.QUALIFIED)),
        *((name, None) for name in ("neg_mse", "half_mse", "jaccard_loss", "mse_mae", "recall_at_5", "total_cost")),
    ],
)
def test_the_metric_that_a_name_claims(name, claim):
    found = claim_of(name)
    assert (found and (found.metric.name, found.certainty)) == claim


@pytest.mark.parametrize(
    ("name", "conventions"),
    [
        ("MacroF2", {"average": "macro", "beta": 2.0}),
        ("f0_5_score", {"beta": 0.5}),
        ("top_3_acc", {"k": 3}),
        ("pinball_q05", {"alpha": 0.05}),
        ("macro_report['micro_f1']", {"average": "micro"}),
        *((name, {}) for name in ("macro_micro_f1", "quantile_loss_2", "pinball_v10", "nonlinear_kappa")),
    ],
)
def test_the_conventions_that_a_name_claims(name, conventions):
    assert conventions_in(name) == conventions


def called(name, formula):
    def function(y_true, y_pred):
        return formula(y_true, y_pred)

    function.__name__ = function.__qualname__ = name
    return function


def top(k):
    return lambda y, scores: np.mean((np.argsort(scores, kind="stable")[:, -k:] == y[:, None]).any(axis=1))


def pinball(alpha):
    return lambda y, p: np.mean(np.maximum(alpha * (y - p), (alpha - 1) * (y - p)))


def using(function, keyword):
    return lambda value: partial(function, **{keyword: value})


@pytest.mark.parametrize(
    ("name", "make", "claimed", "other"),
    [
        ("loss_q25", pinball, 0.25, 0.75),
        pytest.param("top3_hits", top, 3, 2, marks=pytest.mark.slow),
        pytest.param(
            "micro_jaccard", using(metrics.jaccard_score, "average"), "micro", "macro", marks=pytest.mark.slow
        ),
        pytest.param("qwk", using(metrics.cohen_kappa_score, "weights"), "quadratic", None, marks=pytest.mark.slow),
        pytest.param("f2", using(metrics.fbeta_score, "beta"), 2.0, 3.0, marks=pytest.mark.slow),
    ],
)
def test_a_convention_in_the_name_must_be_followed(name, make, claimed, other):
    assert metriccheck.check(called(name, make(claimed))).failures() == []
    (found,) = metriccheck.check(called(name, make(other))).failures()
    assert found.kind == "wrong" and f"={claimed}, but it computes" in found.cause and found.got != found.expected


@pytest.mark.slow
def test_a_pin_outranks_the_name_and_a_doubtful_name_claims_nothing():
    assert metriccheck.check(called("loss_q25", pinball(0.75)), conventions={"alpha": 0.75}).failures() == []

    def p90_loss(a, b):
        return pinball(0.9)(b, a)

    def macro_f1(y_true, y_pred):
        """For multi-hot rows, so a vector is one class."""
        y, p = (np.reshape(np.asarray(values) == 1, (len(values), -1)) for values in (y_true, y_pred))
        return np.mean(2 * (y & p).sum(0) / (y.sum(0) + p.sum(0)))

    assert metriccheck.check(p90_loss).failures() == []
    assert not [found for found in metriccheck.check(macro_f1).findings if "name" in found.summary]


def held_to(function):
    with InProcessTarget(function) as target:
        return [job.name for job in survey(target).jobs]


@pytest.mark.parametrize(
    ("name", "formula", "metric"),
    [
        ("sales_mae", lambda y, p: np.abs(y - p).sum(), "mae"),
        ("holdout_rmse", lambda y, p: np.mean((y - p) ** 2), "rmse"),
        ("lgb_mae", lambda y, p: ("mae", np.mean((y - p) ** 2), False), "mae"),
        ("acc", lambda y, p: np.mean(y != p), "accuracy"),
    ],
)
def test_a_likely_name_is_held_to_its_metric_on_a_confirmed_mistake(name, formula, metric):
    assert held_to(called(name, formula)) == [metric]


def calibration_gap(y_true, y_prob):
    return sum(abs((y_true - y_prob)[(y_prob >= 0.5) == side].sum()) for side in (True, False)) / len(y_true)


@pytest.mark.slow
@pytest.mark.parametrize(
    "function",
    [
        called("acc", lambda y, p: np.corrcoef(y - y.mean(), p - y.mean())[0, 1] / 3),
        called("auc", lambda x, y: np.sum(np.diff(x) * y[1:])),
        called("asymmetric_mae", lambda y, p: np.mean(np.abs(y - p) * np.where(y > p, 2.7, 1))),
        called("negative_mae", lambda y, p: -np.mean(np.abs(y - p))),
        called("iou_loss", lambda y, p: 1 - np.sum(y * p) / np.sum(y + p - y * p)),
        called("cubic", lambda y, p: np.mean(np.abs(y - p) ** 3)),
        calibration_gap,
    ],
    ids=lambda function: function.__name__,
)
def test_another_formula_is_held_to_nothing(function):
    assert held_to(function) == []
