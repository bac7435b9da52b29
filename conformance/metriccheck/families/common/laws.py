"""Laws, as data. Each compares a target's values on two related cases."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from ...core.case import Case
from ...core.metric import Law
from ...core.scenarios import Trigger
from .changes import mapped, scaled, shifted, with_cell

_UNITS = (0.01, 3.0, 2.0**-20, 1e6)


def itself(case: Case, amount: float) -> tuple[Case, Case]:
    return case, case


def unchanged(before: float, case: Case, amount: float) -> tuple[float, float]:
    return before, before


def invariance(
    identifier: str, statement: str, change: Callable[[Case], Case], trigger: Trigger = Trigger.ORDINARY
) -> Law:
    return Law(identifier, statement, trigger, lambda case, _: (case, change(case)), unchanged)


def identity(identifier: str, statement: str, value: Callable[[Case], float]) -> Law:
    """The metric equals something computed exactly from other metrics."""
    return Law(identifier, statement, Trigger.ORDINARY, itself, lambda _, case, amount: (value(case),) * 2)


def constant(identifier: str, statement: str, change: Callable[[Case], Case], value: float) -> Law:
    return Law(identifier, statement, Trigger.ORDINARY, lambda case, _: (change(case),) * 2, lambda *_: (value, value))


def bounds(low: float, high: float) -> Law:
    return Law("range", f"The value lies in [{low:g}, {high:g}].", Trigger.ORDINARY, itself, lambda *_: (low, high))


def perfect(best: float) -> Law:
    statement = f"A perfect prediction scores {best:g}."
    return constant("perfect-prediction", statement, lambda case: case.but(prediction=case.truth.copy()), best)


def scaling(degree: float) -> Law:
    effect = {0: "changes nothing", 1: "multiplies it by c", 2: "multiplies it by c²"}[int(degree)]
    return Law(
        "scale-invariance" if degree == 0 else "scaling",
        f"Multiplying targets and predictions by c > 0 {effect}.",
        Trigger.SCALE,
        lambda case, c: (case, scaled(case, c)),
        lambda before, _, c: (before * abs(c) ** degree,) * 2,
        _UNITS,
    )


def exact_of(reference: Callable[..., object], case: Case) -> float:
    value = reference(case.truth, case.prediction)
    assert isinstance(value, float)
    return value


AGREEMENT = Law("exact-value", "The value agrees with the exact reference.", Trigger.ORDINARY, itself, None)
ROW_ORDER = invariance("row-order", "Reordering the rows changes nothing.", lambda c: c.take(slice(None, None, -1)))
DUPLICATION = invariance(
    "duplication", "Repeating every row changes nothing.", lambda c: c.take(np.tile(np.arange(c.rows), 2)), Trigger.TIES
)
SIGN_FLIP = invariance(
    "sign-flip", "Negating targets and predictions changes nothing.", lambda c: scaled(c, -1), Trigger.SIGN
)
SYMMETRY = invariance(
    "symmetry",
    "Swapping targets and predictions changes nothing.",
    lambda c: c.but(truth=c.prediction, prediction=c.truth),
)
CLASS_SWAP = replace(
    invariance(
        "class-swap",
        "With two classes, swapping them in both targets and predictions changes nothing.",
        lambda c: mapped(c, lambda v: 1 - v),
    ),
    precondition=lambda case: case.prediction.ndim == 1 and case.truth.max() == 1,
)
MONOTONE = invariance("monotone", "Halving every score changes nothing.", lambda c: c.but(prediction=c.prediction / 2))
REVERSAL = Law(
    "reversal",
    "With one score a row, swapping the two classes in the targets turns the value v into 1 - v.",
    Trigger.ORDINARY,
    lambda case, _: (case, case.but(truth=1 - case.truth)),
    lambda before, *_: (1 - before,) * 2,
    precondition=lambda case: case.prediction.ndim == 1,
)
SHIFT = Law(
    "shift-invariance",
    "Adding one constant to targets and predictions changes nothing.",
    Trigger.OFFSET,
    lambda case, c: (case, shifted(case, c)),
    unchanged,
    (1.0, 1e3, 1e6, 1e9),
)


def _counts(case: Case) -> np.ndarray[tuple[int], np.dtype[np.int64]]:
    return np.arange(case.rows) % 3 + 1


def _weighted(case: Case, factor: float = 1.0) -> Case:
    return case.but(sample_weight=_counts(case) * factor)


def _weight_law(identifier: str, statement: str, transform: Callable[[Case, float], tuple[Case, Case]]) -> Law:
    return Law(identifier, statement, Trigger.WEIGHTS, transform, unchanged, (0.125, 3.0))


WEIGHT_LAWS = (
    _weight_law(
        "unit-weights",
        "Weights of 1 equal no weights.",
        lambda c, _: (c, c.but(sample_weight=np.ones(c.rows))),
    ),
    _weight_law(
        "weight-scale",
        "Multiplying all weights by c > 0 changes nothing.",
        lambda c, k: (_weighted(c), _weighted(c, k)),
    ),
    _weight_law(
        "weight-repetition",
        "A whole weight equals repeating the row.",
        lambda c, _: (c.but(repeats=_counts(c)).expanded(), _weighted(c)),
    ),
    _weight_law(
        "zero-weight",
        "A weight of zero equals removing the row.",
        lambda c, _: (c.take(slice(-1)), c.but(sample_weight=with_cell(np.ones(c.rows), 0, row=-1))),
    ),
)
#: What holds for every weighted average over the rows.
ROW_LAWS = tuple(replace(law, on_every_task=True) for law in (AGREEMENT, ROW_ORDER, DUPLICATION, *WEIGHT_LAWS))
#: What a user may declare of a formula, by id.
DECLARABLE = {
    law.id: law for law in (ROW_ORDER, DUPLICATION, scaling(0), scaling(1), SHIFT, SIGN_FLIP, SYMMETRY, perfect(0))
}
