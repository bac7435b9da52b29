"""Real changes in scikit-learn. The first run builds the environments, and needs Python 3.11 and 3.12."""

import json

import pytest

from frozen import SCIKIT_LEARN, essence, frozen

pytestmark = pytest.mark.releases


def diff(cli, old, new, metric):
    run = cli("diff", f"scikit-learn=={old}", f"scikit-learn=={new}", "--metric", metric, "--json", "-", timeout=900)
    changes = json.loads(run.stdout)["changes"]
    assert run.returncode == any(change["kind"] in ("regressed", "convention") for change in changes), run.stderr
    return changes


@pytest.mark.parametrize(
    ("old", "new", "metric", "expected"),
    [
        ("1.1.3", "1.2.2", "log_loss", [("convention", "1e-15")]),
        ("1.2.2", "1.3.2", "f1", [("regressed", "zero_division")]),
        ("1.3.2", "1.4.2", "f1", [("fixed", "zero_division")]),
        ("1.5.2", "1.6.1", "mse", [("fixed", "integer"), ("api", "squared= is gone")]),
        ("1.7.2", "1.8.0", "median_absolute_error", [("fixed", "weight")]),
        ("1.9.1", "1.10.0", "roc_auc", [("regressed", "long input, in float16")]),
        ("1.8.0", "1.9.1", "forest", [("convention", "'weighted'")]),
    ],
)
def test_a_real_change_is_found_and_classed(cli, old, new, metric, expected):
    changes = diff(cli, old, new, metric)
    for kind, words in expected:
        assert any(change["kind"] == kind and words in change["summary"] for change in changes), changes


def test_float64_targets_are_cast_down_to_float32_predictions(cli):
    changes = [change for change in diff(cli, "1.9.1", "1.10.0", "r2") if change["kind"] == "regressed"]
    (change,) = [c for c in changes if c["case"]["dtypes"] == {"y_true": "float64", "y_pred": "float32"}][:1]
    assert change["old"] == pytest.approx(change["exact"]) != change["new"]


def test_a_release_against_itself_shows_no_change(cli):
    assert diff(cli, "1.5.2", "1.5.2", "r2,log_loss") == []


def test_history_shows_where_a_finding_ended_and_the_same_seed_repeats_it(cli):
    command = ("history", "scikit-learn", "--releases", "1.6.1,1.5.2", "--metric", "mae", "--json", "-")
    first, second = cli(*command, timeout=900), cli(*command, timeout=900)
    assert first.stdout == second.stdout
    (row,) = [row for row in json.loads(first.stdout)["rows"] if row["id"] == "mae/integer-wrap"]
    assert row["spans"] == [{"began": "1.5.2", "ended": "1.6.1"}]


def test_the_known_findings_hold_under_another_seed(cli):
    release = ("--with", "scikit-learn==1.3.2", "--metric", "f1", "--seed", "1")
    run = cli("check", "sklearn", *release, "--baseline", "known:scikit-learn", "--strict", "--json", "-", timeout=900)
    assert run.returncode == 0 and json.loads(run.stdout)["results"][0]["verdict"] == "wrong"


@pytest.mark.thorough
def test_scikit_learn_gets_the_verdicts_causes_and_conventions_that_it_had(cli):
    results = json.loads(cli(*SCIKIT_LEARN, timeout=900).stdout)["results"]
    assert {result["subject"]: essence(result) for result in results} == frozen("scikit-learn")
