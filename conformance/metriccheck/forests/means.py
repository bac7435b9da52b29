"""A regressor's two means: of the targets in a leaf, and of the trees."""

import math
from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from . import designs
from .designs import Design, Trial
from .facts import Fact
from .learning import PLAIN
from .trials import ROUNDING, Halt, Model, brief

#: A prime, so that a mean of so many trees is no mean of fewer.
_TREES = 5
#: What a wrong divisor makes of a prediction, by the number of trees.
_FACTORS: dict[str, Callable[[int], float]] = {
    "the sum of the trees": lambda trees: trees,
    "their sum over n_estimators + 1": lambda trees: trees / (trees + 1),
    "their sum over n_estimators - 1": lambda trees: trees / (trees - 1),
    "the sum of all trees but one, over n_estimators": lambda trees: (trees - 1) / trees,
    "their mean, divided by n_estimators again": lambda trees: 1 / trees,
}
#: A penalty on the leaves, as XGBoost has, takes less than this share off a leaf of 100 rows.
_PENALTY = 0.02
#: Rows with a low, a middle and a high target. The median is the middle one in all but 1 sample in 1e6.
_AROUND_THE_MEDIAN = (240, 170, 190)
#: Few enough rows for single precision to count the draws of many trees.
_FEW_ROWS = (100, 60, 40)
_LOW, _MIDDLE, _HIGH = 1.0, 3.0, 12.0
#: The sum of five trees' counts is a multiple of 5 one time in five, and so in every fit less than once in 1e8.
_FITS = 12


def keeps_a_constant(model: Model) -> None:
    target, sizes = 8.0, (3, _TREES)
    trials = [PLAIN.relabelled([target] * 2).trial(trees, *model.seeds(1)) for trees in sizes]
    factors = [labels[0] / target for labels in model.labels(trials)]
    got = f"predicted {factors[-1] * target:.6g}"
    for words, factor in _FACTORS.items():
        if np.allclose(factors, [factor(trees) for trees in sizes], ROUNDING):
            model.report("divisor", trials[-1:], f"{got}, which is {words}", f"{target:g}")
            raise Halt
    tolerance = ROUNDING if model.strict else _PENALTY
    if np.allclose(factors, 1, tolerance):
        return
    (plain,) = model.labels([PLAIN.trial(_TREES, *model.seeds(1))])
    if np.allclose(plain, [0, 1], atol=tolerance):
        model.report("constant-target", trials[-1:], got, f"{target:g}")
    else:
        model.report("pure-leaves", trials[-1:], got, f"{target:g}")
        raise Halt


def has_exact_leaves(model: Model) -> None:
    trials = PLAIN.trials(3, model.seeds(2))
    for trial, labels in zip(trials, model.labels(trials), strict=True):
        if labels != [0, 1]:
            if model.strict:
                model.report("pure-leaves", [trial], f"predicted {model.shown(labels)}", model.shown([0, 1]))
            return
    model.facts.add(Fact.EXACT_LEAVES)


class _Mixture(NamedTuple):
    """One seed's answers on identical rows in three groups. If it takes a mean, the first two fix the third."""

    #: The shares of the rows above the low group and above the middle one, from targets that step up there by 1.
    above_low: float
    above_middle: float
    prediction: float
    trial: Trial

    @property
    def mean(self) -> float:
        return _LOW + (_MIDDLE - _LOW) * self.above_low + (_HIGH - _MIDDLE) * self.above_middle

    @property
    def is_mean(self) -> bool:
        return math.isclose(self.prediction, self.mean, abs_tol=2 * _HIGH * ROUNDING)


def _groups(sizes: Sequence[int], targets: Sequence[float]) -> Design:
    return designs.unsplittable(np.repeat(targets, sizes).tolist())


def _mixtures(model: Model, sizes: Sequence[int], trees: int, count: int) -> list[_Mixture]:
    steps = [_groups(sizes, targets) for targets in ((1.0, 2.0, 2.0), (1.0, 1.0, 2.0), (_LOW, _MIDDLE, _HIGH))]
    mixtures = []
    for seed in model.seeds(count):
        trials = [design.trial(trees, seed) for design in steps]
        (above_low,), (above_middle,), (prediction,) = model.labels(trials)
        mixtures.append(_Mixture(above_low - 1, above_middle - 1, prediction, trials[-1]))
    return mixtures


def leaves_are_means(model: Model) -> None:
    if model.found("fractional-targets", "constant-target"):
        model.evidence.left_out.append("leaf values, because another fault spoils the mean of an unsplit tree")
        return
    if Fact.EXACT_LEAVES not in model.facts:
        model.evidence.left_out.append(
            "leaf values, because a leaf does not predict even a target that all its rows have"
        )
        return
    mixtures = _mixtures(model, _AROUND_THE_MEDIAN, 1, 3)
    # A median, a mode or any one row's target is one of the three, in every fit.
    picks_a_target = all(mixture.prediction in (_LOW, _MIDDLE, _HIGH) for mixture in mixtures)
    comparable = Fact.FOLLOWS_ITS_SEED in model.facts or model.choices.get("randomness") == "none"
    if not picks_a_target and not comparable:
        model.evidence.left_out.append("leaf values, which take fits that repeat")
    elif not picks_a_target and all(mixture.is_mean for mixture in mixtures):
        model.choices["leaves"] = "mean"
        model.facts.add(Fact.LEAVES_ARE_MEANS)
    elif all(mixture.prediction == _MIDDLE for mixture in mixtures) and not _picks_any_row(model):
        _not_the_mean(model, "median", mixtures, is_a_choice=True)
    elif picks_a_target and _picks_any_row(model):
        # Quantile regression forests keep one row of each leaf.
        _not_the_mean(model, "one row's target", mixtures, is_a_choice=True)
    else:
        _not_the_mean(model, "not the mean", mixtures, is_a_choice=False)


