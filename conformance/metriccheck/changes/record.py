"""The records that the views of a diff and of a history show."""

import dataclasses
import itertools
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from ..comparison.change import KINDS, Change
from ..core.encoding import to_plain
from ..errors import UsageError
from ..report import SCHEMA


@dataclass
class OwnValue:
    """On the user's own rows. A side that lacks the function, or gives no value, has None."""

    subject: str
    old: Any
    new: Any
    #: Under "old" or "new", why that side gave no value.
    problems: dict[str, str] = field(default_factory=dict)
    file: str | None = None


@dataclass
class Diff:
    old: str
    new: str
    changes: list[Change]
    seed: int = 0
    #: How many inputs ran on both. None for saved reports, which hold findings and not every value.
    cases: int | None = None
    compared: list[str] = field(default_factory=list)
    old_versions: dict[str, str] = field(default_factory=dict)
    new_versions: dict[str, str] = field(default_factory=dict)
    #: What either side holds that was not compared, and why.
    not_compared: dict[str, str] = field(default_factory=dict)
    data: list[OwnValue] = field(default_factory=list)

    def __post_init__(self) -> None:
        self.changes = sorted(self.changes, key=lambda change: KINDS.index(change.kind))

    @property
    def fails(self) -> bool:
        return any(change.fails for change in self.changes)

    def to_json(self) -> dict[str, Any]:
        return {"schema": SCHEMA, **to_plain(dataclasses.asdict(self))}

    @classmethod
    def from_json(cls, record: Mapping[str, Any]) -> Diff:
        data = [OwnValue(**value) for value in record.get("data", ())]
        return cls(**_fields(record, changes=[Change(**change) for change in record["changes"]], data=data))


class NothingCompared(UsageError):
    """In a project, one such file does not end the run, and its diff still says what came and went."""

    def __init__(self, message: str, diff: Diff) -> None:
        super().__init__(message)
        self.diff = diff


@dataclass
class Row:
    """One finding, across the releases."""

    name: str
    subject: str
    id: str
    trigger: str
    summary: str
    #: For each release: the finding's kind, "" if the release is free of it, or None if it lacks the subject.
    cells: list[str | None]
    #: The evidence, from the last release that has the finding.
    call: str = ""
    got: Any = None
    expected: Any = None


@dataclass
class History:
    package: str
    releases: list[str]
    rows: list[Row]
    #: From each release to the next.
    steps: list[Diff]
    seed: int = 0
    #: Each release that could not be run, and why.
    skipped: dict[str, str] = field(default_factory=dict)

    def spans(self, row: Row) -> list[tuple[str, str | None]]:
        """Each first release with the finding, and the next one without it."""
        edges = [next(run)[0] for _, run in itertools.groupby(enumerate(row.cells), lambda cell: bool(cell[1]))]
        ends = [*(self.releases[index] for index in edges[1:]), None]
        return [(self.releases[index], end) for index, end in zip(edges, ends, strict=True) if row.cells[index]]

    def to_json(self) -> dict[str, Any]:
        rows = [{**vars(row), "spans": [{"began": a, "ended": b} for a, b in self.spans(row)]} for row in self.rows]
        steps = [step.to_json() for step in self.steps]
        return {"schema": SCHEMA, **vars(self), "rows": to_plain(rows), "steps": steps}

    @classmethod
    def from_json(cls, record: Mapping[str, Any]) -> History:
        rows = [Row(**{key: value for key, value in row.items() if key != "spans"}) for row in record["rows"]]
        return cls(**_fields(record, rows=rows, steps=[Diff.from_json(step) for step in record["steps"]]))


def _fields(record: Mapping[str, Any], **parsed: Any) -> dict[str, Any]:
    return {key: value for key, value in record.items() if key != "schema"} | parsed
