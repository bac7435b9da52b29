"""Mistakes in metrics of probabilities, margins and rankings."""

import numpy as np

from ...core.bounded import Bounded
from ...core.case import Case, Settings
from ...core.data import Data
from ...core.encoding import Array
from ...core.metric import Formula, Mistake
from ...core.scenarios import Trigger
from ..common.mistakes import instead, on_changed_input, on_changed_values, on_result


def _ranked(case: Case, order: Array) -> Case:
    return case.but(prediction=(np.argsort(order) + 0.5) / len(order))


def _row_order(case: Case, s: Settings) -> Case:
    case = case.expanded()
    scores = case.prediction
    return _ranked(
        case, np.argsort(-scores, kind=s["sort"])[::-1] if s["falling"] else np.argsort(scores, kind=s["sort"])
    )


_HARD_LABELS = Mistake(
    "thresholded",
    "The scores are turned into labels first.",
    "Use the scores themselves.",
    on_changed_values(lambda scores: (scores > 0.5).astype(float), "prediction"),
)
_RANKING = (
    Mistake(
        "ties-by-row-order",
        "Tied scores are ranked by the order of their rows.",
        "Let all rows with one score pass the threshold together, or give them their mean rank.",
        on_changed_input(_row_order),
        [Trigger.TIES],
        variants=[{"sort": sort, "falling": falling} for sort in ("stable", "quicksort") for falling in (True, False)],
    ),
    Mistake(
        "ties-one-sided",
        "In a tie the positive row always {fate}.",
        "A tie counts half.",
        on_changed_input(lambda c, s: _ranked(c, np.lexsort((c.truth * s["side"], c.prediction)))),
        [Trigger.TIES],
        variants=[{"side": 1, "fate": "wins"}, {"side": -1, "fate": "loses"}],
    ),
    _HARD_LABELS,
    Mistake(
        "sorted-ascending",
        "The lowest scores are taken for the most confident.",
        "Sort from high to low.",
        on_changed_values(lambda scores: 1 - scores, "prediction"),
    ),
    Mistake(
        "scores-clipped",
        "The scores are clipped to [0, 1], which makes ties.",
        "Any real score can be ranked as it is.",
        on_changed_values(lambda scores: scores.clip(0, 1), "prediction"),
        [Trigger.SIGN, Trigger.SCALE],
    ),
    Mistake(
        "sigmoid-saturates",
        "Large scores pass through a sigmoid, which rounds them all to 1.",
        "Rank the scores as they are.",
        on_changed_values(lambda scores: 1 / (1 + np.exp(-scores)), "prediction"),
        [Trigger.SCALE, Trigger.DTYPE],
    ),
)

ROC_AUC = (
    *_RANKING,
    Mistake(
        "ranks-off-by-one",
        "Each positive's rank is off by one.",
        "Count ranks from 1, and subtract P·(P + 1)/2.",
        lambda right, d, s: right(d, s) + s["side"] / d.count(d.truth != 1),
        variants=[{"side": -1}, {"side": 1}],
    ),
    Mistake(
        "never-below-half", "It returns max(AUC, 1 - AUC).", "Return the AUC.", on_result(lambda v: v.at_least(1 - v))
    ),
    Mistake("gini", "It is the Gini coefficient, 2·AUC - 1.", "Return the AUC.", on_result(lambda v: 2 * v - 1)),
)
AVERAGE_PRECISION = (
    *_RANKING,
    Mistake(
        "divided-by-rows",
        "The precisions are divided by the number of rows.",
        "Divide by the number of positives.",
        lambda right, d, s: right(d, s) * d.count(d.truth == 1) / d.weight,
    ),
)

TOP_K = (
    Mistake(
        "k-off-by-one",
        "It looks at k{step:+} classes.",
        "Take exactly k.",
        lambda right, d, s: right(d, {**s, "k": s["k"] + s["step"]}),
        variants=[{"step": 1}, {"step": -1}],
    ),
    Mistake(
        "k-ignored", "Only the best class counts.", "Take the k best.", lambda right, d, s: right(d, {**s, "k": 1})
    ),
    Mistake(
        "lowest-scores",
        "It takes the k lowest scores.",
        "Take the highest.",
        on_changed_values(np.negative, "prediction"),
    ),
)


def _per_cell(right: Formula, d: Data, s: Settings) -> Bounded:
    return right(d, s) / len(d.prediction[0])


_AS_LOGITS = Mistake(
    "squashed-twice",
    "A sigmoid or softmax is applied to what are probabilities already.",
    "Use them as they are.",
    lambda right, d, s: right(d, {**s, "logits": True}),
)

LOG_LOSS = (
    _AS_LOGITS,
    Mistake(
        "zero-times-log-zero",
        "A certain and right prediction gives 0·log(0), which is NaN.",
        "Take the logarithm of the true class's probability alone.",
        lambda right, d, s: right(d, s).where(((d.prediction > 0) & (d.prediction < 1)).all(), np.nan),
        [Trigger.ZERO],
        breaks=True,
    ),
    instead(
        "positive-term-only",
        "Rows of class 0 cost nothing.",
        "Add the term (1 - y)·log(1 - p).",
        lambda d: -d.mean((d.p.log() * d.truth).where(d.truth != 0, 0)),
    ),
    Mistake(
        "mean-over-cells",
        "It averages over the classes too.",
        "Sum over the classes, then average the rows.",
        _per_cell,
    ),
    Mistake(
        "logarithm-base",
        "The logarithm's base is 10.",
        "Use the natural logarithm.",
        on_result(lambda value: value / np.log(np.longdouble(10))),
    ),
    Mistake(
        "clipped-too-far",
        "The probabilities are clipped at {eps}, which changes ordinary results.",
        "Clip at 1e-15 or so.",
        lambda right, d, s: right(d, s),
        variants=[{"eps": eps} for eps in (0.1, 0.05, 0.025, 0.02, 0.01, 0.005)],
    ),
)
BRIER = (
    _AS_LOGITS,
    _HARD_LABELS,
    instead("absolute-error", "The errors are not squared.", "Square them.", lambda d: d.mean(abs(d.p - d.truth))),
)
HINGE = (
    instead(
        "labels-not-signed",
        "A label of 0 is used as it is, so its row always costs 1.",
        "Map the labels to -1 and 1 first.",
        lambda d: d.mean((1 - d.p * d.truth).at_least(0)),
    ),
    instead(
        "squared-hinge",
        "It is the squared hinge loss.",
        "Do not square.",
        lambda d: d.mean((1 - d.p * np.where(d.truth > 0, 1, -1)).at_least(0) ** 2),
    ),
    instead(
        "no-floor",
        "Margins beyond 1 earn a negative loss.",
        "Take max(0, ...) in each row.",
        lambda d: d.mean(1 - d.p * np.where(d.truth > 0, 1, -1)),
    ),
    instead(
        "no-margin",
        "The margin of 1 is missing: this is the perceptron loss.",
        "Use max(0, 1 - y·p).",
        lambda d: d.mean((-d.p * np.where(d.truth > 0, 1, -1)).at_least(0)),
    ),
)
