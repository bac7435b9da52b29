"""Functions of rankings are found, called in their own shape and judged. Their namesakes are left alone."""

import json

import pytest

import metriccheck
from families.ranking_gallery import FAULTY, OTHER, RIGHT
from metriccheck.catalogue.naming import Certainty, claim_of
from metriccheck.judge.recognition import is_meant_as
from metriccheck.judge.runner import Runner
from metriccheck.selection import select
from metriccheck.targets import InProcessTarget
from seeds import SEEDS

NDCG = """
import math

def ndcg_at_k(retrieved, relevant, k=10):
    gains = [1 / math.log2(rank + 2) for rank in range(k)]
    found = sum(gain for gain, doc in zip(gains, dict.fromkeys(retrieved)) if doc in relevant)
    return found / sum(gains[: {ideal}])
"""


def each(gallery):
    marks = [pytest.mark.slow if index % 18 != 1 else () for index in range(len(gallery))]
    entries = [pytest.param(*e, id=e[0].__name__, marks=mark) for e, mark in zip(gallery, marks, strict=True)]
    return pytest.mark.parametrize(("function", "metric", "expected"), entries)


def chosen(function):
    target = InProcessTarget(function)
    return [metric.name for _, metric in select(target, target.contents().subjects, []).jobs]


@pytest.mark.parametrize("seed", SEEDS)
@each(RIGHT)
def test_a_right_function_passes_with_its_conventions(function, metric, expected, seed):
    result = metriccheck.check(function, metric, seed=seed)
    assert result.failures() == []
    assert expected.items() <= result.conventions.items()


@each(FAULTY)
def test_a_fault_is_named(function, metric, expected):
    result = metriccheck.check(function, metric)
    assert f"{metric}/{expected}" in [finding.id for finding in result.findings]
    assert [finding.id for finding in result.failures()] in ([], [f"{metric}/{expected}"])


@pytest.mark.parametrize("function", OTHER, ids=lambda function: function.__code__.co_name)
def test_a_namesake_of_other_input_is_not_blamed(function):
    target, claim = InProcessTarget(function), claim_of(function.__name__)
    assert claim.certainty is not Certainty.PLAIN
    assert not is_meant_as(Runner(target, target.contents().subjects[0]), claim.metric)


def test_an_unknown_mistake_is_held_to_the_name():
    def mrr(ranked, relevant):
        return next((rank**-1.5 for rank, doc in enumerate(ranked, 1) if doc in relevant), 0.0)

    assert chosen(mrr) == ["mrr"]


def test_a_function_without_a_telling_name_is_known_by_its_values():
    def quality(retrieved, relevant, k):
        return len(set(retrieved[:k]) & set(relevant)) / len(relevant)

    assert chosen(quality) == ["recall_at_k"]


def test_precision_of_ids_is_not_that_of_labels():
    def precision(retrieved, relevant):
        return len(set(retrieved) & set(relevant)) / len(retrieved)

    assert chosen(precision) == ["precision_at_k"]


@pytest.mark.slow
def test_the_parts_of_a_result_are_not_taken_for_metrics_of_labels():
    def evaluate(retrieved, relevant, k=10):
        hits = len(set(retrieved[:k]) & set(relevant))
        return {"precision": hits / k, "recall": hits / len(relevant)}

    assert chosen(evaluate) == ["precision_at_k", "recall_at_k"]


def test_a_query_that_is_fed_whole_is_not_cut_into_batches():
    class HitRate:
        def __init__(self):
            self.hits = []

        def update(self, retrieved, relevant):
            self.hits.append(not set(retrieved[:5]).isdisjoint(relevant))

        def compute(self):
            return sum(self.hits) / len(self.hits)

    result = metriccheck.check(HitRate, "hit_rate")
    assert result.verdict == "conforms"
    assert any(reason.startswith("batches") for reason in result.left_out)


def test_a_table_is_scored_as_one_query(cli, tmp_path):
    (table := tmp_path / "run.csv").write_text("y_true,y_pred\n0,0.9\n1,0.8\n0,0.3\n1,0.1\n")
    run = cli("score", str(table), "--metric", "mrr,recall_at_k", "--option", "k=2", "--json", "-")
    assert json.loads(run.stdout)["values"] == {"mrr": 0.5, "recall_at_k": 0.5}


@pytest.mark.slow
def test_a_new_fault_shows_in_a_diff_and_against_a_baseline(cli, tmp_path):
    old, new, baseline = (str(tmp_path / name) for name in ("old.py", "new.py", "baseline.json"))
    (tmp_path / "old.py").write_text(NDCG.format(ideal="len(relevant)"))
    (tmp_path / "new.py").write_text(NDCG.format(ideal="k"))
    changes = json.loads(cli("diff", old, new, "--json", "-").stdout)["changes"]
    assert "regressed" in [change["kind"] for change in changes]
    cli("check", new, "--baseline", baseline, "--update")
    assert cli("check", new, "--baseline", baseline).returncode == 0
    assert cli("replay", baseline).returncode == 1
    (tmp_path / "new.py").write_text(NDCG.format(ideal="len(relevant)"))
    assert cli("replay", baseline).returncode == 0
