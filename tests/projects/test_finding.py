"""Which files and functions of a project are chosen. Nothing here imports them."""

import pytest

from folders import write
from metriccheck.cli.scope import Scope
from metriccheck.environments import read_requirements
from metriccheck.errors import UsageError
from metriccheck.worker.reading.packages import import_root

MAE = "def mae(y_true, y_pred):\n    return abs(y_true - y_pred).mean()\n"


@pytest.fixture
def project(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("VIRTUAL_ENV", raising=False)
    return lambda files: write(tmp_path, {"pyproject.toml": "", **files})


def imported(*words, **options):
    return [member.name for member in Scope.of(words, **options).members if member.is_worth_importing]


def test_ignored_files_tests_and_environments_are_left_out(project):
    names = ["a.py", "gen/b.py", "lib/old_c.py", "lib/old_kept.py", "tests/d.py", "myenv/e.py", "legacy/f.py"]
    project(
        dict.fromkeys(names, MAE)
        | {".gitignore": "gen/\nold_*.py", "lib/.gitignore": "!old_kept.py", "myenv/pyvenv.cfg": ""}
        | {"pyproject.toml": '[tool.metriccheck]\nexclude = ["legacy"]'}
    )
    assert imported() == ["a.py", "lib/old_kept.py"]
    assert imported("gen", "tests", "legacy/f.py") == ["gen/b.py", "tests/d.py", "legacy/f.py"]


@pytest.mark.parametrize(
    ("source", "is_imported"),
    [
        ("def f(a, b): return abs(a - b).mean()", True),
        ("def _calc_rmse(y_true, y_pred): return ((y_true - y_pred) ** 2).mean() ** 0.5", True),
        ("def compute(pair): return {'accuracy': (pair[0] == pair[1]).mean()}", True),
        ("def run(model, loader): return sum(abs(model(x) - y) for x, y in loader)", True),
        ("def from_counts(tp, fp): return tp / (tp + fp)", True),
        ("best = make_scorer(f)", True),
        ("class Tally:\n def update(self, preds, target): self.total += preds - target", True),
        ("def broken(", True),
        ("def blend(a, b): return (a + b) / 2", False),
        ("def load(path): return list(map(float, open(path)))", False),
        ("class Block:\n def forward(self, x, skip): return (x + skip).sum()", False),
        ("rmse = mean_squared_error(y, p) ** 0.5", False),
    ],
)
def test_the_source_decides_what_is_imported(project, source, is_imported):
    project({"m.py": source})
    assert bool(imported()) == is_imported


def test_a_package_is_found_by_name_and_a_re_export_is_not_imported(project):
    project({"src/lab/__init__.py": "from .errors import *\nfrom . import errors", "src/lab/errors.py": MAE})
    assert imported("lab") == ["src/lab/errors.py"]


def test_files_that_import_one_another_are_resolved_once(project):
    everything = "".join(f"from .m{index} import *\n" for index in range(25))
    project({f"p/m{index}.py": everything for index in range(25)} | {"p/__init__.py": everything + MAE})
    assert imported() == ["p/__init__.py"]


def test_changed_files_bring_in_those_that_import_them(project):
    project(
        {"p/__init__.py": "", "p/base.py": "EPS = 1", "p/mid.py": "from .base import EPS", "notes.md": ""}
        | {"top.py": f"from p import mid\n{MAE}", "other.py": MAE, "tests/t.py": MAE}
    )
    assert imported("p/base.py", "notes.md", "deleted.py", "tests/t.py", any_files=True) == ["top.py"]
    assert imported("notes.md", any_files=True) == []


def test_the_projects_own_environment_is_used(project, tmp_path):
    project({".venv/pyvenv.cfg": "", ".venv/bin/python": ""})
    assert Scope.of([]).own_python() == str(tmp_path / ".venv/bin/python")


def test_relative_imports_need_no_init_file(project, tmp_path):
    project({"src/lab/eval/m.py": "from . import helper"})
    assert import_root(str(tmp_path / "src/lab/eval/m.py"), [str(tmp_path / "src")]) == str(tmp_path / "src")


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ('[tool.metriccheck]\nfail_on = "wrong"', "Did you mean fail-on"),
        ('[tool.metriccheck]\nfail-on = "bad"', "Use one of: error"),
        ('[tool.metriccheck]\npaths = "src"', "a list of strings"),
        ('[tool.metriccheck]\npaths = ["src"]', "does not exist"),
        ("[tool.metricheck]", r"Write \[tool.metriccheck\]"),
        ('[tool.metriccheck.functions."m.py:mae"]\nmetrc = "mae"', "Did you mean metric"),
        ('[tool.metriccheck.functions."m.py:mae"]\nmetric = "maee"', "Did you mean mae"),
        ('[tool.metriccheck.functions."n.py:mae"]', "there is no file n.py"),
        ("[tool.metriccheck.functions.mae]", "names no function"),
    ],
)
def test_a_slip_in_the_settings_is_an_error(project, settings, message):
    project({"m.py": MAE, "pyproject.toml": settings})
    with pytest.raises(UsageError, match=message):
        Scope.of([]).use_formulas()


def test_a_requirements_file_may_have_comments_hashes_and_includes(project, tmp_path):
    project(
        {"a.txt": "# pins\n-r b.txt\n-e .\nnumpy==2.2.6 \\\n  --hash=sha256:00  # via x\n", "b.txt": "scipy\n-r a.txt"}
    )
    assert read_requirements(tmp_path / "a.txt") == ["scipy", "numpy==2.2.6"]
    project({"a.txt": "--index-url https://me:secret@example.com\nnumpy"})
    with pytest.raises(UsageError, match="--index-url is not supported") as raised:
        read_requirements(tmp_path / "a.txt")
    assert "secret" not in str(raised.value)
