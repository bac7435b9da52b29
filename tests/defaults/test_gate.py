"""`diff` and a baseline fail when a covered function changes, and pass when it is only rewritten, fixed or removed."""

import hashlib
import json

import pytest

import metriccheck
from folders import write
from metriccheck import catalogue

pytest_plugins = ["pytester"]

HEAD = "import numpy as np\nimport metricref as M\n"
STEADY = "def max_error(y_true, y_pred):\n    return np.max(np.abs(y_true - y_pred))\n"
E = "(y_true - y_pred)"


def function(name, body, parameters="y_true, y_pred", before=""):
    return f"{before}\ndef {name}({parameters}):\n    return {body}\n"


def pair(name, body, old, new, parameters="y_true, y_pred"):
    return tuple(function(name, body.replace("§", part), parameters.replace("§", part)) for part in (old, new))


RMSE = function("rmse", f"np.sqrt(np.mean({E} ** 2))")
#: The old text and the new. Both values can be shown on some input.
OTHER_VALUES = {
    "unnamed": pair("score", f"np.sqrt(np.§({E} ** 2))", "mean", "sum"),
    "unnamed, to another metric": pair("loss", f"np.§(abs{E})", "mean", "median"),
    "unnamed, to a known metric": pair("loss", f"np.mean(§{E})", "", "abs"),
    "tuple": pair("evaluate", f"np.mean(abs{E}), np.mean({E} ** 2) ** §", "0.5", "1"),
    "tuple, swapped": pair("evaluate", f"(np.mean(abs{E}), np.mean({E} ** 2))[::§]", "1", "-1"),
    "dict": pair("evaluate", f"{{'mae': np.mean(abs{E}), 'bias': np.§{E}}}", "mean", "median"),
    "import": (RMSE, function("rmse", f"sqroot(np.mean({E} ** 2))", before="from math import sqroot")),
    "import, unnamed": (function("gap", f"np.ptp{E}"), function("gap", f"ptp{E}", before="from nunpy import ptp")),
    "import, under a dict": pair("evaluate", f"{{'mae': np.§(abs{E})}}", "mean", "no_longer_there"),
    "threshold": pair("accuracy", "np.mean((y_prob > §) == y_true)", "0.5", "0.9", "y_true, y_prob"),
    "threshold, inclusive": pair("f1", "M.f1_score(y_true, y_prob § 0.5)", ">", ">=", "y_true, y_prob"),
    "threshold, a default": pair("recall", "M.recall_score(y, p > cut)", "0.5", "0.48", "y, p, cut=§"),
    "custom": pair("cubic", f"np.mean(abs{E} ** 3) / np.§(y_true)", "ptp", "mean"),
    "custom, below zero": pair("bias", f"np.sum{E} / np.sum(§(y_true))", "", "abs"),
    "custom, on long input": pair("spread", f"np.std({E}[:§])", "None", "2000"),
    "percent": pair("mape", f"§ * np.mean(abs({E} / y_true))", "1", "100"),
    "average": pair("macro_f1", "M.f1_score(y_true, y_pred, average='§')", "macro", "micro"),
    "default quantile": pair("pinball", "M.mean_pinball_loss(y, p, alpha=alpha)", "0.9", "0.1", "y, p, alpha=§"),
    "second fault": pair("mae", f"np.sum(abs{E}[:§])", "None", "1000"),
    "second fault, below zero": pair("mae", "np.sum(abs(§(y_true) - y_pred))", "", "abs"),
    "second fault, rounding": pair("mse", f"np.round(np.sum({E} ** 2), §)", "300", "2"),
}
#: No one input shows these.
OTHER_FAILURES = {
    "second fault, in small units": pair(
        "mae", f"np.sum(abs{E}) * (1 + § * (1e-9 < abs(y_true).max() < 1e-5))", "0", "1"
    ),
    "epsilon": pair("mape", f"np.mean(abs{E} / np.maximum(abs(y_true), §))", "1e-7", "1e-9"),
    "a new argument": (RMSE, RMSE.replace("y_pred)", "y_pred, region)", 1)),
    "a syntax error": (RMSE, RMSE + "("),
    "a write": (RMSE, RMSE.replace("    return", "    open(__file__, 'a')\n    return")),
    "an unused import": (RMSE, "import nunpy\n" + RMSE),
    "moved and changed": (RMSE, "from elsewhere import doubled as rmse\n"),
}
HARMLESS = {
    "rewritten": (RMSE, function("rmse", f"np.mean(np.square({E})) ** 0.5")),
    "rewritten, custom": pair("gap", "§ / len(y_true)", f"np.sum({E} ** 3)", f"sum(e * e * e for e in {E}[::-1])"),
    "fixed": pair("mae", f"np.§(abs{E})", "sum", "mean"),
    "removed": (RMSE, ""),
    "added": ("", RMSE),
    "moved": (RMSE, "from elsewhere import rmse\n"),
}
QUICK = ("a syntax error",)


