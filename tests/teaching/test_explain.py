import subprocess
import sys

import numpy as np
import pytest

import metricfixtures
from metriccheck.catalogue import METRICS
from metriccheck.teaching import explain, forest
from metriccheck.views.explain import page_text


@pytest.mark.parametrize("name", METRICS)
def test_a_page_says_what_the_catalogue_says(name):
    metric, page = METRICS[name], explain(name)
    text = " ".join(page_text(page, verbose=True).split())
    said = [metric.formula, metric.unit, metric.undefined, metric.lesson]
    said += [law.statement for law in metric.laws if law.relation] + [claim.statement for claim in metric.claims]
    assert [words for words in said if words not in text] == []
    assert "{" not in text
    derived = next(case for case in metricfixtures.cases(name) if "derivation" in case)
    assert float(page.example.result.split()[2].rstrip(",")) == derived["expected"][name]
    for claim, refutation in zip(metric.claims, page.refutations, strict=True):
        assert not claim.asserts(*(float(line.rpartition(" = ")[2]) for line in refutation.evidence))


def test_the_blow_up_is_plotted_from_the_reference():
    plot = explain("mape").plots()[1]
    textbook, floored = plot.lines.values()
    # The example is [1, 2, 4, 8] against [2, 2, 3, 5], so the first row adds 2/y to a sum over four rows.
    assert (textbook[0], floored[0]) == pytest.approx((0.5 / plot.x[0], 0.5 / 1e-7), rel=1e-6)


def test_the_forests_counterexamples_hold():
    def accuracies(ballots):
        voted = ballots.sum(axis=0) >= 2
        assert np.array_equal(voted, forest.vote(ballots))
        return np.mean(voted == forest.TRUTH), np.mean(ballots == forest.TRUTH, axis=1)

    vote, trees = accuracies(forest.APART)
    assert vote > trees.max()
    vote, trees = accuracies(forest.TOGETHER)
    assert vote < trees.max()
    vote, trees = accuracies(forest.OVERLAPPING)
    assert vote < trees.mean()


def test_the_command(cli):
    assert "r2([1, 2, 3], [3, 2, 1]) = -3" in cli("explain", "r2_score").stdout
    assert {*METRICS, "random_patches"} <= set(cli("explain").stdout.split())
    wrong = cli("explain", "mapee")
    assert wrong.returncode == 2 and "Did you mean mape?" in wrong.stderr


@pytest.mark.parametrize("name", ["mape", "forest"])
def test_explain_imports_nothing_heavy(name):
    command = [sys.executable, "-X", "importtime", "-m", "metriccheck", "explain", name]
    log = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    imported = {line.rpartition("|")[2].strip() for line in log.splitlines()}
    assert "numpy" in imported
    assert not imported & {"pandas", "sklearn", "scipy", "matplotlib", "hypothesis", "jinja2"}
