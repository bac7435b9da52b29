"""Holds a function that is no known metric to itself: the same numbers in another form must give the same value."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from .. import catalogue
from ..core.case import Case
from ..core.metric import Law
from ..core.outcome import Outcome
from ..core.scenarios import Trigger
from ..families.common import laws
from ..judge.snippets import call_and_snippet
from ..report import SELF_CHECK, Finding, LawStatus, SelfCheck, Verdict
from ..targets import Subject, Target
from .calling import Caller

#: A narrow dtype may take a logarithm to float16, which keeps three digits. A wrapped integer is off by far more.
_FORM_TOLERANCE = 1e-2
#: Wide enough for a function that works in float32 on these short, well conditioned cases.
_LAW_TOLERANCE = 1e-5
#: One case may sit on a threshold of the function's, where any rounding decides.
_FEWEST_WITNESSES = 2
#: The first probes of each sort have no trigger and no weights.
_PLAIN_PROBES = 4
_LAWS_OF_ANY_INPUT = (laws.ROW_ORDER, laws.DUPLICATION, laws.SYMMETRY)
_LAWS_OF_QUANTITIES = (laws.scaling(0), laws.scaling(1), laws.SHIFT, laws.SIGN_FLIP)


class _Form(NamedTuple):
    id: str
    trigger: Trigger
    #: Completes "Another value ...".
    when: str
    recast: Callable[[Case], Case]
    #: Both sides of the comparison are multiplied by this first.
    unit: int = 1


def _as(truth: str, prediction: str) -> Callable[[Case], Case]:
    return lambda case: case.but(truth=case.truth.astype(truth), prediction=case.prediction.astype(prediction))


def _in(truth: str, prediction: str) -> Callable[[Case], Case]:
    return lambda case: case.but(containers={"truth": truth, "prediction": prediction})


def _dtype(name: str, unit: int = 1) -> _Form:
    return _Form(name, Trigger.DTYPE, f"as {name}", _as(name, name), unit)


_SHAPES = (
    _Form("column-target", Trigger.SHAPE, "when the targets are a column", lambda c: c.but(truth=c.truth[:, None])),
    _Form(
        "column-prediction",
        Trigger.SHAPE,
        "when the predictions are a column",
        lambda c: c.but(prediction=c.prediction[:, None]),
    ),
)
_CONTAINERS = (
    _Form("lists", Trigger.CONTAINER, "as lists", _in("list", "list")),
    _Form("series", Trigger.CONTAINER, "as Series", _in("series", "series")),
    _Form(
        "series-indexes", Trigger.CONTAINER, "when two Series have different indexes", _in("series", "reversed_series")
    ),
)
#: By the sort of input that a function takes, in the order in which they are tried. In units of 10,000, as prices
#: and populations are, squares leave int32.
_DTYPES = {
    "reals": (_dtype("int64"), _dtype("uint8"), _dtype("int32", unit=10_000), _dtype("float32")),
    "probabilities": (_Form("uint8", Trigger.DTYPE, "when the labels are uint8", _as("uint8", "float64")),),
    "binary": (_dtype("uint8"), _dtype("bool"), _dtype("float64")),
}


def self_check(target: Target, subject: Subject) -> SelfCheck | None:
    """None if there is no input on which it gives one number that repeats and depends on the predictions."""
    sorts = {sort: catalogue.forms()[sort] for sort in _DTYPES}
    caller = Caller(target, subject, list(sorts.values()))
    for sort in _DTYPES:
        plain = [probe.case for probe in sorts[sort].probes[:_PLAIN_PROBES]]
        cases = list(map(_exact_in_every_dtype, plain)) if sort == "reals" else plain
        values = [[_number(caller.call(case)) for case in cases] for _ in range(2)]
        if None not in values[0] and values[0] == values[1] and caller.heeds_predictions(sorts[sort].probes[0]):
            trials = _Trials(caller, subject, cases)
            forms = (*_DTYPES[sort], *_SHAPES, *(_CONTAINERS if caller.container == "array" else ()))
            findings = _one_for_each_trigger([*filter(None, map(trials.differs, forms)), *trials.mutations()])
            tried = (*_LAWS_OF_ANY_INPUT, *(_LAWS_OF_QUANTITIES if sort == "reals" else ()))
            return SelfCheck(subject.name, findings, {law.id: trials.status_of(law) for law in tried})
    return None


def _exact_in_every_dtype(case: Case) -> Case:
    return case.but(truth=np.ceil(case.truth), prediction=np.ceil(case.prediction))


def _number(outcome: Outcome) -> float | None:
    return outcome.value if isinstance(outcome.value, float) and math.isfinite(outcome.value) else None


def _one_for_each_trigger(findings: Sequence[Finding]) -> list[Finding]:
    first: dict[Trigger, Finding] = {}
    for finding in findings:
        first.setdefault(finding.trigger, finding).checks.append(finding.id.partition("/")[2])
    return list(first.values())


@dataclass
class _Trials:
    caller: Caller
    subject: Subject
    cases: Sequence[Case]

    def differs(self, form: _Form) -> Finding | None:
        """A refusal or a NaN is no finding, because it is not silent."""
        plain = [case.but(truth=case.truth * form.unit, prediction=case.prediction * form.unit) for case in self.cases]
        pairs = [(self._value(case), self._value(form.recast(case)), case) for case in plain]
        answered = [(usual, got, case) for usual, got, case in pairs if usual is not None and got is not None]
        size = max((abs(usual) for usual, _, _ in answered), default=0.0)
        apart = [(usual, got, case) for usual, got, case in answered if abs(got - usual) > _FORM_TOLERANCE * size]
        if len(apart) < _FEWEST_WITNESSES:
            return None
        usual, got, case = min(apart, key=lambda trial: trial[2].rows)
        found = self._finding(
            form.id, form.trigger, f"The same numbers give another value {form.when}.", form.recast(case)
        )
        found.expected, found.got, found.fix = usual, got, "Convert both arguments to flat float64 arrays first."
        return found

    def mutations(self) -> Iterator[Finding]:
        for case in sorted(self.cases, key=lambda case: case.rows):
            if changed := self.caller.call(case).mutated:
                found = self._finding(
                    "changes-arguments", Trigger.MUTATION, f"Changes its argument {' and '.join(changed)}.", case
                )
                found.fix = "Work on a copy."
                yield found
                return

    def status_of(self, law: Law) -> LawStatus:
        statuses = []
        for trial in [one for amount in law.amounts[:2] for one in replace(law, amounts=[amount]).trials(self.cases)]:
            first, second = self._value(trial.before), self._value(trial.after)
            if first is not None and second is not None:
                holds = trial.holds(first, second, second_error=_LAW_TOLERANCE * abs(second))
                statuses.append(LawStatus.HELD if holds else LawStatus.BROKEN)
        return LawStatus.of_all(statuses)

    def _value(self, case: Case) -> float | None:
        return _number(self.caller.call(case))

    def _finding(self, identifier: str, trigger: Trigger, summary: str, case: Case) -> Finding:
        call, snippet = call_and_snippet(self.subject, sent := self.caller.prepared(case))
        return Finding(
            f"{self.subject.name}/{identifier}",
            Verdict.FRAGILE,
            trigger,
            summary,
            case=sent.to_json(),
            call=call,
            snippet=snippet,
            task=SELF_CHECK,
        )
