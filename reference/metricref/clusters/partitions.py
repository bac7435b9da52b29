"""How well two partitions of the same rows agree. The labels are only names, and each side has its own.

Where a formula is 0/0, `zero_division` is returned. Without it, the function raises.
"""

from functools import cache
from typing import Any

import numpy as np
from flint import arb
from numpy.typing import ArrayLike, NDArray

from .. import inputs
from ..errors import UndefinedMetricError
from ..formulas import Formula, exact_value
from . import formulas
from .counting import Sizes, cells_by_chance, sizes_of

prepared = cache(Formula)
_as_intervals = np.frompyfunc(arb, 1, 1)
MEANS = ("arithmetic", "geometric", "min", "max")


def rand_score(y_true: ArrayLike, y_pred: ArrayLike, *, zero_division: float | None = None) -> float:
    """The share of the pairs of rows that are together on both sides, or apart on both."""
    sizes = sizes_of(y_true, y_pred)
    return _undefined(sizes, zero_division) if sizes.rows == 1 else _of_pairs(formulas.rand, sizes)


def adjusted_rand_score(y_true: ArrayLike, y_pred: ArrayLike, *, zero_division: float | None = None) -> float:
    """The Rand index, rescaled so that shuffled labels score 0 on average."""
    sizes = sizes_of(y_true, y_pred)
    return _undefined(sizes, zero_division) if _trivially_equal(sizes) else _of_pairs(formulas.adjusted_rand, sizes)


def fowlkes_mallows_score(y_true: ArrayLike, y_pred: ArrayLike, *, zero_division: float | None = None) -> float:
    """The geometric mean of the precision and the recall of the pairs that are together."""
    sizes = sizes_of(y_true, y_pred)
    if sizes.rows in _cluster_counts(sizes):
        return _undefined(sizes, zero_division)
    return _of_pairs(formulas.fowlkes_mallows, sizes)


def mutual_info_score(y_true: ArrayLike, y_pred: ArrayLike, *, base: int | None = None) -> float:
    """In nats, or in bits with base=2."""
    base = None if base is None else inputs.whole("base", base, 2)
    return _of_entropies(formulas.mutual_info, sizes_of(y_true, y_pred), base=base)


def normalized_mutual_info_score(
    y_true: ArrayLike, y_pred: ArrayLike, *, average_method: str = "arithmetic", zero_division: float | None = None
) -> float:
    """The mutual information over a mean of the two entropies, or with "joint" over their joint entropy."""
    inputs.choice("average_method", average_method, *formulas.NORMALISERS)
    sizes = sizes_of(y_true, y_pred)
    if _mean_entropy_is_zero(sizes, average_method):
        return _undefined(sizes, zero_division)
    return _of_entropies(formulas.nmi, sizes, average_method=average_method)


def adjusted_mutual_info_score(
    y_true: ArrayLike, y_pred: ArrayLike, *, average_method: str = "arithmetic", zero_division: float | None = None
) -> float:
    """The normalised mutual information, rescaled so that shuffled labels score 0 on average."""
    inputs.choice("average_method", average_method, *MEANS)
    sizes = sizes_of(y_true, y_pred)
    counts = _cluster_counts(sizes)
    # Against singletons, every shuffle has the mutual information of the other side's whole entropy.
    chance_is_perfect = average_method == "min" and sizes.rows in counts
    if chance_is_perfect or _trivially_equal(sizes) or _mean_entropy_is_zero(sizes, average_method):
        return _undefined(sizes, zero_division)

    def entropies(bits: int) -> dict[str, NDArray[Any]]:
        return {**_entropies(sizes), "joint_by_chance": _entropy_by_chance(sizes, bits)}

    return exact_value(prepared(formulas.ami), entropies, {"average_method": average_method})


def homogeneity_score(y_true: ArrayLike, y_pred: ArrayLike, *, zero_division: float | None = None) -> float:
    """1 if each predicted cluster lies within one true cluster."""
    sizes = sizes_of(y_true, y_pred)
    return _undefined(sizes, zero_division) if len(sizes.true) == 1 else _of_entropies(formulas.homogeneity, sizes)


def completeness_score(y_true: ArrayLike, y_pred: ArrayLike, *, zero_division: float | None = None) -> float:
    """1 if each true cluster lies within one predicted cluster."""
    sizes = sizes_of(y_true, y_pred)
    if len(sizes.predicted) == 1:
        return _undefined(sizes, zero_division)
    return _of_entropies(formulas.completeness, sizes)


def v_measure_score(
    y_true: ArrayLike, y_pred: ArrayLike, *, beta: float = 1.0, zero_division: float | None = None
) -> float:
    """The harmonic mean of homogeneity and completeness, in which completeness weighs `beta` times as much."""
    inputs.number("beta", beta, 0)
    sizes = sizes_of(y_true, y_pred)
    if len(sizes.true) == 1 and (len(sizes.predicted) == 1 or not beta):
        return _undefined(sizes, zero_division)
    return _of_entropies(formulas.v_measure, sizes, beta=float(beta))


def _cluster_counts(sizes: Sizes) -> tuple[int, int]:
    return len(sizes.true), len(sizes.predicted)


def _trivially_equal(sizes: Sizes) -> bool:
    """No shuffle could make the two sides differ."""
    return _cluster_counts(sizes) in ((1, 1), (sizes.rows, sizes.rows))


def _mean_entropy_is_zero(sizes: Sizes, average_method: str) -> bool:
    deciding = min if average_method in ("min", "geometric") else max
    return deciding(_cluster_counts(sizes)) == 1


def _undefined(sizes: Sizes, zero_division: float | None) -> float:
    kinds = {sizes.rows: "only singletons", 1: "one cluster"}
    true, predicted = (kinds.get(count, "several clusters") for count in _cluster_counts(sizes))
    reason = f"{true} on both sides" if true == predicted else f"{true} in the truth, {predicted} predicted"
    return fallback(reason, zero_division)


def fallback(reason: str, zero_division: float | None) -> float:
    if zero_division is None:
        raise UndefinedMetricError(reason, "the formula divides by 0. Pass zero_division= to choose the value.")
    return float(zero_division)


def _of_pairs(formula: formulas.Step, sizes: Sizes) -> float:
    return exact_value(prepared(formula), {name: np.array(count) for name, count in sizes.pairs().items()}, {})


def _of_entropies(formula: formulas.Step, sizes: Sizes, **constants: Any) -> float:
    return exact_value(prepared(formula), lambda bits: _entropies(sizes), constants)


def _entropies(sizes: Sizes) -> dict[str, NDArray[Any]]:
    """As intervals at the precision in use. Groups of one size share a logarithm."""
    found, rows = {}, arb(sizes.rows)
    for name, side in sizes._asdict().items():
        groups = np.bincount(side)
        distinct = np.flatnonzero(groups)
        found[name] = np.array(formulas.entropy(_as_intervals(distinct), _as_intervals(groups[distinct]), rows))
    return found


def _entropy_by_chance(sizes: Sizes, bits: int) -> NDArray[Any]:
    chance = cells_by_chance(sizes, bits)
    # The errors count most if they all belong to a cell that holds every row.
    cell_sizes = _as_intervals(np.append(chance.sizes, sizes.rows))
    cells = np.array([*_as_intervals(chance.cells), arb(0, chance.error)]) / arb(2) ** chance.shift
    return np.array(formulas.entropy(cell_sizes, cells, arb(sizes.rows)))
