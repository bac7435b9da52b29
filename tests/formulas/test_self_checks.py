"""A function with no formula at all is held to itself."""

import json
import random

import numpy as np
import pytest

from folders import write
from metriccheck.comparison.consistency import self_check
from metriccheck.report import Report
from metriccheck.targets import InProcessTarget


def checked(function):
    with InProcessTarget(function) as target:
        return self_check(target, target.contents().subjects[0])


def flat(values):
    return np.array(values, dtype=float).ravel()


def careful(y_true, y_pred):
    return np.mean(np.abs(flat(y_true) - flat(y_pred)) ** 3) ** (1 / 3)


def in_float32(y_true, y_pred):
    return float(np.mean(np.abs(np.float32(flat(y_true)) / np.float32(flat(y_pred)) - 1) ** 3))


def within_a_tenth(y_true, y_pred):
    y_true, y_pred = np.ravel(y_true), np.ravel(y_pred)
    return np.mean(np.abs(y_pred / y_true - 1) <= 0.1)


def refusing(y_true, y_pred):
    if not all(isinstance(v, np.ndarray) and v.dtype == float and v.ndim == 1 for v in (y_true, y_pred)):
        raise ValueError("Pass flat float64 arrays.")
    return careful(y_true, y_pred)


@pytest.mark.parametrize("function", [careful, in_float32, within_a_tenth, refusing])
def test_a_consistent_function_has_no_finding(function):
    assert checked(function).findings == []


def plain(y_true, y_pred):
    return np.mean(np.abs(y_true - y_pred) ** 3) ** (1 / 3)


def squares_in_place(y_true, y_pred):
    y_pred -= y_true
    return careful(y_pred, 0)


def overflows(y_true, y_pred):
    errors = np.ravel(y_true).astype(np.promote_types(np.ravel(y_true).dtype, "int32")) - np.ravel(y_pred)
    return np.mean(np.abs(errors * errors)) ** 0.3


def cost_of_labels(y_true, y_pred):
    y_true, y_pred = np.ravel(y_true), np.ravel(y_pred)
    if not np.isin(y_pred, (0, 1)).all():
        raise ValueError("Pass labels.")
    return 5 * np.mean(y_true - y_pred == 1) + np.mean(y_true - y_pred == -1)


@pytest.mark.parametrize(
    ("function", "checks"),
    [
        (plain, {"uint8", "column-target", "column-prediction", "series-indexes"}),
        (overflows, {"int32"}),
        (cost_of_labels, {"uint8"}),
    ],
)
def test_another_form_that_silently_gives_another_value_is_fragile(function, checks):
    findings = checked(function).findings
    assert {check for finding in findings for check in finding.checks} == checks
    assert all(finding.kind == "fragile" and finding.got != finding.expected for finding in findings)


def test_a_changed_argument_is_found():
    assert "mutation" in [finding.trigger for finding in checked(squares_in_place).findings]


def test_laws_are_facts():
    def kept(function):
        return {law for law, standing in checked(function).laws.items() if standing == "held"}

    rows = {"row-order", "duplication"}
    assert kept(careful) == rows | {"symmetry", "scaling", "shift-invariance", "sign-flip"}
    assert kept(in_float32) == rows | {"scale-invariance", "sign-flip"}
    assert kept(lambda y, p: np.sum(np.diff(flat(y) - 2 * flat(p)) ** 2 * np.arange(1, len(y)))) == {
        "shift-invariance",
        "sign-flip",
    }


@pytest.mark.parametrize(
    "function", [lambda y, p: careful(y, p) + random.random(), lambda y, p: len(y) + 0.0, lambda y, p: y - p]
)
def test_what_gives_no_steady_number_is_not_held_to_itself(function):
    assert checked(function) is None


@pytest.mark.slow
def test_the_command_shows_it_and_does_not_call_it_a_pass(cli, tmp_path):
    cubic = "import numpy as np\ndef cubic(y_true, y_pred):\n    return np.mean(np.abs(y_true - y_pred) ** 3)\n"
    write(tmp_path, {"m.py": cubic})
    run = cli("check", "m.py", "--json", "r.json", "--html", "r.html", "--junit", "r.xml")
    assert run.returncode == 2 and "--against" in run.stderr
    assert "cubic/uint8" in run.stdout and "Keeps: row-order" in run.stdout
    report = Report.from_json(json.loads((tmp_path / "r.json").read_text()))
    assert report.results == [] and "cubic" in report.skipped
    for finding in report.self_checks[0].findings:
        exec(finding.snippet.replace("'m.py'", repr(str(tmp_path / "m.py"))), {"print": (shown := []).append})
        assert shown == [finding.got]
    assert all("on plain arrays" in (tmp_path / name).read_text() for name in ("r.html", "r.xml"))
    assert cli("check", "m.py", "--fail-on", "fragile").returncode == 1
