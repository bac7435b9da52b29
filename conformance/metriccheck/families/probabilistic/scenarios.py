"""Cases with one target and several numbers that forecast it, in each row."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial

import numpy as np

from ...core.case import Case
from ...core.scenarios import Random, Sampler, Scenario, Tier, Trigger
from ..common import laws
from ..common import scenarios as common
from ..common.changes import mapped, scaled, shifted

#: Each row holds several numbers, so longer cases are made of runs.
_LONGEST_RANDOM = 1025
#: They hold whatever the form of the forecast.
LAWS = (*laws.ROW_LAWS, laws.SHIFT)


def changed(sample: Sampler, count: int, *changes: Callable[[Case], Case]) -> Callable[[Random], Iterator[Case]]:
    def make(random: Random) -> Iterator[Case]:
        return (change(sample(random, int(random.integers(4, 12)))) for change in changes * count)

    return make


def in_whole_numbers(case: Case, unit: float = 1.0, dtype: str = "float64") -> Case:
    return mapped(case, lambda values: np.round(values / unit).astype(dtype))


def _with_a_zero_target(case: Case) -> Case:
    return shifted(case, -case.truth[0])


def _with_a_zero_forecast(case: Case) -> Case:
    return shifted(case, -case.prediction[0, 0])


def _as_bytes(case: Case) -> Case:
    return mapped(case, lambda values: values.clip(0, 255).astype(np.uint8))


def of_values(sample: Sampler) -> list[Scenario]:
    """Those that even a single row can show."""
    signs = changed(sample, 6, partial(shifted, offset=-110), partial(shifted, offset=-400))
    zeros = changed(sample, 4, _with_a_zero_target, _with_a_zero_forecast)
    units = changed(sample, 2, *(partial(scaled, factor=10.0**power) for power in (-9, -6, -3, 3, 7)))
    offsets = changed(sample, 3, *(partial(shifted, offset=10.0**power) for power in (4, 6, 9)))
    dtypes = changed(
        sample,
        3,
        *(partial(in_whole_numbers, dtype=dtype) for dtype in ("int64", "int32", "float32")),
        _as_bytes,
        lambda case: case.but(truth=case.truth.astype(np.int64)),
    )
    return [
        *common.plain(sample, 40),
        Scenario("signs", Trigger.SIGN, "when some values are negative", signs),
        Scenario("zeros", Trigger.ZERO, "when some values are zero", zeros),
        Scenario("ties", Trigger.TIES, "when values repeat", changed(sample, 16, partial(in_whole_numbers, unit=16))),
        Scenario("units", Trigger.SCALE, "when the unit is small or large", units),
        Scenario("offsets", Trigger.OFFSET, "when the values share a large offset", offsets, cancels=True),
        Scenario("dtypes", Trigger.DTYPE, "on integers or float32", dtypes, Tier.UNUSUAL),
    ]


def of_rows(sample: Sampler) -> list[Scenario]:
    column = changed(sample, 4, lambda case: case.but(truth=case.truth[:, None]))
    invalid = [
        # A single forecast, or a single target, may be meant for every row.
        replace(one, make=changed(sample, 4, lambda case: case.but(truth=case.truth[:-1])))
        if one.id == "unequal-lengths"
        else one
        for one in common.invalid(sample)
    ]
    return [
        *of_values(sample),
        *common.sizes(sample, _LONGEST_RANDOM),
        *common.weights(sample),
        Scenario("column-of-targets", Trigger.SHAPE, "when the targets are an (n, 1) column", column, Tier.UNUSUAL),
        *common.containers(sample),
        *invalid,
    ]
