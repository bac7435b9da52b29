"""Mistakes in label metrics."""

from collections.abc import Callable

import numpy as np

from ...core.bounded import Bounded
from ...core.case import Case, Settings
from ...core.data import Data
from ...core.metric import Formula, Mistake
from ...core.scenarios import Trigger
from ..common.mistakes import instead, on_changed_input, on_changed_values
from .counts import Counts, averaged, indicators

_BINARY = {"average": "binary", "pos_label": 1}


def _counted(identifier: str, cause: str, fix: str, score: Callable[[Counts], Bounded]) -> Mistake:
    formula = averaged(lambda counts, s: score(counts).or_zero())
    return Mistake(identifier, cause, fix, lambda right, d, s: formula(d, {**_BINARY, **s}))


def _ratios(right: str, *formulas: tuple[str, Callable[[Counts], Bounded]]) -> list[Mistake]:
    return [_counted("wrong-counts", f"It computes {text}.", f"Use {right}.", score) for text, score in formulas]


def _with_labels(choose: Callable[[Data], object]) -> Callable[[Formula, Data, Settings], Bounded]:
    return lambda right, d, s: right(d, {**s, "labels": choose(d), "zero_division": s.get("zero_division", 0)})


def _precision(c: Counts) -> Bounded:
    return (c.tp / (c.tp + c.fp)).or_zero()


def _recall(c: Counts) -> Bounded:
    return (c.tp / (c.tp + c.fn)).or_zero()


def _all(c: Counts) -> Bounded:
    return c.tp + c.fp + c.fn + c.tn


def _fallback_without_hits(c: Counts, s: Settings) -> Bounded:
    square: float = s.get("beta", 1) ** 2
    score = (1 + square) * c.tp / ((1 + square) * c.tp + square * c.fn + c.fp)
    return score.where(c.tp.value != 0, s.get("zero_division", 1))


def _f_of_averages(right: Formula, d: Data, s: Settings) -> Bounded:
    precision, recall = averaged(lambda c, _: _precision(c))(d, s), averaged(lambda c, _: _recall(c))(d, s)
    square: float = s.get("beta", 1) ** 2
    return (1 + square) * precision * recall / (square * precision + recall)


def _weighted_by_predictions(right: Formula, d: Data, s: Settings) -> Bounded:
    shares = d.count(indicators(d)[1])
    return (right(d, {**s, "average": None}).or_zero() * shares).sum() / shares.sum()


def _within_labels(case: Case, s: Settings) -> Case:
    if s.get("labels") is None:
        return case
    return case.take(np.isin(case.truth, s["labels"]) & np.isin(case.prediction, s["labels"]))


