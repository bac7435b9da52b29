"""Features of a table that make a right value misleading. These look at the data in plain floats."""

import re
import unicodedata
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import Any

import numpy as np

from metricref import definitions
from metricref.dispatch import Averaging

from ..core.case import Case
from ..core.encoding import Array, Value
from ..core.family import Family
from ..families.labels.family import LABELS
from ..families.regression.family import REGRESSION
from ..families.scores.family import SCORES
from ..tables.columns import Sheet
from .questions import Question
from .record import Caution

#: Formulas that are a mean over the rows, and the metrics that rest on each.
_MEANS: dict[definitions.Step, tuple[str, ...]] = {
    definitions.mape: ("mape",),
    partial(definitions.rmspe, sqrt=np.asarray): ("rmspe",),
    definitions.mse: ("mse", "rmse", "r2", "adjusted_r2"),
    definitions.mae: ("mae", "wape"),
    lambda y, p, w: definitions.log_loss(np.where(y == 1, p, 1 - p), w): ("log_loss",),
}
#: With these weights, such a formula gives each row's term in place of their mean.
_UNAVERAGED = Averaging(np.asarray)
#: A target whose spread is under this share of its size is nearly constant.
_FLAT = 1e-3
_LISTED = 5


def cautions(sheet: Sheet, answered: Sequence[tuple[Question, Value | None]]) -> list[Caution]:
    found: list[Caution] = []
    with np.errstate(all="ignore"):
        for family, looks in _LOOKS.items():
            group = [(q, value) for q, value in answered if q.metric.family is family and q.case.truth.ndim == 1]
            for look in looks if group else ():
                found += look(_Rows(sheet, group))
    return [caution for caution in found if caution.metrics]


class _Rows:
    """The rows that have weight, and the values that were computed on them."""

    def __init__(self, sheet: Sheet, group: Sequence[tuple[Question, Value | None]]) -> None:
        case: Case = group[0][0].case
        self._sheet = sheet
        self._kept = None if case.sample_weight is None else np.flatnonzero(case.sample_weight)
        case = case if self._kept is None else case.take(self._kept)
        self.y, self.p = case.truth, case.prediction
        self.w = None if case.sample_weight is None else case.sample_weight.astype(float)
        self.values = {question.metric.name: value for question, value in group}
        #: Scores that compare the model with a constant prediction.
        self.skills = [q.metric.name for q, _ in group if q.metric.low == -np.inf and q.metric.best == 1]

    def floats(self) -> tuple[Array, Array]:
        return self.y.astype(float, copy=False), self.p.astype(float, copy=False)

    def lines(self, rows: Any) -> list[int]:
        return [self._sheet.places[row if self._kept is None else self._kept[row]] for row in rows]

    def where(self, rows: Any) -> str:
        listed = ", ".join(map(str, self.lines(rows[:_LISTED])))
        more = f" and {len(rows) - _LISTED:,} more" if len(rows) > _LISTED else ""
        return f"{self._sheet.unit}{'s' * (len(rows) > 1)} {listed}{more}"