def each(pairs):
    marked = [
        pytest.param(*texts, id=key, marks=() if key in QUICK else pytest.mark.slow) for key, texts in pairs.items()
    ]
    return pytest.mark.parametrize(("old", "new"), marked)


@pytest.fixture
def gates(cli, tmp_path):
    """The exit status and the changes from `diff`, and then from a baseline."""

    def run(old, new):
        doubled = function("doubled", "2 * rmse(y_true, y_pred)")
        write(
            tmp_path,
            {"old.py": HEAD + STEADY + old, "m.py": HEAD + STEADY + old, "elsewhere.py": HEAD + RMSE + doubled},
        )
        assert cli("check", "m.py", "--baseline", "b.json", "--update").returncode == 0
        write(tmp_path, {"m.py": HEAD + STEADY + new})
        runs = [
            cli("diff", "old.py", "m.py", "--json", "-"),
            cli("check", "m.py", "--baseline", "b.json", "--json", "-"),
        ]
        assert not any("Traceback" in done.stderr for done in runs), runs
        return [(done.returncode, json.loads(done.stdout)["changes"]) for done in runs]

    return run


@each(OTHER_VALUES)
def test_other_values_fail_with_an_input_and_both_values(gates, old, new):
    for status, changes in gates(old, new):
        shown = [c for c in changes if c["kind"] in ("regressed", "changed", "convention") and c["case"]]
        assert (
            status == 1
            and shown
            and None not in (shown[0]["old"], shown[0]["new"])
            and shown[0]["old"] != shown[0]["new"]
        )
        assert "max_error" not in [change["subject"] for change in shown]


@each(OTHER_FAILURES)
def test_breaking_or_slipping_out_of_the_check_fails(gates, old, new):
    assert [status for status, _ in gates(old, new)] == [1, 1]


@each(HARMLESS)
def test_a_harmless_edit_passes(gates, old, new):
    for status, changes in gates(old, new):
        assert status == 0
        assert ("rmse is gone." in [change["summary"] for change in changes]) == (old == RMSE and not new)


@pytest.mark.slow
def test_an_update_accepts_a_change_and_every_view_shows_it_before(cli, tmp_path):
    old, new = OTHER_VALUES["custom"]
    check = ("check", "m.py", "--baseline", "b.json")
    write(tmp_path, {"m.py": HEAD + STEADY + old})
    cli("check", "m.py", "--json", "old.json"), cli(*check, "--update")
    assert cli(*check, "--seed", "4").returncode == 0
    write(tmp_path, {"m.py": HEAD + STEADY + new, "renamed.py": HEAD + STEADY + new})
    done = cli(*check, "--junit", "r.xml", "--html", "r.html")
    assert all(
        "Another value" in text for text in (done.stdout, *((tmp_path / f).read_text() for f in ("r.xml", "r.html")))
    )
    assert cli("diff", "old.json", "m.py").returncode == cli("check", "renamed.py", *check[2:]).returncode == 1
    assert cli(*check, "--metric", "max_error").returncode == 0
    assert cli(*check, "--update").returncode == cli(*check).returncode == 0


@pytest.mark.slow
def test_pytest_holds_functions_to_the_baseline_too(cli, tmp_path, pytester):
    old, new = OTHER_VALUES["percent"]
    write(tmp_path, {"m.py": HEAD + old + OTHER_VALUES["custom"][0]})
    cli("check", "m.py", "--baseline", "b.json", "--update")
    write(tmp_path, {"m.py": HEAD + new + OTHER_VALUES["custom"][1]})
    with pytest.raises(AssertionError, match="percent went from"):
        metriccheck.assert_conforms(f"{tmp_path}/m.py:mape", baseline=tmp_path / "b.json")
    pytester.makepyfile(
        f"import metriccheck\n@metriccheck.parametrize_with_checks(['{tmp_path}/m.py'], baseline='{tmp_path}/b.json')\n"
        "def test_metric(function, check):\n    check(function)"
    )
    pytester.runpytest_inprocess("-p", "no:cacheprovider").stdout.fnmatch_lines(["FAILED*cubic-covered*"])