_EVERY_CLASS = "Average over every class that is true or predicted."
_CLASS_LISTS = [
    Mistake(identifier, cause, _EVERY_CLASS, _with_labels(choose), [Trigger.ORDINARY, Trigger.DEGENERATE])
    for identifier, cause, choose in (
        ("true-classes-only", "A class that is only predicted is left out.", lambda d: np.unique(d.truth)),
        ("predicted-classes-only", "A class that is never predicted is left out.", lambda d: np.unique(d.prediction)),
        ("last-class-dropped", "The last class is left out.", lambda d: np.union1d(d.truth, d.prediction)[:-1]),
        ("first-class-dropped", "The first class is left out.", lambda d: np.union1d(d.truth, d.prediction)[1:]),
        ("classes-from-zero", "The classes are taken to be 0, 1, 2, ...", lambda d: range(len(np.unique(d.truth)))),
        ("classes-to-largest", "Every number up to the largest label is a class.", lambda d: range(d.truth.max() + 1)),
    )
]
_AVERAGES = (
    *_CLASS_LISTS,
    Mistake(
        "rows-outside-labels",
        "Rows whose true or predicted class is not among `labels` are dropped, and their errors with them.",
        "Count every row, and average over the classes in `labels`.",
        on_changed_input(_within_labels),
        is_another_reading=True,
    ),
    Mistake(
        "weighted-by-predictions",
        "The classes are weighted by how often they are predicted.",
        "Weight them by how often they are true.",
        _weighted_by_predictions,
    ),
    Mistake(
        "missed-classes-dropped",
        "A class with no true positive is left out of the average.",
        "Count it as 0.",
        _with_labels(lambda d: np.unique(d.truth[d.truth == d.prediction])),
        [Trigger.DEGENERATE],
    ),
    Mistake(
        "other-average",
        "It takes the {mode} average instead.",
        "Check which branch each value of `average` reaches.",
        lambda right, d, s: right(d, {**s, "average": s["mode"]}),
        variants=[{"mode": mode} for mode in ("macro", "micro", "weighted")],
    ),
    Mistake(
        "positive-label-ignored",
        "pos_label is ignored.",
        "Compare the labels with it, not with 1.",
        lambda right, d, s: right(d, {**s, "pos_label": 1}),
    ),
)
_OTHER_RATIOS = (
    ("TP / n", lambda c: c.tp / _all(c)),
    ("TP / (TP + TN)", lambda c: c.tp / (c.tp + c.tn)),
    ("TP / (TP + FP + 1)", lambda c: c.tp / (c.tp + c.fp + 1)),
    ("TP / (TP + FN + 1)", lambda c: c.tp / (c.tp + c.fn + 1)),
    ("TP / TP + FP, without brackets", lambda c: 1 + c.fp),
    ("TP / TP + FN, without brackets", lambda c: 1 + c.fn),
)

PRECISION = (*_ratios("TP / (TP + FP)", *_OTHER_RATIOS), *_AVERAGES)
RECALL = (*_ratios("TP / (TP + FN)", *_OTHER_RATIOS), *_AVERAGES)
JACCARD = (
    *_ratios(
        "TP / (TP + FP + FN)",
        ("a union that counts the overlap twice", lambda c: c.tp / (2 * c.tp + c.fp + c.fn)),
        *_OTHER_RATIOS[:1],
    ),
    *_AVERAGES,
)
F_SCORE = (
    Mistake(
        "no-true-positive",
        "With no true positive, P + R is 0, and that is treated as a division by zero.",
        "Divide the counts directly, as in 2·TP / (2·TP + FP + FN), which is 0 there.",
        lambda right, d, s: averaged(_fallback_without_hits)(d, s),
        [Trigger.DEGENERATE],
    ),
    Mistake(
        "f-of-averages",
        "It blends the averaged precision and recall.",
        "Find each class's F score, then average.",
        _f_of_averages,
    ),
    *_ratios(
        "the harmonic mean, 2PR / (P + R)",
        ("the arithmetic mean of precision and recall", lambda c: (_precision(c) + _recall(c)) / 2),
        ("the geometric mean of precision and recall", lambda c: (_precision(c) * _recall(c)).sqrt()),
        ("2PR / P + R, without brackets", lambda c: 3 * _recall(c)),
    ),
    *_AVERAGES,
)
_F_BETA = "Use (1 + β²)·P·R / (β²·P + R)."
F_BETA = (
    Mistake(
        "beta-not-squared", "β is not squared.", _F_BETA, lambda right, d, s: right(d, {**s, "beta": s["beta"] ** 0.5})
    ),
    Mistake(
        "beta-inverted",
        "P and R have changed places.",
        _F_BETA,
        lambda right, d, s: right(d, {**s, "beta": 1 / s["beta"]}),
    ),
    Mistake(
        "beta-factor",
        "The leading factor is (1 + β)^{degree}.",
        "Use 1 + β².",
        lambda right, d, s: right(d, s) * (1 + s["beta"]) ** s["degree"] / (1 + s["beta"] ** 2),
        variants=[{"degree": 1}, {"degree": 2}],
    ),
)

_AS_BOOLEANS = Mistake(
    "labels-as-booleans",
    "Every label but 0 is taken for the same class.",
    "Compare the labels themselves.",
    on_changed_values(lambda labels: (labels != 0).astype(int)),
)
_BY_DISTANCE = "label-distance", "The labels are subtracted, so far-off classes count more.", "Compare them with !=."

