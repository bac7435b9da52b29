import json

import numpy as np
import pytest
from sklearn import metrics

import metricfixtures
from metriccheck import UsageError
from metriccheck.catalogue import METRICS
from metriccheck.scoring import score
from metriccheck.tables import Request, read_table

CARS = next(case for case in metricfixtures.cases("rmse") if case["expected"]["rmse"] == 3.2683515153304166)
Y, P = np.array(CARS["y_true"], float), np.array(CARS["y_pred"])


def write(path, **columns):
    rows = zip(*(np.asarray(values).tolist() for values in columns.values()), strict=True)
    path.write_text("\n".join(",".join(map(str, row)) for row in (columns, *rows)) + "\n")
    return path


@pytest.fixture
def scored(tmp_path):
    def run(y, p, w=None, **arguments):
        weights = {} if w is None else {"w": w}
        path = write(tmp_path / "t.csv", y=y, p=p, **weights)
        return score(read_table(path, Request("y", "p", "w" if weights else None)), **arguments)

    return run


def test_the_command_on_auto_mpg(cli, tmp_path):
    write(tmp_path / "cars.csv", y=Y, y_pred=P)
    done = cli("score", "cars.csv", "--truth", "y", "--pred", "y_pred", "--claim", "mape=11.65", "--json", "out.json")
    record = json.loads((tmp_path / "out.json").read_text())
    assert (done.returncode, record["schema"], record["rows"], record["warnings"]) == (0, 1, 392, [])
    assert (record["values"]["rmse"], record["values"]["r2"]) == (3.2683515153304166, 0.8241994699119172)
    assert "3.2683515153304166" in done.stdout and "percent" in done.stdout


def test_exit_statuses_and_text_that_stays_text(cli, tmp_path):
    write(tmp_path / "t.csv", **{"[red]y\x1b[2J": [0, 2.5], "p": [1, 2]})
    false_claim = cli("score", "t.csv", "--claim", "mae=0.123456")
    assert false_claim.returncode == 1
    assert "[red]y" in false_claim.stdout and "\x1b" not in false_claim.stdout
    assert "overwrite" in cli("score", "t.csv", "--json", "./t.csv").stderr
    nothing = cli("score", "t.csv", "--metric", "mape", "--json", "-")
    assert (nothing.returncode, json.loads(nothing.stdout)["values"]) == (2, {"mape": None})


def test_the_columns_choose_the_metrics(scored):
    y, p, w = [0, 1, 1, 0, 1], [0.2, 0.9, 0.4, 0.6, 0.7], [1, 2, 0.5, 3, 1]
    assert scored(y, p, w).values == pytest.approx(
        {
            "roc_auc": metrics.roc_auc_score(y, p, sample_weight=w),
            "average_precision": metrics.average_precision_score(y, p, sample_weight=w),
            "log_loss": metrics.log_loss(y, p, sample_weight=w),
            "brier": metrics.brier_score_loss(y, p, sample_weight=w),
        }
    )
    y, p = list("abcabcaa"), list("abcbbcca")
    assert scored(y, p).values["f1"] == pytest.approx(metrics.f1_score(y, p, average="macro"))
    assert {"accuracy", "mae"} <= scored([1, 2, 3, 4], [1, 3, 3, 5]).values.keys()
    assert list(scored(Y, P).values) == ["mse", "rmse", "mae", "mape", "r2"]


def test_the_positive_class_is_stated_and_can_be_chosen(scored):
    y, p = ["ham", "spam", "spam", "spam"], ["ham", "ham", "spam", "spam"]
    usual, chosen = scored(y, p), scored(y, p, options={"pos_label": "ham"})
    assert (usual.options["precision"], usual.values["precision"]) == ({"pos_label": "spam"}, 1)
    assert chosen.values["precision"] == 0.5
    assert scored(y, [0.9, 0.1, 0.2, 0.3], options={"pos_label": "ham"}).values["roc_auc"] == 1


def test_one_column_for_each_class(tmp_path):
    y, table = [0, 1, 2, 1], np.array([[0.5, 0.25, 0.25], [0.1, 0.2, 0.7], [0.2, 0.2, 0.6], [0.3, 0.6, 0.1]])
    path = write(tmp_path / "t.csv", y=y, **dict(zip("abc", table.T, strict=True)))
    values = score(read_table(path, Request("y", "a,b,c"))).values
    assert values["log_loss"] == pytest.approx(metrics.log_loss(y, table))
    assert values["roc_auc"] == pytest.approx(metrics.roc_auc_score(y, table, multi_class="ovr"))


def test_an_undefined_metric_loses_no_other(scored):
    result = scored([2.5, 0, 4], [2, 1, 4])
    assert (result.values["mape"], result.values["mae"]) == (None, 0.5)
    assert "line 3" in result.undefined["mape"]


