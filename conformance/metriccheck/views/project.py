"""What a report on many files says beyond that on one."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from ..project.checking import ProjectAudit, file_and_subject
from ..report import Report, at_least
from .text import counted, printable


def without_helpers(report: Report, fail_on: str) -> Report:
    """Most of a project's functions are no metrics, and a list of them would hide the rest."""
    failing = [one for one in report.self_checks if any(at_least(found.kind, fail_on) for found in one.findings)]
    return replace(report, skipped={one.subject: one.reason for one in report.unchecked}, self_checks=failing)


def what_was_passed_over(audit: ProjectAudit, verbose: bool) -> Iterator[str]:
    if verbose:
        if audit.not_imported:
            yield printable(f"Not imported, as they show no sign of a metric: {', '.join(audit.not_imported)}")
        return
    functions, files = len(audit.report.not_metrics), len(audit.not_imported)
    parts = [
        functions and counted(functions, "other function"),
        files and f"{counted(files, 'file')} with no sign of a metric",
    ]
    if listed := ", and ".join(part for part in parts if part):
        yield f"Passed over {listed} (--verbose lists them)."


def annotated(record: dict[str, Any], audit: ProjectAudit) -> dict[str, Any]:
    """In JSON, a subject is the function's own name, with its file beside it."""
    for one in (*record["unchecked"], *record["self_checks"]):
        file, one["subject"] = file_and_subject(one["subject"])
        one["file"] = file or one["subject"]
    return record | {"targets": audit.targets, "files": list(audit.parts), "not_imported": audit.not_imported}
