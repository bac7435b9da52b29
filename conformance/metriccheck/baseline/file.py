"""A baseline on disk: JSON with one entry to a line, so that a change is easy to review."""

from __future__ import annotations

import dataclasses
import hashlib
import json
import tempfile
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from filelock import FileLock
from packaging.requirements import Requirement

from metricfixtures import known

from ..case import Case
from ..errors import UsageError
from ..files import read_json, write_text
from ..report import VERDICTS
from .entries import Entry, Example
from .review import Review, updated

FORMAT = 1
#: As in known:scikit-learn.
SHIPPED = "known:"


def _path(name: str | Path) -> Path:
    if not str(name).startswith(SHIPPED):
        return Path(name)
    if (package := str(name).removeprefix(SHIPPED)) not in known.files():
        raise UsageError(f"{name} is not shipped. These are: {', '.join(SHIPPED + own for own in known.files())}.")
    return known.files()[package]


def read_baseline(name: str | Path, to_update: bool = False) -> list[Entry]:
    if to_update and str(name).startswith(SHIPPED):
        raise UsageError(f"{name} is part of metriccheck. Copy {_path(name)} and update the copy.")
    if _path(name).exists():
        return read_json(_path(name), _entries, "baseline", "Restore it, or name a new file.")
    if to_update:
        return []
    raise UsageError(f"There is no baseline {name}. Write it with: check --baseline {name} --update")


def _entries(record: dict[str, Any]) -> list[Entry]:
    if record["baseline"] != FORMAT:
        raise UsageError(f"The baseline has format {record['baseline']}. Upgrade metriccheck to read it.")
    return [_entry(entry) for entry in record["entries"]]


def _entry(record: dict[str, Any]) -> Entry:
    """People edit these files, so a slip must show now and not half-way through a check."""
    entry = Entry(**record)
    entry.examples = [Example(**example) for example in record.get("examples", ())]
    if entry.kind not in VERDICTS:
        raise ValueError(f"{entry.kind!r} is not a verdict")
    if entry.versions:
        Requirement(entry.versions)
    entry.checks = {check: [int(failed), int(total)] for check, (failed, total) in entry.checks.items()}
    for example in entry.examples if entry.replayable else ():
        Case.from_json(example.case)
    return entry


def write_baseline(name: str | Path, entries: Sequence[Entry]) -> None:
    ordered = sorted(entries, key=lambda entry: (entry.name, entry.subject, entry.id))
    lines = ",\n".join(json.dumps(dataclasses.asdict(entry), allow_nan=False) for entry in ordered)
    write_text(name, f'{{"baseline": {FORMAT}, "entries": [\n{lines}\n]}}\n')


def update_baseline(name: str, reviews: Sequence[Review]) -> None:
    """The file is read again under a lock, so that two updates at once lose nothing of each other's."""
    # The lock stays out of the user's repository.
    digest = hashlib.sha256(bytes(Path(name).resolve())).hexdigest()[:12]
    with FileLock(Path(tempfile.gettempdir()) / f"metriccheck-{digest}.lock"):
        write_baseline(name, updated(read_baseline(name, to_update=True), reviews))
