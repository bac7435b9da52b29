"""What the regression records share: their tasks, and the ways to combine several outputs."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np

from ..case import Case, Settings
from ..inputs import reals
from ..inputs.family import Tier
from .bounded import Bounded, stack
from .data import Data
from .record import Choice, Convention, Formula, Options, Task


def per_output(formula: Formula, d: Data, s: Settings) -> Bounded:
    columns = range(d.truth.shape[1])
    return stack([formula(d.but(y_true=d.truth[:, k], y_pred=d.prediction[:, k]), s) for k in columns])


def over_outputs(formula: Formula) -> Formula:
    """Extends a formula for one output to several."""

    def combined(d: Data, s: Settings) -> Bounded:
        if d.truth.ndim == 1:
            return formula(d, s)
        mode = s.get("multioutput", "uniform_average")
        if mode == "pooled":
            flat = d.case.take(np.repeat(np.arange(len(d.truth)), d.truth.shape[1]))
            return formula(
                Data(flat.but(y_true=d.truth.ravel(), y_pred=d.prediction.ravel()), d.roundoff, d.weight_epsilon), s
            )
        if mode in ("per row", "mean of rows"):
            rows = per_output(formula, Data(Case(d.truth.T, d.prediction.T), d.roundoff), s)
            return rows if mode == "per row" else d.mean(rows)
        values = per_output(formula, d, s)
        if mode == "raw_values":
            return values
        if mode == "uniform_average":
            return values.mean()
        shares = d.variance(d.y) if mode == "variance_weighted" else Bounded.given(mode, d.u)
        return (values * shares).sum() / shares.sum()

    return combined


def tasks(
    variations: Sequence[Options] = (),
    offered: Options | None = None,
    modes: Sequence[str] | None = ("raw_values",),
    **limits: Any,
) -> tuple[Task, ...]:
    """`modes` are the values of `multioutput` that the reference has; None if it takes one output only."""
    one, several = reals.domains(**limits)
    single = Task(one, variations=variations, offered=offered or {})
    if modes is None:
        return (single,)
    texts = {
        "raw_values": "one value per output",
        "variance_weighted": "outputs weighted by their variance",
        "pooled": "outputs pooled into one vector",
        "per row": "one value per row",
        "mean of rows": "each row scored across its outputs",
    }
    choices = [Choice({"multioutput": m}, text, beyond_reference=m not in modes) for m, text in texts.items()]
    return single, Task(
        several,
        owed="never",
        tier=Tier.UNUSUAL,
        claimed_by="multioutput",
        conventions=[Convention("multioutput", choices, departs=False)],
        offered=offered or {},
        variations=[
            *({"multioutput": mode} for mode in modes),
            lambda case: {"multioutput": [0.5, 2.0, 1.0][: case.y_true.shape[1]]},
        ],
    )
