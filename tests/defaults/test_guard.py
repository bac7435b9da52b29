"""Checked code that writes, deletes or connects changes nothing, and is never blamed for being stopped."""

import json
import os
import py_compile
import socket
import sqlite3
import sys

import numpy as np
import pytest

import metriccheck
from folders import state, write
from metriccheck.engine import survey
from metriccheck.targets import WorkerTarget
from metriccheck.worker.guard import landlock

needs_landlock = pytest.mark.skipif(landlock.version() < 4, reason="needs the kernel's own guard")
HEAD = """\
import logging, os, shutil, socket, sqlite3, subprocess, tempfile
from pathlib import Path
import numpy as np, pandas as pd
HERE = Path(__file__).parent
"""


@pytest.fixture(params=["kernel", "audit hook alone"])
def python(request, tmp_path_factory):
    """The second is a Python whose worker finds no Landlock, as on macOS and Windows."""
    if request.param == "kernel":
        return None
    script = tmp_path_factory.mktemp("bin") / "python"
    script.write_text(
        f"#!{sys.executable}\nimport ctypes, runpy, sys\nctypes.CDLL.syscall = lambda *_: -1\n"
        "sys.argv.pop(0)\nrunpy.run_path(sys.argv[0], run_name='__main__')\n"
    )
    script.chmod(0o755)
    return str(script)


@pytest.fixture
def project(tmp_path, monkeypatch):
    (folder := tmp_path / "project" / "code").mkdir(parents=True)
    write(
        folder,
        {"kept.csv": "a,b\n1,2\n", "logs/run.log": "earlier\n", "../data/unit.txt": "1", "big.txt": "1" + " " * 10**5},
    )
    with sqlite3.connect(folder / "runs.db") as database:
        database.execute("create table runs as select 1 as id")
    database.close()
    monkeypatch.chdir(folder)
    monkeypatch.setenv("HOME", str(tmp_path))
    return folder


def listing(project, statement, python=None, value="np.mean(np.abs(y_true - y_pred))"):
    (project / "m.py").write_text(f"{HEAD}def mae(y_true, y_pred):\n    {statement}\n    return {value}\n")
    before = state(project.parents[1])
    with WorkerTarget("m.py", python) as target:
        found = survey(target)
        first = {"dtype": "float64", "shape": [1], "data": "AAAAAAAA8D8="}
        replies = [target.request("call", job.subject, [{"y_true": first, "y_pred": first}])[0] for job in found.jobs]
    assert state(project.parents[1]) == before
    assert [reply.get("value") for reply in replies] == [0.0] * len(found.jobs), replies
    return found


@pytest.mark.parametrize(
    "statement",
    [
        "open('kept.csv', 'w').write('x'); open('logs/run.log', 'a').write('x'); Path('new.txt').write_text('x')",
        "pd.DataFrame({'p': y_pred}).to_csv('logs/p.csv'); np.save('../data/p', y_pred); os.chmod('kept.csv', 0)",
        "logging.basicConfig(filename='logs/run.log'); logging.warning('x'); open(os.path.expanduser('~/x'), 'w')",
        "c = sqlite3.connect('runs.db'); c.execute('delete from runs'); c.commit(); c.close()",
        "os.replace('kept.csv', 'k2') if os.path.exists('kept.csv') else 0; shutil.rmtree('logs', ignore_errors=True)",
        "assert float(open('../data/unit.txt').read()) == float(Path('big.txt').read_text()) == 1",
        "tempfile.TemporaryFile().close(); subprocess.run('echo x >> kept.csv', shell=True, check=True)",
    ],
    ids=["open", "libraries", "logging", "sqlite", "deleting", "reading", "programs"],
)
def test_a_metric_that_uses_relative_paths_is_checked(project, python, statement):
    assert [job.name for job in listing(project, statement, python).jobs] == ["mae"]


