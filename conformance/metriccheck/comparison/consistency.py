"""Holds a function that is no known metric to itself: the same numbers in another form must give the same value."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ..case import Case, Outcome
from ..catalogue import laws
from ..catalogue.record import Law
from ..judge.snippets import call_and_snippet
from ..report import SELF_CHECK, Finding, SelfCheck
from ..targets import Subject, Target
from .calling import Caller
from .probes import probes

#: A narrow dtype may take a logarithm to float16, which keeps three digits. A wrapped integer is off by far more.
_FORM_TOLERANCE = 1e-2
#: Wide enough for a function that works in float32 on these short, well conditioned cases.
_LAW_TOLERANCE = 1e-5
#: One case may sit on a threshold of the function's, where any rounding decides.
_CASES_TO_CONVICT = 2
#: The first probes of each sort have no trigger and no weights.
_PLAIN_PROBES = 4
_LAWS_OF_ANY_INPUT = (laws.ROW_ORDER, laws.DUPLICATION, laws.SYMMETRY)
_LAWS_OF_QUANTITIES = (laws.scaling(0), laws.scaling(1), laws.SHIFT, laws.SIGN_FLIP)


class _Form(NamedTuple):
    id: str
    trigger: str
    #: Completes "Another value ...".
    when: str
    recast: Callable[[Case], Case]
    #: Both sides of the comparison are multiplied by this first.
    unit: int = 1


def _as(truth: str, prediction: str) -> Callable[[Case], Case]:
    return lambda case: case.but(y_true=case.y_true.astype(truth), y_pred=case.y_pred.astype(prediction))


def _in(truth: str, prediction: str) -> Callable[[Case], Case]:
    return lambda case: case.but(containers={"y_true": truth, "y_pred": prediction})


def _dtype(name: str, unit: int = 1) -> _Form:
    return _Form(name, "dtype", f"as {name}", _as(name, name), unit)


_SHAPES = (
    _Form("column-target", "shape", "when the targets are a column", lambda c: c.but(y_true=c.y_true[:, None])),
    _Form("column-prediction", "shape", "when the predictions are a column", lambda c: c.but(y_pred=c.y_pred[:, None])),
)
_CONTAINERS = (
    _Form("lists", "container", "as lists", _in("list", "list")),
    _Form("series", "container", "as Series", _in("series", "series")),
    _Form("series-indexes", "container", "when two Series have different indexes", _in("series", "reversed_series")),
)
#: By the sort of input that a function takes, in the order in which they are tried. In units of 10,000, as prices
#: and populations are, squares leave int32.
_DTYPES = {
    "reals": (_dtype("int64"), _dtype("uint8"), _dtype("int32", unit=10_000), _dtype("float32")),
    "probabilities": (_Form("uint8", "dtype", "when the labels are uint8", _as("uint8", "float64")),),
    "binary": (_dtype("uint8"), _dtype("bool"), _dtype("float64")),
}


def self_check(target: Target, subject: Subject) -> SelfCheck | None:
    """None if there is no input on which it gives one number that repeats and depends on the predictions."""
    caller = Caller(target, subject, list(_DTYPES))
    for sort in _DTYPES:
        plain = [probe.case for probe in probes()[sort][:_PLAIN_PROBES]]
        cases = list(map(_exact_in_every_dtype, plain)) if sort == "reals" else plain
        values = [[_number(caller.call(case)) for case in cases] for _ in range(2)]
        if None not in values[0] and values[0] == values[1] and caller.heeds_predictions(probes()[sort][0]):
            trials = _Trials(caller, subject, cases)
            forms = (*_DTYPES[sort], *_SHAPES, *(_CONTAINERS if caller.container == "array" else ()))
            findings = _one_for_each_trigger([*filter(None, map(trials.differs, forms)), *trials.mutations()])
            tried = (*_LAWS_OF_ANY_INPUT, *(_LAWS_OF_QUANTITIES if sort == "reals" else ()))
            return SelfCheck(subject.name, findings, {law.id: trials.standing(law) for law in tried})
    return None


def _exact_in_every_dtype(case: Case) -> Case:
    return case.but(y_true=np.ceil(case.y_true), y_pred=np.ceil(case.y_pred))


def _number(outcome: Outcome) -> float | None:
    return outcome.value if isinstance(outcome.value, float) and math.isfinite(outcome.value) else None


def _one_for_each_trigger(findings: Sequence[Finding]) -> list[Finding]:
    first: dict[str, Finding] = {}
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
        plain = [case.but(y_true=case.y_true * form.unit, y_pred=case.y_pred * form.unit) for case in self.cases]
        pairs = [(self._value(case), self._value(form.recast(case)), case) for case in plain]
        answered = [(usual, got, case) for usual, got, case in pairs if usual is not None and got is not None]
        size = max((abs(usual) for usual, _, _ in answered), default=0.0)
        apart = [(usual, got, case) for usual, got, case in answered if abs(got - usual) > _FORM_TOLERANCE * size]
        if len(apart) < _CASES_TO_CONVICT:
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
                    "changes-arguments", "mutation", f"Changes its argument {' and '.join(changed)}.", case
                )
                found.fix = "Work on a copy."
                yield found
                return

    def standing(self, law: Law) -> str:
        assert law.relation is not None
        kept = []
        for case in self.cases:
            for amount in law.amounts[:2]:
                before, after = law.transform(case, amount)
                if (first := self._value(before)) is not None and (second := self._value(after)) is not None:
                    kept.append(math.isclose(second, law.relation(first, after, amount)[0], rel_tol=_LAW_TOLERANCE))
        return "untested" if not kept else "held" if all(kept) else "broken"

    def _value(self, case: Case) -> float | None:
        return _number(self.caller.call(case))

    def _finding(self, identifier: str, trigger: str, summary: str, case: Case) -> Finding:
        call, snippet = call_and_snippet(self.subject, sent := self.caller.prepared(case))
        return Finding(
            f"{self.subject.name}/{identifier}",
            "fragile",
            trigger,
            summary,
            case=sent.to_json(),
            call=call,
            snippet=snippet,
            task=SELF_CHECK,
        )
