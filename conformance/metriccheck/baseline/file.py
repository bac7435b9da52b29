"""A baseline on disk: JSON with one entry to a line, so that a change is easy to review."""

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

from ..comparison.snapshot import Snapshot
from ..core.case import Case
from ..errors import UsageError
from ..files import read_json, write_text
from ..report import KINDS_OF_FINDING
from .audit import Audit
from .entries import Baseline, Entry, Example

FORMAT = 1
#: As in known:scikit-learn.
SHIPPED = "known:"


def _path(name: str | Path) -> Path:
    if not str(name).startswith(SHIPPED):
        return Path(name)
    if (package := str(name).removeprefix(SHIPPED)) not in known.files():
        raise UsageError(f"{name} is not shipped. These are: {', '.join(SHIPPED + own for own in known.files())}.")
    return known.files()[package]


def read_baseline(name: str | Path, to_update: bool = False) -> Baseline:
    if to_update and str(name).startswith(SHIPPED):
        raise UsageError(f"{name} is part of metriccheck. Copy {_path(name)} and update the copy.")
    if _path(name).exists():
        return read_json(_path(name), _baseline, "baseline", "Restore it, or name a new file.")
    if to_update:
        return Baseline()
    raise UsageError(f"There is no baseline {name}. Write it with: check --baseline {name} --update")


def _baseline(record: dict[str, Any]) -> Baseline:
    if record["baseline"] != FORMAT:
        raise UsageError(f"The baseline has format {record['baseline']}. Upgrade metriccheck to read it.")
    return Baseline(list(map(_entry, record["entries"])), list(map(Snapshot.from_json, record.get("covered", ()))))


def _entry(record: dict[str, Any]) -> Entry:
    """People edit these files, so a slip must show now and not half-way through a check."""
    entry = Entry(**record)
    entry.examples = [Example(**example) for example in record.get("examples", ())]
    if entry.kind not in KINDS_OF_FINDING:
        raise ValueError(f"{entry.kind!r} is not a verdict")
    if entry.versions:
        Requirement(entry.versions)
    entry.checks = {check: [int(failed), int(total)] for check, (failed, total) in entry.checks.items()}
    for example in entry.examples if entry.replayable else ():
        Case.from_json(example.case)
    return entry


def write_baseline(name: str | Path, baseline: Baseline) -> None:
    entries = sorted(baseline.entries, key=lambda entry: (entry.name, entry.subject, entry.id))
    snapshots = sorted(baseline.snapshots, key=lambda snapshot: (snapshot.target, snapshot.subject))
    covered = f', "covered": {_one_to_a_line(snapshots)}' if snapshots else ""
    write_text(name, f'{{"baseline": {FORMAT}, "entries": {_one_to_a_line(entries)}{covered}}}\n')


def _one_to_a_line(records: Sequence[Entry | Snapshot]) -> str:
    return "[\n" + ",\n".join(json.dumps(dataclasses.asdict(record), allow_nan=False) for record in records) + "\n]"


def update_baseline(name: str, audit: Audit) -> None:
    """The file is read again under a lock, so that two updates at once lose nothing of each other's."""
    # The lock stays out of the user's repository.
    digest = hashlib.sha256(bytes(Path(name).resolve())).hexdigest()[:12]
    with FileLock(Path(tempfile.gettempdir()) / f"metriccheck-{digest}.lock"):
        write_baseline(name, audit.applied_to(read_baseline(name, to_update=True)))
