"""A record of what one function answers, from which any later change can be seen."""

from __future__ import annotations

import dataclasses
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from ..case import Case, Outcome, to_plain
from ..catalogue.counts import class_count
from ..engine import Job
from ..forests import fingerprints
from ..judge.calibration import CONTAINERS
from ..judge.conventions import COARSE
from ..kinds import Kind, kind_of
from ..report import Result
from ..targets import Subject, Target
from .probes import LONG_ROWS, Probe, probes

#: The forms of input that each kind of metric is for, under the names of the tasks that an adapter may list.
_OWN_FORMS: dict[Kind, dict[str, str]] = {
    "regression": {"reals": "one output", "outputs": "several outputs", "columns": "one output"},
    "labels": {"binary": "binary", "multiclass": "multiclass"},
    "scores": {"probabilities": "binary", "logits": "binary", "class-scores": "multiclass", "one-hot": "one-hot"},
}
#: A label metric may take scores, and threshold them itself.
_THRESHOLDED = ("probabilities", "logits", "class-scores", "one-hot")
#: For options that a function cannot be called without. Any other keeps its default, so that a new default shows.
_USUAL_OPTIONS: dict[str, Any] = {
    **{"alpha": 0.3, "beta": 2.0, "power": 1.5, "k": 2, "n_features": 2, "seasonality": 1, "pos_label": 1},
    **{"average": "macro", "eps": 1e-7, "y_train": np.array([61.0, 75, 52, 98, 120, 87, 93, 141, 110, 132, 171])},
}
#: If 5,003 rows take longer, the function may be quadratic, and 70,001 would take minutes.
_QUICK_SECONDS = 0.015
_FITS = ("plain", "three-classes", "weighted")
_MESSAGE_LENGTH = 120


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
        return cls(**{f.name: record[f.name] for f in dataclasses.fields(cls) if f.name in record})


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
    caller = _Caller(target, subject, [*own, *thresholded])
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


def _stored(outcome: Outcome) -> Any:
    return {"raises": outcome.message[:_MESSAGE_LENGTH]} if outcome.value is None else to_plain(outcome.value)


class _Caller:
    """Puts probes to one function, in the first container in which it answers."""

    def __init__(self, target: Target, subject: Subject, forms: Sequence[str]) -> None:
        self._target, self._subject = target, subject
        #: After one hang it is not called again, since each would cost a whole time-out.
        self._hang: Outcome | None = None
        containers = [target.container] if target.container else CONTAINERS
        for container in containers:
            self._container = container
            if any(self._call(probes()[form][0].case).value is not None for form in forms):
                return
        self._container = containers[0]

    def answers(self, among: Sequence[Probe]) -> dict[str, Any]:
        found, slowest = {}, 0.0
        for probe in among[:2] if self._subject.budget else among:
            too_long = probe.case.rows == LONG_ROWS[-1] and slowest > _QUICK_SECONDS
            if too_long or not self._subject.accepts(probe.case):
                continue
            outcome = self._call(probe.case)
            slowest = outcome.seconds
            if outcome.kind != "unsupported":
                found[probe.id] = _stored(outcome)
            if outcome.value is None and probe is among[0]:
                break
        return found

    def repeats(self, among: Sequence[Probe], answers: Mapping[str, Any]) -> bool:
        """It gives values, and the same again."""
        first = self._call(among[0].case)
        again = [probe for probe in among[1:4] if probe.id in answers]
        same = all(_stored(self._call(probe.case)) == answers[probe.id] for probe in again)
        return first.finite and _stored(first) == answers.get(among[0].id) and same

    def heeds_predictions(self, probe: Probe) -> bool:
        others = (probe.case.but(y_pred=np.roll(probe.case.y_pred, step, axis=0)) for step in (1, 2, 3))
        value = self._call(probe.case).value
        return any(self._call(case).value != value for case in others)

    def thresholds(self, probe: Probe) -> bool:
        """Moving the scores a little, up or down, changes nothing. One way may cross a threshold that a score is on."""
        nudged = (probe.case.but(y_pred=probe.case.y_pred + step) for step in (2.0**-16, -(2.0**-16)))
        value = self._call(probe.case).value
        return any(self._call(case).value == value for case in nudged)

    def combines_outputs(self, probe: Probe) -> bool:
        """It pools a table's columns or scores each. A formula for vectors gives anything else by accident."""
        y, p = probe.case.y_true, probe.case.y_pred
        pairs = [(y, p), (y.ravel(), p.ravel()), *zip(y.T, p.T, strict=True)]
        table, pooled, *columns = (self._call(Case(*pair)).value for pair in pairs)
        if table is None or not all(isinstance(value, float) for value in (pooled, *columns)):
            return False
        meant = np.array([pooled, np.mean(np.array(columns))])
        return isinstance(table, list) or bool(np.isclose(table, meant, rtol=COARSE, atol=0).any())

    def _call(self, case: Case) -> Outcome:
        if self._hang:
            return self._hang
        (outcome,) = self._target.run(self._subject, [self._prepared(case)])
        if outcome.kind == "timeout":
            self._hang = outcome
        return outcome

    def _prepared(self, case: Case) -> Case:
        subject = self._subject
        usual = {**_USUAL_OPTIONS, **class_count(case), "n_rows": case.rows}
        # An adapter's function may need the number of classes without saying so.
        needed = [name for name in usual if name in (*subject.required, "num_classes") and name in subject.options]
        by_keyword = {subject.options[name]: name for name in reversed(needed)}
        case = case.with_options({name: usual[name] for name in by_keyword.values()})
        if case.sample_weight is None and "sample_weight" in subject.required:
            case = case.but(sample_weight=np.ones(len(case.y_true)))
        arrays = [*case.arrays(), *(name for name, value in case.options.items() if isinstance(value, np.ndarray))]
        return case.but(containers=dict.fromkeys(arrays, self._container))
