"""Runs the formulas of `metricref.clusters` with error bounds, under the conventions in the settings."""

import inspect
from collections.abc import Callable, Mapping
from functools import cache, lru_cache
from typing import Any

import numpy as np

from metricref.clusters import formulas
from metricref.clusters.counting import Sizes, cells_by_chance, members_of, sizes_of
from metricref.clusters.formulas import Step
from metricref.clusters.partitions import prepared
from metricref.formulas import Values

from ...core.bounded import ROUNDOFF, WIDE, Bounded
from ...core.bounding import bounded_value
from ...core.case import Case, Settings
from ...core.data import Data
from ...core.metric import Formula

type Inputs = Callable[[Data, Settings], Mapping[str, Bounded]]

#: More than the widest float holds.
_CHANCE_BITS = 72
#: The usual way to a hypergeometric chance adds nine log-factorials, each accurate to a few roundings, and they come
#: to no more than four times log n!.
_LOG_FACTORIAL_ROUNDINGS = 4 * (9 + 4)


# The judge asks about one case under many settings, and for several metrics.
@lru_cache(maxsize=1024)
def sizes_in(case: Case) -> Sizes:
    whole = case.expanded()
    return sizes_of(whole.truth, whole.prediction)


def _sizes(d: Data, s: Settings) -> Sizes:
    true, predicted, joint = sizes_in(d.case)
    return Sizes(predicted, true, joint) if s.get("truth") == "second" else Sizes(true, predicted, joint)


def _widened(value: Bounded, by: Any) -> Bounded:
    return Bounded(value.value, value.radius + by, value.u)


def _epsilon(s: Settings) -> float:
    return float(s.get("epsilon", 0.0))


def pair_counts(d: Data, s: Settings) -> dict[str, Bounded]:
    """Each may be summed in floats, and found as (Σ size² - n) / 2."""
    sizes = _sizes(d, s)
    roundings = len(sizes.joint) + 4
    return {
        name: Bounded(WIDE(count), (count + d.n) * roundings * d.u + _epsilon(s) * d.n**2, d.u)
        for name, count in sizes.pairs().items()
    }


def entropies(d: Data, s: Settings) -> dict[str, Bounded]:
    """An epsilon in a logarithm may stand beside a share as small as 1/n."""
    rows, found = Bounded.given(d.n, d.u), {}
    for name, side in _sizes(d, s)._asdict().items():
        # A share may be a running sum of 1/n.
        sizes = Bounded.given(side, d.u, d.u + d.n * ROUNDOFF["float64"])
        found[name] = _widened(formulas.entropy(sizes, 1, rows), _epsilon(s) * d.n)
    return found


def entropies_and_chance(d: Data, s: Settings) -> dict[str, Bounded]:
    sizes, cells = _cells_by_chance(d.case)
    log_factorial = d.n * np.log(WIDE(d.n))
    counted = Bounded.given(cells, d.u, float(np.expm1(_LOG_FACTORIAL_ROUNDINGS * log_factorial * d.u)))
    by_chance = formulas.entropy(Bounded.given(sizes, d.u), counted, Bounded.given(d.n, d.u))
    return {**entropies(d, s), "joint_by_chance": by_chance}


@lru_cache(maxsize=256)
def _cells_by_chance(case: Case) -> tuple[Any, Any]:
    chance = cells_by_chance(sizes_in(case), _CHANCE_BITS)
    return chance.sizes, np.ldexp(chance.cells.astype(float).astype(WIDE), -chance.shift)


@cache
def _parameters(formula: Step) -> list[str]:
    return list(inspect.signature(formula).parameters)


def _settings_for(formula: Step, s: Settings) -> dict[str, Any]:
    return {name: s[name] for name in _parameters(formula) if name in s}


def of_partitions(formula: Step, inputs: Inputs) -> Formula:
    return lambda d, s: bounded_value(prepared(formula), inputs(d, s), _settings_for(formula, s))


def _cosine(a: Any, b: Any) -> Any:
    return 1 - np.sum(a * b, axis=-1) / np.sqrt(np.sum(a**2, axis=-1) * np.sum(b**2, axis=-1))


#: The silhouette is defined for any distance, and embeddings are often compared by their angle.
OTHER_DISTANCES: dict[str, Step] = {"cosine": _cosine, "manhattan": lambda a, b: np.sum(abs(a - b), axis=-1)}


def of_points(formula: Step) -> Formula:
    """A mistake replaces one of the formula's steps by putting its own in the settings."""

    def textbook(d: Data, s: Settings) -> Bounded:
        def divide(above: Values, below: Values) -> Any:
            return above / Values(_widened(below.numbers, _epsilon(s)), below.arithmetic)

        case = d.case.expanded()
        constants = {"members": members_of(case.prediction), "divide": divide, **_settings_for(formula, s)}
        if s.get("metric") in OTHER_DISTANCES:
            constants.setdefault("distance", OTHER_DISTANCES[s["metric"]])
        value = bounded_value(prepared(formula), {"points": d.real(case.truth)}, constants)
        # Points on a line through the origin have no angle between them, so rounding alone decides their widths.
        return value.unknown() if s.get("metric") == "cosine" and case.truth.shape[1] == 1 else value

    return textbook
