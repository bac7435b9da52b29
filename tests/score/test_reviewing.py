"""Groups, models, thresholds and tables of claims, against pandas, SciPy and scikit-learn."""

import json
import time
from functools import partial

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from sklearn import calibration, metrics

from metriccheck import UsageError
from metriccheck.scoring import claim_table, score
from metriccheck.scoring.budget import Budget
from metriccheck.tables import Request, read_table
from metriccheck.tables.grid import read_grid

RANDOM = np.random.default_rng(0)
ROWS = 120
FOLD, WEIGHT = np.arange(ROWS) % 7 % 4, RANDOM.integers(1, 4, ROWS)
_Y, _CLASS = RANDOM.lognormal(3, 0.5, ROWS), RANDOM.integers(0, 2, ROWS)
QUANTITIES = pd.DataFrame({"y": _Y, "a": RANDOM.normal(_Y, 3), "b": RANDOM.normal(_Y, 5), "fold": FOLD, "w": WEIGHT})
# Models called p0 and p1 must not be taken for the scores of the classes 0 and 1.
SCORES = pd.DataFrame(
    {"y": _CLASS, "fold": FOLD, "w": WEIGHT}
    | {name: RANDOM.normal(0.35 + 0.3 * _CLASS, 0.2).clip(0.1, 0.9).round(1) for name in ("p0", "p1")}
)
_SHARES = RANDOM.dirichlet([1, 1, 1], ROWS)
_ANIMALS = np.array(["cat", "dog", "eel"])
# Fold 0 has no cat.
CLASSES = pd.DataFrame(_SHARES, columns=list("uvx")).assign(y=_ANIMALS[RANDOM.integers(FOLD == 0, 3)], fold=FOLD)


def at_half(metric):
    return lambda y, p, **options: metric(y, p >= 0.5, **options)


OF_QUANTITIES = {
    "rmse": metrics.root_mean_squared_error,
    "mape": metrics.mean_absolute_percentage_error,
    "r2": metrics.r2_score,
}
OF_SCORES = {"roc_auc": metrics.roc_auc_score, "log_loss": metrics.log_loss, "f1": at_half(metrics.f1_score)}
RMSES = QUANTITIES.assign(square=(QUANTITIES.y - QUANTITIES.a) ** 2).groupby("fold").square.mean() ** 0.5


@pytest.fixture
def scored(tmp_path):
    def run(frame, pred, by=None, each=False, weight=None, **arguments):
        frame.to_csv(tmp_path / "t.csv", index=False)
        return score(read_table(tmp_path / "t.csv", Request("y", pred, weight, by=by, each=each)), **arguments)

    return run


@pytest.mark.parametrize(
    ("frame", "models", "peers", "threshold"),
    [(QUANTITIES, "a,b", OF_QUANTITIES, None), (SCORES, "p0,p1", OF_SCORES, 0.5)],
)
def test_groups_and_models_agree_with_pandas(scored, frame, models, peers, threshold):
    record = scored(frame, models, "fold", True, "w", names=list(peers), threshold=threshold, resamples=0).to_json()
    assert list(record["models"]) == models.split(",")
    for column, model in record["models"].items():
        assert [(g["key"], g["rows"]) for g in model["groups"]] == [
            ({"fold": str(fold)}, rows) for fold, rows in frame.groupby("fold").size().items()
        ]
        for name, peer in peers.items():
            folds = pd.Series([peer(g.y, g[column], sample_weight=g.w) for _, g in frame.groupby("fold")])
            ours = [model["values"][name], model["mean"][name], model["sd"][name]]
            assert ours == pytest.approx(
                [peer(frame.y, frame[column], sample_weight=frame.w), folds.mean(), folds.std()], 1e-12
            )
            assert [group["values"][name] for group in model["groups"]] == pytest.approx(list(folds), 1e-12)


def test_a_fold_that_lacks_a_class(scored):
    result, first = scored(CLASSES, "u,v,x", "fold"), CLASSES[CLASSES.fold == 0]
    shares = first[list("uvx")].to_numpy()
    assert result.values["accuracy"] == np.mean(_ANIMALS[_SHARES.argmax(axis=1)] == CLASSES.y)
    assert result.groups[0].values["log_loss"] == pytest.approx(metrics.log_loss(first.y, shares, labels=_ANIMALS))
    assert result.groups[0].values["f1"] == pytest.approx(
        metrics.f1_score(first.y, _ANIMALS[shares.argmax(axis=1)], average="macro")
    )
    assert result.mean["roc_auc"] is None
    assert any(w.metrics == ["roc_auc"] and "1 of 4 groups" in w.text and "fold 0" in w.text for w in result.warnings)


def test_a_group_names_the_line_of_the_file(scored):
    frame = pd.DataFrame({"y": [1.5, 2, 3, 0], "p": 1, "site": list("abab")})
    assert "line 5" in scored(frame, "p", "site").groups[1].undefined["mape"]


def test_each_query_is_a_group(scored):
    frame = QUANTITIES.assign(y=WEIGHT - 1)
    peer = np.mean([metrics.ndcg_score([g.y], [g.a]) for _, g in frame.groupby("fold")])
    assert scored(frame, "a", "fold", names=["ndcg"]).mean["ndcg"] == pytest.approx(peer)


