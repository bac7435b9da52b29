"""Real values held in integers, narrow floats and mixed pairs of types."""

from collections.abc import Iterator

import numpy as np

from ...core.case import Case
from ...core.scenarios import Random, Sampler, Scenario, Tier, Trigger
from ..common.scenarios import INTEGER_TYPES, in_runs

_PAIRS = (
    ("int64", "float64"), ("float64", "int64"), ("int32", "float32"), ("uint8", "float64"), ("float64", "uint8"),
    ("uint8", "int8"), ("int16", "int64"), ("uint64", "int64"), ("float32", "float64"), ("float64", "float32"),
    ("float16", "float64"), ("float64", "float16"), ("float32", "float16"), ("int64", "float16"),
)  # fmt: skip


def typed(case: Case, true_type: str, pred_type: str | None = None, times: float = 1, plus: float = 0) -> Case:
    return case.but(
        truth=(case.truth * times + plus).astype(true_type),
        prediction=(case.prediction * times + plus).astype(pred_type or true_type),
    )


def _is_of_usual_size(case: Case) -> bool:
    """A million equal errors are the worst case for a running sum, and nobody's data."""
    return case.rows <= 250_000


def long_sums(steps: Sampler) -> Scenario:
    def make(random: Random) -> Iterator[Case]:
        yield typed(in_runs(steps, random, 70_000), "float16")
        yield typed(in_runs(steps, random, 250_000), "float32", times=0.3)
        case = steps(random, 2)
        case = case.but(prediction=case.truth + 1, repeats=np.array([500_000, 500_000]))
        yield typed(case, "float32", times=0.3)

    return Scenario(
        "long-narrow-sums",
        Trigger.SIZE,
        "on long float32 or float16 input",
        make,
        Tier.EXTREME,
        grows=True,
        realistic=_is_of_usual_size,
    )


def scenarios(steps: Sampler) -> list[Scenario]:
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
                yield case.but(prediction=-case.prediction)

    def huge_integers(random: Random) -> Iterator[Case]:
        for _ in range(2):
            case = typed(steps(random, 3), "int64")
            yield case.but(truth=case.truth + 17 * 10**17, prediction=case.prediction + 17 * 10**17)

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
            yield typed(Case(case.truth + 0.25, case.prediction + 0.75), true_type, pred_type)
        for narrow_type, times, plus in (("float32", 10, 1.7e9), ("float32", 1, 2**24), ("float16", 101, 0)):
            yield typed(steps(random, 3), "float64", narrow_type, times, plus)
            yield typed(steps(random, 3), narrow_type, "float64", times, plus)

    return [
        Scenario("integers", Trigger.DTYPE, "on integer arrays", integers, Tier.UNUSUAL),
        Scenario("huge-integers", Trigger.DTYPE, "on int64 values above 2^53", huge_integers, Tier.EXTREME),
        Scenario("narrow-floats", Trigger.DTYPE, "on float32 or float16 arrays", narrow, Tier.UNUSUAL),
        Scenario("narrow-extremes", Trigger.DTYPE, "at the limits of float32", narrow_extremes, Tier.EXTREME),
        Scenario("mixed-dtypes", Trigger.DTYPE, "when the arguments differ in dtype", mixed, Tier.UNUSUAL),
        long_sums(steps),
    ]
