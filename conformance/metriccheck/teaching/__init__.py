"""Explanations, generated from the catalogue so that they cannot disagree with the checks."""

from __future__ import annotations

from .. import catalogue
from ..report import MODELS
from .metrics import metric_page
from .page import Page

__all__ = ["Page", "every_page", "explain"]


def explain(name: str) -> Page:
    if name.lower().replace("-", "_").replace(" ", "_") in (*MODELS, "random_forest"):
        from .forest import forest_page

        return forest_page()
    return metric_page(catalogue.find(name))


def every_page() -> list[Page]:
    return [explain(name) for name in (*catalogue.METRICS, MODELS[0])]
