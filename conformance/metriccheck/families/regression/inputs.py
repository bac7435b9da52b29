"""Real-valued targets and predictions, in float64."""

import itertools
from collections.abc import Callable, Iterator, Sequence
from functools import partial

import numpy as np

from ...core.case import Case
from ...core.scenarios import AS_DRAWN, Domain, Random, Scenario, Tier, Trigger, always
from ..common import scenarios as common
from ..common.changes import mapped, scaled, shifted, with_cell
from ..common.columns import AS_COLUMNS, PER_ROW
from . import dtypes as real_dtypes
from .family import REGRESSION


def sample(random: Random, rows: int) -> Case:
    """Distinct values far above any epsilon, and a useful but biased prediction."""
    y = random.uniform(20, 200, rows)
    return Case(y, y * np.exp(random.normal(random.uniform(-0.1, 0.1), 0.15, rows)))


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
        yield case.take(np.argsort(case.truth))
        yield case.take(np.argsort(-case.truth))


def _signs(random: Random) -> Iterator[Case]:
    for _ in range(25):
        case = _any(random)
        flips = np.where(random.permutation(case.rows) % 2, 1, -1)
        yield mapped(case, partial(np.multiply, flips))
        yield scaled(case, -1)
        yield case.but(prediction=case.prediction * flips)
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
        yield case.but(prediction=np.full(case.rows, float(random.integers(40, 160))))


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
            y = _any(random).truth
            yield Case(y, y * (1 + random.normal(0, 10.0**-power, len(y))))


def _near_zero(random: Random, sign: int = 1) -> Iterator[Case]:
    for power in range(1, 16):
        yield scaled(_steps(random, 3 + power % 3), sign * 10.0**-power)
    for power in range(1, 24, 2):
        case = _steps(random, 3)
        yield case.but(truth=with_cell(case.truth, sign * 3 * 10.0**-power))


def _constant(random: Random) -> Iterator[Case]:
    for level in (2.0, 0.1, 5.0, 0.0, 0.5, 0.7, 100.0, 3.3):
        y = np.full(3, level)
        yield Case(y, y + (level or 1))
        yield Case(y, y.copy())
        yield Case(y, y + random.permutation(3) + 1)
    for level in (2.0, 0.1):
        yield Case(np.array([level] * 3 + [9]), np.array([2 * level] * 3 + [9]), np.array([1.0, 1, 1, 0]))


def _every_tiny_case(random: Random) -> Iterator[Case]:
    rows = itertools.product((-1.0, 0.0, 1.0, 2.0), repeat=2)
    return (Case(*np.array(pair).T.copy()) for pair in itertools.combinations_with_replacement(rows, 2))


def _extreme_units(random: Random) -> Iterator[Case]:
    return (scaled(_steps(random, 3), factor) for factor in (1e-170, 1e160, 1e-100, 1e100))


def _extreme_offsets(random: Random) -> Iterator[Case]:
    for offset in (1e9, 1e13, 1e15):
        yield shifted(Case(np.array([0.0, 1, 1]), np.array([0.0, 1, 2])), offset)
        yield shifted(_steps(random, 3), offset)


def _ignored_outlier(random: Random) -> Iterator[Case]:
    case = _steps(random, 4)
    yield case.but(truth=with_cell(case.truth, 1e200), sample_weight=with_cell(np.ones(4), 0))


