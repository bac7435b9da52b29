"""Calls a function without knowing its metric, and finds out what its values depend on."""

import math
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from ..core.case import Case
from ..core.encoding import to_plain
from ..core.family import Family
from ..core.outcome import Outcome, Reply
from ..core.probes import LONG_ROWS, Form, Probe
from ..families.common.classes import class_count
from ..judge.conventions import COARSE
from ..judge.profile import supplied
from ..judge.runner import Runner
from ..targets import Subject, Target

#: For options that a function cannot be called without. Any other keeps its default, so that a new default shows.
_USUAL_OPTIONS: dict[str, Any] = {
    **{"alpha": 0.3, "beta": 2.0, "power": 1.5, "k": 2, "n_features": 2, "seasonality": 1, "pos_label": 1},
    **{
        "average": "macro",
        "data_range": 255.0,
        "n": 2,
        "eps": 1e-7,
        "threshold": 0.5,
        "y_train": np.array([61.0, 75, 52, 98, 120, 87, 93, 141, 110, 132, 171]),
    },
}
#: A long probe is left out if the one before it took longer: a quadratic function would then need over 3 seconds.
_QUICK_SECONDS = {LONG_ROWS[1]: 0.27, LONG_ROWS[2]: 0.015}
_MESSAGE_LENGTH = 120


def _stored(outcome: Outcome) -> Any:
    return {"raises": outcome.message[:_MESSAGE_LENGTH]} if outcome.value is None else to_plain(outcome.value)


class Caller:
    """Puts probes to one function, in the first container in which it answers."""

    def __init__(self, target: Target, subject: Subject, forms: Sequence[Form], family: Family | None = None) -> None:
        # After one hang it is not called again, since each would cost a whole time-out.
        self._runner, self._subject = Runner(target, subject, max_timeouts=1, max_crashes=math.inf), subject
        containers = self._runner.containers(family or Family())
        for self.container in containers:
            if any(self.call(form.probes[0].case).value is not None for form in forms):
                return
        self.container = containers[0]

    def answers(self, among: Sequence[Probe]) -> dict[str, Any]:
        found, slowest = {}, 0.0
        for probe in among[:2] if self._subject.budget else among:
            too_long = slowest > _QUICK_SECONDS.get(probe.case.rows, math.inf)
            if too_long or not self._subject.accepts(probe.case):
                continue
            outcome = self.call(probe.case)
            slowest = outcome.seconds
            if outcome.kind is not Reply.UNSUPPORTED:
                found[probe.id] = _stored(outcome)
            if outcome.value is None and probe is among[0]:
                break
        return found

    def repeats(self, among: Sequence[Probe], answers: Mapping[str, Any]) -> bool:
        """It gives values, and the same again."""
        first = self.call(among[0].case)
        again = [probe for probe in among[1:4] if probe.id in answers]
        same = all(_stored(self.call(probe.case)) == answers[probe.id] for probe in again)
        return first.finite and _stored(first) == answers.get(among[0].id) and same

    def heeds_predictions(self, probe: Probe) -> bool:
        others = (probe.case.but(prediction=np.roll(probe.case.prediction, step, axis=0)) for step in (1, 2, 3))
        value = self.call(probe.case).value
        return any(self.call(case).value != value for case in others)

    def thresholds(self, probe: Probe) -> bool:
        """Moving the scores a little, up or down, changes nothing. One way may cross a threshold that a score is on."""
        nudged = (probe.case.but(prediction=probe.case.prediction + step) for step in (2.0**-16, -(2.0**-16)))
        value = self.call(probe.case).value
        return any(self.call(case).value == value for case in nudged)

    def combines_outputs(self, probe: Probe) -> bool:
        """It pools a table's columns or scores each. A formula for vectors gives anything else by accident."""
        y, p = probe.case.truth, probe.case.prediction
        pairs = [(y, p), (y.ravel(), p.ravel()), *zip(y.T, p.T, strict=True)]
        table, pooled, *columns = (self.call(Case(*pair)).value for pair in pairs)
        if table is None or not all(isinstance(value, float) for value in (pooled, *columns)):
            return False
        meant = np.array([pooled, np.mean(np.array(columns))])
        return isinstance(table, list) or bool(np.isclose(table, meant, rtol=COARSE, atol=0).any())

    def call(self, case: Case) -> Outcome:
        runner = self._runner
        return runner.fatal[-1] if runner.exhausted else runner.send([self.prepared(case)])[0]

    def prepared(self, case: Case) -> Case:
        subject = self._subject
        usual = {**_USUAL_OPTIONS, **class_count(case), "n_rows": case.rows}
        # An adapter's function may need the number of classes without saying so.
        needed = [name for name in usual if name in (*subject.required, "num_classes") and name in subject.options]
        by_keyword = {subject.options[name]: name for name in reversed(needed)}
        return supplied(subject, case, {name: usual[name] for name in by_keyword.values()}, self.container)
