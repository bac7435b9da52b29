"""Which argument is the truth, where a field has both habits and the parameters' names do not say."""

from __future__ import annotations

from ...core.bounded import Bounded
from ...core.case import Settings
from ...core.data import Data
from ...core.metric import Choice, Convention, Formula

ORDER = Convention(
    "truth", [Choice({"truth": "second"}, "the truth is the second argument", if_order_unknown=True)], departs=False
)


def in_either_order(formula: Formula) -> Formula:
    def ordered(d: Data, s: Settings) -> Bounded:
        return formula(d.but(truth=d.prediction, prediction=d.truth) if s.get("truth") == "second" else d, s)

    return ordered