def _decisive_row(random: Random) -> Iterator[Case]:
    for rows in (7, 21, 67, 139, 523, 1031, 4111, 10_007, 70_001, 300_007):
        case = _steps(random, 3)
        case = case.but(
            prediction=np.add(case.prediction, [0, 0, 50]), repeats=np.array([rows // 2, rows - rows // 2 - 1, 1])
        )
        yield from (case.take(order) for order in ([0, 1, 2], [2, 0, 1], [0, 2, 1]))


def _distinct_rows(random: Random) -> Iterator[Case]:
    return (sample(random, rows) for rows in (4_099, 12_008, 40_001, 120_010))


#: A maximum or a median ignores most rows, so long runs of equal ones would hide that some are lost.
DECISIVE_ROW = Scenario("decisive-row", Trigger.SIZE, "when one row of many decides", _decisive_row, grows=True)
DISTINCT_ROWS = Scenario("distinct-rows", Trigger.SIZE, "on long input without ties", _distinct_rows, grows=True)


def _from_integers(rows: Sequence[tuple[int, ...]]) -> Case:
    y, p, signs = np.array(rows, dtype=float).T
    return Case((y + 1) / 8 * np.where(signs % 8 >= 6, -1, 1), p / 8 * np.where(signs % 8 == 7, -1, 1))


SCENARIOS = (
    *common.plain(sample, 260),
    Scenario("poor-predictions", Trigger.ORDINARY, "when the predictions are poor", _poor, varied=2),
    Scenario("sorted-rows", Trigger.ORDINARY, "when the rows are sorted", _ordered),
    Scenario("signs", Trigger.SIGN, "when some values are negative", _signs, varied=2),
    Scenario("ties", Trigger.TIES, "when values repeat", _ties, varied=2),
    Scenario("constant-prediction", Trigger.TIES, "when the prediction is constant", _constant_prediction, Tier.EDGE),
    Scenario("zeros", Trigger.ZERO, "when some values are zero", _zeros, varied=3),
    Scenario("units", Trigger.SCALE, "when the unit is small or large", _units),
    Scenario("mixed-magnitudes", Trigger.SCALE, "when the rows differ in magnitude", _spread),
    Scenario("offsets", Trigger.OFFSET, "when the values share a large offset", _offsets, cancels=True),
    Scenario("close-predictions", Trigger.OFFSET, "when predictions are close to their targets", _close, cancels=True),
    *common.sizes(sample),
    *common.weights(sample),
    Scenario("near-zero", Trigger.SCALE, "when values are close to zero", _near_zero, Tier.UNUSUAL),
    Scenario("below-zero", Trigger.SIGN, "when values are just below zero", partial(_near_zero, sign=-1), Tier.UNUSUAL),
    Scenario(
        "constant-target",
        Trigger.DEGENERATE,
        "when the target is constant",
        _constant,
        Tier.EXTREME,
        varied=6,
        realistic=always,
    ),
    Scenario("tiny", Trigger.DEGENERATE, "on two small whole numbers", _every_tiny_case, Tier.UNUSUAL, is_given=True),
    *real_dtypes.scenarios(_steps),
    *common.shapes(_steps),
    *common.containers(_steps),
    Scenario("extreme-units", Trigger.SCALE, "at extreme magnitudes", _extreme_units, Tier.EXTREME),
    Scenario("extreme-offsets", Trigger.OFFSET, "at an extreme offset", _extreme_offsets, Tier.EXTREME),
    Scenario("ignored-outlier", Trigger.WEIGHTS, "when a huge row has weight zero", _ignored_outlier, Tier.EXTREME),
    *common.invalid(_steps),
    common.invalid_scenario(
        _steps,
        "infinity",
        "when a prediction is infinite",
        lambda c: c.but(prediction=with_cell(c.prediction, np.inf)),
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


TABLE_SCENARIOS = (
    *common.plain(_table, 12),
    *common.weights(_table)[:1],
    *common.containers(_step_table),
    real_dtypes.long_sums(_step_table),
)


def domains(
    admits: Callable[[Case], bool] = lambda case: True, signed: bool = True, scenarios: Sequence[Scenario] = ()
) -> tuple[Domain, Domain]:
    """One output and several, both limited to the cases that `admits` allows."""

    def from_integers(rows: Sequence[tuple[int, ...]]) -> Case:
        return _from_integers(rows) if signed else mapped(_from_integers(rows), np.abs)

    def tier(case: Case) -> Tier:
        return Tier.EDGE if case.rows < 2 else Tier.ORDINARY

    layouts = AS_DRAWN, PER_ROW, AS_COLUMNS
    return (
        Domain(
            REGRESSION, "one output", sample, (*SCENARIOS, *scenarios), from_integers, admits, tier, layouts=layouts
        ),
        Domain(REGRESSION, "several outputs", _table, TABLE_SCENARIOS, None, admits, tier),
    )
