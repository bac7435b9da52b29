"""Unruly targets and a failing machine: a clear message, no false pass, and nothing left broken."""

import json
import resource
import signal
import subprocess
import sys
import time

import pytest

from processes import is_running, pid_file

COMMAND = [sys.executable, "-m", "metriccheck", "check", "m.py"]
HEAD = "import os, random, subprocess, sys, time\nimport numpy as np\n"


def write(folder, body="", before=""):
    source = f"{HEAD}{before}\ndef mae(y, p):\n    {body}\n    return np.mean(np.abs(y - p))\n"
    (folder / "m.py").write_text(source)


@pytest.mark.parametrize(
    ("body", "verdict", "evidence"),
    [
        ("sys.stdout.write('x' * 20_000)", "fragile", ""),
        ("sys.stdin.read()", "fragile", ""),
        ("len(y) == 1 and os.fork()", "fragile", ""),
        ("while True: print('x' * 9999)", "error", "no answer within 2 s"),
        ("return random.random()", "wrong", "called again with the same input"),
        ("return object()", "unchecked", "no number came back"),
        ("return np.zeros(10**7)", "unchecked", "an array of shape"),
        ("loop = []; loop.append(loop); return loop", "unchecked", "no number came back"),
        ("return 10**400", "unchecked", "no number came back"),
        ("return 1j", "unchecked", "no number came back"),
        ("return {'a': None}", "unchecked", "no number came back"),
        ("raise ValueError('\\udc80' * 10**6)", "unchecked", "ValueError"),
        ("input()", "unchecked", "EOFError"),
        ("raise KeyboardInterrupt", "error", "signal 2"),
        ("os.closerange(3, 50)", "error", "the process exited"),
    ],
)
@pytest.mark.slow
def test_an_unruly_target(cli, tmp_path, body, verdict, evidence):
    write(tmp_path, body)
    done = cli("check", "m.py", "--timeout", "2", "--json", "r.json", "--html", "r.html", "--junit", "r.xml")
    assert "Traceback" not in done.stderr and evidence in done.stdout + done.stderr and len(done.stdout) < 20_000
    assert done.returncode == {"fragile": 0, "unchecked": 2}.get(verdict, 1)
    report = json.loads((tmp_path / "r.json").read_text())
    assert [*(one["verdict"] for one in report["results"]), *("unchecked" for _ in report["unchecked"])] == [verdict]


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
def test_an_interrupted_run_is_no_pass_and_leaves_nothing(tmp_path, tmp_path_factory, monkeypatch, number):
    pids = pid_file(tmp_path_factory, monkeypatch)
    child = "child = subprocess.Popen([sys.executable, '-c', 'import time; time.sleep(99)'])"
    write(tmp_path, "open(os.environ['PIDS'], 'a').write(f'{os.getpid()} {child.pid} '); time.sleep(99)", child)
    run = subprocess.Popen(
        [*COMMAND, "--json", "r.json"],
        cwd=tmp_path,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
        # A shell starts background jobs with Ctrl-C ignored.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )
    while not (pids.exists() and pids.read_text()):
        assert run.poll() is None
        time.sleep(0.05)
    run.send_signal(number)
    printed, complaint = run.communicate(timeout=15)
    assert run.returncode not in (0, 1) and not printed and not (tmp_path / "r.json").exists()
    assert number == signal.SIGKILL or ("stopped before it finished" in complaint and "Traceback" not in complaint)
    assert not any(map(is_running, pids.read_text().split()))


@pytest.mark.parametrize("option", [["--json"], ["--html"], ["--junit"], ["--update", "--baseline"]])
@pytest.mark.slow
def test_a_full_disk_keeps_the_old_file(tmp_path, option):
    write(tmp_path)
    (tmp_path / "kept").write_text(
        old := '{"baseline": 1, "entries": []}' if "--update" in option else "an earlier report"
    )
    done = subprocess.run(
        [sys.executable, "-B", *COMMAND[1:], *option, "kept"],
        cwd=tmp_path,
        capture_output=True,
        text=True,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (200, 200)),
    )
    assert done.returncode == 2 and "Could not write kept" in done.stderr and "Traceback" not in done.stderr
    assert (tmp_path / "kept").read_text() == old and not list(tmp_path.glob(".kept*"))


@pytest.mark.skipif(sys.platform != "linux", reason="needs /dev/full")
@pytest.mark.parametrize("options", [[], ["--json", "-"]])
def test_output_that_cannot_be_written_is_no_pass(tmp_path, options):
    write(tmp_path)
    with open("/dev/full", "w") as full:
        done = subprocess.run([*COMMAND, *options], cwd=tmp_path, stdout=full, stderr=subprocess.PIPE, text=True)
    assert done.returncode == 2 and "No space left" in done.stderr and "Traceback" not in done.stderr


@pytest.mark.parametrize("text", ["", "<<<<<<< HEAD", "[]", '{"baseline": 1, "entries": [{}]}', "[" * 10**5], ids=len)
@pytest.mark.slow
def test_a_damaged_file_is_named_and_left_alone(cli, tmp_path, text):
    write(tmp_path)
    (tmp_path / "b.json").write_text(text)
    for command in (["check", "m.py", "--update", "--baseline"], ["diff", "b.json"], ["scoreboard"]):
        done = cli(*command, "b.json")
        assert done.returncode == 2 and "b.json" in done.stderr and "Traceback" not in done.stderr, command
    assert (tmp_path / "b.json").read_text() == text


@pytest.mark.slow
def test_paths_with_spaces_and_accents(cli, tmp_path):
    (folder := tmp_path / "mes données d'été").mkdir()
    (file := folder / "métriques 2.py").write_text("def mae(y, p):\n    return abs(y - p).sum()\n")
    assert cli("check", file, "--baseline", folder / "à voir.json", "--update").returncode == 0
    assert cli("replay", folder / "à voir.json").returncode == 1
    finding = json.loads(cli("check", f"{file}:mae", "--json", "-").stdout)["results"][0]["findings"][0]
    assert float(subprocess.check_output([sys.executable, "-c", finding["snippet"]], cwd=tmp_path)) == finding["got"]


@pytest.mark.parametrize("line", ["'x' * 70 * 2**20", "'[' * 10**6", "'{}'"], ids=["long", "nested", "empty"])
def test_a_reply_past_the_limits_is_refused(cli, tmp_path, line):
    (tmp_path / "w.py").write_text(f"input()\nprint({line}, flush=True)\ninput()\n")
    done = cli("check", "--exec", f"'{sys.executable}' w.py")
    assert done.returncode == 2 and "protocol" in done.stderr and len(done.stderr) < 1000
