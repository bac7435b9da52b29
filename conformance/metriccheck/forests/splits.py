"""How a tree splits: where it puts a threshold, and by which criterion it chooses between two columns."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ..core.encoding import Array
from . import designs
from .designs import Design, Trial
from .facts import Fact
from .trials import Model

_BELOW, _ABOVE = 10, 26
_BETWEEN = (10.1, 12, 14, 16, 17.9, 18.1, 20, 22, 24, 25.9)
#: By how many of the queries between the two values go with the lower one.
_THRESHOLDS = {0: "lower value", 5: "midpoint", 10: "upper value"}


def places_thresholds(model: Model) -> None:
    design = designs.separable([_BELOW] * 4, [_ABOVE] * 4)
    design = Design(design.X, design.y, [[value] * 4 for value in _BETWEEN])
    places = {labels.count(0) for labels in model.classes(design.trials(1, model.seeds(8)))}
    if len(places) > 1:
        model.choices["threshold"] = "random"
        model.facts.add(Fact.RANDOM_THRESHOLDS)
    elif name := _THRESHOLDS.get(places.pop()):
        model.choices["threshold"] = name


def _shares(y: Array) -> Array:
    shares: Array = np.unique(y, return_counts=True)[1] / len(y)
    return shares


def _gini(y: Array) -> float:
    return float(1 - (_shares(y) ** 2).sum())


def _entropy(y: Array) -> float:
    return float(-_shares(y) @ np.log(_shares(y)))


class Criterion(NamedTuple):
    name: str
    impurity: Callable[[Array], float]
    weights_sides: bool = True
    #: What it is reported as, and whether any forest is blamed for it, or only random patches.
    fault: str | None = None
    always_wrong: bool = False

    def cost(self, *sides: Array) -> float:
        return sum(self.impurity(side) * (len(side) if self.weights_sides else 1) for side in sides)


_FOR_CLASSES = (
    Criterion("Gini", _gini),
    Criterion("entropy", _entropy),
    Criterion("unweighted Gini", _gini, False, "split-unweighted", True),
    Criterion("unweighted entropy", _entropy, False, "split-unweighted", True),
)
_FOR_NUMBERS = (
    Criterion("squared error", np.var),
    Criterion("absolute error", lambda y: np.abs(y - np.median(y)).mean()),
    Criterion("Poisson deviance", lambda y: (y * np.log(y / y.mean())).mean()),
    # Quinlan's M5 splits so, but CART does not.
    Criterion("standard deviation", np.std, fault="split-deviations"),
    Criterion("unweighted variances", np.var, False, "split-unweighted", True),
    Criterion("unweighted standard deviations", np.std, False, "split-unweighted", True),
)


@dataclass(frozen=True)
class Contest:
    """Three groups of rows, each given as its targets' counts. One column marks the high group and another the low.

    No row has both marks. A query that does is answered as the group that the root splits off.
    """

    unmarked: Mapping[float, int]
    high: Mapping[float, int]
    low: Mapping[float, int]

    def trial(self, seed: int, mirrored: bool) -> Trial:
        """Each column stands twice, so that floor(√4) features can hold both."""
        high, low = ([0, 1, 0, 1], [1, 0, 1, 0]) if mirrored else ([1, 0, 1, 0], [0, 1, 0, 1])
        places = [[0] * 4, high, low]
        groups = zip(places, (self.unmarked, self.high, self.low), strict=True)
        parts = [(place, target, count) for place, counts in groups for target, count in counts.items()]
        return designs.blocks(parts, [[1] * 4, *places]).trial(1, seed)

    def high_wins_by(self, criterion: Criterion) -> bool:
        unmarked, high, low = (np.repeat([*c], [*c.values()]) for c in (self.unmarked, self.high, self.low))
        return criterion.cost(high, np.append(unmarked, low)) < criterion.cost(low, np.append(unmarked, high))


# All have 600 rows, so that one seed makes the same draws in each. Every criterion decides the first of a list alike.
# In each of the others one criterion stands apart, by over three standard deviations of a bootstrap's noise.
_OF_CLASSES = (
    Contest({0: 255, 1: 45}, {1: 240}, {0: 45, 1: 15}),
    Contest({0: 70, 1: 218}, {1: 24}, {0: 230, 1: 58}),
    Contest(dict.fromkeys((5, 6, 7, 8), 60), dict.fromkeys((1, 2, 3, 4), 60), {0: 120}),
)
_OF_NUMBERS = (
    Contest({2.0: 240}, {120.0: 300}, {1.0: 60}),
    Contest({120.0: 270}, {123.0: 270}, {112.0: 60}),
    Contest({10.0: 60}, {24.0: 300}, {1.0: 240}),
    Contest({120.0: 60}, {126.0: 450}, {111.0: 90}),
    Contest({10.0: 60}, {17.0: 90}, {2.0: 450}),
)
#: So many trees must agree, out of at most so many that are tried.
_WITNESSES, _TRIED = 4, 20
#: A root that picks at random is right in both places one time in four, and so in none of these once in 3e7.
_TRIED_IF_WORST = 60


def _high_wins(model: Model, trial: Trial, labels: Sequence[float]) -> bool:
    return bool(labels[0] > np.mean(trial["y"])) if model.is_regressor else labels[0] != 0


def _seeds_with_a_choice(model: Model, plain: Contest) -> list[int]:
    """Those whose root is offered both columns, so that it follows the better one when they change places."""
    best: list[int] = []
    worst: list[Trial] = []
    for tried, seed in enumerate(model.seeds(_TRIED_IF_WORST)):
        if (best and worst) or (tried == _TRIED and not worst):
            return []
        trials = [plain.trial(seed, mirrored) for mirrored in (False, True)]
        answers = model.labels(trials)
        wins = [_high_wins(model, *pair) for pair in zip(trials, answers, strict=True)]
        if all(wins):
            best.append(seed)
        elif not any(wins):
            worst.append(trials[0])
        # A random patch offers its root every feature that it has. With three leaves, it has both.
        lost = [
            trial for trial, won, labels in zip(trials, wins, answers, strict=True) if not won and len(set(labels)) == 3
        ]
        if lost and model.facts >= {Fact.STRICT, Fact.REGRESSOR, Fact.DRAWS_ONE_FEATURE_OF_THREE}:
            model.report("split-choice", lost[:1], "its root took the worse of its two columns", "the better one")
            return []
        if len(best) == _WITNESSES:
            return best
    if len(worst) > _TRIED and not best:
        model.report(
            "split-choice", worst, f"{len(worst)} trees took the worse of two columns, wherever it stood", "the better"
        )
    return []


def follows_a_criterion(model: Model) -> None:
    (plain, *contests), criteria = (_OF_NUMBERS, _FOR_NUMBERS) if model.is_regressor else (_OF_CLASSES, _FOR_CLASSES)
    seeds = _seeds_with_a_choice(model, plain)
    if not seeds:
        model.evidence.left_out.append("the split criterion, because few trees were seen to choose between two columns")
        return
    # With a few rows for each tree, or weights of its own, the margins are not those that were designed.
    knows_sample = model.facts & {Fact.BOOTSTRAPS, Fact.SEES_EVERY_ROW}
    candidates, examples = list(criteria), []
    for contest in contests:
        trials = [contest.trial(seed, index % 2 == 1) for index, seed in enumerate(seeds)]
        wins = {_high_wins(model, *pair) for pair in zip(trials, model.labels(trials), strict=True)}
        candidates = [criterion for criterion in candidates if wins == {contest.high_wins_by(criterion)}]
        if wins != {contest.high_wins_by(criteria[0])}:
            examples.append(trials)
    if not candidates:
        model.evidence.left_out.append("the split criterion, because its choices fit none that is known")
        return
    criterion = candidates[0]
    model.choices["criterion"] = criterion.name
    if criterion.fault and knows_sample and (criterion.always_wrong or model.strict):
        got = f"{len(seeds)} trees chose between two columns as {criterion.name} would"
        model.report(criterion.fault, examples[0], got, f"the choice of {criteria[0].name}")
