"""Real-valued targets and predictions, in float64."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from functools import partial

import numpy as np

from ..case import Array, Case
from . import common, real_dtypes
from .common import with_cell
from .family import Domain, Family, Random, Tier


def sample(random: Random, rows: int) -> Case:
    """Distinct values far above any epsilon, and a useful but biased prediction."""
    y = random.uniform(20, 200, rows)
    return Case(y, y * np.exp(random.normal(random.uniform(-0.1, 0.1), 0.15, rows)))


def mapped(case: Case, change: Callable[[Array], Array]) -> Case:
    return case.but(y_true=change(case.y_true), y_pred=change(case.y_pred))


def scaled(case: Case, factor: float) -> Case:
    return mapped(case, lambda values: values * factor)


def shifted(case: Case, offset: float) -> Case:
    return mapped(case, lambda values: values + offset)


def _any(random: Random) -> Case:
    return sample(random, int(random.integers(3, 16)))


def _steps(random: Random, rows: int) -> Case:
    """Small whole numbers: distinct targets, and predictions of which none is exact."""
    y = random.permutation(3 * rows)[:rows] + 4.0
    return Case(y, y + random.choice([-3, -2, -1, 1, 2, 3], rows))


def _poor(random: Random) -> Iterator[Case]:
    for _ in range(20):
        y, p = _any(random).arrays().values()
        yield from (Case(y, guess) for guess in (p[::-1].copy(), p * 4, p / 5, p + 300))
        yield Case(y, p * np.where(np.arange(len(y)) == 1, 1000, 1))


def _ordered(random: Random) -> Iterator[Case]:
    for _ in range(8):
        case = _any(random)
        yield case.take(np.argsort(case.y_true))
        yield case.take(np.argsort(-case.y_true))


def _signs(random: Random) -> Iterator[Case]:
    for _ in range(25):
        case = _any(random)
        flips = np.where(random.permutation(case.rows) % 2, 1, -1)
        yield mapped(case, partial(np.multiply, flips))
        yield scaled(case, -1)
        yield case.but(y_pred=case.y_pred * flips)
        yield shifted(case, -110)
    for _ in range(4):
        y, p = _steps(random, 5).arrays().values()
        yield Case(y, with_cell(p, -y[1]))
        yield Case(with_cell(y, y[1] - y.sum()), p)


def _ties(random: Random) -> Iterator[Case]:
    for _ in range(30):
        y = random.integers(2, 6, int(random.integers(4, 16))).astype(float)
        yield Case(y, y + random.integers(-1, 2, len(y)))
        yield Case(y + random.random(len(y)), np.resize(y[:3] + np.arange(3) / 4, len(y)))


def _constant_prediction(random: Random) -> Iterator[Case]:
    for _ in range(8):
        case = _any(random)
        yield case.but(y_pred=np.full(case.rows, float(random.integers(40, 160))))


def _zeros(random: Random) -> Iterator[Case]:
    for _ in range(8):
        y, p = _any(random).arrays().values()
        yield Case(with_cell(y, 0), p)
        yield Case(y, with_cell(p, 0))
        yield Case(with_cell(y, 0), with_cell(p, 0))


def _units(random: Random) -> Iterator[Case]:
    return (scaled(_any(random), 10.0 ** (power - 2)) for power in range(-9, 10) for _ in range(6))


def _spread(random: Random) -> Iterator[Case]:
    for _ in range(30):
        case = _any(random)
        yield mapped(case, partial(np.multiply, 10.0 ** random.uniform(-5, 3, case.rows)))


def _offsets(random: Random) -> Iterator[Case]:
    for power in range(2, 13):
        for rows in (3, 3, 5, 7, 20):
            yield shifted(_steps(random, rows), 10.0**power)
        yield shifted(scaled(sample(random, 6), 0.02), 10.0**power)


def _close(random: Random) -> Iterator[Case]:
    for power in range(2, 11):
        for _ in range(3):
            y = _any(random).y_true
            yield Case(y, y * (1 + random.normal(0, 10.0**-power, len(y))))


def _near_zero(random: Random, sign: int = 1) -> Iterator[Case]:
    for power in range(1, 16):
        yield scaled(_steps(random, 3 + power % 3), sign * 10.0**-power)
    for power in range(1, 24, 2):
        case = _steps(random, 3)
        yield case.but(y_true=with_cell(case.y_true, sign * 3 * 10.0**-power))


def _constant(random: Random) -> Iterator[Case]:
    for level in (2.0, 0.1, 5.0, 0.0, 0.5, 0.7, 100.0, 3.3):
        y = np.full(3, level)
        yield Case(y, y + (level or 1))
        yield Case(y, y.copy())
        yield Case(y, y + random.permutation(3) + 1)
    for level in (2.0, 0.1):
        yield Case(np.array([level] * 3 + [9]), np.array([2 * level] * 3 + [9]), np.array([1.0, 1, 1, 0]))


def _extreme_units(random: Random) -> Iterator[Case]:
    return (scaled(_steps(random, 3), factor) for factor in (1e-170, 1e160, 1e-100, 1e100))


def _extreme_offsets(random: Random) -> Iterator[Case]:
    for offset in (1e9, 1e13, 1e15):
        yield shifted(Case(np.array([0.0, 1, 1]), np.array([0.0, 1, 2])), offset)
        yield shifted(_steps(random, 3), offset)


def _ignored_outlier(random: Random) -> Iterator[Case]:
    case = _steps(random, 4)
    yield case.but(y_true=with_cell(case.y_true, 1e200), sample_weight=with_cell(np.ones(4), 0))


def _decisive_row(random: Random) -> Iterator[Case]:
    for rows in (7, 21, 67, 139, 523, 1031, 4111, 10_007, 70_001, 300_007):
        case = _steps(random, 3)
        case = case.but(y_pred=np.add(case.y_pred, [0, 0, 50]), repeats=np.array([rows // 2, rows - rows // 2 - 1, 1]))
        yield from (case.take(order) for order in ([0, 1, 2], [2, 0, 1], [0, 2, 1]))


def _distinct_rows(random: Random) -> Iterator[Case]:
    return (sample(random, rows) for rows in (4_099, 12_008, 40_001, 120_010))


#: A maximum or a median ignores most rows, so long runs of equal ones would hide that some are lost.
DECISIVE_ROW = Family("decisive-row", "size", "when one row of many decides", _decisive_row, grows=True)
DISTINCT_ROWS = Family("distinct-rows", "size", "on long input without ties", _distinct_rows, grows=True)


def _from_integers(rows: Sequence[tuple[int, ...]]) -> Case:
    y, p, signs = np.array(rows, dtype=float).T
    return Case((y + 1) / 8 * np.where(signs % 8 >= 6, -1, 1), p / 8 * np.where(signs % 8 == 7, -1, 1))


FAMILIES = (
    *common.plain(sample, 260),
    Family("poor-predictions", "ordinary", "when the predictions are poor", _poor, varied=2),
    Family("sorted-rows", "ordinary", "when the rows are sorted", _ordered),
    Family("signs", "sign", "when some values are negative", _signs, varied=2),
    Family("ties", "ties", "when values repeat", _ties, varied=2),
    Family("constant-prediction", "ties", "when the prediction is constant", _constant_prediction, Tier.EDGE),
    Family("zeros", "zero", "when some values are zero", _zeros, varied=3),
    Family("units", "scale", "when the unit is small or large", _units),
    Family("mixed-magnitudes", "scale", "when the rows differ in magnitude", _spread),
    Family("offsets", "offset", "when the values share a large offset", _offsets, cancels=True),
    Family("close-predictions", "offset", "when predictions are close to their targets", _close, cancels=True),
    *common.sizes(sample),
    *common.weights(sample),
    Family("near-zero", "scale", "when values are close to zero", _near_zero, Tier.UNUSUAL),
    Family("below-zero", "sign", "when values are just below zero", partial(_near_zero, sign=-1), Tier.UNUSUAL),
    Family("constant-target", "degenerate", "when the target is constant", _constant, Tier.EXTREME, varied=6),
    *real_dtypes.families(_steps),
    *common.shapes(_steps),
    *common.containers(_steps),
    Family("extreme-units", "scale", "at extreme magnitudes", _extreme_units, Tier.EXTREME),
    Family("extreme-offsets", "offset", "at an extreme offset", _extreme_offsets, Tier.EXTREME),
    Family("ignored-outlier", "weights", "when a huge row has weight zero", _ignored_outlier, Tier.EXTREME),
    *common.invalid(_steps),
    common.invalid_family(
        _steps,
        "infinity",
        "when a prediction is infinite",
        lambda c: c.but(y_pred=with_cell(c.y_pred, np.inf)),
    ),
)


def _table(random: Random, rows: int) -> Case:
    """Outputs of different sizes. The table is never square, so that no axis can pass for the other."""
    outputs = int(random.choice([k for k in (2, 3) if k != rows]))
    case = mapped(sample(random, rows * outputs), lambda values: values.reshape(rows, outputs))
    sizes = random.permutation(outputs) + 1
    return mapped(case, lambda values: values * sizes**2)


def _step_table(random: Random, rows: int) -> Case:
    return mapped(_steps(random, 2 * rows), lambda values: values.reshape(rows, 2))


TABLE_FAMILIES = (
    *common.plain(_table, 12),
    *common.weights(_table)[:1],
    *common.containers(_step_table),
    real_dtypes.long_sums(_step_table),
)


def domains(
    admits: Callable[[Case], bool] = lambda case: True, signed: bool = True, families: Sequence[Family] = ()
) -> tuple[Domain, Domain]:
    """One output and several, both limited to the cases that `admits` allows."""

    def from_integers(rows: Sequence[tuple[int, ...]]) -> Case:
        return _from_integers(rows) if signed else mapped(_from_integers(rows), np.abs)

    def tier(case: Case) -> Tier:
        return Tier.EDGE if case.rows < 2 else Tier.ORDINARY

    return (
        Domain("one output", sample, (*FAMILIES, *families), from_integers, admits, tier),
        Domain("several outputs", _table, TABLE_FAMILIES, None, admits, tier),
    )
