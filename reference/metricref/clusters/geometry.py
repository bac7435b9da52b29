"""How tight and how far apart clusters of points are, by Euclidean distance. X has a row for each point."""

from typing import Any

from numpy.typing import ArrayLike

from .. import inputs
from ..errors import InvalidInputError, UndefinedMetricError
from ..formulas import exact_value
from . import formulas
from .counting import members_of
from .partitions import fallback, prepared


def silhouette_score(X: ArrayLike, labels: ArrayLike, *, average: str = "micro", singletons: float = 0.0) -> float:
    """The mean of (b - a) / max(a, b), where a and b are a point's mean distances to its own cluster and to the next.

    A point that is alone in its cluster scores `singletons`. "macro" is the mean of the clusters' means.
    """
    inputs.choice("average", average, "micro", "macro")
    inputs.number("singletons", singletons, -1, 1)
    return _measured(formulas.silhouette, X, labels, average=average, singletons=float(singletons))


def davies_bouldin_score(
    X: ArrayLike, labels: ArrayLike, *, scatter: str = "mean", zero_division: float | None = None
) -> float:
    """The mean, over the clusters, of the largest ratio of two clusters' scatters to their centroids' distance.

    A scatter is the mean distance to the centroid, or with "rms" the root of the mean square.
    """
    inputs.choice("scatter", scatter, "mean", "rms")
    return _measured(
        formulas.davies_bouldin, X, labels, "two clusters share a centroid", zero_division, scatter=scatter
    )


def calinski_harabasz_score(X: ArrayLike, labels: ArrayLike, *, zero_division: float | None = None) -> float:
    """The sum of squares between the clusters over that within them, each divided by its degrees of freedom."""
    return _measured(formulas.calinski_harabasz, X, labels, "no scatter within the clusters", zero_division)


def _measured(
    formula: formulas.Step,
    X: ArrayLike,
    labels: ArrayLike,
    why_undefined: str = "",
    zero_division: float | None = None,
    **constants: Any,
) -> float:
    points, members = inputs.reals("X", X), members_of(labels)
    if (labelled := sum(map(len, members))) != len(points):
        raise InvalidInputError(f"X has {len(points)} rows and labels has {labelled}. Give both the same rows.")
    if len(members) == 1:
        raise UndefinedMetricError("one cluster", "there is no other cluster to compare it with.")
    try:
        return exact_value(
            prepared(formula), {"points": points.reshape(len(points), -1)}, {"members": members, **constants}
        )
    except UndefinedMetricError:
        return fallback(why_undefined, zero_division)
