import json
import os
import runpy
import subprocess
import sys
import textwrap
import venv

import pytest

import metriccheck
from processes import is_running, pid_file

pytestmark = pytest.mark.slow

RIGHT = "import numpy as np\ndef mae(y, p):\n    return np.mean(np.abs(y - p))\n"
WRONG = "import numpy as np\ndef mae(y, p):\n    return np.sum(np.abs(y - p))\n"


@pytest.fixture
def judge(cli, tmp_path):
    def run(source, *options):
        (tmp_path / "m.py").write_text(textwrap.dedent(source))
        done = cli("check", "m.py:mae", "--json", "-", *options)
        return done.returncode, json.loads(done.stdout)["results"][0]

    return run


def test_exit_status_follows_fail_on(judge):
    assert judge(RIGHT)[0] == 0
    assert judge(RIGHT, "--fail-on", "fragile")[0] == 1
    assert judge(WRONG)[0] == 1


def test_worker_and_api_agree(judge, tmp_path):
    _, from_worker = judge(WRONG, "--seed", "3")
    in_process = metriccheck.check(runpy.run_path(str(tmp_path / "m.py"))["mae"], seed=3).to_json()
    for record in (from_worker, in_process):
        del record["target"], record["file"]
        for finding in record["findings"] + record["limits"]:
            del finding["snippet"]
    assert from_worker == in_process


def test_the_terminal_shows_cause_and_input_and_the_snippet_runs(cli, tmp_path):
    (tmp_path / "m.py").write_text(WRONG)
    done = cli("check", "m:mae", "--json", "r.json")
    assert "summed, not averaged" in done.stdout and "mae(np.array([" in done.stdout
    finding = json.loads((tmp_path / "r.json").read_text())["results"][0]["findings"][0]
    printed = subprocess.check_output([sys.executable, "-c", finding["snippet"]], cwd=tmp_path)
    assert float(printed) == finding["got"]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["absent.py:f"], "absent.py"),
        (["m.py:nothing"], "no function called nothing"),
        (["m.py:mae", "--metric", "maee"], "Did you mean mae?"),
        (["m.py:mae", "--fail-on", "bad"], "not a verdict"),
        (["m.py:mae", "--python", "/no/python"], "Could not start"),
        (["m.py:mae", "--convention", "colour=red"], "no convention"),
    ],
)
def test_a_wrong_call_exits_2_with_one_message(cli, tmp_path, arguments, message):
    (tmp_path / "m.py").write_text(RIGHT)
    done = cli("check", *arguments)
    assert done.returncode == 2 and message in done.stderr and "Traceback" not in done.stderr


def test_printing_stays_off_the_protocol(judge):
    noisy = RIGHT.replace("    return", "    print('{}'); __import__('os').write(1, b'x' * 999)\n    return")
    assert judge("print('hello')\n" + noisy)[0] == 0


@pytest.mark.parametrize(
    ("statement", "evidence"),
    [
        ("undefined_name", "NameError"),
        ("sys.exit(3)", "exit(3)"),
        ("os._exit(4)", "status 4"),
        ("ctypes.string_at(0)", "signal 11"),
        ("while True: pass", "no answer within 2 s"),
    ],
)
def test_a_misbehaving_target_is_an_error_and_leaves_no_process(
    judge, tmp_path_factory, monkeypatch, statement, evidence
):
    pids = pid_file(tmp_path_factory, monkeypatch)
    status, result = judge(
        f"""
        import ctypes, os, subprocess, sys
        child = subprocess.Popen([sys.executable, "-c", "import time; time.sleep(99)"])
        def mae(y, p):
            open(os.environ["PIDS"], "a").write(f"{{os.getpid()}} {{child.pid}} ")
            {statement}
        """,
        "--timeout",
        "2",
    )
    assert (status, result["verdict"]) == (1, "error")
    assert evidence in result["findings"][0]["got"]
    assert not any(map(is_running, pids.read_text().split()))


def test_a_crash_on_unusual_input_is_one_finding_among_the_others(judge):
    crashing = RIGHT.replace("    return", "    if np.ndim(y) == 2: __import__('ctypes').string_at(0)\n    return")
    status, result = judge(crashing)
    assert (status, result["verdict"]) == (0, "fragile") and result["cases"] > 1000
    assert len([finding for finding in result["findings"] if "signal 11" in str(finding["got"])]) == 1


def test_another_python_with_none_of_our_dependencies(judge, tmp_path):
    venv.create(tmp_path / "bare", symlinks=os.name != "nt")
    source = "def mae(y, p):\n    return sum(abs(a - b) for a, b in zip(y, p)) / (len(y) - 1)\n"
    _, result = judge(source, "--python", tmp_path / "bare" / "bin" / "python")
    assert "mae/n-minus-one" in [finding["id"] for finding in result["findings"]]
    assert any("NumPy is not installed" in note for note in result["left_out"])
