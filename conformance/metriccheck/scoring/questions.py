"""Which metrics suit a table's columns, and the input and settings under which each is asked."""

import copy
import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from .. import catalogue
from ..core.case import Case, Settings
from ..core.encoding import Array
from ..core.expectation import keywords, required_keywords
from ..core.family import Family
from ..core.metric import Metric, Task
from ..core.schema import Holds
from ..errors import UsageError
from ..families.calibration.family import CALIBRATION
from ..families.common.columns import are_probabilities, whole_columns
from ..families.labels.family import LABELS
from ..families.probabilistic.family import PROBABILISTIC
from ..families.regression.family import REGRESSION
from ..families.scores.family import SCORES
from ..tables import Table
from ..tables.class_columns import class_columns, class_named, numbered_by_column, paired_by_name, rounding_of_sums
from .decisions import Decisions, by_argmax, by_threshold, labels_of_columns

#: They join the usual metrics of scores that lie from 0 to 1.
_OF_PROBABILITIES = ("log_loss", "brier")
#: Parameters that only the user can know, and how to give them.
_NO_DEFAULT = {
    "y_train": "the training series. Pass --train FILE",
    "n_features": "the number of features. Pass --option n_features=K",
    "beta": "a β. Pass --option beta=2, for instance",
}


@dataclass(frozen=True)
class Question:
    metric: Metric
    task: Task
    case: Case
    settings: Settings
    #: What the user is told of the settings.
    shown: Settings
    #: The settings that the user chose. A claim is never explained by other values of them.
    fixed: frozenset[str] = frozenset()


