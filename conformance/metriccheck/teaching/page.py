"""What `explain` says about a metric or a model, for any view to show."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field


@dataclass(frozen=True)
class Example:
    #: Each input's name, and its values.
    inputs: dict[str, list[str]]
    steps: str
    result: str


@dataclass(frozen=True)
class Refutation:
    claim: str
    #: Calls with their values.
    evidence: list[str]
    why: str


@dataclass(frozen=True)
class Plot:
    caption: str
    x_label: str
    y_label: str
    x: Sequence[float]
    #: The first is drawn solid, and the others dashed.
    lines: dict[str, Sequence[float]]
    log_x: bool = False
    log_y: bool = False


@dataclass(frozen=True)
class Page:
    name: str
    title: str
    family: str
    formula: str
    tex: str
    legend: str
    lesson: str
    facts: dict[str, str]
    example: Example | None
    laws: list[str]
    refutations: list[Refutation]
    #: Each way in which right implementations differ, and its choices.
    conventions: dict[str, list[str]]
    #: Each cause, and its fix.
    mistakes: dict[str, str]
    #: The command that checks the reader's own implementation.
    command: str
    #: The command that finds which library follows which convention.
    survey: str
    #: Computed only for a view that can draw.
    plots: Callable[[], list[Plot]] = field(default=list)
