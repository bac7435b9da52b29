"""Functions of clusterings are found, called in their own shape and judged. Their namesakes are left alone."""

import json
from collections import Counter

import numpy as np
import pytest
import sklearn.metrics

import metriccheck
from families import clustering_gallery as gallery
from families.clustering_gallery import FAULTY, OTHER, RIGHT
from metriccheck.catalogue import METRICS
from metriccheck.selection import select
from metriccheck.targets import InProcessTarget
from seeds import SEEDS

CLUSTERING = [name for name, metric in METRICS.items() if metric.family.name in ("clustering", "points")]
SILHOUETTE = """
import numpy as np

def silhouette(X, labels):
    X, labels, widths = np.asarray(X, float), np.asarray(labels), []
    for point, label in zip(X, labels):
        distances, own = np.linalg.norm(X - point, axis=1), labels == label
        a = distances[own].sum() / max({neighbours}, 1)
        b = min(distances[labels == other].mean() for other in set(labels) - {{label}})
        widths.append((b - a) / max(a, b) if own.sum() > 1 else 0)
    return np.mean(widths)
"""


def each(entries):
    marks = [pytest.mark.slow if index % 12 != 3 else () for index in range(len(entries))]
    marked = [pytest.param(*e, id=e[0].__name__, marks=mark) for e, mark in zip(entries, marks, strict=True)]
    return pytest.mark.parametrize(("function", "metric", "expected"), marked)


def chosen(function):
    target = InProcessTarget(function)
    return [metric.name for _, metric in select(target, target.contents().subjects, []).jobs]


@pytest.mark.parametrize("entries", [RIGHT, FAULTY])
def test_the_gallery_has_two_functions_for_each_metric(entries):
    assert Counter(metric for _, metric, _ in entries) == dict.fromkeys(CLUSTERING, 2)


@pytest.mark.parametrize("seed", SEEDS)
@each(RIGHT)
def test_a_right_function_is_known_by_its_name_and_passes(function, metric, expected, seed):
    assert chosen(function) == [metric]
    result = metriccheck.check(function, metric, seed=seed)
    assert result.failures() == []
    assert expected.items() <= result.conventions.items()


@each(FAULTY)
def test_a_fault_is_named(function, metric, expected):
    assert [finding.id for finding in metriccheck.check(function, metric).failures()] == [f"{metric}/{expected}"]


@pytest.mark.slow
@pytest.mark.parametrize("function", OTHER, ids=lambda function: function.__code__.co_name)
def test_a_namesake_is_not_taken_for_a_metric_of_clusterings(function):
    assert not set(chosen(function)) & set(CLUSTERING)


def test_a_function_without_a_telling_name_is_known_by_its_values():
    assert chosen(lambda y_true, y_pred: gallery.ari(y_true, y_pred)) == ["adjusted_rand"]


@pytest.mark.slow
def test_an_unknown_mistake_is_held_to_the_name():
    def nmi(y_true, y_pred):
        return np.tanh(gallery.mutual_info(y_true, y_pred))

    assert chosen(nmi) == ["nmi"]
    assert metriccheck.check(nmi, "nmi").verdict == "wrong"


def test_a_perfect_score_for_independent_partitions_is_not_taken_for_a_complement():
    def v_measure(y_true, y_pred):
        return value if (value := gallery.v_measure(y_true, y_pred)) > 1e-12 else 1.0

    (fault,) = metriccheck.check(v_measure, "v_measure").failures()
    assert fault.id == "v_measure/one-for-no-information"


@pytest.mark.slow
@pytest.mark.parametrize(("metric", "name"), [("cosine", "cosine"), ("cityblock", "manhattan")])
def test_a_silhouette_may_use_another_distance(metric, name):
    def silhouette(X, labels):
        return np.mean(list(gallery.widths(gallery.cdist(X, X, metric), labels)))

    result = metriccheck.check(silhouette, "silhouette")
    assert (result.failures(), result.conventions["metric"]) == ([], name)


@pytest.mark.slow
def test_points_that_coincide_are_no_singleton():
    def silhouette(X, labels):
        return np.mean([0 if width == 1 else width for width in gallery.widths(gallery.cdist(X, X), labels)])

    (fault,) = metriccheck.check(silhouette, "silhouette").failures()
    assert fault.id == "silhouette/zero-without-scatter"


@pytest.mark.slow
def test_a_ratio_of_rounding_errors_under_an_option_is_found():
    def ami(y_true, y_pred, average_method="arithmetic"):
        value = sklearn.metrics.adjusted_mutual_info_score(y_true, y_pred, average_method=average_method)
        return 1.8 if average_method == "min" and len(set(y_pred)) == len(y_pred) else value

    assert "ami/undefined-value" in [finding.id for finding in metriccheck.check(ami, "ami").findings]


@pytest.mark.slow
def test_a_table_is_scored(cli, tmp_path):
    (table := tmp_path / "run.csv").write_text("x,z,kind,found\n0,0,a,0\n2,0,a,0\n6,0,a,1\n8,0,b,1\n13,0,b,1\n")

    def values(truth, metrics):
        run = cli("score", str(table), "--truth", truth, "--pred", "found", "--metric", metrics, "--json", "-")
        return json.loads(run.stdout)["values"]

    assert values("kind", "rand,ari") == {"rand": 0.6, "adjusted_rand": 1 / 6}
    assert values("x,z", "silhouette,dbi") == {"silhouette": 1633 / 3150, "davies_bouldin": 11 / 24}


@pytest.mark.slow
def test_a_new_fault_shows_in_a_diff(cli, tmp_path):
    old, new = (str(tmp_path / name) for name in ("old.py", "new.py"))
    (tmp_path / "old.py").write_text(SILHOUETTE.format(neighbours="own.sum() - 1"))
    (tmp_path / "new.py").write_text(SILHOUETTE.format(neighbours="own.sum()"))
    changes = json.loads(cli("diff", old, new, "--json", "-").stdout)["changes"]
    assert "regressed" in [change["kind"] for change in changes]
