"""What a metric takes for predictions: quantities, class labels, or scores for the classes."""

from __future__ import annotations

from typing import Literal, TypeAlias

from .catalogue.record import Metric

Kind: TypeAlias = Literal["regression", "labels", "scores"]


def kind_of(metric: Metric) -> Kind:
    domain = metric.tasks[0].domain
    return "scores" if domain.scored else "labels" if domain.name == "binary" else "regression"
