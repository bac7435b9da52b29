"""What `score` finds."""

from collections.abc import Callable
from dataclasses import asdict, dataclass, field
from typing import Any, Literal

from ..core.encoding import Value, to_plain
from ..report import SCHEMA
from .pictures import Picture


@dataclass(frozen=True)
class Caution:
    """A reason why some values may mislead."""

    id: str
    metrics: list[str]
    text: str
    #: The lines concerned; in a format that has no lines, the rows.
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
    verdict: Literal["right", "convention", "mistake", "ambiguous", "unexplained", "unchecked"]
    summary: str
    explanations: list[Explanation] = field(default_factory=list)
    model: str | None = None
    #: The key of the one group that it is about.
    group: dict[str, str] = field(default_factory=dict)

    @property
    def holds(self) -> bool:
        return self.verdict in ("right", "convention")


@dataclass
class Group:
    key: dict[str, str]
    rows: int
    values: dict[str, Value | None] = field(default_factory=dict)
    undefined: dict[str, str] = field(default_factory=dict)


@dataclass(kw_only=True)
class ModelScore:
    #: Over all the rows. None where the metric has no value, and then `undefined` says why.
    values: dict[str, Value | None] = field(default_factory=dict)
    undefined: dict[str, str] = field(default_factory=dict)
    #: The parameters under which each metric was computed.
    options: dict[str, dict[str, Any]] = field(default_factory=dict)
    warnings: list[Caution] = field(default_factory=list)
    groups: list[Group] = field(default_factory=list)
    #: Over the groups, each counted once. None unless every group has one finite value.
    mean: dict[str, float | None] = field(default_factory=dict)
    sd: dict[str, float | None] = field(default_factory=dict)

    def to_json(self) -> dict[str, Any]:
        record = {"values": self.values, "undefined": self.undefined, "options": self.options}
        grouped = {"groups": list(map(asdict, self.groups)), "mean": self.mean, "sd": self.sd} if self.groups else {}
        return dict(to_plain({**record, "warnings": list(map(asdict, self.warnings)), **grouped}))


@dataclass(frozen=True)
class Bootstrap:
    resamples: int
    seed: int
    level: float = 0.95


@dataclass(frozen=True)
class Difference:
    """The model's value less the baseline's."""

    metric: str
    model: str
    baseline: str
    difference: float | None
    low: float | None = None
    high: float | None = None
    #: Why there is no interval, or which resamples it leaves out.
    note: str = ""


@dataclass
class Score(ModelScore):
    """With several models it has no values of its own."""

    file: str
    rows: int
    columns: dict[str, list[str]]
    models: dict[str, ModelScore] = field(default_factory=dict)
    differences: list[Difference] = field(default_factory=list)
    bootstrap: Bootstrap | None = None
    claims: list[ClaimResult] = field(default_factory=list)
    #: What was assumed in reading the file.
    notes: list[str] = field(default_factory=list)
    #: Computed only for a view that can draw.
    pictures: Callable[[], list[Picture]] = field(default=list)

    @property
    def by_model(self) -> dict[str, ModelScore]:
        """A lone model has no name."""
        return self.models or {"": self}

    def to_json(self) -> dict[str, Any]:
        record = {"schema": SCHEMA, "file": self.file, "rows": self.rows, "columns": self.columns, **super().to_json()}
        if self.bootstrap:
            record["models"] = {name: model.to_json() for name, model in self.models.items()}
            record |= {"differences": list(map(asdict, self.differences)), "bootstrap": asdict(self.bootstrap)}
        return dict(to_plain({**record, "claims": list(map(asdict, self.claims)), "notes": self.notes}))
