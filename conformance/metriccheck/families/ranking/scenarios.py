"""The cases of rankings. A query is drawn as its grades in ranked order, and then written as scores or as ids."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from ...core.case import Case
from ...core.encoding import Array, ragged
from ...core.scenarios import Random, Scenario, Tier, Trigger, always, never
from ..common import scenarios
from ..common.changes import with_cell
from .changes import each_query, with_grades, with_scores

#: A function that takes k is given this one. Plain rankings are longer, so that relevant items lie below it.
#: Unlike quarters, fifths show the precision that a function works in.
USUAL_K = 5
#: Those that a function may have fixed inside, the likeliest first.
FIXED_KS = (10, 5, 3, 1, 20, 2, 4, 6, 7, 8, 9, 12, 15, 25, 30, 50, 100)
#: Shares of a plain ranking's items that are relevant, so that some queries have fewer than k and some have more.
_RELEVANT = (0.05, 0.1, 0.2, 0.5)


@dataclass(frozen=True)
class Shape:
    """How one domain holds its queries."""

    #: From the grades in ranked order, and how many more relevant items there are, to one row of each field.
    write: Callable[[Random, Array, int], tuple[Array, Array]]
    one_query: bool = False
    same_length: bool = False
    leaves_some_out: bool = False

    def case(self, random: Random, rankings: Sequence[Array], most_missing: int = 3) -> Case:
        missing = random.integers(0, 1 + most_missing * self.leaves_some_out, len(rankings))
        rows = [self.write(random, grades, int(count)) for grades, count in zip(rankings, missing, strict=True)]
        truth, prediction = map(ragged, zip(*rows, strict=True))
        return Case(truth, prediction)

    def rankings(self, random: Random, queries: int, shortest: int = USUAL_K + 2, longest: int = 24) -> list[Array]:
        """Each has a relevant item and an irrelevant one. Unless they must, the first two differ in length."""
        lengths = random.permutation(np.arange(shortest, longest + 1))[: 1 if self.same_length else None]
        count = 1 if self.one_query else queries
        return [
            random.permutation(np.r_[1, 0, random.random(length - 2) < random.choice(_RELEVANT)])
            for length in np.resize(lengths, count)
        ]

    def sample(self, random: Random, rows: int) -> Case:
        return self.case(random, self.rankings(random, rows))

    def drawn(
        self, count: int, change: Callable[[Random, Case], Case] = lambda _, case: case, **lengths: int
    ) -> Callable[[Random], Iterator[Case]]:
        def make(random: Random) -> Iterator[Case]:
            for _ in range(count):
                yield change(random, self.case(random, self.rankings(random, int(random.integers(2, 6)), **lengths)))

        return make

    def from_integers(self, rows: Sequence[tuple[int, ...]]) -> Case:
        """The bits of each number are a query's grades."""
        words = [rows[0][0]] if self.one_query else [row[0] for row in rows]
        rankings = [
            np.r_[word >> np.arange(10) & 1, 1, [0] * row * (not self.same_length)] for row, word in enumerate(words)
        ]
        return self.case(np.random.default_rng(rows[0][1]), [grades.astype(np.int64) for grades in rankings])


def of_any_ranking(shape: Shape) -> list[Scenario]:
    def lone_hit(random: Random) -> Iterator[Case]:
        for rank in sorted({*FIXED_KS, *(k + 1 for k in FIXED_KS), 60, 120}):
            lengths = [rank + 9] if shape.one_query else [rank + 9, rank + 10 - shape.same_length]
            yield shape.case(random, [(np.arange(1, n + 1) == rank).astype(np.int64) for n in lengths], most_missing=0)

    def nothing_relevant(random: Random) -> Iterator[Case]:
        for _ in range(6):
            first, *others = shape.rankings(random, 4)
            yield shape.case(random, [*others[:1], 0 * first, *others[1:]], most_missing=0)

    def all_relevant(random: Random) -> Iterator[Case]:
        return (shape.case(random, list(map(np.ones_like, shape.rankings(random, 2)))) for _ in range(3))

    # A single query's value is often 0 or 1, so it takes more of them to tell two formulas apart.
    probes = 24 if shape.one_query else 12
    short, long = shape.drawn(12, shortest=2, longest=USUAL_K - 1), shape.drawn(4, shortest=110, longest=300)
    return [
        Scenario("agreement", Trigger.ORDINARY, "on ordinary input", shape.drawn(probes), varied=6, plain=True),
        Scenario("ordinary", Trigger.ORDINARY, "on ordinary input", shape.drawn(24), plain=True),
        Scenario("lone-hit", Trigger.ORDINARY, "when one item is relevant", lone_hit),
        Scenario("short-lists", Trigger.SIZE, "on short rankings", short, Tier.EDGE),
        Scenario("long-lists", Trigger.SIZE, "on long rankings", long),
        Scenario("all-relevant", Trigger.DEGENERATE, "when every item is relevant", all_relevant, Tier.EDGE),
        Scenario("nothing-relevant", Trigger.DEGENERATE, "when nothing is relevant", nothing_relevant, Tier.EDGE),
        *([] if shape.one_query else _of_several_queries(shape)),
    ]


