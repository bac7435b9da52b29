"""The family of regression, and its fixed probes."""

from collections.abc import Callable

import numpy as np

from ...core.case import Case
from ...core.encoding import Array
from ...core.probes import Draws, Form, Special
from ...core.scenarios import Trigger
from ..common.changes import mapped, with_cell
from ..common.columns import ColumnFamily, Content
from ..common.remedies import AS_SERIES, AS_TENSORS, NO_NAN, WEIGHTS, conversions, refusal


def _reals(draws: Draws, *shape: int) -> Case:
    tenths = draws.whole(10, 990, *shape)
    return Case(tenths / 10, tenths * draws.whole(55, 150, *shape) // 100 / 10)


def _on_both(name: str, trigger: Trigger, change: Callable[[Array], Array]) -> Special:
    return Special(name, trigger, lambda case: mapped(case, change))


_SPECIAL = (
    _on_both("signs", Trigger.SIGN, lambda values: np.round(values - 50.05, 2)),
    _on_both("negative", Trigger.SIGN, np.negative),
    Special("zero-target", Trigger.ZERO, lambda case: case.but(truth=with_cell(case.truth, 0, row=0))),
    Special("zero-prediction", Trigger.ZERO, lambda case: case.but(prediction=with_cell(case.prediction, 0, row=0))),
    _on_both("ties", Trigger.TIES, lambda values: values // 25 + 1),
    Special("outlier", Trigger.SCALE, lambda case: case.but(prediction=with_cell(case.prediction, 12_345.6, row=0))),
    _on_both("near-one", Trigger.SCALE, lambda values: values / 50),
    _on_both("small", Trigger.SCALE, lambda values: values / 10_000),
    _on_both("large", Trigger.SCALE, lambda values: np.round(values * 100_000)),
)


class Regression(ColumnFamily):
    name = "regression"
    title = "Regression and forecasting"
    task = "You predict a quantity, such as a price or the next values of a time series."
    when_to_use = frozendict(
        rmse="Large errors matter most",
        mae="Each unit of error costs the same, or there are outliers",
        r2="You want a score without a unit, against always predicting the mean",
        mape="Relative errors matter, and no target is near zero",
        wape="Relative errors matter, and some targets are zero, as in demand",
        mase="You compare time series of different scales with a naive forecast",
        pinball="You predict a quantile, or too low and too high cost differently",
        poisson_deviance="The targets are counts",
        mean_error="You look for bias: predictions that are too high or too low on average",
    )
    legend = "y is a target and p its prediction."
    position = 1
    content = Content.QUANTITIES
    parameters = frozendict({**ColumnFamily.parameters, "delta": "delta huber_delta clip_delta"})
    usual_metrics = ("mse", "rmse", "mae", "mape", "r2")
    remedies = (
        *conversions(", dtype=float", ", dtype=float"),
        AS_TENSORS,
        AS_SERIES,
        NO_NAN,
        refusal(
            "Refuse a constant target.",
            "np.any(np.ptp({truth}, axis=0) == 0)",
            "the target is constant",
            Trigger.DEGENERATE,
            Trigger.SIZE,
        ),
        refusal(
            "Refuse a constant target.",
            "{weights} is not None and np.any(np.ptp(np.array({truth})[np.array({weights}) > 0], axis=0) == 0)",
            "the target is constant on the rows that have weight",
            Trigger.DEGENERATE,
        ),
        refusal("Refuse a zero target.", "np.any({truth} == 0)", "a target is 0", Trigger.DEGENERATE, Trigger.ZERO),
        WEIGHTS,
    )
    forms = (
        Form("reals", "real values", "one output", _reals, _SPECIAL, is_main=True),
        Form("outputs", "several outputs", "several outputs", lambda d, rows: _reals(d, rows, 3), (), Trigger.SHAPE),
        Form("columns", "columns of real values", "one output", lambda d, rows: _reals(d, rows, 1), (), Trigger.SHAPE),
    )


REGRESSION = Regression()
