"""Pairs what a target holds with the catalogue's metrics: by name, or else by behaviour."""

from __future__ import annotations

import dataclasses
from collections.abc import Sequence
from dataclasses import dataclass, field

from . import catalogue
from .catalogue.expectation import keywords
from .catalogue.record import Metric
from .errors import UsageError
from .judge.recognition import recognise
from .targets import Subject, Target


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
    if len(subjects) == 1 and subjects[0].metric is None and wanted:
        for metric in wanted:
            selection.add(subjects[0], metric)
        return selection
    for subject in subjects:
        found = catalogue.named(subject.metric) if subject.metric else catalogue.suggested_by(subject.name)
        if found is None and subject.metric is None:
            if subject.safe_to_try or len(subjects) == 1:
                found = recognise(target, subject)
                reason = "neither its name nor its values are those of a known metric"
            else:
                reason = "its name is no known metric's, and calling it to find out may have side effects"
            if found is None:
                selection.skipped[subject.name] = reason
        if found and (not wanted or found in wanted):
            selection.add(subject, found)
    if selection.jobs:
        present = [metric for _, metric in selection.jobs]
        selection.skipped |= {metric.name: "the target does not have it" for metric in wanted if metric not in present}
    return selection


def nothing_to_check(target: Target, selection: Selection, names: Sequence[str]) -> UsageError:
    reasons = "".join(f"\n  {name}: {reason}" for name, reason in selection.skipped.items())
    advice = (
        "Leave out --metric to check what it has."
        if names
        else "Name the function and the metric, as in file.py:name --metric r2."
    )
    return UsageError(f"Found no {' or '.join(names) or 'metric'} to check in {target.name}. {advice}{reasons}")
