"""The numbers behind the pictures that the field draws. They are plain floats."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
lazy from sklearn import metrics

from metricref.calibration import equal_width_bins

from ..core.case import Case
from ..core.encoding import Array
from ..core.family import Family
from ..families.calibration.family import CALIBRATION
from ..families.common.columns import are_probabilities
from ..families.labels.family import LABELS
from ..families.regression.family import REGRESSION
from ..families.scores.family import SCORES
from .questions import Question

#: More points only make the page heavy.
_MOST_POINTS = 1500
#: Beyond this, a residual or the span of an axis may overflow.
_LARGEST = 1e300
#: More do not fit on a phone.
_MOST_CLASSES = 10
#: As `ece` has, unless it is given others.
_BINS = 10


class Subject(NamedTuple):
    """What one model was asked, and its columns' names."""

    questions: Sequence[Question]
    truth: Sequence[str]
    predictions: Sequence[str]

    def asked(self, *families: Family) -> Question | None:
        return next((one for one in self.questions if one.metric.family in families), None)


class Line(NamedTuple):
    x: Array
    y: Array


@dataclass(frozen=True)
class Residuals:
    title: str
    caption: str
    points: Line


@dataclass(frozen=True)
class Confusion:
    title: str
    caption: str
    classes: list[str]
    #: True classes down, predicted ones across.
    counts: Array
    #: Each count as a share of its true class.
    shares: Array


@dataclass(frozen=True)
class Curves:
    """Both axes run from 0 to 1."""

    title: str
    caption: str
    x_label: str
    y_label: str
    lines: dict[str, Line]
    #: The height of the dashed line at x = 0 and at x = 1.
    reference: tuple[float, float]
    marks_points: bool = False


type Picture = Residuals | Confusion | Curves


class _Outcomes(NamedTuple):
    """Whether each event happened, its score and its weight."""

    happened: Array
    scores: Array
    weights: Array


def pictures(models: Mapping[str, Subject]) -> list[Picture]:
    found: list[Picture] = []
    for name, model in models.items():
        if question := model.asked(REGRESSION):
            found += _residuals(_weighed(question.case), name, model.truth)
    scored = {name: _weighed(one.case) for name, model in models.items() if (one := model.asked(SCORES, CALIBRATION))}
    found += _ranking_curves(scored)
    found += _reliability(scored)
    for name, model in models.items():
        if (question := model.asked(LABELS)) and question.case.truth.ndim == 1:
            found.append(_confusion(_weighed(question.case), name))
    return found


def _weighed(case: Case) -> Case:
    """With weights, and without the rows that have none."""
    weights = np.ones(case.rows) if case.sample_weight is None else case.sample_weight.astype(float)
    return case.but(sample_weight=weights).take(weights > 0)


def _titled(title: str, *subjects: str) -> str:
    return ": ".join(filter(None, [title, *subjects]))


def _residuals(case: Case, model: str, outputs: Sequence[str]) -> Iterator[Residuals]:
    truths, predictions = (values.astype(float).reshape(case.rows, -1).T for values in (case.truth, case.prediction))
    for output, y, p in zip(outputs, truths, predictions, strict=False):
        caption = "A curve or a funnel shows errors that one number hides. Above the line, the prediction is too low."
        if max(abs(y).max(), abs(p).max()) > _LARGEST:
            y, p, caption = y / _LARGEST, p / _LARGEST, f"{caption} Both axes are in units of {_LARGEST:g}."
        residuals, shown = y - p, np.arange(case.rows)
        if case.rows > _MOST_POINTS:
            largest, rest = np.split(np.argsort(-abs(residuals)), [_MOST_POINTS // 100])
            shown = np.append(largest, np.random.default_rng(0).choice(rest, _MOST_POINTS - len(largest), False))
            caption += f" It shows the {len(largest)} largest, and a random {len(shown) - len(largest):,} of the rest."
        title = _titled("Residuals", model, output if len(outputs) > 1 else "")
        yield Residuals(title, caption, Line(p[shown], residuals[shown]))


def _confusion(case: Case, model: str) -> Confusion:
    classes, (true, predicted) = np.unique([case.truth, case.prediction], return_inverse=True)
    assert case.sample_weight is not None
    totals = np.bincount(true, case.sample_weight, len(classes))
    wrong = case.sample_weight * (true != predicted)
    errors = np.bincount(true, wrong, len(classes)) + np.bincount(predicted, wrong, len(classes))
    shown = np.sort(np.argsort(-errors, kind="stable")[:_MOST_CLASSES])
    counts = np.array([np.bincount(predicted, case.sample_weight * (true == k), len(classes))[shown] for k in shown])
    caption = "The shade is the cell's share of its true class."
    if len(shown) < len(classes):
        caption += f" Of {len(classes):,} classes, it shows the {len(shown)} with the most errors."
    shares = counts / np.where(totals > 0, totals, 1)[shown, None]
    return Confusion(_titled("Confusion matrix", model), caption, list(map(str, classes[shown])), counts, shares)


def _cells(case: Case) -> _Outcomes:
    """Each class of each row is one event."""
    assert case.sample_weight is not None
    scores = case.prediction.astype(float)
    happened = case.truth == 1 if case.truth.ndim == scores.ndim else case.truth[:, None] == np.arange(scores.shape[1])
    return _Outcomes(happened.ravel(), scores.ravel(), np.repeat(case.sample_weight, scores.size // case.rows))


def _ranking_curves(cases: Mapping[str, Case]) -> Iterator[Curves]:
    roc, precision_recall, share = {}, {}, 0.0
    for name, case in cases.items():
        happened, scores, weights = _cells(case)
        if happened.all() or not happened.any():
            return
        false_rate, true_rate, _ = metrics.roc_curve(happened, scores, sample_weight=weights)
        precision, recall, _ = metrics.precision_recall_curve(happened, scores, sample_weight=weights)
        roc[name] = Line(false_rate, true_rate)
        # In steps, so that the area under it is the average precision.
        precision_recall[name] = Line(np.repeat(recall, 2)[1:-1], np.repeat(precision[:-1], 2))
        share = float(np.average(happened, weights=weights))
    if roc:
        pooled = " All classes are pooled, as in the micro average." * any(
            c.prediction.ndim > 1 for c in cases.values()
        )
        caption = f"Every threshold is one point. Guessing gives the dashed line.{pooled}"
        yield Curves("ROC curve", caption, "false positive rate", "true positive rate", roc, (0, 1))
        yield Curves("Precision-recall curve", caption, "recall", "precision", precision_recall, (share, share))


def _reliability(cases: Mapping[str, Case]) -> Iterator[Curves]:
    lines, of_best_class = {}, False
    for name, case in cases.items():
        if not are_probabilities(case.prediction):
            continue
        happened, scores, weights = _cells(case)
        if of_best_class := case.prediction.ndim > case.truth.ndim:
            best = case.prediction.argmax(axis=1) + np.arange(case.rows) * case.prediction.shape[1]
            happened, scores, weights = happened[best], scores[best], weights[best]
        bins = equal_width_bins(scores, _BINS, "left")
        totals, forecast, observed = (np.bincount(bins, weights * values) for values in (1, scores, happened))
        filled = totals > 0
        lines[name] = Line(forecast[filled] / totals[filled], observed[filled] / totals[filled])
    if lines:
        x, y = ("confidence in the best class", "accuracy") if of_best_class else ("probability", "share of positives")
        caption = f"Each point is one of {_BINS} bins of equal width. Calibrated probabilities lie on the dashed line."
        yield Curves("Reliability diagram", caption, x, y, lines, (0, 1), marks_points=True)
