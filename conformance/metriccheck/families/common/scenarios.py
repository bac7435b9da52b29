"""Scenarios that any domain can build from its plain sampler."""

from collections.abc import Callable, Iterator
from dataclasses import replace

import numpy as np

from ...core.case import Case
from ...core.encoding import Array
from ...core.scenarios import Random, Sampler, Scenario, Tier, Trigger, always, never
from .changes import with_cell

INTEGER_TYPES = ("int8", "uint8", "int16", "uint16", "int32", "uint32", "int64", "uint64")
#: Prime lengths keep the answers from being round numbers, which every precision gets right.
PROBE_LENGTHS = (13, 17, 19, 23, 14, 22, 29, 31, 26, 37, 34, 41)
SMALL = 5


def plain(sample: Sampler, count: int) -> list[Scenario]:
    def probes(random: Random) -> Iterator[Case]:
        return (sample(random, rows) for rows in PROBE_LENGTHS)

    def ordinary(random: Random) -> Iterator[Case]:
        return (sample(random, int(random.integers(4, 60))) for _ in range(count))

    return [
        Scenario("agreement", Trigger.ORDINARY, "on ordinary input", probes, varied=4, plain=True),
        Scenario("ordinary", Trigger.ORDINARY, "on ordinary input", ordinary, varied=2, plain=True),
    ]


def in_runs(sample: Sampler, random: Random, rows: int) -> Case:
    """A long case made of a few uneven runs, which is cheap to send, to score exactly and to read."""
    case = sample(random, 9)
    repeats = 1 + (random.dirichlet(np.full(9, 2.0)) * (rows - 9)).astype(np.int64)
    repeats[0] += rows - repeats.sum()
    return case.but(repeats=repeats)


def sizes(sample: Sampler, longest_random: int = 2049) -> list[Scenario]:
    def short(random: Random) -> Iterator[Case]:
        return (sample(random, rows) for rows in (1, 1, 2, 2, 2, 3, 3, 3, 4, 4, 5, 5, 6, 7, 8, 9))

    def around_powers(random: Random) -> Iterator[Case]:
        lengths = [edge + step for edge in (16, 32, 64, 100, 128, 256) for step in (-1, 0, 1)]
        return (sample(random, rows) for rows in lengths)

    def long(random: Random) -> Iterator[Case]:
        for rows in (
            511,
            512,
            513,
            1000,
            1023,
            1024,
            1025,
            2049,
            4097,
            10_001,
            32_769,
            70_001,
            140_000,
            300_007,
        ):
            yield sample(random, rows) if rows <= longest_random else in_runs(sample, random, rows)

    return [
        Scenario("few-rows", Trigger.SIZE, "on a few rows", short),
        Scenario("lengths", Trigger.SIZE, "at some lengths", around_powers),
        Scenario("many-rows", Trigger.SIZE, "on long input", long, grows=True),
    ]


def usual_weights(random: Random, rows: int) -> Array:
    # Few bits, so that a target may hold its weights in float32 without losing anything.
    return random.integers(1, 41, rows) / 8


