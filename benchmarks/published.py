"""Checks pinned releases of published packages, and compares the failing verdicts with those in published.toml.

python benchmarks/published.py [PACKAGE]...
"""

import json
import subprocess
import sys
import tomllib
from collections.abc import Mapping
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

from metriccheck.report import Report, Result

ENVIRONMENTS = Path(__file__).parents[1] / "build/published"
#: With these, the defects were labelled.
PYTHON = "3.11"
EVERYWHERE = ("numpy==2.4.6", "scipy==1.17.1", "pandas==2.3.3", "scikit-learn==1.9.1")
PACKAGES = tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))


def _python_with(name: str, package: Mapping[str, Any]) -> Path:
    """The package itself comes without its dependencies, because its metrics need only those that are listed."""
    folder = ENVIRONMENTS / name
    install = ["uv", "pip", "install", "-q", "-p", str(folder)]
    subprocess.run(["uv", "venv", "-q", "--allow-existing", "-p", PYTHON, folder], check=True)
    subprocess.run([*install, *EVERYWHERE, *package.get("needs", ())], check=True)
    subprocess.run([*install, "--no-deps", f"{name}=={package['release']}"], check=True)
    return folder / "bin/python"


def _results(name: str) -> list[Result]:
    package = PACKAGES[name]
    options = ["--python", str(_python_with(name, package)), "--no-config", "--json", "-"]
    done = subprocess.run(
        [sys.executable, "-m", "metriccheck", "check", *package["targets"], *options], stdout=subprocess.PIPE
    )
    return Report.from_json(json.loads(done.stdout)).results


def _surprises(name: str, results: list[Result]) -> list[str]:
    failing = {result.subject for result in results if result.failures()}
    defects, checked = set(PACKAGES[name].get("defects", {})), PACKAGES[name]["checked"]
    return [
        *(f"{subject} fails, and is no known defect" for subject in sorted(failing - defects)),
        *(f"the defect in {subject} is missed" for subject in sorted(defects - failing)),
        *([f"only {len(results)} of {checked} functions are checked"] if len(results) < checked else []),
    ]


def main(names: list[str]) -> int:
    status = 0
    with ThreadPoolExecutor(2) as pool:
        for name, results in zip(names, pool.map(_results, names), strict=True):
            failing = sum(bool(result.failures()) for result in results)
            print(f"{name}: {len(results)} checked, {failing} failing", flush=True)
            for surprise in _surprises(name, results):
                print(f"  {surprise}")
                status = 1
    return status


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:] or list(PACKAGES)))
