"""Checks the libraries and keeps their reports, for write_scoreboard.py and count_third_party.py."""

import argparse
import json
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path

from metriccheck.report import Report
from metriccheck.worker.adapters import ADAPTERS

ROOT = Path(__file__).parents[1]
#: These need `npm install --prefix examples/node`, and an Rscript on PATH that has yardstick and jsonlite.
WORKERS = {"tfjs": "node examples/node/worker.js", "yardstick": "Rscript examples/r/worker.R"}
LIBRARIES = (*ADAPTERS, *WORKERS)
TORCH = "torch==2.13.0"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--reports", type=Path, default=ROOT / "build/reports", help="a report found here is reused")
    parser.add_argument(
        "--python",
        action="append",
        default=[],
        metavar="[LIBRARY=]PATH",
        help="the Python that has this library, or all of them; by default an environment is built for each",
    )


def report(arguments: argparse.Namespace, library: str, release: str = "", metrics: Sequence[str] = ()) -> Report:
    """Of the library at hand, or of an earlier release in an environment of its own."""
    file = arguments.reports.absolute() / f"{'-'.join(filter(None, [library, release, *metrics]))}.json"
    if not file.exists():
        pythons = {name: path for name, _, path in (item.rpartition("=") for item in arguments.python)}
        if library in WORKERS:
            target = ["--exec", WORKERS[library]]
        elif not release and (python := pythons.get(library, pythons.get(""))):
            target = [library, "--python", python]
        else:
            own, *others = ADAPTERS[library]
            needed = [f"{own}=={release}" if release else own, *(name for name in others if name != "torch")]
            needed += [TORCH] * (library in ("torchmetrics", "keras", "ignite"))
            # Early releases import pkg_resources without declaring it.
            needed += ["setuptools<80"] * bool(release and library == "torchmetrics")
            target = [library, *(f"--with={requirement}" for requirement in needed)]
        print(f"Checking {library} {release}", file=sys.stderr)
        command = ["metriccheck", "check", *target, *(f"--metric={name}" for name in metrics), "--json", str(file)]
        subprocess.run([sys.executable, "-m", *command], cwd=ROOT, stdout=subprocess.DEVNULL)
        if not file.exists():
            sys.exit(f"The check of {library} wrote no report. See the message above.")
    return Report.from_json(json.loads(file.read_text(encoding="utf-8")) | {"target": library})
