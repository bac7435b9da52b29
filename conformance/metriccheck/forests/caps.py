"""What holds a forest back without a word: the size of its leaves, its depth, and caps on its rows and trees."""

from bisect import bisect_left
from collections import Counter
from functools import cache

import numpy as np

from ..core.outcome import Reply
from . import designs, statistics
from .designs import CLASS_ROWS, Design, Trial
from .facts import Fact
from .statistics import TestResult, coin
from .trials import Model, Unanswered

_DEEPEST, _LARGEST_LEAF = 20, 60
#: One row is in 63% of samples, and twice in 26%. Between the two, this share tells leaves of one row from larger.
_MOSTLY, _LEAF_FITS = 0.45, 32
#: The label 1 leads by so little that a sample of fewer draws often loses the lead. Its rows come last.
_ZEROS, _ONES = 1920, 2081
#: It is above the caps that people write.
_MANY_TREES = 129
#: Trees that are added to those. The total stays below the gap between seeds, so that no two fits share a tree.
_FEW_MORE, _MANY_MORE = 31, 258
#: Enough to reach statistics.RATE even if a few seeds give the same predictions.
_CAP_SEEDS = 60
#: Rounding to these hides the order in which a regressor adds up its trees.
_DECIMALS = 3


def _splits_off(model: Model, rows: int, others: int, fits: int) -> int:
    """How many trees give a group of so many rows a leaf of its own."""
    design = designs.blocks([([0] * 4, 0, others), ([1] * 4, 1, rows)], [[0] * 4, [1] * 4])
    return sum(first != second for first, second in model.labels(design.trials(1, model.seeds(fits))))


def _splits_two_rows(model: Model) -> bool:
    try:
        return any(_splits_off(model, 1, 1, 4) for _ in range(5))
    except Unanswered as refusal:
        if refusal.kind is not Reply.REFUSAL:
            raise
        return False


def measures_leaves(model: Model) -> None:
    def gets_a_leaf(rows: int) -> bool:
        return _splits_off(model, rows, 2 * CLASS_ROWS, _LEAF_FITS) >= _MOSTLY * _LEAF_FITS

    if _splits_two_rows(model):
        model.choices["leaf_rows"] = "1"
    elif (rows := bisect_left(range(_LARGEST_LEAF + 1), True, lo=1, key=gets_a_leaf)) <= _LARGEST_LEAF:
        model.choices["leaf_rows"] = f"about {rows}" if rows > 1 else "1"


def _stripes(count: int, runs: int = 1) -> Design:
    """Two labels alternate along a line, so the best split takes off one stripe, and each stripe costs a level.

    A second run of stripes has two labels of its own, and the root parts the runs.
    """
    labels = [2 * run + stripe % 2 for run in range(runs) for stripe in range(count)]
    places = [[place] * 4 for place in range(len(labels))]
    parts = [(place, label, CLASS_ROWS) for place, label in zip(places, labels, strict=True)]
    return designs.blocks(parts, places)


def _learns(model: Model, design: Design, seed: int) -> bool:
    """Whether the prediction rises and falls as the labels do, which holds for shrunk leaves too."""
    (labels,) = model.labels([design.trial(1, seed)])
    steps = np.diff(design.y[::CLASS_ROWS])
    return bool((np.sign(np.diff(np.array(labels, dtype=float))) == np.sign(steps)).all())


def measures_depth(model: Model) -> None:
    seeds = model.seeds(3)

    @cache
    def reaches(depth: int, runs: int = 1) -> bool:
        design = _stripes(depth + 2 - runs, runs)
        first, second = (_learns(model, design, seed) for seed in seeds[:2])
        return first if first == second else _learns(model, design, seeds[2])

    # Random thresholds part the stripes anywhere, so stripes do not count levels.
    counts_levels = Fact.RANDOM_THRESHOLDS not in model.facts
    if reaches(_DEEPEST + 1):
        if counts_levels:
            model.choices["depth"] = f"over {_DEEPEST}"
        return
    model.choices["depth"] = "limited"
    if counts_levels:
        depth = bisect_left(range(_DEEPEST + 1), True, lo=1, key=lambda depth: not reaches(depth)) - 1
        # A cap on the leaves, or a least gain, would also stop a tree of that depth that has twice as many leaves.
        if depth == 1 or (depth > 1 and reaches(depth, runs=2)):
            model.choices["depth"] = f"at most {depth}"


