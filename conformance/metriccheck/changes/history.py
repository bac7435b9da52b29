"""Checks many releases in turn, and compares each with the one before."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import ExitStack
from functools import partial

from ..baseline import Entry
from ..engine import Job
from ..parallel import Progress, quietly, side_by_side
from ..report import KINDS_OF_FINDING, Result
from .diff import run_diff
from .record import History, Row
from .sides import Side


def run_history(
    package: str,
    releases: Mapping[str, Callable[[], Side]],
    names: Sequence[str] = (),
    seed: int = 0,
    progress: Progress = quietly,
) -> tuple[History, dict[str, list[Entry]]]:
    """`releases` opens each one, oldest first. Also returns each release's findings as baseline entries."""
    results: dict[str, list[Result]] = {}
    entries: dict[str, list[Entry]] = {}
    steps, previous = [], None
    with ExitStack() as stack:
        for release, open_side in releases.items():
            side = stack.enter_context(open_side())
            jobs = side.listing(names).jobs
            examined = side_by_side(jobs, partial(side.examine, seed=seed), progress, partial(_label, release))
            results[release] = [result for result, _ in examined]
            entries[release] = [entry for _, own in examined for entry in own]
            if previous:
                if jobs or previous.listing(names).jobs:
                    steps.append(run_diff(previous, side, names, seed))
                previous.close()
            previous = side
        if previous and not any(results.values()):
            raise previous.listing(names).nothing_to_check(previous, names)
    return History(package, list(releases), _rows(list(results.values())), steps, seed), entries


def _label(release: str, job: Job) -> str:
    return f"{release} {job.subject.name}"


def _rows(releases: Sequence[Sequence[Result]]) -> list[Row]:
    rows: dict[tuple[str, ...], Row] = {}
    for index, results in enumerate(releases):
        for result in results:
            for found in result.every_finding:
                key = result.name, result.subject, *found.key
                if key not in rows:
                    has = [any((r.name, r.subject) == key[:2] for r in others) for others in releases]
                    rows[key] = Row(*key[:3], found.trigger, "", ["" if present else None for present in has])
                row = rows[key]
                row.cells[index] = min(filter(None, [row.cells[index], found.kind]), key=KINDS_OF_FINDING.index)
                row.summary, row.call, row.got, row.expected = found.summary, found.call, found.got, found.expected
    order = list(dict.fromkeys(result.name for results in reversed(releases) for result in results))
    return sorted(rows.values(), key=lambda row: order.index(row.name))
