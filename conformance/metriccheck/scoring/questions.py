"""Which metrics suit a table's columns, and the input and settings under which each is asked."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from .. import catalogue
from ..case import Array, Case, Settings
from ..catalogue.expectation import keywords
from ..catalogue.record import Metric, Task
from ..errors import UsageError
from ..kinds import Kind, are_probabilities, kind_of, kinds_in, whole_columns
from ..tables import Table
from ..tables.class_columns import class_columns, class_named, numbered_by_column, paired_by_name, rounding_of_sums

_USUAL = {
    "regression": "mse rmse mae mape r2",
    "labels": "accuracy balanced_accuracy precision recall f1 mcc",
    "scores": "roc_auc average_precision",
    "probabilities": "log_loss brier",
}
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
    def __init__(self, table: Table, options: Settings) -> None:
        self.table, self.options = table, options
        self._whole = whole_columns(table.case)
        self._class_columns: dict[Any, int] | None = None
        y, p = table.case.y_true, table.case.y_pred
        if p.ndim > y.ndim:
            self._class_columns = class_columns(table.names("pred"), self.true_classes, p)

    @cached_property
    def _labelled(self) -> Case:
        return self.table.case.but(**self._whole)

    @cached_property
    def true_classes(self) -> list[Any]:
        return list(np.unique(self._labelled.y_true).tolist())

    @cached_property
    def classes(self) -> list[Any]:
        return sorted({*self.true_classes, *np.unique(self._labelled.y_pred).tolist()})

    @cached_property
    def kinds(self) -> list[Kind]:
        return kinds_in(self.table.case)

    def usual_metrics(self, kind: Kind | None) -> list[Metric]:
        groups: list[str] = [kind] if kind else list(self.kinds)
        groups += ["probabilities"] if "scores" in groups and are_probabilities(self.table.case.y_pred) else []
        return [catalogue.find(name) for group in groups for name in _USUAL[group].split()]

    def ask(self, metric: Metric) -> Question:
        """Raises UsageError if these columns, or the options given, do not suit the metric."""
        case, kind, taken = self.table.case, kind_of(metric), keywords(metric)
        if case.sample_weight is not None and "sample_weight" not in taken:
            raise UsageError("It has no weighted form. Leave out --weight.")
        if kind == "labels" and (case.y_true.dtype.kind == "U") != (case.y_pred.dtype.kind == "U"):
            raise UsageError("One column holds text and the other numbers. Write the labels alike in both.")
        given = {name: value for name, value in self.options.items() if name in taken}
        if missing := [name for name in _NO_DEFAULT if name in taken and name not in given]:
            raise UsageError(f"It needs {_NO_DEFAULT[missing[0]]}.")
        # Naming the positive class says that the figure is that class's, and no average.
        fixed = frozenset([*self.options, *(["average"] if "pos_label" in self.options else [])])
        shown: dict[str, Any] = {}
        if kind == "regression":
            name, case = "one output" if case.y_true.ndim == 1 else "several outputs", self._with_outputs_paired(case)
        elif kind == "labels":
            case = self._with_outputs_paired(self._labelled)
            name = "multilabel" if case.y_true.ndim == 2 else "multiclass" if len(self.classes) > 2 else "binary"
            if name == "binary" and "pos_label" in taken and given.get("average", "binary") == "binary":
                given["pos_label"] = self._positive(self.classes, 1 if 1 in self.classes else self.classes[-1])
            elif "pos_label" in given:
                raise UsageError("pos_label is for two classes and no average. Leave it out, or pass average=None.")
            if name == "multiclass" and given.get("weights") and "labels" not in given:
                given |= self._order_of_classes()
        else:
            name, case = self._scored(taken, given, shown)
        task = next((task for task in metric.tasks if task.domain.name == name), metric.tasks[0])
        settings = {**metric.defaults, **task.defaults, **given}
        for key, value in settings.items():
            idle = key == "pos_label" and key not in given
            if key in taken and not idle and not isinstance(value, np.ndarray) and value != "binary":
                shown[key] = value
        if "sum_tolerance" in taken and case.y_pred.ndim == 2 and "sum_tolerance" not in given:
            settings["sum_tolerance"] = rounding_of_sums(case.y_pred)
        return Question(metric, task, case, settings, shown, fixed)

    def _scored(self, taken: frozenset[str], given: dict[str, Any], shown: dict[str, Any]) -> tuple[str, Case]:
        """The task, and the case with its classes numbered as its scores are. It adds to `given` and `shown`."""
        case, classes = self._labelled.but(y_pred=self.table.case.y_pred), self.true_classes
        if case.y_true.ndim == 2:
            return "multilabel", self._with_outputs_paired(case)
        names = self.table.names("pred")
        if case.y_pred.ndim == 1:
            if len(classes) > 2:
                return "binary", case
            named = class_named(names[0], classes)
            shown["pos_label"] = self._positive(classes, classes[-1]) if named is None else self._scored_class(named)
        else:
            columns = self._class_columns
            shown["columns"] = "one per class, " + ("by name" if columns else "in sorted order")
            if columns:
                case = case.but(y_true=numbered_by_column(case.y_true, classes, columns))
            # Of two classes, a ranking metric is that of the positive one.
            if not (len(names) == len(classes) == 2 and "average" in taken and "average" not in given):
                return "multiclass", case
            shown["pos_label"] = self._positive(classes, classes[-1])
            column = columns[shown["pos_label"]] if columns else classes.index(shown["pos_label"])
            case = self._labelled.but(y_pred=case.y_pred[:, column])
        given.pop("pos_label", None)
        return "binary", case.but(y_true=_indicator(case.y_true, shown["pos_label"]))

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
        return case.but(y_pred=case.y_pred[:, order]) if order else case

    def _order_of_classes(self) -> dict[str, Any]:
        """For a weighted kappa, which charges by how far apart two classes are."""
        if orders := [column.order for column in self.table.sheet.columns if column.order]:
            if any(order != orders[0] for order in orders) or not set(self.classes) <= set(orders[0]):
                raise UsageError("The columns do not share their ordered categories. Give both the same.")
            return {"labels": orders[0]}
        if self.table.case.y_true.dtype.kind == "U":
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


def _indicator(labels: Array, positive: Any) -> Array:
    return np.asarray(labels == positive).astype(np.int64)


def option_names(metric: Metric) -> set[str]:
    names = set(keywords(metric)) - {"sample_weight"}
    return names | ({"pos_label"} if kind_of(metric) == "scores" else set())
