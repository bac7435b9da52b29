"""A record of what one function answers, from which any later change can be seen."""

import dataclasses
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from .. import catalogue
from ..core.family import Family
from ..engine import Job, MetricJob, ModelJob
from ..forests.fingerprinting import FORM, seeded_predictions
from ..report import Result, known_fields
from ..targets import Subject, Target
from .calling import Caller


@dataclass
class Snapshot:
    target: str
    subject: str
    #: The metric or the model. None for a function that is no known one.
    name: str | None
    #: By probe: a value, or {"raises": message}.
    answers: dict[str, Any] = field(default_factory=dict)
    #: The forms of input on which its values mean something and repeat, so that it is held to them.
    forms: list[str] = field(default_factory=list)
    template: str = ""
    #: As the check under `seed` found them. None if there was no check.
    conventions: dict[str, Any] | None = None
    precision: str | None = None
    seed: int = 0
    #: Each import of its file that fails, and the error.
    broken_imports: dict[str, str] = field(default_factory=dict)

    def with_result(self, result: Result, seed: int) -> Snapshot:
        conventions = result.to_json()["conventions"]
        return dataclasses.replace(self, conventions=conventions, precision=result.precision, seed=seed)

    @classmethod
    def from_json(cls, record: Mapping[str, Any]) -> Snapshot:
        return cls(**known_fields(cls, record))


def take_snapshot(target: Target, function: Job | Subject) -> Snapshot:
    """A job is a known metric or model. A bare subject is any other function, and gets every form of input."""
    name, subject = (function.name, function.subject) if isinstance(function, Job) else (None, function)
    snapshot = Snapshot(target.name, subject.name, name, template=subject.template)
    snapshot.broken_imports = target.contents().broken_imports
    if isinstance(function, ModelJob):
        snapshot.answers = seeded_predictions(target, subject)
        snapshot.forms = [FORM] if snapshot.answers and seeded_predictions(target, subject) == snapshot.answers else []
    else:
        _record_values(snapshot, target, subject, function.metric.family if isinstance(function, MetricJob) else None)
    return snapshot


def _record_values(snapshot: Snapshot, target: Target, subject: Subject, family: Family | None) -> None:
    every = catalogue.forms()
    own = [
        form
        for form in (family.forms if family else [one for one in every.values() if one.for_unknown_functions])
        if not subject.tasks or (family and form.task in subject.tasks)
    ]
    thresholded = [every[name] for name in family.thresholded_forms] if family and subject.tasks is None else []
    caller = Caller(target, subject, forms := [*own, *thresholded], family)
    for form in forms:
        snapshot.answers |= caller.answers(form.probes)
    steady = [form for form in forms if caller.repeats(form.probes, snapshot.answers)]
    heeded = [form for form in steady if caller.heeds_predictions(form.probes[0])]
    meant = [form.name for form in heeded if form in own or caller.thresholds(form.probes[0])]
    if "reals" in meant and "outputs" in meant and not caller.combines_outputs(every["outputs"].probes[0]):
        meant = [name for name in meant if not every[name].has_tables_of_targets]
    if family is None:
        meant = [name for name in meant if not every[name].is_of_images] or meant
    # A part such as the number of rows heeds the predictions nowhere, and is compared all the same.
    snapshot.forms = meant or [form.name for form in steady if form in own]