def _dominant_rows(rows: _Rows) -> Iterator[Caution]:
    """One row in a hundred gives half the sum; or, in a short table, one row gives nine tenths."""
    count = len(rows.y)
    for formula, names in _MEANS.items():
        metrics = [name for name in names if rows.values.get(name) is not None]
        if not metrics or count < 3 or rows.p.ndim > 1:
            continue
        terms = formula(*rows.floats(), _UNAVERAGED) * (1 if rows.w is None else rows.w)
        few = max(1, count // 100)
        largest = np.argpartition(terms, -few)[-few:]
        largest = largest[np.argsort(-terms[largest], kind="stable")]
        shares = np.cumsum(terms[largest]) / terms.sum()
        if (reached := shares >= (0.5 if count >= 20 else 0.9)).any():
            last = int(reached.argmax())
            top = largest[: last + 1]
            text = (
                f"{len(top):,} of {count:,} rows make{'s' * (last == 0)} up {shares[last]:.1%} of the sum: "
                f"{rows.where(top)}. The largest term has target {rows.y[top[0]]} and prediction {rows.p[top[0]]}."
            )
            yield Caution("dominant-rows", metrics, text, rows.lines(top[:100]))


def _flat_target(rows: _Rows) -> Iterator[Caution]:
    if not any(rows.values[name] is not None for name in rows.skills):
        return
    y, _ = rows.floats()
    unit = np.abs(y).max()
    mean, spread = (y / unit).mean() * unit, (y / unit).std() * unit
    ending = (
        "The baseline's error is then tiny, so small errors give a very low score. Read an error in the target's unit."
    )
    if spread < _FLAT * abs(mean):
        text = f"The target is nearly constant: its standard deviation is {spread:.2g}, about a mean of {mean:.6g}."
        yield Caution("nearly-constant-target", rows.skills, f"{text} {ending}")
    elif len(odd := np.flatnonzero(y != np.median(y[:1001]))) <= len(y) // 100:
        text = f"The target is nearly constant: it differs only in {rows.where(odd)}."
        yield Caution("nearly-constant-target", rows.skills, f"{text} {ending}", rows.lines(odd[:100]))


def _worse_than_constant(rows: _Rows) -> Iterator[Caution]:
    below = [name for name in rows.skills if isinstance(value := rows.values[name], float) and value < 0]
    yield Caution("worse-than-constant", below, "The value is below 0: one constant for every row would do better.")


def _summary_row(rows: _Rows) -> Iterator[Caution]:
    if len(rows.y) <= 3 or all(value is None for value in rows.values.values()):
        return
    if all(a[-1] and np.isclose(a[-1], a[:-1].sum(), rtol=1e-4, atol=0) for a in rows.floats()):
        last = [len(rows.y) - 1]
        text = f"Both values in {rows.where(last)} are the sums of those above. If it is a total, delete it."
        yield Caution("total-row", list(rows.values), text, rows.lines(last))


def _listed(labels: Array) -> str:
    return ", ".join(map(repr, labels[:_LISTED].tolist())) + (", ..." if len(labels) > _LISTED else "")


def _absent_classes(rows: _Rows) -> Iterator[Caution]:
    if all(value is None for value in rows.values.values()):
        return
    true, predicted, metrics = np.unique(rows.y), np.unique(rows.p), list(rows.values)
    if len(never := np.setdiff1d(true, predicted)):
        text = f"No row is predicted as {_listed(never)}. For such a class, recall is 0 and precision is 0/0."
        yield Caution("absent-class", metrics, text)
    if len(never := np.setdiff1d(predicted, true)):
        text = f"No row is truly {_listed(never)}, though some are predicted so. There, recall is 0/0."
        yield Caution("absent-class", metrics, text)
    labels = np.union1d(true, predicted)
    if labels.dtype.kind == "U":
        folded = [re.sub(r"[\s._-]", "", unicodedata.normalize("NFKC", label)).casefold() for label in labels.tolist()]
        _, inverse, counts = np.unique(folded, return_inverse=True, return_counts=True)
        if len(alike := labels[counts[inverse] > 1]):
            text = f"{_listed(alike)} differ only in case, spacing or punctuation, and count as different classes."
            yield Caution("label-spelling", metrics, text)


def _one_class(rows: _Rows) -> Iterator[Caution]:
    if (rows.y == rows.y[0]).all():
        text = "Every row has the same true class, so the values say nothing about any other."
        yield Caution("absent-class", list(rows.values), text)


def _majority(rows: _Rows) -> Iterator[Caution]:
    if isinstance(accuracy := rows.values.get("accuracy"), float):
        labels, codes = np.unique(rows.y, return_inverse=True)
        weights = np.bincount(codes, rows.w)
        if len(labels) > 1 and (share := weights.max() / weights.sum()) >= accuracy:
            text = f"Always answering {_listed(labels[[weights.argmax()]])} scores {share:.4g}, which is no worse."
            yield Caution("majority-class", ["accuracy"], text)


def _hard_scores(rows: _Rows) -> Iterator[Caution]:
    if rows.p.ndim == 1 and len(rows.p) > 2 and np.isin(rows.p, (0, 1)).all():
        text = "The predictions are all 0 or 1. These metrics are meant for the scores before the threshold."
        yield Caution("thresholded-scores", list(rows.values), text)


_LOOKS: dict[Family, Sequence[Callable[[_Rows], Iterator[Caution]]]] = {
    REGRESSION: (_summary_row, _dominant_rows, _flat_target, _worse_than_constant),
    LABELS: (_one_class, _absent_classes, _majority),
    SCORES: (_one_class, _dominant_rows, _hard_scores),
}
