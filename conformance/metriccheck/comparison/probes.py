"""Fixed inputs on which any function's values can be recorded and compared, whether or not it is a known metric.

Baselines and reports store answers under these ids, so a probe never changes. Add a new one instead.
"""

from __future__ import annotations

import random
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cache

import numpy as np

from ..case import Array, Case
from ..inputs.common import with_cell
from ..inputs.reals import mapped


@dataclass(frozen=True)
class Probe:
    #: "form/name". A function takes all the probes of one form, or none.
    id: str
    trigger: str
    case: Case

    @property
    def form(self) -> str:
        return form_of(self.id)


def form_of(probe_id: str) -> str:
    return probe_id.partition("/")[0]


class _Draws:
    """Python promises that `random()` gives the same numbers in every version. NumPy does not."""

    def __init__(self, probe_id: str) -> None:
        self._next = random.Random(probe_id).random

    def whole(self, low: int, high: int, *shape: int) -> Array:
        values = [low + int(self._next() * (high - low + 1)) for _ in range(int(np.prod(shape)))]
        return np.array(values, dtype=np.int64).reshape(shape)

    def labels(self, classes: int, rows: int) -> Array:
        """Every class occurs."""
        return np.concatenate([np.arange(classes)[::-1], self.whole(0, classes - 1, rows - classes)])


def _reals(draws: _Draws, *shape: int) -> Case:
    tenths = draws.whole(10, 990, *shape)
    return Case(tenths / 10, tenths * draws.whole(55, 150, *shape) // 100 / 10)


def _labels(draws: _Draws, rows: int, classes: int = 2) -> Case:
    truth = draws.labels(classes, rows)
    guesses = np.where(draws.whole(0, 2, rows) > 0, truth, draws.whole(0, classes - 1, rows))
    return Case(truth, np.concatenate([truth[:1], guesses[1:-1], (truth[-1:] + 1) % classes]))


def _probabilities(draws: _Draws, rows: int) -> Case:
    truth = draws.labels(2, rows)
    return Case(truth, (draws.whole(1, 74, rows) + 25 * truth) / 100)


def _class_scores(draws: _Draws, rows: int) -> Case:
    truth = draws.labels(6, rows)
    shares = draws.whole(1, 99, rows, 6) + 40 * np.eye(6, dtype=np.int64)[truth]
    return Case(truth, shares / shares.sum(axis=1, keepdims=True))


def _one_hot(draws: _Draws, rows: int) -> Case:
    case = _class_scores(draws, rows)
    return case.but(y_true=np.eye(6)[case.y_true])


def _logits(draws: _Draws, rows: int) -> Case:
    truth = draws.labels(2, rows)
    return Case(truth, (draws.whole(-35, 20, rows) + 15 * truth) / 10)


_FORMS: dict[str, Callable[[_Draws, int], Case]] = {
    "reals": _reals,
    "outputs": lambda draws, rows: _reals(draws, rows, 3),
    "columns": lambda draws, rows: _reals(draws, rows, 1),
    "binary": _labels,
    "multiclass": lambda draws, rows: _labels(draws, rows, 4),
    "probabilities": _probabilities,
    "logits": _logits,
    "class-scores": _class_scores,
    "one-hot": _one_hot,
}
#: The trigger of a form's plain probes, where that form is not every metric's own.
_TRIGGERS = {"outputs": "shape", "columns": "shape", "multiclass": "invalid"}
#: Past the lengths at which people cut, sample or batch their input.
LONG_ROWS = (1_511, 5_003, 70_001)


#: For each form: a probe's name, its trigger, and how a plain case becomes it.
_SPECIAL: dict[str, list[tuple[str, str, Callable[[Case], Case]]]] = {
    "reals": [
        ("signs", "sign", lambda case: mapped(case, lambda values: np.round(values - 50.05, 2))),
        ("negative", "sign", lambda case: mapped(case, np.negative)),
        ("zero-target", "zero", lambda case: case.but(y_true=with_cell(case.y_true, 0, row=0))),
        ("zero-prediction", "zero", lambda case: case.but(y_pred=with_cell(case.y_pred, 0, row=0))),
        ("ties", "ties", lambda case: mapped(case, lambda values: values // 25 + 1)),
        ("outlier", "scale", lambda case: case.but(y_pred=with_cell(case.y_pred, 12_345.6, row=0))),
        ("near-one", "scale", lambda case: mapped(case, lambda values: values / 50)),
        ("small", "scale", lambda case: mapped(case, lambda values: values / 10_000)),
        ("large", "scale", lambda case: mapped(case, lambda values: np.round(values * 100_000))),
    ],
    "binary": [("no-predicted-positive", "degenerate", lambda case: case.but(y_pred=0 * case.y_pred))],
    "multiclass": [("missed-class", "degenerate", lambda case: case.but(y_pred=case.y_pred.clip(max=2)))],
    "probabilities": [
        ("ties", "ties", lambda case: case.but(y_pred=np.round(case.y_pred, 1).clip(0.1, 0.9))),
        ("near-certain", "scale", lambda case: case.but(y_pred=with_cell(case.y_pred, 1e-9, row=0))),
        ("every-tenth", "ordinary", lambda _: Case(np.repeat([0, 1], [2, 9]), np.r_[0.5, 9.5, 1:10] / 10)),
        # Any move of a threshold by 0.01, or from > to >=, changes some row's label here.
        ("every-percent", "ordinary", lambda _: Case(np.repeat([0, 1], [2, 99]), np.r_[2, 98, 1:100] / 100)),
    ],
    "logits": [
        ("every-tenth", "ordinary", lambda _: Case(np.repeat([0, 1], [2, 61]), np.r_[-32, 32, -30:31] / 10)),
    ],
}


def _probes_of(form: str) -> Iterator[Probe]:
    def drawn(name: str, rows: int) -> Case:
        return _FORMS[form](_Draws(f"{form}/{name}"), rows)

    trigger = _TRIGGERS.get(form, "ordinary")
    for rows in (23, 4 if form in ("reals", "binary", "probabilities") else 7, 12, 131):
        yield Probe(f"{form}/{rows}", trigger, drawn(str(rows), rows))
    weights = _Draws(f"{form}/weights").whole(1, 24, 11) / 8
    yield Probe(f"{form}/weighted", "weights", drawn("weighted", 11).but(sample_weight=weights))
    for name, own_trigger, change in _SPECIAL.get(form, ()):
        yield Probe(f"{form}/{name}", own_trigger, change(drawn(name, 9)))
    for rows in LONG_ROWS if form in ("reals", "binary", "probabilities") else ():
        runs = np.diff(np.linspace(0, rows, 14).astype(np.int64))
        yield Probe(f"{form}/{rows}", "size", drawn(str(rows), 13).but(repeats=runs))


@cache
def probes() -> dict[str, list[Probe]]:
    """By form. The first of each is plain, and long enough for any function that takes the form."""
    return {form: list(_probes_of(form)) for form in _FORMS}


def probe_named(probe_id: str) -> Probe | None:
    return next((probe for probe in probes().get(form_of(probe_id), ()) if probe.id == probe_id), None)
