"""What `score` finds."""

import dataclasses
from dataclasses import dataclass, field
from typing import Any, Literal

from ..core.encoding import Value, to_plain
from ..report import SCHEMA


@dataclass(frozen=True)
class Caution:
    """A reason why some values may mislead."""

    id: str
    metrics: list[str]
    text: str
    #: The lines concerned; in Parquet, the rows.
    lines: list[int] = field(default_factory=list)


@dataclass(frozen=True)
class Explanation:
    kind: Literal["convention", "mistake"]
    id: str
    text: str
    value: float


@dataclass(frozen=True)
class ClaimResult:
    name: str
    claimed: str
    verdict: Literal["right", "convention", "mistake", "ambiguous", "unexplained"]
    summary: str
    explanations: list[Explanation] = field(default_factory=list)

    @property
    def holds(self) -> bool:
        return self.verdict in ("right", "convention")


@dataclass
class Score:
    file: str
    rows: int
    columns: dict[str, list[str]]
    #: None where the metric has no value, and then `undefined` says why.
    values: dict[str, Value | None] = field(default_factory=dict)
    undefined: dict[str, str] = field(default_factory=dict)
    #: The parameters under which each metric was computed.
    options: dict[str, dict[str, Any]] = field(default_factory=dict)
    warnings: list[Caution] = field(default_factory=list)
    claims: list[ClaimResult] = field(default_factory=list)
    #: What was assumed in reading the file.
    notes: list[str] = field(default_factory=list)

    def to_json(self) -> dict[str, Any]:
        return {"schema": SCHEMA, **to_plain(dataclasses.asdict(self))}
