"""Two files stand for two releases. Each differs from the first by one thing, whose kind is known."""

import json

import pytest

from metriccheck.changes.diff import run_diff
from metriccheck.changes.record import Diff
from metriccheck.changes.sides import Side
from metriccheck.targets import InProcessTarget
from metriccheck.views.changes_markdown import render_diff

SOURCE = """\
import warnings
import numpy as np
def {name}(y_true, y_pred{keywords}):
    y, p = np.asarray(y_true, {dtype}), np.asarray(y_pred, {dtype})
    if y.ndim != 1 or y.shape != p.shape:
        raise ValueError("two vectors")
    {first}
    return {formula}
"""


def source(name="mae", keywords="", dtype="float", first="", formula="np.mean(np.abs(y - p))"):
    return SOURCE.format(**locals())


def diff(old, new):
    def side(text):
        namespace = {}
        exec(text, namespace)
        return Side("side", lambda: InProcessTarget(list(namespace.values())[-1]))

    return run_diff(side(source(**old)), side(source(**new)))


def shown(result):
    return {(change.kind, change.trigger) for change in result.changes if change.kind != "drift"}


def test_a_function_against_itself_shows_no_change_although_it_has_faults():
    result = diff({"dtype": "None"}, {"dtype": "None"})
    assert result.changes == [] and result.cases > 300 and not result.fails


def test_the_exact_value_tells_a_fix_from_a_regression():
    fixed, regressed = diff({"dtype": "None"}, {}), diff({}, {"dtype": "None"})
    (fix,) = [change for change in fixed.changes if change.checks[0].endswith("/integers")]
    (regression,) = [change for change in regressed.changes if change.checks[0].endswith("/integers")]
    assert (fix.kind, regression.kind) == ("fixed", "regressed") and regressed.fails
    assert fix.new == fix.exact != fix.old and len(fix.case["y_true"]) <= 3
    assert Diff.from_json(json.loads(json.dumps(fixed.to_json()))).to_json() == fixed.to_json()


def test_a_fault_on_every_input_is_one_change():
    result = diff({}, {"formula": "np.sum(np.abs(y - p)) / (len(y) + 1)"})
    assert [change.trigger for change in result.changes if change.summary.startswith("Now wrong")] == ["ordinary"]


def test_another_order_of_summation_is_only_drift():
    result = diff({}, {"formula": "np.mean(np.abs(y - p)[::-1])"})
    assert [change.kind for change in result.changes] == ["drift"] and not result.fails


def test_a_moved_floor_is_a_convention():
    old, new = ({"name": "mape", "formula": f"np.mean(abs(y - p) / np.maximum(abs(y), {e}))"} for e in (1e-7, 1e-9))
    result = diff(old, new)
    assert {kind for kind, _ in shown(result)} == {"convention"} and result.fails
    assert "1e-07" in result.changes[0].summary and "1e-09" in result.changes[0].summary


def test_keywords_defaults_warnings_and_types_are_api_changes():
    new = {
        "keywords": ", mode='<b>', added=1",
        "first": "warnings.warn('mae will go', FutureWarning)",
        "formula": "float(np.mean(np.abs(y - p)))",
    }
    result = diff({"keywords": ", mode='a', removed=1"}, new)
    assert not result.fails
    assert {change.summary for change in result.changes} == {
        "The default of mode= went from 'a' to '<b>'.",
        "The keyword removed= is gone.",
        "The keyword added= is new.",
        "Warns: FutureWarning: mae will go",
        "Returns float in place of a NumPy float.",
    }
    assert "<b>" not in render_diff(result)


@pytest.mark.parametrize(
    ("first", "expected"),
    [
        ("if np.asarray(y_true).dtype == 'float16': raise TypeError('no')", ("api", "dtype")),
        ("if isinstance(y_true, list): y_true.shape", ("regressed", "container")),
    ],
)
def test_a_new_exception_is_a_regression_only_if_nobody_meant_it(first, expected):
    assert expected in shown(diff({}, {"first": first}))


@pytest.mark.slow
def test_the_command_compares_files_and_saved_reports(cli, tmp_path):
    (tmp_path / "old.py").write_text(source())
    (tmp_path / "new.py").write_text(source(keywords=", extra=0", formula="np.mean(abs(abs(y) - abs(p)))"))
    live = cli("diff", "old.py", "new.py", "--json", "-")
    assert live.returncode == 1, live.stderr
    cli("check", "old.py", "--json", "old.json")
    saved = cli("diff", "old.json", "new.py", "--json", "-")
    for run in (live, saved):
        assert {("regressed", "sign"), ("api", "ordinary")} <= shown(Diff.from_json(json.loads(run.stdout)))
    same = cli("diff", "old.json", "old.json")
    assert same.returncode == 0 and "No change." in same.stdout


@pytest.mark.parametrize(
    ("words", "advice"),
    [
        (["1.5", "1.6"], "scikit-learn==1.5"),
        (["six==1", "six==2"], "--target"),
        (["a.json", "b.json"], "Check the path"),
    ],
)
def test_a_wrong_call_gets_advice(cli, words, advice):
    run = cli("diff", *words)
    assert run.returncode == 2 and advice in run.stderr


def test_weights_that_become_keyword_only_are_an_api_change():
    formula = "np.average(np.abs(y - p), weights=sample_weight)"
    old, new = ({"keywords": f"{star}, sample_weight=None", "formula": formula} for star in ("", ", *"))
    assert [change.summary for change in diff(old, new).changes] == [
        "sample_weight can no longer be passed by position."
    ]