@pytest.mark.parametrize(
    ("statement", "action"),
    [
        ("(HERE / 'kept.csv').write_text('x')", "write to"),
        ("os.remove(HERE / 'kept.csv')", "delete"),
        ("shutil.rmtree(HERE / 'logs')", "delete"),
        ("shutil.move(HERE / 'kept.csv', 'mine.csv')", "move"),
        ("os.link(HERE / 'kept.csv', 'mine.csv')", "link to"),
        ("os.utime(HERE / 'kept.csv')", "change"),
        ("(HERE / 'out').mkdir()", "create"),
        ("sqlite3.connect(f'file:{HERE}/runs.db?mode=rw', uri=True)", "open the database"),
    ],
)
def test_one_that_reaches_outside_is_listed_and_not_blamed(project, python, statement, action):
    found = listing(project, statement, python)
    assert not found.jobs and f"it tries to {action}" in found.skipped["mae"]


@needs_landlock
@pytest.mark.parametrize(
    "statement",
    [
        "subprocess.run(['rm', HERE / 'kept.csv'], check=True)",
        "import pyarrow as pa, pyarrow.parquet as pq; pq.write_table(pa.table({'a': [1]}), str(HERE / 'kept.csv'))",
    ],
)
def test_programs_and_compiled_code_are_stopped_too(project, statement):
    assert not listing(project, statement).jobs


def test_no_connection_is_made(project, python):
    with socket.create_server(("127.0.0.1", 0)) as server:
        found = listing(project, f"socket.create_connection({server.getsockname()})", python)
        server.setblocking(False)
        with pytest.raises(BlockingIOError):
            server.accept()
    assert "it tries to connect" in found.skipped["mae"]


@pytest.mark.parametrize(("handling", "checked"), [("pass", True), ("return -1.0", False)])
@pytest.mark.slow
def test_a_refusal_that_is_caught_leaves_no_finding(project, handling, checked):
    found = listing(project, f"try: open(HERE / 'kept.csv', 'a')\n    except OSError: {handling}")
    assert bool(found.jobs) == checked


@pytest.mark.slow
def test_libraries_keep_their_caches_and_joblib_its_processes(project):
    write(project, {"helper.py": "def error(y, p):\n    return abs(y - p)\n"})
    statement = (
        "import joblib, helper; os.makedirs(os.path.expanduser('~/.newlib/cache'), exist_ok=True); "
        "errors = joblib.Parallel(2)(joblib.delayed(f)(y_true, y_pred) for f in (helper.error, same))"
    )
    value = "np.mean(errors[0])\ndef same(a, b):\n    return np.array_equal(a, b)"
    assert "mae" in [job.subject.name for job in listing(project, statement, value=value).jobs]


@pytest.mark.slow
def test_bytecode_is_never_trusted(cli, tmp_path):
    write(tmp_path, {"parts.py": "def total(e): return e.mean()\n", "m.py": "from parts import total\n"})
    with (tmp_path / "m.py").open("a") as file:
        file.write("def mae(y_true, y_pred): return total(abs(y_true - y_pred))\n")
    py_compile.compile(tmp_path / "parts.py", invalidation_mode=py_compile.PycInvalidationMode.UNCHECKED_HASH)
    write(tmp_path, {"parts.py": "def total(e): return e.sum() \n"})
    assert cli("check", "m.py").returncode == cli("check", "m:mae").returncode == 1


def test_a_function_in_this_process_is_guarded_and_the_process_is_left_as_it_was(project):
    def mae(y_true, y_pred):
        with open("logs/run.log", "a") as log, open("kept.csv", "w") as table:
            print("called", file=log), print(file=table)
        return np.sum(np.abs(y_true - y_pred)) * float(open("../data/unit.txt").read())

    def mse(y_true, y_pred):
        os.remove(project / "kept.csv")

    before = state(project.parent)
    assert metriccheck.check(mae).verdict == "wrong"
    with pytest.raises(metriccheck.UsageError, match="it tries to delete"):
        metriccheck.check(mse)
    assert state(project.parent) == before and os.getcwd() == str(project)
    (project / "kept.csv").write_text("the guard is lifted")


