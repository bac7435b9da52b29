"""Biases, efficiencies, correlations and diagnostic ratios are found and judged. Their namesakes are left alone."""

import json

import numpy as np
import pytest
from scipy import stats

import metriccheck
from families.statistics_gallery import FAULTY, RIGHT, signs
from metriccheck import catalogue
from metriccheck.selection import select
from metriccheck.targets import InProcessTarget
from seeds import SEEDS

QUICK = ("pearson_correlation", "lr_plus")


def each(gallery):
    marks = [() if function.__name__ in QUICK else pytest.mark.slow for function, *_ in gallery]
    entries = [pytest.param(*e, id=e[0].__name__, marks=mark) for e, mark in zip(gallery, marks, strict=True)]
    return pytest.mark.parametrize(("function", "metric", "expected"), entries)


def chosen(function):
    target = InProcessTarget(function)
    return [metric.name for _, metric in select(target, target.contents().subjects, []).jobs]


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


def named(name, function):
    function.__name__ = function.__qualname__ = name
    return function


def rmse(y, p):
    return np.sqrt(np.mean((y - p) ** 2))


NAMESAKES = [
    ("bias", lambda y, p: np.sum(p - y), []),
    ("bias", lambda y, p: np.sum(p - y) / np.sum(y), ["pbias"]),
    ("mean_error", lambda y, p: np.mean(abs(y - p)), ["mae"]),
    ("cv_rmse", lambda y, p: rmse(y, p), ["rmse"]),
    ("nrmse", lambda y, p: rmse(y, p) / stats.gmean(y), []),
    ("huber_loss", lambda y, p: np.mean(np.sqrt(1 + (y - p) ** 2) - 1), []),
    ("kge_np", lambda sim, obs: 1 - np.hypot(stats.spearmanr(sim, obs)[0] - 1, sim.mean() / obs.mean() - 1), []),
    ("npv", lambda rates, flows: np.sum(flows / (1 + rates) ** np.arange(len(flows))), []),
    ("spearman", lambda rank_a, rank_b: 1 - 6 * np.sum((rank_a - rank_b) ** 2) / (len(rank_a) ** 3 - len(rank_a)), []),
    ("quality", lambda y, p: np.corrcoef(y, p)[0, 1], ["pearson"]),
]


@pytest.mark.parametrize(("name", "function", "metrics"), NAMESAKES, ids=[name for name, *_ in NAMESAKES])
def test_a_namesake_is_taken_for_what_it_computes(name, function, metrics):
    assert chosen(named(name, function)) == metrics


@pytest.mark.slow
def test_kendall_s_distance_goes_by_the_same_name():
    def kendall_tau(a, b):
        return np.sum(signs(a) * signs(b) < 0) / 2

    result = metriccheck.check(kendall_tau, "kendall")
    assert (result.failures(), result.conventions["distance"]) == ([], "number")


def test_an_unknown_mistake_is_held_to_the_name():
    assert chosen(named("spearman", lambda y, p: stats.spearmanr(y, p)[0] ** 3 - 0.01)) == ["spearman"]


def test_the_fields_own_names_find_their_metrics():
    names = {"NSE": "r2", "bias": "mean_error", "CCC": "concordance", "TNR": "specificity", "PBIAS": "pbias"}
    assert {name: catalogue.find(name).name for name in names} == names


@pytest.mark.slow
def test_a_table_is_scored(cli, tmp_path):
    (table := tmp_path / "flow.csv").write_text("y_true,y_pred\n1,1\n2,3\n2,2\n3,3\n")
    run = cli("score", table, "--metric", "bias,kendall,c_index", "--option", "variant=c", "--json", "-")
    assert json.loads(run.stdout)["values"] == {"mean_error": -0.25, "kendall": 0.75, "c_index": 0.9}
