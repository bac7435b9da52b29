"""Which argument is the truth, where a field has both habits and the parameters' names do not say."""

from ...core.bounded import Bounded
from ...core.case import Case, Settings
from ...core.data import Data
from ...core.metric import Choice, Convention, Formula

ORDER = Convention(
    "truth", [Choice({"truth": "second"}, "the truth is the second argument", if_order_unknown=True)], departs=False
)


def in_either_order(formula: Formula) -> Formula:
    def ordered(d: Data, s: Settings) -> Bounded:
        return formula(d.but(truth=d.prediction, prediction=d.truth) if s.get("truth") == "second" else d, s)

    return ordered


_OTHER = {"truth": "prediction", "prediction": "truth"}


def in_the_other_order(case: Case) -> Case:
    containers = {_OTHER.get(role, role): container for role, container in case.containers.items()}
    return case.but(truth=case.prediction, prediction=case.truth, containers=containers)
