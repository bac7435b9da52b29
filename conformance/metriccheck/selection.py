"""Pairs what a target holds with the catalogue's metrics: by name, or else by behaviour."""

from __future__ import annotations

import dataclasses
from collections.abc import Sequence
from dataclasses import dataclass, field

from . import catalogue
from .catalogue.expectation import keywords
from .catalogue.record import Metric
from .errors import UsageError
from .judge.parts import parts_of
from .judge.recognition import recognise
from .targets import Subject, Target

_UNKNOWN = "neither its name nor its values are those of a known metric"


@dataclass
class Selection:
    jobs: list[tuple[Subject, Metric]] = field(default_factory=list)
    skipped: dict[str, str] = field(default_factory=dict)

    def add(self, subject: Subject, metric: Metric) -> None:
        # Only the metric's own options count, so `weights` is kappa's weighting but MSE's sample weights.
        known = keywords(metric) | {"num_classes", "n_rows"}
        options = {name: keyword for name, keyword in subject.options.items() if name in known}
        if list(options.values()).count(options.get("sample_weight", "")) > 1:
            del options["sample_weight"]
        self.jobs.append((dataclasses.replace(subject, options=options), metric))


def select(target: Target, subjects: Sequence[Subject], names: Sequence[str]) -> Selection:
    wanted = list(dict.fromkeys(catalogue.find(name) for name in names))
    selection = Selection(skipped=dict(target.contents().skipped))
    for whole in subjects:
        for subject, metric in _identified(target, whole, wanted, alone=len(subjects) == 1):
            if isinstance(metric, str):
                selection.skipped[subject.name] = metric
            elif not wanted or metric in wanted:
                selection.add(subject, metric)
    if selection.jobs:
        present = [metric for _, metric in selection.jobs]
        absent = {metric.name: "the target does not have it" for metric in wanted if metric not in present}
        selection.skipped = absent | selection.skipped
    return selection


def _identified(
    target: Target, subject: Subject, wanted: Sequence[Metric], alone: bool
) -> list[tuple[Subject, Metric | str]]:
    """The subject or its parts, each with its metric or the reason why it has none."""
    if subject.metric:
        declared = catalogue.named(subject.metric)
        return [(subject, declared)] if declared else []
    named = catalogue.suggested_by(subject.name)
    if not (named or subject.safe_to_try or alone):
        return [(subject, "its name is no known metric's, and calling it to find out may have side effects")]
    parts = [
        (part, catalogue.suggested_by(str(key)) or recognise(target, part))
        for key, part in parts_of(target, subject).items()
    ]
    meant = list(wanted) if alone and wanted else [named] if named else []
    if parts and meant and not any(metric in meant for _, metric in parts):
        # A faulty part matches nothing, and people put the main result first.
        parts[0] = parts[0][0], parts[0][1] or meant[0]
    if parts:
        return [(part, metric or _UNKNOWN) for part, metric in parts]
    return [(subject, metric) for metric in meant] or [(subject, recognise(target, subject) or _UNKNOWN)]


def nothing_to_check(target: Target, selection: Selection, names: Sequence[str]) -> UsageError:
    reasons = "".join(f"\n  {name}: {reason}" for name, reason in selection.skipped.items())
    advice = (
        "Leave out --metric to check what it has."
        if names
        else "Name the function and the metric, as in file.py:name --metric r2."
    )
    return UsageError(f"Found no {' or '.join(names) or 'metric'} to check in {target.name}. {advice}{reasons}")
