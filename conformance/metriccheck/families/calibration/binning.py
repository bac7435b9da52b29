"""Which rows share a bin under each convention, and which lie so near an edge that rounding decides."""

import itertools
from collections.abc import Callable
from functools import cache
from typing import NamedTuple

import numpy as np

from metricref.calibration import equal_width_bins

from ...core.bounded import Bounded
from ...core.encoding import Array

#: Each value near an edge doubles the ways to bin the rows. With more than this, the case is inconclusive.
_MOST_IN_DOUBT = 4
#: An edge that is found by adding up widths is off by a few roundings, whatever its size.
_EDGE_ROUNDINGS = 8
#: Stands for the bin of a row that falls in none.
NO_BIN = -1


class Rule(NamedTuple):
    n_bins: int
    closed: str = "left"
    binning: str = "equal widths"


class Binnings(NamedTuple):
    #: Each row's bin under the rule, and then in each other way that rounding allows.
    ways: list[Array]
    #: False if right implementations may bin the rows in still other ways.
    is_complete: bool = True


def _split_evenly(rows: int, n_bins: int) -> Array:
    return np.repeat(np.arange(n_bins), [len(part) for part in np.array_split(np.arange(rows), n_bins)])


#: From the numbers of rows and of bins, the bins of the sorted rows.
_BY_RANK: dict[str, Callable[[int, int], Array]] = {
    "equal counts": _split_evenly,
    "equal counts, rest last": lambda rows, n_bins: (np.arange(rows) // max(1, rows // n_bins)).clip(0, n_bins - 1),
}
_EDGES_FROM_DATA: dict[str, Callable[[Array, Array], Array]] = {
    "quantiles": np.quantile,
    "observed range": lambda confidence, shares: confidence.min() + np.ptp(confidence) * shares,
}
FROM_THE_DATA = (*_BY_RANK, *_EDGES_FROM_DATA)


@cache
def _sure_edges(n_bins: int) -> Array:
    """Those that are exact however they are computed: by dividing, multiplying or adding, in float32 or float64."""
    steps = np.arange(1, n_bins)
    edges = steps / np.longdouble(n_bins)
    widths = [np.full(n_bins - 1, 1 / n_bins, dtype) for dtype in (np.float32, np.float64)]
    computed = [way for width in widths for way in (width * steps.astype(width.dtype), width.cumsum())]
    return np.asarray(edges[np.all([way == edges for way in computed], axis=0)])


def binnings(confidence: Bounded, rule: Rule, is_weighted: bool) -> Binnings:
    values, (n_bins, closed, binning) = confidence.value, rule
    shares = np.arange(1, n_bins) / np.longdouble(n_bins)
    if binning == "equal widths":
        return _either_side(confidence, equal_width_bins(values, n_bins, closed), shares, _sure_edges(n_bins))
    # Bins that follow the data have no usual rule for weights, for ties or for fewer rows than bins.
    is_settled = not is_weighted and len(np.unique(values)) == len(values) > n_bins
    if binning in _BY_RANK:
        return Binnings([_BY_RANK[binning](len(values), n_bins)[values.argsort().argsort()]], is_settled)
    edges = _EDGES_FROM_DATA[binning](values, shares)
    bins = np.searchsorted(edges, values, "right" if closed == "left" else "left")
    return _either_side(confidence, bins, edges, edges[:0]) if is_settled else Binnings([bins], is_complete=False)


def _either_side(confidence: Bounded, bins: Array, edges: Array, sure_edges: Array) -> Binnings:
    values, reach = confidence.value, confidence.radius + _EDGE_ROUNDINGS * confidence.u
    lowest, highest = np.searchsorted(edges, values - reach), np.searchsorted(edges, values + reach)
    is_near = lowest != highest
    in_doubt = np.unique(values[is_near][~np.isin(values[is_near], sure_edges)]) if is_near.any() else values[:0]
    if len(in_doubt) > _MOST_IN_DOUBT or (highest - lowest > 1).any():
        return Binnings([bins], is_complete=False)
    other_side = np.where(bins == lowest, highest, lowest)
    moves = (moved for count in range(len(in_doubt)) for moved in itertools.combinations(in_doubt, count + 1))
    return Binnings([bins, *(np.where(np.isin(values, moved), other_side, bins) for moved in moves)])
