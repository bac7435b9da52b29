"""Compares the exact calibration errors, probabilistic scores and rankings with the libraries that define them.

The forecasts are those of models fitted to scikit-learn's breast cancer, digits and diabetes data. It needs
uncertainty-calibration, netcal, properscoring, scoringrules, mapie, gluonts and pytrec-eval-terrier.
"""

import statistics
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import calibration
import gluonts.evaluation.metrics
import mapie.metrics.regression
import netcal.metrics
import numpy as np
import properscoring
import pytrec_eval
import scoringrules
from sklearn import datasets, ensemble, linear_model, model_selection, preprocessing

import metricref
from metriccheck.scoring import score
from metriccheck.tables.trec import read_run

#: What is compared, our value and the library's.
Comparison = tuple[str, float, float]
#: trec_eval's measure, our metric and its k.
MEASURES = (
    *(("ndcg", "ndcg", None), ("ndcg_cut.10", "ndcg", 10), ("map", "map", None), ("map_cut.10", "map", 10)),
    *(("recip_rank", "mrr", None), ("P.10", "precision_at_k", 10), ("recall.10", "recall_at_k", 10)),
    *(("success.1", "hit_rate", 1), ("Rprec", "r_precision", None)),
)


def halves(load: Any) -> Any:
    X, y = load(return_X_y=True)
    return model_selection.train_test_split(preprocessing.scale(X), y, test_size=0.5, random_state=0)


def of_calibration() -> Iterator[Comparison]:
    for load in (datasets.load_breast_cancer, datasets.load_digits):
        X, X_test, y, y_test = halves(load)
        p = linear_model.LogisticRegression(C=0.1).fit(X, y).predict_proba(X_test)
        p = p[:, 1] if p.shape[1] == 2 else p
        ece, mce = metricref.expected_calibration_error, metricref.maximum_calibration_error
        yield "ece, uncertainty-calibration", ece(y_test, p, n_bins=15, closed="right"), calibration.get_ece(p, y_test)
        yield "ece, netcal", ece(y_test, p), netcal.metrics.ECE(10).measure(p, y_test)
        yield "mce, netcal", mce(y_test, p), netcal.metrics.MCE(10).measure(p, y_test)


def of_forecasts() -> Iterator[Comparison]:
    X, X_test, y, y_test = halves(datasets.load_diabetes)
    forest = ensemble.RandomForestRegressor(50, random_state=0).fit(X, y)
    members = np.column_stack([tree.predict(X_test) for tree in forest.estimators_])
    bounds, crps = np.quantile(members, [0.1, 0.9], axis=1).T, metricref.continuous_ranked_probability_score
    yield "crps, properscoring", crps(y_test, members), properscoring.crps_ensemble(y_test, members).mean()
    fair = scoringrules.crps_ensemble(y_test, members, estimator="fair").mean()
    yield "fair crps, scoringrules", crps(y_test, members, fair=True), fair
    winkler = scoringrules.interval_score(y_test, *bounds.T, 0.2).mean()
    yield "interval_score, scoringrules", metricref.interval_score(y_test, bounds, alpha=0.2), winkler
    (covered,) = mapie.metrics.regression.regression_coverage_score(y_test, bounds[:, :, None])
    yield "coverage, MAPIE", metricref.interval_coverage(y_test, bounds), covered
    gluon = gluonts.evaluation.metrics
    risk = gluon.quantile_loss(y_test, bounds[:, 1], 0.9) / gluon.abs_target_sum(y_test)
    yield "weighted_quantile_loss, GluonTS", metricref.weighted_quantile_loss(y_test, bounds[:, 1], alpha=0.9), risk


def of_rankings(folder: Path) -> Iterator[Comparison]:
    """Each of 100 digits retrieves its 200 nearest among the others. Whole distances give ties."""
    X, y = datasets.load_digits(return_X_y=True)
    qrels, run = {}, {}
    for query in range(100):
        distances = abs(X[100:] - X[query]).sum(axis=1)
        qrels[f"q{query}"] = {f"d{doc}": 1 + int(doc % 3) for doc in np.flatnonzero(y[100:] == y[query])}
        run[f"q{query}"] = {f"d{doc}": -float(distances[doc]) for doc in np.argsort(distances)[:200]}
    (folder / "qrels").write_text("".join(f"{q} 0 {d} {grade}\n" for q in qrels for d, grade in qrels[q].items()))
    (folder / "run").write_text("".join(f"{q} Q0 {d} 0 {value} l1\n" for q in run for d, value in run[q].items()))
    table = read_run(folder / "run", folder / "qrels")
    for measure, metric, k in MEASURES:
        by_query = pytrec_eval.RelevanceEvaluator(qrels, {measure}).evaluate(run)
        theirs = statistics.fmean(value for values in by_query.values() for value in values.values())
        yield f"{measure}, trec_eval", score(table, [metric], options={"k": k} if k else {}).values[metric], theirs


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        for what, ours, theirs in (*of_calibration(), *of_forecasts(), *of_rankings(Path(scratch))):
            print(f"{what:34} {ours:<22} differs by a relative {abs(theirs / ours - 1):.0e}")