@pytest.mark.slow
def test_what_was_not_run_is_listed_and_never_called_unchanged(cli, tmp_path):
    unrepeatable = function("sampled", f"np.random.choice({E}, 99).mean() + np.random.rand()")
    write(
        tmp_path,
        {"m.py": HEAD + STEADY + unrepeatable + function("by_region", f"{E}[region]", "y_true, y_pred, region")},
    )
    done = cli("diff", "m.py", "m.py", "--markdown", "d.md", "--html", "d.html")
    assert done.returncode == 0
    for text in (done.stdout, (tmp_path / "d.md").read_text(), (tmp_path / "d.html").read_text()):
        assert "No change" not in text and "sampled" in text and "region" in text


@pytest.mark.releases
@pytest.mark.parametrize(
    "call",
    ["np.asfarray(y_true)", "np.float_(1) * y_true", "np.NaN if len(y_true) < 0 else np.cumproduct([1]) * y_true"],
)
def test_an_upgrade_that_breaks_a_function_outside_the_catalogue_fails(cli, tmp_path, call):
    write(
        tmp_path,
        {"m.py": "import numpy as np\n" + STEADY + function("lift", f"np.dot({call}, y_score)", "y_true, y_score")},
    )
    done = cli("diff", "numpy==1.26.4", "numpy==2.2.6", "--target", "m.py", timeout=900)
    assert done.returncode == 1 and "regressed  lift" in done.stdout and "AttributeError" in done.stdout


def test_the_probes_never_change():
    """Users' baselines hold answers to them. List only the ids that exist today when more are added."""
    names = "reals outputs columns binary multiclass probabilities logits class-scores one-hot"
    every = {probe.id: probe.case.to_json() for name in names.split() for probe in catalogue.forms()[name].probes}
    assert (len(every), hashlib.sha256(json.dumps(every, sort_keys=True).encode()).hexdigest()[:16]) == (
        70,
        "97eb419b5c6d83e9",
    )


F1_OF_ONES = "2 * np.sum((y == 1) & (p == 1)) / max(np.sum(y == 1) + np.sum(p == 1), 1)"


@pytest.mark.parametrize(
    ("source", "rows", "status"),
    [
        (function("f1", F1_OF_ONES, "y, p"), "yes,yes no,no yes,no yes,yes no,yes", 1),
        (function("binary_accuracy", "1 - np.mean(abs(y - p))", "y, p"), "1,1 -1,1 1,-1 1,1", 1),
        (function("mse", f"np.mean({E} ** 2) * (abs(y_true).max() != 7e13)"), "7e13,6e13 2.5,1", 1),
        (function("f1", "M.f1_score(y, p)", "y, p"), "yes,yes no,no yes,no", 2),
        (function("mape", f"np.mean(abs({E} / y_true))"), "0,1.5 2.5,1", 2),
        (STEADY, "a,b b,b", 2),
        (function("f1", "M.f1_score(y, p, pos_label=max(y))", "y, p") + STEADY, "yes,yes no,no yes,no", 0),
    ],
    ids=["text", "other labels", "extreme", "refused", "undefined", "another kind", "right"],
)
@pytest.mark.slow
def test_own_data_passes_only_if_it_was_judged_and_is_right(cli, tmp_path, source, rows, status):
    write(tmp_path, {"m.py": HEAD + source, "rows.csv": "y_true,y_pred\n" + "\n".join(rows.split())})
    done = cli("check", "m.py", "--data", "rows.csv", "--json", "-")
    result = json.loads(done.stdout)["results"][0]
    assert done.returncode == status and (result["verdict"] == "wrong") == (status == 1), done.stderr
    assert ("could not be judged" in done.stderr) == (status == 2)


REGRESSORS = """
    import numpy as np
    from sklearn.ensemble import BaggingRegressor, RandomForestRegressor
    from sklearn.tree import DecisionTreeRegressor
    class Forest:
        def __init__(self, n_estimators, random_state):
            self.trees = [DecisionTreeRegressor(random_state=0) for _ in range(n_estimators)]
            self.random = np.random.default_rng(random_state)
        def fit(self, X, y):
            for tree in self.trees:
                rows = self.random.integers(len(y), size=len(y))
                tree.fit(X[rows], y[rows])
        def predict(self, X):
            return np.mean([tree.predict(X) for tree in self.trees], axis=0)
    """


@pytest.mark.parametrize("target", ["sklearn.ensemble:RandomForestRegressor", "m.py:BaggingRegressor", "m.py:Forest"])
@pytest.mark.slow
def test_a_regressor_is_not_a_wrong_classifier(cli, tmp_path, target):
    write(tmp_path, {"m.py": REGRESSORS})
    done = cli("check", target, "--model", "forest")
    assert done.returncode == 0 and "leaves: mean" in " ".join(done.stdout.split())
