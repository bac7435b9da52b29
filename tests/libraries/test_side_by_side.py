"""The scoreboard, the comparison and adapters from other packages. These need no third-party library."""

import json
import os
import subprocess
import sys
import venv

import pytest

import metriccheck
from metriccheck.errors import UsageError
from metriccheck.libraries.scoreboard import scoreboard
from metriccheck.report import Finding, Report, Result
from metriccheck.targets import WorkerTarget
from metriccheck.views.scoreboard_markdown import render_scoreboard

SOURCES = {
    "right.py": "np.mean(np.abs((y_true - y_pred) / y_true))",
    "floored.py": "100 * np.mean(np.abs(y_true - y_pred) / np.maximum(np.abs(y_true), 1e-7))",
    "signed.py": "np.mean(np.abs(y_true - y_pred) / y_true)",
}


@pytest.fixture
def files(tmp_path):
    for name, formula in SOURCES.items():
        (tmp_path / name).write_text(f"import numpy as np\ndef mape(y_true, y_pred):\n    return {formula}\n")
    return list(SOURCES)


def test_a_comparison_explains_each_difference(cli, files):
    done = cli("compare", *files, "--metric", "mape", "--truth", "-2,4", "--pred", "-1,5", "--json", "-")
    comparison = json.loads(done.stdout)
    answers = [(answer["value"], answer["standing"]) for answer in comparison["answers"]]
    assert (comparison["exact"], answers) == (0.375, [(0.375, "agrees"), (37.5, "convention"), (-0.125, "defect")])
    # The floor plays no part on this input.
    assert comparison["answers"][1]["explanation"] == "percent"
    assert "No convention" not in comparison["answers"][2]["explanation"]


@pytest.mark.parametrize(("truth", "advice"), [("1,x", "no list of numbers"), ("1,2,3", "cannot be computed")])
def test_a_comparison_refuses_bad_input(cli, files, truth, advice):
    done = cli("compare", "right.py", "--metric", "mape", "--truth", truth, "--pred", "1,2")
    assert done.returncode == 2 and advice in done.stderr


def test_a_scoreboard_joins_checks_and_saved_reports(cli, files, tmp_path):
    saved = Report("earlier", [Result("earlier", "mape", "mape"), Result("earlier", "mse", "mse")])
    (tmp_path / "saved.json").write_text(json.dumps(saved.to_json()))
    outputs = "--json", "board.json", "--markdown", "board.md", "--html", "b.html"
    done = cli("scoreboard", "saved.json", "signed.py", *outputs)
    assert done.returncode == 0 and "wrong" in done.stdout
    assert "signed.py" in (tmp_path / "b.html").read_text()
    page = (tmp_path / "board.md").read_text()
    assert "| Metric | earlier | signed.py |" in page and "| mape | conforms | wrong |" in page
    example = json.loads((tmp_path / "board.json").read_text())["libraries"][1]["defects"][0]["example"]
    snippet = page.split("```python\n")[1].partition("```")[0]
    printed = subprocess.run([sys.executable, "-c", snippet], cwd=tmp_path, capture_output=True, text=True).stdout
    assert float(printed) == example["got"] != example["expected"]
    wrong_file = cli("scoreboard", "board.json")
    assert wrong_file.returncode == 2 and "not a report" in wrong_file.stderr


def test_a_target_s_words_stay_text_on_the_page():
    found = Finding("mse/x", "wrong", "ordinary", "<b>|", got="[a](b)", snippet="```\n<script>")
    page = render_scoreboard(scoreboard([Report("a|<i>", [Result("a", "mse", "*f*", [found])])]))
    assert r"| a\|\<i\> |" in page and r"\<b\>\|" in page and r"\[a\](b)" in page
    assert "````\n```\n<script>\n````" in page


def test_a_missing_library_gives_the_command_that_installs_it(tmp_path):
    venv.create(tmp_path / "bare", symlinks=True)
    with (
        WorkerTarget("ignite", str(tmp_path / "bare/bin/python")) as target,
        pytest.raises(UsageError, match="metriccheck check ignite --with pytorch-ignite"),
    ):
        target.contents()


ADAPTER = """
SETUP = '''import numpy as np
def mape(y, p): return np.mean(np.abs((y - p) / y))
def percent(y, p): return 100 * mape(y, p)
'''
def versions():
    return {"acme": "1.0"}
def bindings():
    return [
        {"name": "mape", "metric": "another", "setup": SETUP, "template": "mape({y_true}, {y_pred})"},
        {"name": "Class", "metric": "mape", "setup": SETUP, "template": "percent({y_true}, {y_pred})", "twin": "mape"},
    ]
"""


def test_another_package_adds_an_adapter_whose_class_must_agree_with_its_function(tmp_path, monkeypatch):
    (tmp_path / "acme_adapter.py").write_text(ADAPTER)
    (tmp_path / "acme-1.0.dist-info").mkdir()
    (tmp_path / "acme-1.0.dist-info/METADATA").write_text("Name: acme\nVersion: 1.0\n")
    (tmp_path / "acme-1.0.dist-info/entry_points.txt").write_text("[metriccheck.adapters]\nacme = acme_adapter\n")
    monkeypatch.setenv("PYTHONPATH", str(tmp_path), prepend=os.pathsep)
    result = metriccheck.check("acme", "mape")
    assert [found.id for found in result.failures()] == ["mape/function-and-class"]
