"""The references beside their authorities, on real data, and the counts of pairs beside a look at every pair."""

import numpy as np
import pytest
from scipy import special, stats
from sklearn import datasets, metrics

import metricfixtures
import metricref
import oracle
from metricref.concordant import inversions

MPG = metricfixtures.case("auto-mpg")
CARS = metricfixtures.dataset("auto_mpg")
COLUMNS = {"fitted": (MPG["y_true"], MPG["y_pred"]), "tied": (CARS["cylinders"], CARS["mpg"])}


def near(value):
    return pytest.approx(value, rel=1e-13)


@pytest.mark.parametrize("columns", COLUMNS.values(), ids=COLUMNS)
def test_scipy_agrees_on_auto_mpg(columns):
    y, p = map(np.array, columns)
    assert metricref.pearson_correlation(y, p) == near(stats.pearsonr(y, p)[0])
    assert metricref.spearman_correlation(y, p) == near(stats.spearmanr(y, p)[0])
    for variant in "bc":
        assert metricref.kendall_tau(y, p, variant=variant) == near(stats.kendalltau(y, p, variant=variant)[0])
    assert metricref.concordance_index(y, p) == near((stats.somersd(y, p).statistic + 1) / 2)
    assert metricref.huber_loss(y, p, delta=2.5) == near(special.huber(2.5, y - p).mean())


def test_scikit_learn_agrees_on_its_tumours():
    features, benign = datasets.load_breast_cancer(return_X_y=True)
    y, p = 1 - benign, (features[:, 0] > 14).astype(int)
    ratios = metricref.positive_likelihood_ratio(y, p), metricref.negative_likelihood_ratio(y, p)
    assert ratios == near(metrics.class_likelihood_ratios(y, p))
    assert metricref.specificity_score(y, p) == near(metrics.recall_score(y, p, pos_label=0))
    assert metricref.negative_predictive_value(y, p) == near(metrics.precision_score(y, p, pos_label=0))


@pytest.mark.parametrize("rows", [0, 1, 2, 32, 33, 64, 65, 257, 1001])
def test_inversions_are_counted_at_any_length(rows):
    for distinct in (3, 2**40):
        levels = np.random.default_rng(rows).integers(0, distinct, rows)
        assert inversions(levels) == np.triu(levels[:, None] > levels).sum()


@pytest.mark.parametrize("rows", [2, 3, 5, 9, 40, 70])
def test_censored_pairs_are_the_oracle_s(rows):
    random = np.random.default_rng(rows)
    for distinct in (3, 8, 1000):
        times, scores = random.integers(1, distinct, (2, rows)).tolist()
        times[0], event = 0, [1, *random.integers(0, 2, rows - 1).tolist()]
        for higher in ("longer", "riskier"):
            expected = oracle.value("concordance_index", times, scores, event=event, higher=higher)
            assert metricref.concordance_index(times, scores, event=event, higher=higher) == expected


@pytest.mark.parametrize(
    ("event", "error", "words"),
    [
        ([1, 2, 0], metricref.InvalidInputError, "2 in row 1"),
        ([1, 0], metricref.InvalidInputError, "row 2 has no partner"),
        ([[1, 0]] * 3, metricref.InvalidInputError, "one value for each row"),
        ([0, 0, 1], metricref.UndefinedMetricError, "no comparable pairs"),
    ],
)
def test_unusable_events_are_refused(event, error, words):
    with pytest.raises(error, match=words):
        metricref.concordance_index([1, 2, 3], [1, 3, 2], event=event)