def _picks_any_row(model: Model) -> bool:
    trials = _groups(_AROUND_THE_MEDIAN, (_LOW, _MIDDLE, _HIGH)).trials(1, model.seeds(20))
    return len({prediction for (prediction,) in model.labels(trials)}) > 1


def _not_the_mean(model: Model, leaves: str, mixtures: Sequence[_Mixture], is_a_choice: bool) -> None:
    model.choices["leaves"] = leaves
    if model.strict or not is_a_choice:
        trials, predictions = [mixture.trial for mixture in mixtures], [mixture.prediction for mixture in mixtures]
        got = f"on identical rows, single trees predicted {brief(predictions)} (leaves: {leaves})"
        model.report("leaf-values", trials, got, f"a sample's mean, near {np.mean(trials[0]['y']):.3g}")


def _fewest_trees(shares: Sequence[float], parts: int) -> int | None:
    """The fewest trees of which these can be the means, if each tree's share is so many equal parts."""
    for trees in range(1, 4 * _TREES):
        counts = np.multiply(shares, parts * trees)
        if np.allclose(counts, np.rint(counts), rtol=0, atol=2 * ROUNDING * parts * trees):
            return trees
    return None


def _column_shares(model: Model) -> tuple[list[Trial], list[float], bool]:
    """Each tree follows one column. Gives each column's share of the trees, and whether the answers add up so."""
    design = designs.ballot(6)
    trials, queries = design.trials(_TREES, model.seeds(6)), np.array(design.queries)
    answers = np.array(model.labels(trials), dtype=float)
    shares = answers[:, queries.sum(axis=1) == 1][:, ::-1]
    return trials, shares.ravel().tolist(), np.allclose(shares @ queries.T, answers, rtol=0, atol=16 * ROUNDING)


def averages_its_trees(model: Model) -> None:
    """Five trees' mean moves in steps of a fifth of one tree's: over the columns, and over the draws of rows."""
    if Fact.EXACT_LEAVES not in model.facts:
        model.evidence.left_out.append("the mean of the trees, because their leaves are shrunk")
        return
    if not model.strict and _stops_early(model):
        model.choices["combination"] = "weighted"
        return
    trials, shares, is_linear = _column_shares(model)
    trees = _fewest_trees(shares, 1)
    columns_differ = trees != 1 or not is_linear
    if Fact.BOOTSTRAPS in model.facts and is_linear and trees in (1, _TREES):
        mixtures: list[_Mixture] = []
        for count in (4, _FITS - 4):
            mixtures += _mixtures(model, _FEW_ROWS, _TREES, count)
            trees = _fewest_trees([mixture.above_low for mixture in mixtures], sum(_FEW_ROWS))
            if trees != 1:
                break
        trials, is_linear = [mixture.trial for mixture in mixtures], all(mixture.is_mean for mixture in mixtures)
    elif not columns_differ:
        model.evidence.left_out.append("the mean of the trees, because no data was found on which they differ")
        return
    _conclude(model, trials, trees, is_linear, columns_differ)


def _stops_early(model: Model) -> bool:
    """Boosting adds no tree after a perfect one, and would then pass for a forest of identical trees."""
    trials = [design.trial(_TREES, *model.seeds(1), observe=["members"]) for design in (PLAIN, designs.noise())]
    on_plain, on_noise = (reply.get("members", {}).get("count", _TREES) for reply in model.run(trials))
    return bool(on_plain < on_noise)


def _conclude(model: Model, trials: list[Trial], trees: int | None, is_linear: bool, columns_differ: bool) -> None:
    expected = f"the mean of {_TREES} trees"
    if trees == _TREES and is_linear:
        model.choices["combination"] = "mean"
        model.facts.add(Fact.AVERAGES_ITS_TREES)
    elif trees == 1 and is_linear:
        got = f"in {len(trials)} forests, the prediction was the mean of a single sample"
        model.report("shared-rows" if columns_differ else "identical-trees", trials, got, expected)
    elif not model.strict and (trees is None or Fact.BOOTSTRAPS not in model.facts):
        model.choices["combination"] = "weighted" if trees is None else "not the mean"
    elif trees == 1:
        model.report(
            "median-of-trees", trials, "each prediction was one tree's, but not always the same tree's", expected
        )
    elif trees and is_linear:
        model.report("tree-count", trials, f"each prediction was a mean of {trees} trees", expected)
    else:
        model.report("mean-of-trees", trials, "the trees did not have equal say", expected)
