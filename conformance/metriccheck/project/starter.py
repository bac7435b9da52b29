"""The settings that `init` writes."""

import os
import textwrap
import tomllib
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import tomli_w

from ..errors import UsageError
from ..report import DEFAULT_FAIL_ON
from ..targets.base import function_of
from .checking import ProjectAudit

BASELINE = "metriccheck-baseline.json"
_LINE_LENGTH = 100


def with_settings(file: Path, paths: Sequence[Path], baseline: Path, python: str | None, found: ProjectAudit) -> str:
    """The file's text with the table added at its end, so that all else stays as it was written."""
    root = file.parent
    table: dict[str, Any] = {
        "paths": [_from(root, path) for path in paths],
        "baseline": _from(root, baseline),
        "fail-on": str(DEFAULT_FAIL_ON),
    }
    if python and os.path.isfile(python) and Path(python).absolute().is_relative_to(root):
        table["python"] = _from(root, Path(python).absolute())
    before = file.read_bytes().decode() if file.exists() else ""
    added = "\n".join([tomli_w.dumps({"tool": {"metriccheck": table}}), *_functions(root, found)])
    newline = "\r\n" if "\r\n" in before else "\n"
    gap = "" if not before else "\n" if before.endswith("\n") else "\n\n"
    text = before + (gap + added).replace("\n", newline)
    try:
        tomllib.loads(text.removeprefix("\ufeff"))
    except ValueError as error:
        raise UsageError(f"Could not add to {file}: {error}. Add this yourself:\n\n{added}") from error
    return text


def _from(root: Path, path: Path) -> str:
    return Path(os.path.relpath(path, root)).as_posix()


def _functions(root: Path, found: ProjectAudit) -> Iterator[str]:
    """Each function's metric; and as a comment, a table to fill in for each that is unchecked."""

    def table(member: str, function: str, metric: str) -> str:
        key = f"{_from(root, Path(member).resolve())}:{function}"
        return tomli_w.dumps({"tool": {"metriccheck": {"functions": {key: {"metric": metric}}}}})

    for member, part in found.parts.items():
        whole = [job for job in part.jobs if job.subject.name == job.subject.function]
        yield from (table(member, job.subject.name, job.name) for job in whole)
        for one in part.report.unchecked:
            if one.subject == function_of(one.subject) != member:
                reason = textwrap.fill(
                    "Unchecked: " + "".join(c if c.isprintable() else " " for c in one.reason), _LINE_LENGTH
                )
                yield textwrap.indent(f"{reason}\n{table(member, one.subject, '...')}", "# ")
