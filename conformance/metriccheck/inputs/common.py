"""Families that any domain can build from its plain sampler."""

from __future__ import annotations

from collections.abc import Callable, Iterator

import numpy as np

from ..case import Array, Case
from .family import Family, Random, Sampler, Tier

INTEGER_TYPES = ("int8", "uint8", "int16", "uint16", "int32", "uint32", "int64", "uint64")
#: Prime lengths keep the answers from being round numbers, which every precision gets right.
PROBE_LENGTHS = (13, 17, 19, 23, 14, 22, 29, 31, 26, 37, 34, 41)
SMALL = 5


def plain(sample: Sampler, count: int) -> list[Family]:
    def probes(random: Random) -> Iterator[Case]:
        return (sample(random, rows) for rows in PROBE_LENGTHS)

    def ordinary(random: Random) -> Iterator[Case]:
        return (sample(random, int(random.integers(4, 60))) for _ in range(count))

    return [
        Family("agreement", "ordinary", "on ordinary input", probes, varied=4, plain=True),
        Family("ordinary", "ordinary", "on ordinary input", ordinary, varied=2, plain=True),
    ]


def in_runs(sample: Sampler, random: Random, rows: int) -> Case:
    """A long case made of a few uneven runs, which is cheap to send, to score exactly and to read."""
    case = sample(random, 9)
    repeats = 1 + (random.dirichlet(np.full(9, 2.0)) * (rows - 9)).astype(np.int64)
    repeats[0] += rows - repeats.sum()
    return case.but(repeats=repeats)


def sizes(sample: Sampler, longest_random: int = 2049) -> list[Family]:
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
        Family("few-rows", "size", "on a few rows", short),
        Family("lengths", "size", "at some lengths", around_powers),
        Family("many-rows", "size", "on long input", long, grows=True),
    ]


def usual_weights(random: Random, rows: int) -> Array:
    # Few bits, so that a target may hold its weights in float32 without losing anything.
    return random.integers(1, 41, rows) / 8


def weights(sample: Sampler) -> list[Family]:
    def weighted(
        draw: Callable[[Random, int], Array], count: int, longest: int = 24
    ) -> Callable[[Random], Iterator[Case]]:
        def make(random: Random) -> Iterator[Case]:
            for _ in range(count):
                case = sample(random, int(random.integers(SMALL, longest + 1)))
                yield case.but(sample_weight=draw(random, len(case.y_true)))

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
                yield case.but(sample_weight=(random.integers(3, 8, len(case.y_true)) * step).astype(dtype))
        for dtype in ("float32", "float16"):
            case = sample(random, 9)
            yield case.but(sample_weight=usual_weights(random, len(case.y_true)).astype(dtype))

    def extreme(random: Random) -> Iterator[Case]:
        for power in (-40, -34, -27, 27, 40):
            case = sample(random, 7)
            yield case.but(sample_weight=usual_weights(random, len(case.y_true)) * 2.0**power)

    when = "with sample weights"
    return [
        Family("weights", "weights", when, weighted(usual_weights, 24), varied=2),
        Family("count-weights", "weights", when, weighted(counts, 16)),
        Family("equal-weights", "weights", "with equal sample weights", weighted(equal, 10, 10)),
        Family("share-weights", "weights", "with weights that sum to 1", weighted(shares, 6)),
        Family("zero-weights", "weights", "when some weights are zero", weighted(some_zero, 8)),
        Family("weight-units", "weights", "with small or large weights", weighted(other_units, 8)),
        Family("weight-dtypes", "dtype", "with integer or narrow weights", typed, Tier.UNUSUAL, varied=4),
        Family("extreme-weights", "weights", "when all weights are tiny or huge", extreme, Tier.UNUSUAL),
    ]


def containers(sample: Sampler) -> list[Family]:
    def held(*pairs: tuple[str, ...]) -> Callable[[Random], Iterator[Case]]:
        def make(random: Random) -> Iterator[Case]:
            for names in pairs * 2:
                case = sample(random, SMALL)
                if len(names) == 3:
                    case = case.but(sample_weight=usual_weights(random, len(case.y_true)))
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
        Family("sequences", "container", "on lists or tuples", sequences, Tier.UNUSUAL),
        Family("series", "container", "on pandas objects", series, Tier.UNUSUAL),
        Family("series-indexes", "container", "when two Series have different indexes", indexes, Tier.UNUSUAL),
        Family("memory-layout", "container", "on strided or read-only arrays", layouts, Tier.UNUSUAL),
    ]


def shapes(sample: Sampler) -> list[Family]:
    def one_column(random: Random) -> Iterator[Case]:
        for _ in range(3):
            case = sample(random, SMALL)
            yield case.but(y_true=case.y_true[:, None])
            if case.y_pred.ndim == 1:
                yield case.but(y_pred=case.y_pred[:, None])

    def both_columns(random: Random) -> Iterator[Case]:
        for _ in range(3):
            case = sample(random, SMALL)
            case = case.but(y_true=case.y_true[:, None], y_pred=case.y_pred.reshape(len(case.y_true), -1))
            yield case
            yield case.but(sample_weight=usual_weights(random, len(case.y_true)))

    return [
        Family("column-against-vector", "shape", "when (n, 1) meets (n,)", one_column, Tier.UNUSUAL),
        Family("columns", "shape", "on two (n, 1) columns", both_columns, Tier.UNUSUAL),
    ]


def with_cell(values: Array, value: float, row: int = 1) -> Array:
    changed = values.astype(np.float64)
    changed.reshape(len(changed), -1)[row, 0] = value
    return changed


def invalid_family(sample: Sampler, identifier: str, when: str, *spoilers: Callable[[Case], Case]) -> Family:
    def make(random: Random) -> Iterator[Case]:
        return (spoil(sample(random, SMALL)) for spoil in spoilers * 2)

    return Family(identifier, "invalid", when, make, Tier.INVALID)


def invalid(sample: Sampler) -> list[Family]:
    def weight_of(value: float) -> Callable[[Case], Case]:
        return lambda c: c.but(sample_weight=with_cell(np.ones(len(c.y_true)), value))

    return [
        invalid_family(
            sample,
            "unequal-lengths",
            "when the arguments differ in length",
            lambda c: c.but(y_pred=c.y_pred[:-1]),
            lambda c: c.but(y_true=c.y_true[:-1]),
            lambda c: c.but(y_pred=c.y_pred[:1]),
        ),
        invalid_family(sample, "empty", "on empty input", lambda c: c.take(slice(0))),
        invalid_family(
            sample,
            "nan",
            "when a value is NaN",
            lambda c: c.but(y_pred=with_cell(c.y_pred, np.nan)),
            lambda c: c.but(y_true=with_cell(c.y_true, np.nan)),
        ),
        invalid_family(sample, "negative-weight", "when a weight is negative", weight_of(-0.5)),
        invalid_family(sample, "infinite-weight", "when a weight is not finite", weight_of(np.inf), weight_of(np.nan)),
        invalid_family(
            sample,
            "no-weight",
            "when every weight is zero",
            lambda c: c.but(sample_weight=np.zeros(len(c.y_true))),
        ),
    ]