def _of_several_queries(shape: Shape) -> list[Scenario]:
    def counts(random: Random) -> Iterator[Case]:
        return (shape.sample(random, rows) for rows in (1, 1, 2, 33, 65, 129))

    def many(random: Random) -> Iterator[Case]:
        return (scenarios.in_runs(shape.sample, random, rows) for rows in (1025, 4097))

    def weighted(random: Random, case: Case) -> Case:
        return case.but(sample_weight=scenarios.usual_weights(random, case.rows))

    return [
        Scenario("lengths", Trigger.SIZE, "at some numbers of queries", counts),
        Scenario("many-rows", Trigger.SIZE, "on many queries", many, grows=True),
        Scenario("weights", Trigger.WEIGHTS, "with a weight for each query", shape.drawn(10, weighted)),
    ]


def of_grades(shape: Shape) -> list[Scenario]:
    def graded(unit: float) -> Callable[[Random, Case], Case]:
        return lambda random, case: with_grades(case, lambda grades: grades * random.integers(1, 5, len(grades)) * unit)

    return [
        Scenario("graded", Trigger.ORDINARY, "on grades above 1", shape.drawn(12, graded(1)), Tier.EDGE, varied=2),
        Scenario(
            "fractional-grades", Trigger.DTYPE, "on fractional grades", shape.drawn(4, graded(0.75)), Tier.UNUSUAL
        ),
    ]


def of_scores(shape: Shape) -> list[Scenario]:
    def scores(count: int, change: Callable[[Array], Array], **lengths: int) -> Callable[[Random], Iterator[Case]]:
        def of_retrieved(values: Array) -> Array:
            changed, is_retrieved = values.copy(), np.isfinite(values)
            changed[is_retrieved] = change(values[is_retrieved])
            return changed

        return shape.drawn(count, lambda _, case: with_scores(case, of_retrieved), **lengths)

    def below_zero(random: Random, case: Case) -> Case:
        return with_grades(case, lambda grades: np.where(grades > 0, 1, -1))

    def places(values: Array) -> Array:
        return np.argsort(np.argsort(-values))

    def tied_alike(random: Random, case: Case) -> Case:
        """Neighbours of one grade share a score, so their order cannot matter."""

        def tie(truth: Array, values: Array) -> tuple[Array, Array]:
            runs = np.cumsum(np.diff(truth[np.argsort(-values)], prepend=-1) != 0)
            return truth, np.where(np.isfinite(values), 1 - runs[places(values)] / 32, values)

        return each_query(case, tie)

    def retyped(random: Random, case: Case) -> Case:
        truth, prediction = ("bool", "float64", "int32")[random.integers(3)], ("float32", "int64")[random.integers(2)]
        # No integer stands for the score of an item that was not retrieved.
        prediction = "float32" if shape.leaves_some_out else prediction
        return each_query(case, lambda y, p: (y.astype(truth), (p * 4096).astype(prediction)))

    def held_in(container: str) -> Callable[[Random, Case], Case]:
        return lambda _, case: case.but(containers={"truth": container, "prediction": container})

    negative = shape.drawn(4, below_zero, shortest=USUAL_K, longest=USUAL_K + 1)
    nan = scores(2, lambda values: with_cell(values, np.nan), shortest=USUAL_K, longest=USUAL_K + 1)
    close = scores(6, lambda values: 1e9 - places(values))
    ties = scores(16, lambda values: np.ceil(values * 3) / 4)
    centred = scores(12, lambda values: (2.0 - places(values)) / 2)
    series = shape.drawn(6, held_in("reversed_series"))
    return [
        Scenario("ties", Trigger.TIES, "when scores are tied", ties, Tier.EDGE),
        Scenario("harmless-ties", Trigger.TIES, "when items of one grade are tied", shape.drawn(6, tied_alike)),
        Scenario("signs", Trigger.SIGN, "when some scores are 0 or negative", centred, Tier.EDGE),
        Scenario(
            "large-scores", Trigger.SCALE, "on scores above 1", scores(4, lambda values: values * 4096), Tier.EDGE
        ),
        Scenario(
            "close-scores", Trigger.OFFSET, "on scores that float32 would tie", close, Tier.EXTREME, realistic=never
        ),
        Scenario("dtypes", Trigger.DTYPE, "on other types of number", shape.drawn(12, retyped), Tier.UNUSUAL),
        Scenario("sequences", Trigger.CONTAINER, "on lists", shape.drawn(4, held_in("list")), Tier.UNUSUAL),
        *([Scenario("series", Trigger.CONTAINER, "on Series with an index", series, Tier.UNUSUAL)] * shape.one_query),
        Scenario(
            "negative-grades", Trigger.INVALID, "when a grade is negative", negative, Tier.INVALID, realistic=never
        ),
        Scenario("nan", Trigger.INVALID, "when a score is NaN", nan, Tier.INVALID),
    ]


def of_ids(shape: Shape) -> list[Scenario]:
    def repeat(relevant: Array, ranked: Array) -> tuple[Array, Array]:
        # At the end of a list within k, it makes no difference whether a repeat gives up its rank to the next id.
        return relevant, np.append(ranked, ranked[np.isin(ranked, relevant)][:1])

    def nothing_retrieved(random: Random, case: Case) -> Case:
        return case.but(prediction=ragged([*case.prediction[:-1], case.prediction[-1][:0]]))

    repeated = shape.drawn(10, lambda _, case: each_query(case, repeat), shortest=2, longest=USUAL_K - 1)
    empty = shape.drawn(3, nothing_retrieved)
    return [
        Scenario(
            "repeated-ids", Trigger.INVALID, "when an id is retrieved twice", repeated, Tier.UNUSUAL, realistic=always
        ),
        Scenario("nothing-retrieved", Trigger.DEGENERATE, "when a ranking is empty", empty, Tier.UNUSUAL),
    ]
