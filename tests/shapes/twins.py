"""A faulty line ends in `# BUG`, and the line that mends it follows as `# FIX ...`."""

import re

from metriccheck.engine import run_check
from metriccheck.targets import WorkerTarget


def mended(text):
    return re.sub(r"(?m)^.*# BUG\n", "", text).replace("# FIX ", "")


def report_on(folder, text, name="", python=None, **hints):
    (path := folder / "subject.py").write_text(text, encoding="utf-8")
    with WorkerTarget(f"{path}:{name}" if name else str(path), python, **hints) as target:
        return run_check(target)


def failures(report):
    """For each subject that fails, its worst finding."""
    failing = [result for result in report.results if result.verdict in ("error", "wrong", "unstable")]
    return {result.subject: result.failures()[0].id for result in failing}