class Questions:
    def __init__(
        self,
        table: Table,
        options: Settings,
        named: Sequence[Metric] = (),
        threshold: float | None = None,
        is_one_of_several: bool = False,
    ) -> None:
        """The column of one of several models is named after its model, and never after a class."""
        self.table, self.options, self._threshold = table, options, threshold
        self._is_one_of_several = is_one_of_several
        #: What was assumed in asking.
        self.notes: list[str] = []
        self._whole = whole_columns(table.case)
        self._class_columns: dict[Any, int] | None = None
        y, p = table.case.truth, table.case.prediction
        # An ensemble's members, or an interval's bounds, are several columns but no classes.
        are_forecasts = bool(named) and all(metric.family is PROBABILISTIC for metric in named)
        if p.ndim > y.ndim and not are_forecasts:
            self._class_columns = class_columns(table.names("pred"), self.true_classes, p)
        self._gives_labels = threshold is not None or (p.ndim > y.ndim and not are_forecasts)
        self._decisions = self._by_threshold(threshold) if threshold is not None else None

    def with_options(self, options: Settings) -> Questions:
        changed = copy.copy(self)
        changed.options = {**self.options, **options}
        return changed

    def _by_threshold(self, threshold: float) -> Decisions:
        scores, classes = self.table.case.prediction, self.true_classes
        if scores.dtype.kind == "U" or not math.isfinite(threshold):
            raise UsageError("--threshold compares numbers. Give it a finite one, and predictions that are scores.")
        if self.table.case.truth.ndim == 2:
            return by_threshold(scores, threshold, 1, classes)
        if scores.ndim == 1:
            return by_threshold(scores, threshold, self._class_of_lone_column(), classes)
        labels = labels_of_columns(self.table.names("pred"), classes, self._class_columns)
        positive = self._positive(sorted(labels), max(labels))
        return by_threshold(scores[:, labels.index(positive)], threshold, positive, labels)

    @cached_property
    def _decided(self) -> Case:
        """With labels for predictions, where the table has scores that give some."""
        if not self._gives_labels:
            return self._labelled
        self._decisions = self._decisions or by_argmax(
            self.table.case.prediction,
            labels_of_columns(self.table.names("pred"), self.true_classes, self._class_columns),
        )
        self.notes += filter(None, [self._decisions.note])
        return self._labelled.but(prediction=self._decisions.labels)

    @cached_property
    def _labelled(self) -> Case:
        return self.table.case.but(**self._whole)

    @cached_property
    def true_classes(self) -> list[Any]:
        return list(np.unique(self._labelled.truth).tolist())

    @cached_property
    def classes(self) -> list[Any]:
        return sorted({*self.true_classes, *np.unique(self._decided.prediction).tolist()})

    @cached_property
    def families(self) -> list[Family]:
        """Those that the table seems to be meant for. Of whole numbers, classes are the likelier reading."""
        if self.table.family:
            return [one for one in catalogue.families_in_use() if one.name == self.table.family]
        if self._threshold is not None:
            return [SCORES, LABELS]
        suited = [one for one in catalogue.families_in_use() if one.suits(self.table.case)]
        # Any text could be class labels, so a family of sentences says more.
        of_text = [one for one in suited if one.schema.truth.holds is Holds.TEXT]
        if self._gives_labels and SCORES in suited:
            return [*suited, LABELS]
        return of_text or sorted(suited, key=lambda one: one is not LABELS)

    @property
    def may_be_classes_or_quantities(self) -> bool:
        return LABELS in self.families and REGRESSION in self.families

    def usual_metrics(self, kind: str | None) -> list[Metric]:
        families = [family for family in catalogue.families_in_use() if family.name == kind] or self.families
        names: list[str] = []
        for family in families:
            names += family.usual_metrics
            if family is SCORES and are_probabilities(self.table.case.prediction):
                names += _OF_PROBABILITIES
        return list(map(catalogue.find, names))

    def ask(self, metric: Metric) -> Question:
        """Raises UsageError if these columns, or the options given, do not suit the metric."""
        case, family, taken = self.table.case, metric.family, keywords(metric)
        if self.table.family not in (None, family.name):
            raise UsageError(f"These files hold input for the {self.table.family} family. Choose one of its metrics.")
        if case.sample_weight is not None and "sample_weight" not in taken:
            raise UsageError("It has no weighted form. Leave out --weight.")
        if family is LABELS and not self._gives_labels and self.families == [SCORES]:
            raise UsageError("It takes labels, and the predictions are scores. Pass --threshold 0.5, for instance.")
        if family is LABELS and (case.truth.dtype.kind == "U") != (self._decided.prediction.dtype.kind == "U"):
            raise UsageError("One column holds text and the other numbers. Write the labels alike in both.")
        given = {name: value for name, value in self.options.items() if name in taken}
        if missing := [name for name in _NO_DEFAULT if name in required_keywords(metric) and name not in given]:
            raise UsageError(f"It needs {_NO_DEFAULT[missing[0]]}.")
        # Naming the positive class says that the figure is that class's, and no average.
        fixed = frozenset([*self.options, *(["average"] if "pos_label" in self.options else [])])
        shown: dict[str, Any] = {}
        if family is REGRESSION:
            name, case = "one output" if case.truth.ndim == 1 else "several outputs", self._with_outputs_paired(case)
        elif family is LABELS:
            case = self._with_outputs_paired(self._decided)
            shown |= self._decisions.rule if self._decisions else {}
            name = "multilabel" if case.truth.ndim == 2 else "multiclass" if len(self.classes) > 2 else "binary"
            if name == "binary" and "pos_label" in taken and given.get("average", "binary") == "binary":
                given["pos_label"] = self._positive_label()
            elif "pos_label" in given:
                raise UsageError("pos_label is for two classes and no average. Leave it out, or pass average=None.")
            if name == "multiclass" and given.get("weights") and "labels" not in given:
                given |= self._order_of_classes()
        elif family in (SCORES, CALIBRATION):
            name, case = self._scored(taken, given, shown)
        else:
            name, case = _posed(metric, case)
        task = next((task for task in metric.tasks if task.domain.name == name), metric.tasks[0])
        settings = {**metric.defaults, **task.defaults, **self.table.settings, **given}
        for key, value in settings.items():
            idle = key == "pos_label" and key not in given
            if key in taken and not idle and not isinstance(value, np.ndarray) and value != "binary":
                shown[key] = value
        if "sum_tolerance" in taken and case.prediction.ndim == 2 and "sum_tolerance" not in given:
            settings["sum_tolerance"] = rounding_of_sums(case.prediction)
        return Question(metric, task, case, settings, shown, fixed)

    def on_rows(self, question: Question, rows: Array) -> Question:
        if question.case.rows == self.table.case.rows:
            return replace(question, case=question.case.take(rows))
        # All the rows were one case, as the items of one query are. So these rows are one too.
        return replace(question, case=_posed(question.metric, self.table.case.take(rows))[1])

    def with_strict_threshold(self, question: Question) -> Question | None:
        """None where that changes nothing."""
        if question.metric.family is not LABELS or not self._decisions or self._decisions.strict_labels is None:
            return None
        case = self._with_outputs_paired(self._labelled.but(prediction=self._decisions.strict_labels))
        return replace(question, case=case)

    def _positive_label(self) -> Any:
        """Behind a threshold it is the class that the scores are for."""
        if self._decisions and self._decisions.positive is not None:
            return self._decisions.positive
        return self._positive(self.classes, 1 if 1 in self.classes else self.classes[-1])

    def _class_of_lone_column(self) -> Any:
        classes = self.true_classes
        named = None if self._is_one_of_several else class_named(self.table.names("pred")[0], classes)
        return self._positive(classes, classes[-1]) if named is None else self._scored_class(named)

    def _scored(self, taken: frozenset[str], given: dict[str, Any], shown: dict[str, Any]) -> tuple[str, Case]:
        """The task, and the case with its classes numbered as its scores are. It adds to `given` and `shown`."""
        case, classes = self._labelled.but(prediction=self.table.case.prediction), self.true_classes
        if case.truth.ndim == 2:
            return "multilabel", self._with_outputs_paired(case)
        names = self.table.names("pred")
        if case.prediction.ndim == 1:
            if len(classes) > 2:
                return "binary", case
            shown["pos_label"] = self._class_of_lone_column()
        else:
            columns = self._class_columns
            shown["columns"] = "one per class, " + ("by name" if columns else "in sorted order")
            if columns:
                case = case.but(truth=numbered_by_column(case.truth, classes, columns))
            elif len(names) == len(classes) and "labels" not in given:
                # Numbered once, the classes keep their columns in a group that lacks one of them.
                case = case.but(truth=np.searchsorted(classes, case.truth))
            # Of two classes, a ranking metric is that of the positive one.
            if not (len(names) == len(classes) == 2 and "average" in taken and "average" not in given):
                return "multiclass", case
            shown["pos_label"] = self._positive(classes, classes[-1])
            column = columns[shown["pos_label"]] if columns else classes.index(shown["pos_label"])
            case = self._labelled.but(prediction=case.prediction[:, column])
        given.pop("pos_label", None)
        return "binary", case.but(truth=_indicator(case.truth, shown["pos_label"]))

    def _scored_class(self, named: Any) -> Any:
        if (chosen := self._positive(self.true_classes, named)) != named and "pos_label" in self.options:
            column = self.table.names("pred")[0]
            raise UsageError(
                f"Column {column!r} scores {named!r}, but pos_label is {chosen!r}. Give that class's column."
            )
        return named

    def _with_outputs_paired(self, case: Case) -> Case:
        """Columns are paired by position, unless each prediction is named after a target."""
        truths, predictions = self.table.names("truth"), self.table.names("pred")
        order = paired_by_name(predictions, truths) if len(truths) == len(predictions) > 1 else None
        return case.but(prediction=case.prediction[:, order]) if order else case

    def _order_of_classes(self) -> dict[str, Any]:
        """For a weighted kappa, which charges by how far apart two classes are."""
        if orders := [column.order for column in self.table.sheet.columns if column.order]:
            if any(order != orders[0] for order in orders) or not set(self.classes) <= set(orders[0]):
                raise UsageError("The columns do not share their ordered categories. Give both the same.")
            return {"labels": orders[0]}
        if self.table.case.truth.dtype.kind == "U":
            raise UsageError("Its weights need the classes' order, and text has none. Number them from low to high.")
        return {}

    def _positive(self, classes: list[Any], usual: Any) -> Any:
        if "pos_label" not in self.options:
            return 1 if classes in ([0], [-1]) else usual
        wanted = self.options["pos_label"]
        for label in classes:
            if label == wanted or str(label) == str(wanted):
                return label
        raise UsageError(f"No row has the label {wanted!r}. Set pos_label to one of {classes}.")


def _posed(metric: Metric, data: Case) -> tuple[str, Case]:
    for task in metric.tasks:
        if case := metric.family.posed(data, task.domain):
            return task.domain.name, case
    raise UsageError(f"These columns are not its input. `metriccheck explain {metric.name}` shows what is.")


def _indicator(labels: Array, positive: Any) -> Array:
    return np.asarray(labels == positive).astype(np.int64)


def option_names(metric: Metric) -> set[str]:
    names = set(keywords(metric)) - {"sample_weight"}
    return names | ({"pos_label"} if metric.family in (SCORES, CALIBRATION) else set())
