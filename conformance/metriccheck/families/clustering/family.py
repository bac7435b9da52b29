"""The two families of clusterings: their fields, their fixed probes, and how a user's table is read."""

from dataclasses import replace

import numpy as np

from ...core.advice import Remedy
from ...core.bounded import Bounded
from ...core.case import Case, Settings
from ...core.data import Data
from ...core.encoding import Array
from ...core.family import Family
from ...core.metric import Formula, Mistake
from ...core.probes import Draws, Form, Special
from ...core.scenarios import Domain, Trigger
from ...core.schema import Field, Schema
from ..common.columns import whole_columns
from ..common.declarations import DECLARATIONS
from ..common.form_mistakes import FORMS
from ..common.mistakes import GENERAL
from ..common.order import in_the_other_order
from ..common.remedies import AS_SERIES, conversions, on_both, refusal

#: The mistakes of other families that take neither a row for a term of a mean, nor a label for a number.
_SHARED_MISTAKES = (
    *("negated", "complement", "halved", "doubled", "scaled", "squared", "rooted", "clipped-at-0", "sign-dropped"),
    *("last-row-dropped", "first-row-dropped", "truncated", "zip-truncates"),
)


def _shared_mistakes() -> list[Mistake]:
    every = {mistake.id: mistake for mistake in (*GENERAL, *FORMS)}
    # Plain values lie below 1, so any function that returns 0 would seem to cut them to no decimals.
    rounded = replace(every["rounded"], variants=[one for one in every["rounded"].variants if one["decimals"]])
    return [*(every[name] for name in _SHARED_MISTAKES), rounded]


def _one_for_zero(right: Formula, d: Data, s: Settings) -> Bounded:
    value = right(d, s)
    return value + 1 if abs(value.value) <= value.radius else value


_ONE_FOR_ZERO = Mistake(
    "one-for-no-information",
    "Where the partitions share no information, it returns the best score.",
    "Return 0 there.",
    _one_for_zero,
    [Trigger.DEGENERATE],
)


def _partitions(draws: Draws, rows: int) -> Case:
    truth = draws.labels(3, rows)
    return Case(truth, np.where(draws.whole(0, 2, rows) > 0, 2 - truth, draws.labels(4, rows)))


def _points(draws: Draws, rows: int) -> Case:
    labels = np.r_[draws.labels(3, rows - 3), 0, 1, 2]
    return Case(labels[:, None] * [2, -1] + draws.whole(-128, 128, rows, 2) / 64, labels)


def _labels_in(data: Case, name: str) -> Array | None:
    column = data.arrays()[name]
    labels = column.astype(str) if column.dtype.kind in "OU" else whole_columns(data).get(name)
    return labels if column.ndim == 1 else None


class _Clustering(Family):
    containers = ("array", "list", "tensor")
    declarations = frozendict({**DECLARATIONS, "squared-distances": r"sq(uared)?[ _-]?euclid"})


class Partitions(_Clustering):
    name = "clustering"
    title = "Clustering"
    task = "You put rows into clusters, and know the true ones."
    when_to_use = frozendict(
        adjusted_rand="You count the pairs of rows that are grouped rightly, beyond chance",
        ami="The clusters differ much in size, and chance should score 0",
        v_measure="You weigh pure clusters against keeping each true cluster whole",
    )
    legend = (
        "y is a row's true cluster and p its predicted one. Of all N pairs of rows, T share a true cluster, "
        "P a predicted one and B both. H is the entropy in nats, and MI = H(y) + H(p) - H(y, p)."
    )
    position = 6
    mistakes = (_ONE_FOR_ZERO, *_shared_mistakes())
    schema = Schema(Field("y_true"), Field("y_pred"))
    parameters = frozendict({"average_method": "average_method"})
    forms = (
        Form(
            "partitions",
            "two partitions",
            "partitions",
            _partitions,
            [
                Special("one-cluster", Trigger.DEGENERATE, lambda c: c.but(prediction=0 * c.prediction)),
                Special("singletons", Trigger.DEGENERATE, lambda c: c.but(prediction=np.arange(c.rows))),
            ],
            is_main=True,
        ),
    )
    remedies = (
        *conversions("", "")[:1],
        AS_SERIES,
        Remedy(
            "Number each side's clusters from 0 first.",
            on_both("{} = np.unique({}, return_inverse=True)[1].ravel()"),
            [Trigger.ORDINARY, Trigger.SIGN, Trigger.DTYPE, Trigger.OFFSET, Trigger.SHAPE, Trigger.CONTAINER],
        ),
        refusal(
            "Refuse NaN.",
            "np.any({truth} != {truth}) or np.any({prediction} != {prediction})",
            "a label is NaN",
            Trigger.INVALID,
        ),
    )

    def posed(self, data: Case, domain: Domain) -> Case | None:
        truth, prediction = _labels_in(data, "truth"), _labels_in(data, "prediction")
        return None if truth is None or prediction is None else data.but(truth=truth, prediction=prediction)


class Points(_Clustering):
    """The points stand in the truth's place, and their clusters in the prediction's."""

    name = "points"
    title = "Clusters of points"
    task = "You put points into clusters, and have no true ones: unsupervised learning."
    when_to_use = frozendict(
        silhouette="You ask whether each point is nearer to its own cluster than to the next",
        davies_bouldin="The clusters are round, and all pairs of points would take too long",
    )
    legend = (
        "y is one of n points, and p says which of the k clusters it is in. "
        "A cluster's centroid is the mean of its points. Distances are Euclidean."
    )
    position = 7
    mistakes = _shared_mistakes()
    schema = Schema(Field("X"), Field("labels"))
    parameters = frozendict({"n_clusters": "n_clusters num_clusters nclusters k K"})
    usual_options = frozendict({"n_clusters": 2})
    forms = (
        Form(
            "points",
            "points and their clusters",
            "points",
            lambda draws, rows: in_the_other_order(_points(draws, rows)),
        ),
        Form("points-as-truth", "points, and clusters as predictions", "points", _points),
    )

    def posed(self, data: Case, domain: Domain) -> Case | None:
        labels = _labels_in(data, "prediction")
        if labels is None or data.truth.dtype.kind not in "biuf":
            return None
        return data.but(truth=data.truth.reshape(len(labels), -1), prediction=labels)


PARTITIONS, POINTS = Partitions(), Points()
