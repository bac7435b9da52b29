"""Several reports as one table, metric by library."""

import dataclasses
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from ..catalogue import METRICS
from ..core.encoding import to_plain
from ..report import MODELS, SCHEMA, Finding, Report, Result, Verdict, by_kind, worst


@dataclass(frozen=True)
class Cell:
    #: The worst of the subjects' verdicts.
    verdict: str
    #: How it departs from the textbook, in words.
    conventions: list[str]
    #: Each function or class, and its verdict.
    subjects: dict[str, Verdict]


@dataclass(frozen=True)
class Defect:
    """Findings of one sort in one library, with one of them as the example."""

    example: Finding
    subject: str
    #: The other subjects that have it.
    also: list[str]


@dataclass(frozen=True)
class Library:
    name: str
    versions: dict[str, str]
    seed: int
    #: By metric.
    cells: dict[str, Cell]
    defects: list[Defect]


@dataclass(frozen=True)
class Scoreboard:
    metrics: list[str]
    libraries: list[Library]

    def to_json(self) -> dict[str, Any]:
        return {"schema": SCHEMA, **to_plain(dataclasses.asdict(self))}


def _cell(results: Sequence[Result]) -> Cell:
    variants = (finding.summary for result in results for finding in result.findings if finding.kind == Verdict.VARIANT)
    subjects = {result.subject: result.verdict for result in results}
    return Cell(worst(subjects.values()), list(dict.fromkeys(variants)), subjects)


def _defects(results: Sequence[Result]) -> list[Defect]:
    groups: dict[tuple[int, str], list[tuple[Finding, str]]] = defaultdict(list)
    for result in results:
        for finding in result.every_finding:
            if finding.kind != Verdict.VARIANT:
                groups[by_kind(finding), finding.id.partition("/")[2]].append((finding, result.subject))
    defects = []
    for _, group in sorted(groups.items(), key=lambda item: item[0][0]):
        example, subject = min(group, key=lambda pair: len(pair[0].snippet))
        defects.append(Defect(example, subject, list(dict.fromkeys(name for _, name in group if name != subject))))
    return defects


def scoreboard(reports: Sequence[Report], names: Sequence[str] = ()) -> Scoreboard:
    """Limited to the metrics and models named, if any are."""
    libraries = []
    for report in reports:
        results = [result for result in report.results if result.name in names or not names]
        cells = {r.name: _cell([other for other in results if other.name == r.name]) for r in results}
        libraries.append(Library(report.target, report.versions, report.seed, cells, _defects(results)))
    present = [name for library in libraries for name in library.cells]
    return Scoreboard([name for name in dict.fromkeys([*METRICS, *MODELS, *present]) if name in present], libraries)