ACCURACY = (
    _AS_BOOLEANS,
    instead(*_BY_DISTANCE, lambda d: 1 - d.mean(abs(d.y - d.p))),
    instead(
        "two-classes-only",
        "Only hits on the classes 0 and 1 are counted.",
        "Count every row where y == p.",
        lambda d: d.count((d.truth == d.prediction) & (d.truth < 2)) / d.weight,
    ),
    *_ratios("(TP + TN) / n", *_OTHER_RATIOS[:1]),
)
HAMMING = (_AS_BOOLEANS, instead(*_BY_DISTANCE, lambda d: d.mean(abs(d.y - d.p))))
BALANCED_ACCURACY = (
    Mistake(
        "predicted-classes-counted",
        "A class that is only predicted counts as a recall of 0.",
        "Average over the classes in y_true.",
        lambda right, d, s: right(d, s) * len(np.unique(d.truth)) / len(np.union1d(d.truth, d.prediction)),
        [Trigger.DEGENERATE],
    ),
    *_ratios(
        "the mean of the classes' recalls",
        ("the geometric mean of the recalls", lambda c: (_recall(c) * c.tn / (c.tn + c.fp)).sqrt()),
        ("the mean of precision and recall", lambda c: (_precision(c) + _recall(c)) / 2),
    ),
)


def _mcc_sums(c: Counts) -> Bounded:
    return (c.tp + c.fp) * (c.tp + c.fn) * (c.tn + c.fp) * (c.tn + c.fn)


def _wrapped_product(right: Formula, d: Data, s: Settings) -> Bounded:
    def score(c: Counts, s: Settings) -> Bounded:
        sums = np.array([(a + b).value for a in (c.tp, c.tn) for b in (c.fp, c.fn)]).astype(s["dtype"])
        return (c.tp * c.tn - c.fp * c.fn) / Bounded.given(sums.prod(dtype=s["dtype"]), d.u).sqrt()

    return averaged(score)(d, {**s, **_BINARY})


MCC = (
    *(
        Mistake(
            "product-overflows",
            "The product of the four sums overflows {dtype}.",
            "Convert the counts to float first.",
            _wrapped_product,
            [Trigger.SIZE, Trigger.DTYPE],
            variants=[{"dtype": "int64"}, {"dtype": "int32"}],
            breaks=breaks,
        )
        for breaks in (False, True)
    ),
    *_ratios(
        "(TP·TN - FP·FN) / √((TP + FP)(TP + FN)(TN + FP)(TN + FN))",
        ("the quotient without the root", lambda c: (c.tp * c.tn - c.fp * c.fn) / _mcc_sums(c)),
        ("TP·TN + FP·FN in the numerator", lambda c: (c.tp * c.tn + c.fp * c.fn) / _mcc_sums(c).sqrt()),
    ),
    instead(
        "labels-as-numbers",
        "It correlates the labels as if they were quantities.",
        "Use the formula on the confusion matrix.",
        lambda d: d.mean((d.y - d.mean(d.y)) * (d.p - d.mean(d.p))) / (d.variance(d.y) * d.variance(d.p)).sqrt(),
    ),
)


def _other_chance(right: Formula, d: Data, s: Settings) -> Bounded:
    true, predicted = indicators(d)
    t, p = d.count(true) / d.weight, d.count(predicted) / d.weight
    shares = {"equal": t * 0 + np.longdouble(1) / len(t), "the true": t, "the pooled": (t + p) / 2}[s["shares"]]
    chance = (shares * shares).sum()
    return (d.count(d.truth == d.prediction) / d.weight - chance) / (1 - chance)


KAPPA = (
    Mistake(
        "chance-agreement",
        "Chance agreement is found from {shares} class shares on both sides.",
        "Multiply each class's true share by its predicted share.",
        _other_chance,
        variants=[{"shares": shares} for shares in ("equal", "the true", "the pooled")],
    ),
)
