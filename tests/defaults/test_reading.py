"""A file's imports and definitions run, with what they depend on. Its work does not."""

import ast
import subprocess
import sys

import numpy as np
import pytest

from folders import write
from metriccheck.core.case import Case
from metriccheck.judge.snippets import call_and_snippet
from metriccheck.targets import WorkerTarget
from metriccheck.worker.reading.evidence import Outline

#: Work that would end the worker, so that no test passes if it runs.
WORK = "__import__('os')._exit(7)"
CASE = Case(np.array([1.0, 2.0]), np.array([2.0, 5.0]))
MEAN, SUM = (f"def mae(y_true, y_pred):\n    return abs(y_true - y_pred).{how}()\n" for how in ("mean", "sum"))


@pytest.fixture(autouse=True)
def inside(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def answers(target):
    with WorkerTarget(target) as opened:
        subjects = [subject for subject in opened.contents().subjects if subject.name == "mae"]
        return [opened.run(subject, [CASE])[0].answer for subject in subjects] or opened.contents().skipped


def indented(text):
    return "".join(f"    {line}" for line in text.splitlines(True))


def scaled(setup):
    return f"{setup}\ndef mae(y_true, y_pred):\n    return UNIT * abs(y_true - y_pred).mean()\n"


@pytest.mark.parametrize(
    ("source", "value"),
    [
        (f"{MEAN}{WORK}\nmae = mae([1], [2])\nprint(mae)", 2),
        (f"def train(X, y):\n    return model.fit(X, y)\nmodel = {WORK}\n{MEAN}score = train(1, 2)", 2),
        (f"{MEAN}if len('a'):\n    {WORK}\n{indented(SUM)}", 4),
        (f"{MEAN}if __name__ == '__main__':\n{indented(SUM)}", 2),
        (f"{MEAN}try:\n    from absent import mae\nexcept ImportError:\n{indented(SUM)}", 4),
        (f"{MEAN}def twice(f):\n    return lambda y_true, y_pred: 2 * f(y_true, y_pred)\nmae = twice(mae)", 4),
        (f"{MEAN}ALL = {{'a': lambda y_true, y_pred: max(y_pred - y_true)}}\nmae = ALL['a']", 3),
        (scaled(f"import json\nwith open('c.json') as f:\n    UNIT = json.load(f)['unit']\n    {WORK}"), 6),
        (scaled("UNIT = 1\nfor step in range(3):\n    UNIT *= 2"), 16),
        (scaled("UNIT = 1\ndef configure():\n    global UNIT\n    UNIT = 5\nconfigure()"), 10),
        (scaled(f"units = []\nunits.append(7)\nunits.count({WORK})\nUNIT = units[0]"), 14),
        (scaled("import os, sys\nsys.path.append(os.path.join(os.getcwd(), 'lib'))\nfrom units import *"), 18),
        (scaled("import decimal\ndecimal.getcontext().prec = 1\nUNIT = float(decimal.Decimal(44) / 10)"), 8),
        (f"from __future__ import annotations\nfrom math import sqrt, sqrroot\n{MEAN}".replace("d):", "d: No):"), 2),
    ],
)
def test_the_live_definition_gets_what_it_depends_on(tmp_path, source, value):
    write(tmp_path, {"m.py": source, "c.json": '{"unit": 3}', "lib/units.py": "UNIT = 9"})
    assert answers("m.py") == [value]


@pytest.mark.parametrize(
    ("cells", "value"),
    [
        ([SUM, f"%%script false --no-raise-error\n{MEAN}"], 4),
        ([SUM, f"%%writefile other.py\n{MEAN}"], 4),
        ([SUM, f"%%timeit\n{MEAN}"], 4),
        ([MEAN, f"if True:\n{indented(SUM)}"], 4),
        ([MEAN, f"%%time\n{WORK}\n{SUM}"], 4),
        ([MEAN, f"%%capture out\nif __name__ == '__main__':\n{indented(SUM)}"], 4),
        (["!pip install a \\\n    b\nUNIT = 3", scaled("")], 6),
        (["files = !ls \\\n  -l\nnp.mean??\n%time UNIT = 3", scaled("")], 6),
        (["text = '''\n!important'''\nUNIT = (13\n% len(text))\n%env A=1", scaled("")], 4),
    ],
)
def test_a_notebook_is_read_as_ipython_reads_it(tmp_path, cells, value):
    write(tmp_path, {"n.ipynb": cells})
    assert answers("n.ipynb") == [value]


@pytest.mark.parametrize(
    ("cells", "reason"),
    [
        (["UNIT = 1", "UNIT = float(open('absent').read())", scaled("")], "FileNotFoundError"),
        ([MEAN, "del mae"], "not run"),
        ([MEAN + "  )"], "syntax error"),
    ],
)
def test_what_cannot_be_defined_is_listed_and_no_stale_value_stands_in(tmp_path, cells, reason):
    write(tmp_path, {"n.ipynb": cells})
    assert reason in answers("n.ipynb")["mae"]


def test_a_name_from_another_notebook_is_no_fault(cli, tmp_path):
    write(tmp_path, {"n.ipynb": ["%run common.ipynb", scaled("")]})
    done = cli("check", "n.ipynb")
    assert done.returncode == 2 and "%run" in done.stderr


@pytest.mark.parametrize("target", ["pack/m.py", "pack.m", "pack.m:mae"])
def test_a_module_s_work_is_not_run_by_its_package_either(tmp_path, target):
    source = scaled(f"from .units import UNIT\nTABLE = dict(a=1)\n{WORK}")
    write(tmp_path, {"pack/__init__.py": "from .m import mae, TABLE", "pack/units.py": "UNIT = 3", "pack/m.py": source})
    assert answers(target) == [6]


@pytest.mark.parametrize("file", ["m.py", "pack/m.py"])
def test_the_reproducer_does_not_run_the_work_either(tmp_path, file):
    write(tmp_path, {file: scaled(f"import math\nUNIT = math.sqrt(9)\n{WORK}"), "pack/__init__.py": ""})
    with WorkerTarget(file) as target:
        snippet = call_and_snippet(target.contents().subjects[0], CASE)[1]
    assert float(subprocess.check_output([sys.executable, "-B", "-c", snippet])) == 6


@pytest.mark.parametrize(
    "source",
    [
        "from math import sqroot\ndef rmse(y_true, y_pred):\n    return sqroot(((y_true - y_pred) ** 2).mean())",
        "import nunpy as np\ndef mean(e):\n    return np.mean(e)\ndef mae(y, p):\n    return mean(abs(y - p))",
        f"from speedups import jit\n@jit\n{MEAN}",
    ],
)
def test_a_metric_whose_import_is_broken_is_an_error(cli, tmp_path, source):
    write(tmp_path, {"m.py": source})
    done = cli("check", "m.py")
    assert (
        done.returncode == 1 and "error" in done.stdout and ("ImportError" in done.stdout or "NotFound" in done.stdout)
    )


HEAD = "import os, shutil, requests\nimport numpy as np, pandas as pd\nfrom sklearn import metrics\n"
HEAD += "def store(a, b):\n    np.save('a', a - b)\ndef half(a, b):\n    return (a - b) / 2\n"


@pytest.mark.parametrize(
    ("definition", "tried"),
    [
        ("(a, b): return np.abs(a - b).mean()", True),
        ("(a, b): return metrics.r2_score(a, b)", True),
        ("(a, b): return half(a, b).max()", True),
        ("(y_true, y_pred): return unknown.score(y_true, y_pred)", True),
        ("(a, b):\n n = 0\n for u, v in zip(a, b):\n  if u == v: n += 1\n return n", True),
        ("(a, b):\n e = []\n for i in range(len(a)): e.append(a[i] - b[i])\n return {'e': sum(e)}", True),
        ("(obs, sim):\n t = pd.DataFrame({'o': obs, 's': sim})\n return (t.o - t.s).abs().mean()", True),
        ("(a, b):\n if len(a) != len(b): log.warning('lengths differ')\n return np.mean(a - b)", True),
        ("(X, y): return np.mean(X.T @ y)", False),
        ("(y_true, y_pred): store(y_true, y_pred)", False),
        ("(y_true, y_pred): print(np.mean(y_true == y_pred))", False),
        ("(y_true, y_pred): return pd.DataFrame({'y': y_true, 'p': y_pred}).to_html('r.html')", False),
        ("(y_true, y_pred): return requests.post(URL, json=[y_true, y_pred])", False),
        ("(old, new): return shutil.copyfile(old, new)", False),
        ("(a, b): return store(a, b)", False),
        ("(X, y): return metrics.make().fit(X, y)", False),
        ("(folder, name):\n path = folder / name\n path.unlink()\n return path", False),
    ],
)
def test_a_function_is_tried_only_on_evidence(definition, tried):
    outline = Outline([ast.parse(f"{HEAD}def f{definition}")])
    assert outline.computes_from_pair(outline.functions["f"]) == tried


@pytest.mark.parametrize(
    ("definition", "tried"),
    [
        ("(self, y_true, y_pred): self.total.assign_add(ops.abs(y_true - y_pred))", True),
        ("(self, preds, target):\n self.preds.append(preds)\n self.target.append(target)", True),
        ("(self, output):\n y_pred, y = output\n self.total += abs(y - y_pred).sum()", True),
        ("(self, output):\n y_pred = output[0]\n y = output[1]\n self.hits += (y == y_pred).sum()", True),
        ("(self, key, value): self.rows[key] = value; self.file.write(value)", False),
        ("(self, row):\n name, text = row\n self.db.execute(name, text)", False),
        ("(self, loss): self.total += loss", False),
    ],
)
def test_a_streaming_metric_is_tried_only_on_evidence(definition, tried):
    outline = Outline([ast.parse(f"{HEAD}def update{definition}")])
    assert outline.computes_from_pair(outline.functions["update"], returns=False) == tried


def test_a_lone_function_without_evidence_is_not_called(cli, tmp_path):
    write(tmp_path, {"m.py": f"def reset(name, seed):\n    {WORK}"})
    done = cli("check", "m.py", "--metric", "mae")
    assert done.returncode == 2 and "nothing shows that it computes" in done.stderr
