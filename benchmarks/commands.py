"""Whole processes, as users start them, each beside its peer."""

import json
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any

Row = dict[str, Any]
METRICCHECK = [sys.executable, "-m", "metriccheck"]
PYTEST = [sys.executable, "-m", "pytest", "-q", "-p", "no:cacheprovider"]

FILES = {
    "mine.py": """
import numpy as np
def mae(y, p):
    return np.mean(np.abs(y - p))
def r2(y, p):
    return 1 - np.sum((y - p) ** 2) / np.sum((y - np.mean(y)) ** 2)
""",
    "test_usual.py": """
import os
import numpy as np
import pytest
from hypothesis import given, settings, strategies as st
from sklearn import metrics
import mine
NAME = os.environ["METRIC"]
PEER = {"mae": metrics.mean_absolute_error, "r2": metrics.r2_score}[NAME]
@settings(max_examples=1000, deadline=None, database=None, derandomize=True)
@given(st.lists(st.tuples(st.floats(-1e6, 1e6), st.floats(-1e6, 1e6)), min_size=2, max_size=50))
def test_against_scikit_learn(rows):
    y, p = np.array(rows).T
    if np.var(y) > 1e-9:
        assert getattr(mine, NAME)(y, p) == pytest.approx(PEER(y, p), rel=1e-6)
""",
    "test_ours.py": """
import os
import metriccheck, mine
@metriccheck.parametrize_with_checks([getattr(mine, os.environ["METRIC"])])
def test_metric(function, check):
    check(function)
""",
    "own_time.py": """
import json, resource, sys
from metriccheck.cli import main
sys.argv = ["metriccheck", "check", "sklearn"]
try:
    main()
except SystemExit:
    usage = [resource.getrusage(who) for who in (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN)]
    json.dump([u.ru_utime + u.ru_stime for u in usage], open("times.json", "w"))
""",
}


def run(command: list[str], folder: str, repeats: int = 3, status: int = 0, **variables: str) -> tuple[float, float]:
    """The best wall time, and the peak memory in MB of the largest process."""
    environment = {k: v for k, v in os.environ.items() if k != "PYTHONDONTWRITEBYTECODE"} | variables
    best = []
    for _ in range(repeats):
        started = time.perf_counter()
        child = subprocess.Popen(
            command, cwd=folder, env=environment, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
        )
        _, ending, usage = os.wait4(child.pid, 0)
        if os.waitstatus_to_exitcode(ending) != status:
            raise SystemExit(f"{' '.join(command)} failed, so its time means nothing.")
        best.append((time.perf_counter() - started, usage.ru_maxrss / 1024))
    return min(best)


def row(work: str, peer: str, ours: tuple[float, float], theirs: float, target: str) -> Row:
    return {
        "work": work,
        "peer": peer,
        "ours_seconds": ours[0],
        "peak_mb": ours[1],
        "peer_seconds": theirs,
        "target": target,
    }


def _other_commands(folder: str) -> Iterator[Row]:
    """These have no peer, so each stands beside the time that a user should expect."""
    releases = ["diff", "scikit-learn==1.7.2", "scikit-learn==1.8.0"]
    for requirement in releases[1:]:
        run([*METRICCHECK, "check", "sklearn", "--metric", "mae", "--with", requirement], folder, 1)
    seconds = run([*METRICCHECK, *releases], folder, 1, status=1)
    yield row("diff of the whole catalogue, environments cached", "60 s", seconds, 60, "about equal")
    plain = run([*METRICCHECK, "check", "mine.py"], folder)[0]
    for options in (["--baseline", "b.json", "--update"], ["--html", "r.html", "--junit", "r.xml"]):
        ours = run([*METRICCHECK, "check", "mine.py", *options], folder)
        yield row(f"check of a file, with {options[0]}", "the check alone", ours, plain, "")
    for count in (5, 50):
        functions = (f"def mae_v{n}(y, p):\n    return abs(y - p).mean()\n" for n in range(count))
        Path(folder, f"m{count}.py").write_text("".join(functions))
    few, many = (run([*METRICCHECK, "check", f"m{count}.py"], folder, 1) for count in (5, 50))
    yield row("check of 50 functions", "itself on 5", many, few[0], "about 10x its time") | {"peer_peak_mb": few[1]}


def rows() -> Iterator[Row]:
    with tempfile.TemporaryDirectory() as folder:
        for name, source in FILES.items():
            Path(folder, name).write_text(source)
        for metric in ("mae", "r2"):
            usual = run([*PYTEST, "test_usual.py"], folder, METRIC=metric)[0]
            interfaces = {
                "command line": [*METRICCHECK, "check", f"mine.py:{metric}"],
                "Python": [sys.executable, "-c", f"import metriccheck, mine; metriccheck.check(mine.{metric})"],
                "pytest": [*PYTEST, "test_ours.py"],
            }
            for interface, command in interfaces.items():
                ours = run(command, folder, METRIC=metric)
                yield row(
                    f"check of a NumPy {metric}, {interface}", "pytest, 1,000 examples", ours, usual, "2x as fast"
                )
        numpy = run([sys.executable, "-c", "import numpy"], folder, 7)[0]
        for arguments in (["--help"], ["explain", "mape"]):
            ours = run([*METRICCHECK, *arguments], folder, 7)
            yield row(" ".join(arguments), "import numpy", ours, numpy, "at most 3x its time")
        yield from _other_commands(folder)
        seconds, memory = run([sys.executable, "own_time.py"], folder, 1)
        own, workers = json.loads(Path(folder, "times.json").read_text())
        yield row("check sklearn, our CPU time", "the workers' CPU time", (own, memory), workers, "no slower")
        yield row("check sklearn, wall time", "30 s", (seconds, memory), 30, "about equal")
