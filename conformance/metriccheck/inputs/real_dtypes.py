"""Real values held in integers, narrow floats and mixed pairs of types."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from ..case import Case
from .common import INTEGER_TYPES, in_runs
from .family import Family, Random, Sampler, Tier

_PAIRS = (
    ("int64", "float64"), ("float64", "int64"), ("int32", "float32"), ("uint8", "float64"), ("float64", "uint8"),
    ("uint8", "int8"), ("int16", "int64"), ("uint64", "int64"), ("float32", "float64"), ("float64", "float32"),
    ("float16", "float64"), ("float64", "float16"), ("float32", "float16"), ("int64", "float16"),
)  # fmt: skip


def typed(case: Case, true_type: str, pred_type: str | None = None, times: float = 1, plus: float = 0) -> Case:
    return case.but(
        y_true=(case.y_true * times + plus).astype(true_type),
        y_pred=(case.y_pred * times + plus).astype(pred_type or true_type),
    )


def long_sums(steps: Sampler) -> Family:
    def make(random: Random) -> Iterator[Case]:
        yield typed(in_runs(steps, random, 70_000), "float16")
        yield typed(in_runs(steps, random, 250_000), "float32", times=0.3)
        case = steps(random, 2)
        case = case.but(y_pred=case.y_true + 1, repeats=np.array([500_000, 500_000]))
        yield typed(case, "float32", times=0.3)

    return Family("long-narrow-sums", "size", "on long float32 or float16 input", make, Tier.EXTREME, grows=True)


def families(steps: Sampler) -> list[Family]:
    """`steps` gives whole numbers from 1 to three times the rows, and a little more."""

    def integers(random: Random) -> Iterator[Case]:
        for dtype in INTEGER_TYPES:
            # Large enough for the squares to overflow, and small enough to be exact in float64.
            step = min(np.iinfo(dtype).max // 16, 4 * 10**9)
            yield typed(steps(random, 3), dtype)
            yield typed(steps(random, 3), dtype, plus=100)
            case = typed(steps(random, 3), dtype, times=step)
            yield case
            if np.iinfo(dtype).min:
                yield case.but(y_pred=-case.y_pred)

    def huge_integers(random: Random) -> Iterator[Case]:
        for _ in range(2):
            case = typed(steps(random, 3), "int64")
            yield case.but(y_true=case.y_true + 17 * 10**17, y_pred=case.y_pred + 17 * 10**17)

    def narrow(random: Random) -> Iterator[Case]:
        for times in (1, 0.1, 1e-3, 1e4):
            yield typed(steps(random, 4), "float32", times=times)
        for times in (1, 0.1, 100):
            yield typed(steps(random, 4), "float16", times=times)
        for plus in (1e3, 1e4, 1e5):
            yield typed(steps(random, 3), "float32", plus=plus)

    def narrow_extremes(random: Random) -> Iterator[Case]:
        for times, plus in ((1e-24, 0), (1e20, 0), (1, 1e4)):
            yield typed(steps(random, 3), "float32", times=times, plus=plus)

    def mixed(random: Random) -> Iterator[Case]:
        for true_type, pred_type in _PAIRS:
            case = steps(random, 3)
            yield typed(Case(case.y_true + 0.25, case.y_pred + 0.75), true_type, pred_type)
        for narrow_type, times, plus in (("float32", 10, 1.7e9), ("float32", 1, 2**24), ("float16", 101, 0)):
            yield typed(steps(random, 3), "float64", narrow_type, times, plus)
            yield typed(steps(random, 3), narrow_type, "float64", times, plus)

    return [
        Family("integers", "dtype", "on integer arrays", integers, Tier.UNUSUAL),
        Family("huge-integers", "dtype", "on int64 values above 2^53", huge_integers, Tier.EXTREME),
        Family("narrow-floats", "dtype", "on float32 or float16 arrays", narrow, Tier.UNUSUAL),
        Family("narrow-extremes", "dtype", "at the limits of float32", narrow_extremes, Tier.EXTREME),
        Family("mixed-dtypes", "dtype", "when the arguments differ in dtype", mixed, Tier.UNUSUAL),
        long_sums(steps),
    ]