def weights(sample: Sampler) -> list[Scenario]:
    def weighted(
        draw: Callable[[Random, int], Array], count: int, longest: int = 24
    ) -> Callable[[Random], Iterator[Case]]:
        def make(random: Random) -> Iterator[Case]:
            for _ in range(count):
                case = sample(random, int(random.integers(SMALL, longest + 1)))
                yield case.but(sample_weight=draw(random, len(case.truth)))

        return make

    def counts(random: Random, rows: int) -> Array:
        return random.integers(1, 5, rows).astype(float)

    def shares(random: Random, rows: int) -> Array:
        return (1 + random.multinomial(1024 - rows, random.dirichlet(np.ones(rows)))) / 1024

    def equal(random: Random, rows: int) -> Array:
        return np.full(rows, random.choice([1, 2, 2.0**-5, 2.0**-6]))

    def other_units(random: Random, rows: int) -> Array:
        return np.ldexp(usual_weights(random, rows), int(random.choice([-10, -8, 10])))

    def some_zero(random: Random, rows: int) -> Array:
        return usual_weights(random, rows) * (random.permutation(rows) > 1)

    def typed(random: Random) -> Iterator[Case]:
        for dtype in INTEGER_TYPES:
            for step in (1, min((np.iinfo(dtype).max + 1) // 8, 2**29)):
                case = sample(random, 9)
                yield case.but(sample_weight=(random.integers(3, 8, len(case.truth)) * step).astype(dtype))
        for dtype in ("float32", "float16"):
            case = sample(random, 9)
            yield case.but(sample_weight=usual_weights(random, len(case.truth)).astype(dtype))

    def extreme(random: Random) -> Iterator[Case]:
        for power in (-40, -34, -27, 27, 40):
            case = sample(random, 7)
            yield case.but(sample_weight=usual_weights(random, len(case.truth)) * 2.0**power)

    def are_counts(case: Case) -> bool:
        """Weights near their dtype's largest value are huge ones."""
        return case.sample_weight is not None and bool(case.sample_weight.max() < 8)

    when = "with sample weights"
    return [
        Scenario("weights", Trigger.WEIGHTS, when, weighted(usual_weights, 24), varied=2),
        Scenario("count-weights", Trigger.WEIGHTS, when, weighted(counts, 16)),
        Scenario("equal-weights", Trigger.WEIGHTS, "with equal sample weights", weighted(equal, 10, 10)),
        Scenario("share-weights", Trigger.WEIGHTS, "with weights that sum to 1", weighted(shares, 6)),
        Scenario("zero-weights", Trigger.WEIGHTS, "when some weights are zero", weighted(some_zero, 8)),
        Scenario("weight-units", Trigger.WEIGHTS, "with small or large weights", weighted(other_units, 8)),
        Scenario(
            "weight-dtypes",
            Trigger.DTYPE,
            "with integer or narrow weights",
            typed,
            Tier.UNUSUAL,
            varied=4,
            realistic=are_counts,
        ),
        Scenario(
            "extreme-weights",
            Trigger.WEIGHTS,
            "when all weights are tiny or huge",
            extreme,
            Tier.UNUSUAL,
            realistic=never,
        ),
    ]


def containers(sample: Sampler) -> list[Scenario]:
    def held(*pairs: tuple[str, ...]) -> Callable[[Random], Iterator[Case]]:
        def make(random: Random) -> Iterator[Case]:
            for names in pairs * 2:
                case = sample(random, SMALL)
                if len(names) == 3:
                    case = case.but(sample_weight=usual_weights(random, len(case.truth)))
                arrays = case.arrays()
                kinds = dict(zip(arrays, names, strict=True))
                tables = {k: "frame" for k in kinds if arrays[k].ndim == 2 and kinds[k].endswith("series")}
                yield case.but(containers=kinds | tables)

        return make

    sequences = held(("list", "list"), ("tuple", "tuple"), ("list", "array"), ("array", "list"), ("list",) * 3)
    series = held(("series", "series"), ("reversed_series", "array"), ("array", "reversed_series"))
    indexes = held(("series", "reversed_series"), ("shifted_series", "series"), ("series", "series", "reversed_series"))
    layouts = held(("strided", "strided"), ("read_only", "read_only"), ("fortran", "fortran"))
    return [
        Scenario("sequences", Trigger.CONTAINER, "on lists or tuples", sequences, Tier.UNUSUAL),
        Scenario("series", Trigger.CONTAINER, "on pandas objects", series, Tier.UNUSUAL),
        Scenario("series-indexes", Trigger.CONTAINER, "when two Series have different indexes", indexes, Tier.UNUSUAL),
        Scenario("memory-layout", Trigger.CONTAINER, "on strided or read-only arrays", layouts, Tier.UNUSUAL),
    ]


def shapes(sample: Sampler) -> list[Scenario]:
    def one_column(random: Random) -> Iterator[Case]:
        for _ in range(3):
            case = sample(random, SMALL)
            yield case.but(truth=case.truth[:, None])
            if case.prediction.ndim == 1:
                yield case.but(prediction=case.prediction[:, None])

    def both_columns(random: Random) -> Iterator[Case]:
        for _ in range(3):
            case = sample(random, SMALL)
            case = case.but(truth=case.truth[:, None], prediction=case.prediction.reshape(len(case.truth), -1))
            yield case
            yield case.but(sample_weight=usual_weights(random, len(case.truth)))

    return [
        Scenario("column-against-vector", Trigger.SHAPE, "when (n, 1) meets (n,)", one_column, Tier.UNUSUAL),
        Scenario("columns", Trigger.SHAPE, "on two (n, 1) columns", both_columns, Tier.UNUSUAL),
    ]


def invalid_scenario(sample: Sampler, identifier: str, when: str, *spoilers: Callable[[Case], Case]) -> Scenario:
    def make(random: Random) -> Iterator[Case]:
        return (spoil(sample(random, SMALL)) for spoil in spoilers * 2)

    return Scenario(identifier, Trigger.INVALID, when, make, Tier.INVALID)


def invalid(sample: Sampler) -> list[Scenario]:
    def weight_of(value: float) -> Callable[[Case], Case]:
        return lambda c: c.but(sample_weight=with_cell(np.ones(len(c.truth)), value))

    missing = invalid_scenario(
        sample,
        "nan",
        "when a value is NaN",
        lambda c: c.but(prediction=with_cell(c.prediction, np.nan)),
        lambda c: c.but(truth=with_cell(c.truth, np.nan)),
    )
    return [
        invalid_scenario(
            sample,
            "unequal-lengths",
            "when the arguments differ in length",
            lambda c: c.but(prediction=c.prediction[:-1]),
            lambda c: c.but(truth=c.truth[:-1]),
            lambda c: c.but(prediction=c.prediction[:1]),
        ),
        invalid_scenario(sample, "empty", "on empty input", lambda c: c.take(slice(0))),
        # Missing values are the one kind of invalid input that real data brings.
        replace(missing, realistic=always, documented_by=r"\bnan|\bna\b|missing|null|skipna|dropna"),
        invalid_scenario(sample, "negative-weight", "when a weight is negative", weight_of(-0.5)),
        invalid_scenario(
            sample, "infinite-weight", "when a weight is not finite", weight_of(np.inf), weight_of(np.nan)
        ),
        invalid_scenario(
            sample,
            "no-weight",
            "when every weight is zero",
            lambda c: c.but(sample_weight=np.zeros(len(c.truth))),
        ),
    ]