def test_labels_follow_the_class_of_the_column(scored):
    frame = pd.DataFrame({"y": ["ham", "spam", "ham", "ham"], "p_ham": [0.9, 0.6, 0.2, 0.3]})
    assert scored(frame, "p_ham", names=["recall"], threshold=0.5).values == {"recall": 1 / 3}
    both = frame.assign(p_spam=1 - frame.p_ham)
    assert scored(both, "p_spam,p_ham", names=["accuracy"]).values == {"accuracy": 0.25}
    assert scored(both, "p_spam,p_ham", names=["recall"], threshold=0.3).values == {"recall": 1}


def test_a_threshold_is_never_assumed_or_ignored(scored):
    assert "--threshold" in scored(SCORES, "p1", names=["f1"]).undefined["f1"]
    with pytest.raises(UsageError, match="none of these metrics takes labels"):
        scored(SCORES, "p1", names=["roc_auc"], threshold=0.5)
    with pytest.raises(UsageError, match="for two classes"):
        scored(QUANTITIES, "a", threshold=0.5)


def _mae(y, p):
    return np.mean(abs(y - p))


def _accuracy(y, p):
    return np.mean(y == p)


@pytest.mark.parametrize(
    ("frame", "name", "peer"),
    [
        (QUANTITIES, "mae", _mae),
        (pd.DataFrame({"y": CLASSES.y, "a": _ANIMALS[FOLD % 3], "b": _ANIMALS[WEIGHT - 1]}), "accuracy", _accuracy),
    ],
)
def test_the_bootstrap_is_scipys_paired_one(scored, frame, name, peer):
    columns = [frame[column].to_numpy() for column in "yab"]
    run = partial(scored, frame, "a,b", each=True, names=[name], resamples=100)

    def gap(rows):
        y, a, b = (column[rows] for column in columns)
        return peer(y, b) - peer(y, a)

    theirs = stats.bootstrap([np.arange(ROWS)], gap, n_resamples=100, method="percentile", rng=np.random.default_rng(3))
    (ours,) = run(seed=3).differences
    assert [ours.difference, ours.low, ours.high] == pytest.approx([gap(np.arange(ROWS)), *theirs.confidence_interval])
    assert run(seed=4).differences != [ours]


def test_no_interval_rests_on_a_part_of_the_resamples(scored):
    frame = pd.DataFrame({"y": [1] + [0] * 9, "a": np.linspace(0.1, 0.9, 10), "b": np.linspace(0.9, 0.1, 10)})
    (found,) = scored(frame, "a,b", each=True, names=["roc_auc"], resamples=50).differences
    assert (found.difference, found.low) == (1, None) and "no interval" in found.note


@pytest.mark.parametrize(
    ("figure", "verdict", "explanation"),
    [
        (f"{RMSES.mean():.4f}", "right", None),
        (f"{RMSES.mean():.3f}±{RMSES.std():.3f}", "right", None),
        (f"{RMSES.mean():.3f} ({RMSES.std():.3f})", "right", None),
        (f"{RMSES.mean():.2f} +/- {RMSES.std(ddof=0):.2f}", "convention", "population-sd"),
        (f"{RMSES.mean():.3f}±{RMSES.sem():.3f}", "convention", "standard-error"),
        (f"{(RMSES**2).mean():.5f}±{(RMSES**2).std():.3f}", "mistake", "is-mse"),
        (f"{RMSES.mean():.5f}±0.0123", "unexplained", None),
    ],
)
def test_a_figure_may_be_a_mean_over_folds(scored, figure, verdict, explanation):
    (claim,) = scored(QUANTITIES, "a", "fold", names=["rmse"], claims=[("rmse", figure)]).claims
    assert claim.verdict == verdict
    assert explanation in [found.id for found in claim.explanations] if explanation else not claim.explanations


def test_a_spread_is_never_passed_unseen(scored):
    with pytest.raises(UsageError, match="--by"):
        scored(QUANTITIES, "a", claims=[("rmse", "3±1")])


def test_a_strict_threshold_is_a_convention(scored):
    figure = f"{metrics.f1_score(SCORES.y, SCORES.p1 > 0.5):.4f}"
    (claim,) = scored(SCORES, "p1", names=["f1"], claims=[("f1", figure)], threshold=0.5).claims
    assert (claim.verdict, [found.id for found in claim.explanations]) == ("convention", ["strict-threshold"])