def uses_many_rows(model: Model) -> None:
    if not model.facts & {Fact.BOOTSTRAPS, Fact.SEES_EVERY_ROW}:
        model.evidence.left_out.append("a cap on the rows, because the law of its samples is not known")
        return
    design, rows = designs.unsplittable([0] * _ZEROS + [1] * _ONES), _ZEROS + _ONES
    chance = statistics.at_least(coin(_ZEROS / rows), rows, rows // 2 + 1)
    trials: list[Trial] = []

    def observe(count: int) -> list[bool]:
        trials.extend(design.trials(1, model.seeds(count)))
        return [labels != [1] for labels in model.classes(trials[-count:])]

    def tests(lost: list[bool]) -> list[TestResult]:
        got = f"of identical rows, the first {_ZEROS} outweighed the last {_ONES} in {sum(lost)} of {len(lost)} trees"
        p_value = statistics.at_least(coin(chance), len(lost), sum(lost))
        return [TestResult("row-cap", p_value, got, f"at most {chance:.1%} of them")]

    evidence, lost = statistics.sequential((40 if Fact.BOOTSTRAPS in model.facts else 6, 120, 300), observe, tests)
    # Classes that are weighted by their size lose any lead, in a small table too.
    small = designs.unsplittable([0] * 10 + [1] * 41)
    if evidence and not model.mistaken(small.trials(1, model.seeds(30)), [1]):
        model.choices["rows"] += ", capped"
        # A cap on the draws is a choice, but the last rows must have a chance.
        if model.strict or all(lost):
            model.reject(evidence, trials)


def uses_many_trees(model: Model) -> None:
    has_equal_say = model.facts & {Fact.TAKES_THE_MAJORITY, Fact.AVERAGES_ITS_TREES}
    if Fact.BOOTSTRAPS not in model.facts or not has_equal_say or model.found("identical-trees"):
        model.evidence.left_out.append("a cap on the trees, which takes trees with their own bootstrap and equal say")
        return
    noise = designs.noise(rows=40)
    design = Design(noise.X, noise.y, designs.noise(rows=200).queries)

    def ignores(added: int, seed: int) -> tuple[float, ...] | None:
        """Its predictions, if so many more trees change none of them."""
        labels = model.labels([design.trial(trees, seed) for trees in (_MANY_TREES, _MANY_TREES + added)])
        many, more = np.array(labels, dtype=float).round(_DECIMALS)
        return tuple(many) if np.array_equal(many, more) else None

    # Nearly every right forest is cleared here, at little cost.
    if ignores(_FEW_MORE, *model.seeds(1)) is None:
        return
    seeds, seen = model.seeds(_CAP_SEEDS), Counter[tuple[float, ...]]()
    for seed in seeds:
        if (predictions := ignores(_MANY_MORE, seed)) is None:
            return
        seen[predictions] += 1
        p_value = statistics.unmoved_by_more(_MANY_TREES / (_MANY_TREES + _MANY_MORE), len(seeds), max(seen.values()))
        if p_value > statistics.RATE:
            model.evidence.left_out.append("a cap on the trees, because many trees agree whatever the seed")
            return
    sizes = _MANY_TREES, _MANY_TREES + _MANY_MORE
    got = f"{sizes[0]} and {sizes[1]} trees predicted noise alike, under each of {len(seeds)} seeds"
    test = TestResult("tree-cap", p_value, got, "other predictions, as another seed gives")
    model.reject(test, [design.trial(trees, seeds[0]) for trees in sizes])