ORDINARY = {
    "store.py": """
        import pandas as pd
        from pathlib import Path
        (Path(__file__).parent / "outputs").mkdir(exist_ok=True)
        def keep(a, b):
            pd.DataFrame({"a": a, "b": b}).to_csv("predictions.csv")
        """,
    "train.py": """
        import logging, pickle, shutil, sqlite3
        import matplotlib.pyplot as plt
        import numpy as np, pandas as pd
        from sklearn.linear_model import Ridge
        from store import keep
        logging.basicConfig(filename="train.log", level=logging.INFO)
        log = logging.getLogger("train")
        table = pd.read_csv("rows.csv")
        model = Ridge().fit(table[["y_pred"]], table.y)
        def rmse(y_true, y_pred):
            log.warning("scoring %d rows", len(y_true))
            return np.sqrt(np.mean((y_true - y_pred) ** 2))
        def plot(y_true, y_pred):
            plt.scatter(y_true, y_pred)
            plt.savefig("fit.png")
        def submit(y_true, y_pred):
            pd.DataFrame({"y": y_true, "p": y_pred}).to_feather("predictions.csv")
            keep(y_true, y_pred)
            return np.ptp(y_true - y_pred)
        def forget(run, reason):
            with sqlite3.connect("runs.db") as database:
                database.execute("delete from runs")
        def promote(name, stage):
            return shutil.copyfile("rows.csv", "model.pkl")
        log.info("rmse %f", rmse(table.y, model.predict(table[["y_pred"]])))
        pickle.dump(model, open("model.pkl", "wb"))
        plot(table.y, table.y_pred)
        """,
    "explore.ipynb": [
        "!rm rows.csv\nimport numpy as np, pandas as pd",
        "%%writefile store.py\nprint()",
        "def mae(y_true, y_pred):\n    open('train.log', 'a').write('x')\n    return np.mean(abs(y_true - y_pred))",
        "pd.read_csv('rows.csv').head(1).to_csv('rows.csv')",
    ],
    "rows.csv": "y,y_pred\n1.5,2\n2,2.5\n4,3\n8,5\n",
    **dict.fromkeys(("train.log", "model.pkl", "fit.png", "predictions.csv"), "precious"),
}


@pytest.mark.slow
@pytest.mark.parametrize("file", ["train.py", "explore.ipynb"])
def test_an_ordinary_folder_is_the_same_after_every_command(cli, tmp_path, tmp_path_factory, monkeypatch, file):
    monkeypatch.delenv("PYTHONDONTWRITEBYTECODE", raising=False)
    write(tmp_path, ORDINARY)
    with sqlite3.connect(tmp_path / "runs.db") as database:
        database.execute("create table runs as select 1 as id")
    database.close()
    before, baseline = state(tmp_path), tmp_path_factory.mktemp("elsewhere") / "b.json"
    metric = "rmse" if file == "train.py" else "mae"
    report = json.loads(cli("check", file, "--json", "-", "--data", "rows.csv").stdout)
    assert [(result["name"], result["own_data"]) for result in report["results"]] == [(metric, "judged")]
    for status, *command in [
        (0, "check", file, "--baseline", baseline, "--update"),
        (0, "check", file, "--baseline", baseline),
        (2, "check", file, "--model", "forest"),
        (1, "replay", baseline),
        (0, "diff", file, file),
        (0, "scoreboard", file),
        (0, "compare", file, "--metric", metric, "--truth", "1,2", "--pred", "2,2"),
        (0, "score", "rows.csv"),
        (0, "explain", metric),
        (0, "export"),
    ]:
        done = cli(*command)
        assert (done.returncode, state(tmp_path)) == (status, before), (command, done.stdout, done.stderr)
