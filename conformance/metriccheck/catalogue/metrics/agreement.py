"""How often predicted labels agree with the truth."""

from __future__ import annotations

import metricref

from ...case import Settings
from ...inputs import labels
from ...inputs.family import Tier
from .. import claims, laws
from ..bounded import Bounded
from ..conventions import PERCENT
from ..data import Data
from ..record import Metric, Task


def _accuracy(d: Data, s: Settings) -> Bounded:
    hits = d.count((d.truth == d.prediction).reshape(len(d.truth), -1).all(axis=1))
    return hits / d.weight if s.get("normalize", True) else hits


ACCURACY = Metric(
    name="accuracy",
    title="Accuracy",
    aliases=("accuracy_score", "acc"),
    formula="mean(y = p)",
    reference=metricref.accuracy_score,
    textbook=_accuracy,
    tasks=(
        Task(labels.BINARY, variations=[{"normalize": False}]),
        Task(labels.MULTICLASS),
        Task(labels.MULTILABEL, owed="never", tier=Tier.UNUSUAL),
    ),
    unit="a fraction",
    high=1,
    best=1,
    fixed_scale=True,
    lesson="With a rare class, always predicting the common one scores well and finds nothing.",
    conventions=[PERCENT],
    laws=(*laws.ROW_LAWS, laws.perfect(1), laws.bounds(0, 1)),
    claims=[claims.at_least(0.5, claims.case([0, 1, 1], [1, 0, 1]), "A model can do worse than a coin.")],
    tiers={"class-numbers": Tier.EDGE},
)

RECORDS = (ACCURACY,)
