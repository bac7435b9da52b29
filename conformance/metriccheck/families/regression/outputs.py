"""What the regression records share: their tasks, and the ways to combine several outputs."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from ...core.bounded import Bounded, stack
from ...core.case import Case, Settings
from ...core.data import Data
from ...core.metric import Choice, Convention, Formula, Options, Support, Task
from ...core.scenarios import Tier
from . import inputs as reals


def per_output(formula: Formula, d: Data, s: Settings) -> Bounded:
    columns = range(d.truth.shape[1])
    return stack([formula(d.but(truth=d.truth[:, k], prediction=d.prediction[:, k]), s) for k in columns])


def over_outputs(formula: Formula) -> Formula:
    """Extends a formula for one output to several."""

    def combined(d: Data, s: Settings) -> Bounded:
        if d.truth.ndim == 1:
            return formula(d, s)
        mode = s.get("multioutput", "uniform_average")
        if mode == "pooled":
            flat = d.case.take(np.repeat(np.arange(len(d.truth)), d.truth.shape[1]))
            return formula(
                Data(flat.but(truth=d.truth.ravel(), prediction=d.prediction.ravel()), d.roundoff, d.weight_epsilon), s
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
        Support.OR_REFUSED,
        tier=Tier.UNUSUAL,
        claimed_by="multioutput",
        conventions=[Convention("multioutput", choices, departs=False)],
        offered=offered or {},
        variations=[
            *({"multioutput": mode} for mode in modes),
            lambda case: {"multioutput": [0.5, 2.0, 1.0][: case.truth.shape[1]]},
        ],
    )
