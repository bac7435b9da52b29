"""The page of the random-patches forest. Its mistakes are those that the judge can name."""

import math

import numpy as np

from ..core.encoding import Array
from ..forests import PINS
from ..forests.faults import FAULTS
from ..forests.theorems import hard_vote_theorems
from .page import Example, Page, Plot, Refutation

TRUTH = np.array([0, 0, 1, 1])
#: [tree, row]. In the first each tree errs on another row; in the second two trees err together.
APART = np.array([[1, 0, 1, 1], [0, 1, 1, 1], [0, 0, 0, 1]])
TOGETHER = np.array([[0, 0, 1, 1], [1, 0, 1, 1], [1, 0, 1, 1]])
#: Two of three trees are wrong on every row but the last.
OVERLAPPING = np.array([[1, 1, 1, 1], [0, 1, 0, 1], [1, 0, 0, 1]])
_THEOREMS = {
    "first-order-bound": "With W the share of trees that are wrong on a row, the vote's error is at most 2·mean(W).",
    "second-order-bound": "The vote's error is at most 4·mean(W²), which is small if the trees err on different rows.",
    "c-bound": "With M = 1 - 2W and mean(M) > 0, the vote's error is at most 1 - mean(M)² / mean(M²).",
}


def vote(ballots: Array) -> Array:
    return np.array([np.bincount(row).argmax() for row in ballots.T])


def _scores(ballots: Array) -> str:
    trees = ", ".join(f"{accuracy:g}" for accuracy in (ballots == TRUTH).mean(axis=1))
    return f"the trees' accuracies are {trees}; the vote's is {(vote(ballots) == TRUTH).mean():g}"


def _refutation(claim: str, ballots: Array, why: str) -> Refutation:
    return Refutation(claim, [f"y = {TRUTH.tolist()}, votes = {ballots.tolist()}", _scores(ballots)], why)


def forest_page() -> Page:
    rows = {"y": TRUTH, **{f"tree {n}": ballot for n, ballot in enumerate(APART, 1)}, "vote": vote(APART)}
    return Page(
        name="random_patches",
        title="Random-patches forest",
        family="Models",
        formula="the label c that most trees give: argmax over c of sum([tree(x[its features]) = c])",
        tex=r"\underset{c}{\mathrm{argmax}}\ \sum_{t=1}^{T}\,[\,h_t(x_{F_t})=c\,]",
        legend="Tree t is grown in full, on its own rows and its own features F.",
        lesson="Each tree sees one patch of the table, so the trees tend to err on different rows, and are outvoted.",
        facts={
            "Rows": "n draws with replacement for each tree, which reach about 63% of the n rows",
            "Features": "floor(√m) of the m features, drawn without replacement, once for each tree",
            "Ties": "the smallest label wins",
            "Regression": "the mean of the trees, whose squared error is their mean error less their spread",
            "Undefined": "where there are no rows, no features or no trees",
            "Reference": "metricref.RandomPatchesClassifier and RandomPatchesRegressor",
        },
        example=Example(
            {name: list(map(str, row)) for name, row in rows.items()},
            "Each tree is wrong once, on a different row, and is outvoted there by the other two.",
            _scores(APART).capitalize(),
        ),
        laws=[
            "The same data and the same integer random_state give the same forest.",
            "Under one seed, renaming the classes in the same order renames the predictions.",
            "A row's prediction does not depend on the rows that are predicted with it.",
            *(_THEOREMS[name] for name in hard_vote_theorems(APART, vote(APART), TRUTH)),
        ],
        refutations=[
            _refutation(
                "The forest is never worse than any one of its trees.", TOGETHER, "Two wrong trees outvote a right one."
            ),
            _refutation(
                "The forest is never worse than its average tree.",
                OVERLAPPING,
                "That is usual, but errors can overlap just enough to win every vote.",
            ),
        ],
        conventions={
            "vote": [f"{way} vote" for way in PINS["vote"]],
            "features": ["drawn once for each tree (--model random_patches)", "drawn at each split (--model forest)"],
        },
        mistakes={fault.cause: fault.fix for fault in FAULTS.values() if fault.cause and fault.fix},
        command="metriccheck check my_forest.py:Forest --model random_patches",
        survey="metriccheck scoreboard sklearn xgboost lightgbm --metric forest",
        plots=_plots,
    )


def _plots() -> list[Plot]:
    counts = list(range(1, 52, 2))

    def majority(trees: int, p: float) -> float:
        return sum(math.comb(trees, k) * p**k * (1 - p) ** (trees - k) for k in range(trees // 2 + 1, trees + 1))

    lines = {f"each tree is right {p:.0%} of the time": [majority(n, p) for n in counts] for p in (0.7, 0.6, 0.45)}
    caption = "The vote of trees that err independently, on two classes. Real trees err together, and level off sooner."
    return [Plot(caption, "trees", "accuracy of the vote", counts, dict(lines))]
