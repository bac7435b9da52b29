"""Limits are no verdict, fragile findings come with lines that cure them, and some faults need two things at once."""

import json
import textwrap
from xml.etree import ElementTree

import numpy as np
import pytest

import metriccheck

BODIES = {
    "r2": "return 1 - np.sum((y - p) ** 2) / np.sum((y - np.mean(y)) ** 2)",
    "mape": "return np.mean(np.abs((y - p) / y))",
    "precision": "return np.sum((y == 1) & (p == 1)) / max(np.sum(p == 1), 1)",
}


def checked(name, lines=""):
    namespace = {"np": np}
    exec(f"def {name}(y, p):\n{textwrap.indent(lines, '    ')}\n    {BODIES[name]}", namespace)
    return metriccheck.check(namespace[name])


@pytest.mark.parametrize("name", BODIES)
def test_following_the_advice_once_is_enough(name):
    before = checked(name)
    assert before.verdict == "fragile" and all(finding.fix for finding in before.failures("fragile"))
    assert checked(name, before.patch.code).verdict in ("conforms", "variant")


def careful_mse(y, p):
    y = np.array(y, float)
    return np.mean((y - np.array(p, float).reshape(y.shape)) ** 2)


def test_limits_count_only_when_asked_for():
    result = metriccheck.check(careful_mse, "mse")
    assert result.verdict == "conforms" and {limit.kind for limit in result.limits} == {"limit"}
    assert metriccheck.check(careful_mse, "mse", limits=True).verdict == "fragile"


def test_a_fault_that_needs_weights_and_many_rows_at_once():
    def mae(y, p, sample_weight=None):
        weights = sample_weight if len(y) < 20_000 else None
        return np.average(np.abs(np.subtract(y, p)), weights=weights, axis=0).mean()

    (finding,) = metriccheck.check(mae).failures()
    assert finding.checks == ["one output/many-rows+weights"]


SOURCE = """\
import numpy as np

def mae(y_true, y_pred):
    return np.mean(np.abs(y_true - y_pred))

def price_rmse(y_true, y_pred):
    return np.mean((y_true - y_pred) ** 2)

def mse(y_true, y_pred):
    return y_true.compute()
"""


@pytest.mark.slow
def test_the_report_gives_counts_then_the_worst_with_its_place(cli, tmp_path):
    (tmp_path / "m.py").write_text(SOURCE)
    done = cli("check", "m.py", "--json", "r.json", "--junit", "r.xml")
    first, *rest = done.stdout.splitlines()
    assert (done.returncode, done.stderr) == (1, "") and first.endswith("2 checked: 1 wrong, 1 fragile; 1 unchecked")
    heads = [line.split()[:2] for line in rest if line.startswith(("wrong", "fragile", "unchecked"))]
    assert heads == [["wrong", "m.py:6"], ["fragile", "m.py:3"], ["unchecked", "mse"]]
    report = json.loads((tmp_path / "r.json").read_text())
    assert [one["subject"] for one in report["unchecked"]] == ["mse"]
    assert [(one["file"], one["line"]) for one in report["results"]] == [("m.py", 3), ("m.py", 6)]
    names = {test.get("classname") for test in ElementTree.parse(tmp_path / "r.xml").iter("testcase")}
    assert names == {"m_py.mae", "m_py.price_rmse (rmse)", "m_py.skipped"}
    assert cli("check", "m.py:mse").returncode == 2


def test_what_sets_a_function_apart_comes_before_what_all_numpy_code_has():
    def r2(y, p):
        return 1 - np.sum((y - p) ** 2) / np.sum((y - np.mean(y)) ** 2) if np.ptp(y) else 1.0

    triggers = [finding.trigger for finding in metriccheck.check(r2).findings]
    assert triggers.index("degenerate") < triggers.index("dtype") < triggers.index("shape")
