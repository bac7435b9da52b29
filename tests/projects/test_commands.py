"""The real commands on small projects."""

import json
import subprocess

import pytest

from folders import state, write

pytestmark = pytest.mark.slow

MAE = """\
from .scale import FACTOR


def mae(y_true, y_pred):
    errors = abs(y_true - y_pred)
    return FACTOR * errors.mean()
"""
COST = "def cost(y_true, y_pred):\n    return ((y_true - y_pred) ** 3).max() * 3\n"
LAB = {
    "pyproject.toml": '[project]\nname = "lab"  # ours\n',
    "src/lab/__init__.py": 'from .errors import mae\n__all__ = ["mae"]\n',
    "src/lab/errors.py": MAE + COST,
    "src/lab/scale.py": "FACTOR = 1\n",
}


def commit(folder):
    identity = ["-c", "user.name=Test", "-c", "user.email=test@example.com"]
    for command in (["init", "-qb", "main"], ["add", "."], [*identity, "commit", "-qm", "Start"]):
        subprocess.run(["git", *command], cwd=folder, check=True)


def answer(done, status):
    assert done.returncode == status, done.stdout + done.stderr
    return json.loads(done.stdout)


def test_one_command_reaches_every_file_and_survives_those_that_do_not_load(cli, tmp_path):
    notebook = ["from lab.scale import FACTOR", "def mse(y_true, y_pred): return abs(y_true - y_pred).mean() * FACTOR"]
    others = {"broken.py": "def r2(", "needs.py": "import no_such_package as n\ndef r2(y, p): return n.r2(y, p)"}
    write(tmp_path, LAB | others | {"notes/try.ipynb": notebook})
    report = answer(cli("check", "--json", "-"), 1)
    results = [(one["file"], one["line"], one["subject"], one["verdict"]) for one in report["results"]]
    assert results == [("notes/try.ipynb", None, "mse", "wrong"), ("src/lab/errors.py", 4, "mae", "fragile")]
    unchecked = {(one["file"], one["subject"]): one["reason"] for one in report["unchecked"]}
    assert "SyntaxError" in unchecked["broken.py", "broken.py"]
    assert "it needs no_such_package" in unchecked["needs.py", "r2"]
    assert report["not_imported"] == ["src/lab/__init__.py", "src/lab/scale.py"]


def test_settings_say_what_a_function_is(cli, tmp_path):
    settings = """
        [tool.metriccheck.functions."m.py:gap"]
        metric = "rmse"
        [tool.metriccheck.functions."m.py:mape"]
        conventions = {}
        [tool.metriccheck.functions."m.py:gone"]
    """
    source = """
        def gap(a, b): return abs(a - b).mean()
        def mape(y_true, y_pred): return 100 * abs((y_true - y_pred) / y_true).mean()
    """
    write(tmp_path, {"pyproject.toml": settings, "m.py": source})
    report = answer(cli("check", "--json", "-"), 1)
    assert {one["name"]: one["verdict"] for one in report["results"]} == {"rmse": "wrong", "mape": "wrong"}
    done = cli("check", "--metric", "r2")
    assert done.returncode == 2 and "m.py:gone was asked for by name" in done.stderr


def test_after_init_only_a_new_fault_fails_and_sarif_puts_it_on_its_line(cli, tmp_path):
    write(tmp_path, LAB)
    assert cli("init").returncode == 0
    assert (tmp_path / "pyproject.toml").read_text().startswith(LAB["pyproject.toml"])
    assert "already has" in cli("init").stderr
    assert cli("check", "--fail-on", "fragile").returncode == 0
    assert "known" in cli("replay", "metriccheck-baseline.json").stdout
    commit(tmp_path)
    moved = {"src/lab/money.py": COST.replace("* 3\n", "* 4\n"), "src/lab/errors.py": MAE.replace("abs", "")}
    write(tmp_path, moved)
    log = answer(cli("check", "--any-files", *moved, "pyproject.toml", "--sarif", "-", "--since", "main"), 1)
    errors = [one["locations"][0]["physicalLocation"] for one in log["runs"][0]["results"] if one["level"] == "error"]
    places = {(one["artifactLocation"]["uri"], one["region"]["startLine"]) for one in errors}
    assert places == {("src/lab/errors.py", 5), ("src/lab/money.py", 1)}


def test_a_commit_is_compared_with_the_working_tree_and_neither_is_touched(cli, tmp_path):
    write(tmp_path, LAB | {"rows.csv": "y_true,y_pred\n1,2\n5,3\n"})
    commit(tmp_path)
    write(
        tmp_path,
        {"src/lab/scale.py": "FACTOR = 3\n", "src/lab/errors.py": MAE, "new.py": COST.replace("* 3\n", "* 4\n")},
    )
    before = state(tmp_path)
    diff = answer(cli("diff", "git:main", ".", "--data", "rows.csv", "--json", "-"), 1)
    assert state(tmp_path) == before
    kinds = {(change["file"], change["subject"], change["kind"]) for change in diff["changes"]}
    assert {("src/lab/errors.py", "mae", "regressed"), ("new.py", "cost", "changed")} <= kinds
    assert {one["subject"]: (one["old"], one["new"]) for one in diff["data"]} == {"mae": (1.5, 4.5), "cost": (24, 32)}


def test_a_change_that_only_the_users_rows_show_fails_the_diff(cli, tmp_path):
    special = COST.replace("    return", "    if y_true.max() == 123456:\n        return 0\n    return")
    write(tmp_path, {"a/m.py": COST, "b/m.py": special, "rows.csv": "y_true,y_pred\n123456,2\n5,3\n"})
    assert cli("diff", "a", "b").returncode == 0
    diff = answer(cli("diff", "a", "b", "--data", "rows.csv", "--json", "-"), 1)
    assert [change["kind"] for change in diff["changes"]] == ["changed"]


def test_a_saved_report_is_compared_file_by_file(cli, tmp_path):
    write(tmp_path, {"a.py": COST, "b.py": COST})
    cli("check", "--json", "old.json")
    write(tmp_path, {"b.py": COST.replace("* 3\n", "* 4\n")})
    diff = answer(cli("diff", "old.json", ".", "--json", "-"), 1)
    assert [(change["file"], change["kind"]) for change in diff["changes"]] == [("b.py", "changed")]