def test_large_integers_give_exact_errors(scored):
    assert scored([2**62 + 1, 2**62 + 5], [2**62, 2**62 + 2], names=["mae"]).values == {"mae": 2}


def test_nothing_is_assumed_or_ignored(scored):
    result = scored(Y, P, np.ones(len(Y)), names=["max_error", "mase"])
    assert "--weight" in result.undefined["max_error"] and "--train" in result.undefined["mase"]
    assert "n_features" in scored(Y, P, names=["adjusted_r2"]).undefined["adjusted_r2"]
    with pytest.raises(UsageError, match="option alhpa"):
        scored(Y, P, names=["pinball"], options={"alhpa": 0.1})


@pytest.mark.parametrize(
    ("y", "p"),
    [
        ([1.5, 2, 0], [1, -2, 3.5]),
        ([0, 1, 1], [1, 1, 0]),
        ([0, 1, 1], [0.2, 0.7, 1]),
        (list("aba"), list("abc")),
        (list("aba"), [0.1, 0.5, 0.7]),
        ([0, 1, 1], list("abc")),
        ([1e308, -1e308, 1e-320], [-1e308, 1e308, 1]),
        ([10**30 + 1, 2, 3, 4], [1, 2.5, 3, 4]),
        ([3], [3]),
    ],
)
def test_every_metric_gives_a_value_or_a_reason(scored, y, p):
    for result in (scored(y, p, names=list(METRICS)), scored(y, p)):
        assert {name for name, value in result.values.items() if value is None} == result.undefined.keys()
        assert json.dumps(result.to_json(), allow_nan=False)


@pytest.mark.parametrize(
    ("y", "p", "warning", "metric", "lines"),
    [
        (np.r_[Y[:9], 1e-3, Y[10:]], P, "dominant-rows", "mape", [11]),
        (Y, np.r_[P[:-1], 999], "dominant-rows", "rmse", [393]),
        (1000 + Y / 1e4, 1000 + P / 1e4, "nearly-constant-target", "r2", []),
        (Y, P / 3, "worse-than-constant", "r2", []),
        (np.r_[Y, Y.sum()], np.r_[P, P.sum()], "total-row", "mae", [394]),
        (list("aabbcc"), list("aabbba"), "absent-class", "f1", []),
        ([1, 1, 1], [0.2, 0.7, 0.9], "absent-class", "brier", []),
        (["no", "yes", "Yes."], ["no", "yes", "yes"], "label-spelling", "accuracy", []),
        ([0] * 18 + [1, 1], [0] * 17 + [1, 0, 1], "majority-class", "accuracy", []),
    ],
)
def test_a_misleading_value_is_flagged(scored, y, p, warning, metric, lines):
    assert [w.lines for w in scored(y, p).warnings if w.id == warning and metric in w.metrics] == [lines]


def test_a_row_without_weight_dominates_nothing(scored):
    assert not scored(np.r_[1e-9, Y[1:]], P, np.r_[0, np.ones(len(Y) - 1)]).warnings


@pytest.mark.parametrize(
    ("name", "figure", "verdict", "explanation"),
    [
        ("rmse", "3.27", "right", None),
        ("mape", "11.65%", "right", None),
        ("mae", "2.505389297378334", "right", None),
        ("mape", "11.65", "convention", "percent"),
        ("rmse", "3.268351", "convention", "cut-off"),
        ("rmse", f"{np.sqrt(np.sum((Y - P) ** 2) / 391):.7f}", "mistake", "n-minus-one"),
        ("rmse", "10.68212", "mistake", "is-mse"),
        ("mape", f"{100 * np.mean(abs(Y - P) / P):.5f}", "mistake", "divided-by-prediction+percent"),
        ("mse", f"{np.mean((Y[:, None] - P) ** 2):.4f}", "mistake", "broadcasting"),
        ("rmse", "3.273", "ambiguous", "n-minus-one"),
        ("rmse", "3.270000", "unexplained", None),
    ],
)
def test_claims(scored, name, figure, verdict, explanation):
    (claim,) = scored(Y, P, names=[name], claims=[(name, figure)]).claims
    found = [explanation.id for explanation in claim.explanations]
    assert claim.verdict == verdict
    assert explanation in found if explanation else not found


def test_a_claim_where_the_textbook_has_no_value(scored):
    y, p = [0, 2, 4.5], [1, 3, 4]
    (claim,) = scored(y, p, claims=[("mape", f"{metrics.mean_absolute_percentage_error(y, p):.6g}")]).claims
    assert claim.verdict == "convention" and "cannot tell them apart" in claim.summary
    assert "max(|y|, 2.22045e-16)" in claim.explanations[0].text


def test_a_claim_under_another_average(scored):
    y, p = list("abcabcaaab"), list("abcbbccaac")
    (claim,) = scored(y, p, claims=[("f1", f"{metrics.f1_score(y, p, average='weighted'):.6f}")]).claims
    assert [explanation.text for explanation in claim.explanations] == ["weighted average"]