@pytest.mark.parametrize(
    "text",
    [
        "Model,RMSE,MAE,Remarks\na,0.50,-,see page 3\nb,,1.5±0.1\n",
        "Table 2\n\n| Method | RMSE ↓ | MAE |\n|---|--:|:-:|\n| a | **0.50** | |\n| b | – | 1.5±0.1 |\n",
        "metric;a;b\r\nRMSE;0,50;\r\nMAE;;1,5±0,1\r\n",
        "model\tmetric\tvalue\na\tRMSE\t0.50\nb\tMAE\t1.5±0.1\n",
        "model,metric,mean,std\na,RMSE,0.50,\nb,MAE,1.5,0.1\n",
        ",a,b\nRMSE,0.50,\nMAE,,1.5±0.1\n",
        "a:RMSE=0.50\nb: MAE = 1.5±0.1\n",
        '{"model": "a", "RMSE": 0.50}\n{"model": "b", "MAE": "1.5±0.1"}\n',
    ],
)
def test_layouts_of_claims(tmp_path, text):
    (tmp_path / "claims").write_text(text, encoding="utf-8")
    claims = claim_table.claims_in("claims", read_grid(tmp_path / "claims"), [])
    assert [claim[:3] for claim in claims] == [("RMSE", "0.50", "a"), ("MAE", "1.5±0.1", "b")]


def test_a_heading_states_its_options_and_a_row_its_group(scored, tmp_path):
    first = SCORES[SCORES.fold == 1]
    macro, recall = (
        metrics.f1_score(SCORES.y, SCORES.p1 >= 0.5, average="macro"),
        (first.p1[first.y == 1] >= 0.5).mean(),
    )
    (tmp_path / "c").write_text(
        f"fold,F1 (macro),Recall (%),Time\nall,{macro:.5f},,3\n1,,{100 * recall:.2f},\n9,0.5,,\n"
    )
    claims = claim_table.claims_in("c", read_grid(tmp_path / "c"), ["fold"])
    result = scored(SCORES, "p1", "fold", names=["f1"], claims=claims, threshold=0.5)
    assert [claim.verdict for claim in result.claims] == ["right", "unchecked", "right", "unchecked"]


def test_a_step_that_never_ends_leaves_time_for_the_next():
    def endless():
        while True:
            time.process_time()

    budget = Budget(0.1)
    assert (budget.run(lambda: 1), budget.fell_short) == (1, False)
    assert (budget.run(endless), budget.run(lambda: 2), budget.fell_short) == (None, 2, True)


def test_a_search_that_is_cut_short_says_so(scored, monkeypatch):
    monkeypatch.setattr(claim_table, "_SEARCH_TIME", 0)
    (claim,) = scored(QUANTITIES, "a", claims=[("rmse", "0.123456")]).claims
    assert claim.verdict == "unexplained" and "Others were left out" in claim.summary


def test_a_long_table_of_labels_is_searched_by_its_distinct_rows(scored):
    frame = pd.DataFrame({"y": np.tile(WEIGHT, 150), "p": np.tile(FOLD % 3 + 1, 150)})
    precision, recall, *_ = metrics.precision_recall_fscore_support(WEIGHT, FOLD % 3 + 1, average="macro")
    (claim,) = scored(frame, "p", names=["f1"], claims=[("f1", f"{2 / (1 / precision + 1 / recall):.9f}")]).claims
    assert [found.id for found in claim.explanations] == ["f-of-averages"]


def test_the_pictures_show_the_values(scored):
    result = scored(SCORES.assign(p1=SCORES.p1 + 0.01), "p1", threshold=0.5)
    roc, precision_recall, reliability, confusion = result.pictures()
    assert metrics.auc(*roc.lines[""]) == pytest.approx(result.values["roc_auc"])
    assert metrics.auc(*precision_recall.lines[""]) == pytest.approx(result.values["average_precision"])
    assert np.allclose(
        reliability.lines[""][::-1],
        calibration.calibration_curve(SCORES.y, SCORES.p1 + 0.01, n_bins=10, strategy="uniform"),
    )
    assert np.array_equal(confusion.counts, metrics.confusion_matrix(SCORES.y, SCORES.p1 >= 0.5))
    (residuals,) = scored(QUANTITIES, "a").pictures()
    assert np.array_equal(residuals.points.y, QUANTITIES.y - QUANTITIES.a)
    (huge,) = scored(pd.DataFrame({"y": [1e308, 0.5], "a": [-1e308, 1]}), "a").pictures()
    assert huge.points.y[0] == pytest.approx(2e8) and "units of 1e+300" in huge.caption


@pytest.mark.slow
def test_the_command_judges_a_whole_table(cli, tmp_path):
    QUANTITIES.to_csv(tmp_path / "t.csv", index=False)
    command = ("score", "t.csv", "--each", "a,b", "--by", "fold", "--resamples", 20, "--claims", "paper.csv")
    right = f"model,rmse\nA,{RMSES.mean():.2f}±{RMSES.std():.2f}\n"
    (tmp_path / "paper.csv").write_text(right, encoding="utf-8")
    done = cli(*command, "--json", "out.json", "--html", "page.html")
    record, page = json.loads((tmp_path / "out.json").read_text()), (tmp_path / "page.html").read_text()
    assert (done.returncode, record["claims"][0]["model"], record["bootstrap"]["resamples"]) == (0, "A", 20)
    assert "b − a" in done.stdout and page.count("<img") == 2 and "<script" not in page
    for row, status in (("other,1.0", 2), ("b,0.123456", 1)):
        (tmp_path / "paper.csv").write_text(right + row, encoding="utf-8")
        assert cli(*command).returncode == status
    assert "overwrite" in cli(*command, "--html", "paper.csv").stderr
