"""The family of probabilistic forecasts: its fields, its fixed probes, and how a user's table is read."""

import numpy as np

from ...core.case import Case
from ...core.family import Family
from ...core.probes import Draws, Form
from ...core.scenarios import Domain
from ...core.schema import Field, Schema
from ...worker.bounds import LEVEL, UPPER
from ..common.columns import ColumnFamily
from ..common.remedies import NO_NAN, WEIGHTS, conversions
from ..regression.family import REGRESSION

#: The general mistakes that do not take a forecast for one number.
_GENERAL = (
    *("sum-for-mean", "n-minus-one", "n-plus-one", "divided-twice", "negated", "complement", "halved", "doubled"),
    *("scaled", "rounded", "last-row-dropped", "first-row-dropped", "last-row-only", "mean-of-chunks", "truncated"),
    *("weights-ignored", "weights-over-n", "weights-not-normalised", "zip-truncates", "missing-rows-skipped"),
    "integer-wrap",
)
_LEVELS = "confidence_level conf_level confidence coverage coverage_level nominal_coverage nominal interval_range"


def _ensembles(draws: Draws, rows: int) -> Case:
    y = draws.whole(200, 2000, rows) / 10
    return Case(y, y[:, None] + draws.whole(-200, 300, rows, 6) / 10)


def _intervals(draws: Draws, rows: int) -> Case:
    y = draws.whole(200, 2000, rows) / 10
    lower = y + draws.whole(-300, 100, rows) / 10
    return Case(y, np.column_stack([lower, lower + draws.whole(100, 300, rows) / 10]))


def _bounds(draws: Draws, rows: int) -> Case:
    y, (lower, upper) = (case := _intervals(draws, rows)).truth, case.prediction.T
    return Case(y, lower, further={UPPER: upper})


class Probabilistic(Family):
    name = "probabilistic"
    title = "Probabilistic forecasts"
    task = "You predict a quantity with its uncertainty."
    when_to_use = frozendict(
        crps="The forecast is an ensemble, or samples from a distribution",
        interval_score="The forecast is an interval, which should be narrow and hold the target",
        coverage="You ask only how often the interval holds the target",
        weighted_quantile_loss="The forecast is several quantiles",
    )
    legend = (
        "y is a target. x and x' are members of its ensemble, l and u the bounds of its interval, "
        "and p its forecast quantile."
    )
    position = 9
    schema = Schema(Field("y_true"), Field("y_pred", spellings="ens|ensembles?|members|fcts?|intervals"))
    parameters = frozendict(
        {
            "alpha": "significance significance_level miscoverage",
            LEVEL: _LEVELS,
            "quantiles": "quantile_levels levels taus alphas qs",
            "fair": "fair",
        }
    )
    mistakes = tuple(mistake for mistake in ColumnFamily.mistakes if mistake.id in _GENERAL)
    remedies = (conversions(", dtype=float", ", dtype=float")[-1], NO_NAN, WEIGHTS)
    usual_options = frozendict({LEVEL: 0.8})
    forms = (
        Form("ensembles", "ensembles", "ensembles", _ensembles),
        Form("intervals", "a table of intervals", "intervals", _intervals),
        Form("bounds", "lower and upper bounds", "bounds", _bounds),
        REGRESSION.forms[0],
    )

    @property
    def further_options(self) -> set[str]:
        return {*super().further_options, UPPER}

    def posed(self, data: Case, domain: Domain) -> Case | None:
        if {data.truth.dtype.kind, data.prediction.dtype.kind} - set("iufO") or data.truth.ndim > 1:
            return None
        return data if data.prediction.ndim == domain.cases(domain.plain, seed=0)[0].prediction.ndim else None


PROBABILISTIC = Probabilistic()
