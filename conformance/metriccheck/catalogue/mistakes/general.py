"""Mistakes that can be made in any metric."""

from __future__ import annotations

from collections.abc import Callable

import numpy as np

from ...case import Case, Settings
from ..bounded import Bounded
from ..data import Data
from ..record import Formula, Mistake

MistakenFormula = Callable[[Formula, Data, Settings], Bounded]


def on_changed_input(change: Callable[[Case], Case]) -> MistakenFormula:
    """The right formula, on other input than was given."""
    return lambda right, d, s: right(Data(change(d.case), d.roundoff), s)


def _rounded(right: Formula, d: Data, s: Settings) -> Bounded:
    value = right(d, s)
    step = np.longdouble(10) ** -(s["decimals"] + (2 if s.get("percent") else 0))
    low, high = (np.round((value.value + side * value.radius) / step) * step for side in (-1, 1))
    return Bounded((low + high) / 2, (high - low) / 2, value.u)


def _broadcast(case: Case) -> Case:
    rows = np.arange(case.rows)
    return case.take(np.repeat(rows, len(rows))).but(y_pred=np.tile(case.y_pred.ravel(), len(rows)))


def _aligned(case: Case) -> Case:
    indexes = {"reversed_series": np.arange(case.rows)[::-1], "shifted_series": np.arange(case.rows) + 1}
    labelled = {name: indexes.get(case.containers[name], np.arange(case.rows)) for name in case.arrays()}
    shared = sorted(set.intersection(*(set(index.tolist()) for index in labelled.values())))
    return case.but(**{k: v[[labelled[k].tolist().index(row) for row in shared]] for k, v in case.arrays().items()})


SWAPPED = Mistake(
    "swapped-arguments",
    "Targets and predictions have changed places.",
    "Swap them in the formula.",
    on_changed_input(lambda c: c.but(y_true=c.y_pred, y_pred=c.y_true)),
)

GENERAL = (
    Mistake(
        "sum-for-mean",
        "The rows are summed, not averaged.",
        "Divide by the number of rows.",
        lambda right, d, s: right(d, s) * d.weight,
    ),
    Mistake(
        "n-minus-one",
        "It divides by n - 1.",
        "Divide by n: this is a mean, not an estimate of a variance.",
        lambda right, d, s: right(d, s) * d.n / (d.n - 1),
    ),
    Mistake(
        "rounded",
        "The result is rounded to {decimals} decimals.",
        "Return the value in full, and round it where it is shown.",
        _rounded,
        variants=[{"decimals": decimals} for decimals in range(15)],
    ),
    Mistake(
        "weights-ignored",
        "The sample weights are ignored.",
        "Weight every sum over the rows.",
        on_changed_input(lambda c: c.but(sample_weight=None)),
        triggers=["weights"],
    ),
    Mistake(
        "weights-over-n",
        "The weighted sum is divided by the number of rows.",
        "Divide by the sum of the weights.",
        lambda right, d, s: right(d, s) * d.weight / d.n,
        triggers=["weights"],
    ),
    Mistake(
        "broadcasting",
        "(n, 1) and (n,) broadcast to n × n, so every target meets every prediction.",
        "Flatten both arguments, or refuse different shapes.",
        on_changed_input(_broadcast),
        triggers=["shape"],
    ),
    Mistake(
        "index-alignment",
        "pandas pairs the rows by index, not by position.",
        "Convert the arguments with np.asarray first.",
        on_changed_input(_aligned),
        triggers=["container"],
    ),
    SWAPPED,
)
