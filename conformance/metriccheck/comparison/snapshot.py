"""A record of what one function answers, from which any later change can be seen."""

from __future__ import annotations

import dataclasses
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from ..engine import Job
from ..forests import fingerprints
from ..kinds import Kind, kind_of
from ..report import Result, known_fields
from ..targets import Subject, Target
from .calling import Caller
from .probes import probes

#: The forms of input that each kind of metric is for, under the names of the tasks that an adapter may list.
_OWN_FORMS: dict[Kind, dict[str, str]] = {
    "regression": {"reals": "one output", "outputs": "several outputs", "columns": "one output"},
    "labels": {"binary": "binary", "multiclass": "multiclass"},
    "scores": {"probabilities": "binary", "logits": "binary", "class-scores": "multiclass", "one-hot": "one-hot"},
}
#: A label metric may take scores, and threshold them itself.
_THRESHOLDED = ("probabilities", "logits", "class-scores", "one-hot")
_FITS = ("plain", "three-classes", "weighted")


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
    job, subject = (function, function.subject) if isinstance(function, Job) else (None, function)
    snapshot = Snapshot(target.name, subject.name, job.name if job else None, template=subject.template)
    snapshot.broken_imports = target.contents().broken_imports
    if job and not job.metric:
        _record_fits(snapshot, target, subject)
        return snapshot
    kind = kind_of(job.metric) if job and job.metric else None
    tasks = _OWN_FORMS[kind] if kind else dict.fromkeys(probes(), "")
    own = [form for form, task in tasks.items() if subject.tasks is None or task in subject.tasks]
    thresholded = _THRESHOLDED if kind == "labels" and subject.tasks is None else ()
    caller = Caller(target, subject, [*own, *thresholded])
    for form in (*own, *thresholded):
        snapshot.answers |= caller.answers(probes()[form])
    steady = [form for form in (*own, *thresholded) if caller.repeats(probes()[form], snapshot.answers)]
    heeded = [form for form in steady if caller.heeds_predictions(probes()[form][0])]
    meant = [form for form in heeded if form in own or caller.thresholds(probes()[form][0])]
    if "reals" in meant and "outputs" in meant and not caller.combines_outputs(probes()["outputs"][0]):
        meant = [form for form in meant if form not in ("outputs", "one-hot")]
    # A part such as the number of rows heeds the predictions nowhere, and is compared all the same.
    snapshot.forms = meant or [form for form in steady if form in own]
    return snapshot


def _record_fits(snapshot: Snapshot, target: Target, subject: Subject) -> None:
    def predictions() -> dict[str, Any]:
        outcomes = {name: fit["outcome"] for name, fit in fingerprints(target, subject, only=_FITS).items()}
        return {f"fit/{name}": outcome["labels"] for name, outcome in outcomes.items() if "labels" in outcome}

    snapshot.answers = predictions()
    snapshot.forms = ["fit"] if snapshot.answers and predictions() == snapshot.answers else []
