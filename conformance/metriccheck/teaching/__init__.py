"""Explanations, generated from the catalogue so that they cannot disagree with the checks."""

from .. import catalogue
from ..errors import UsageError
from ..report import MODELS
from .choosing import answer_to_unknown
from .metrics import formula_page, metric_page
from .page import Page
lazy from .forest import forest_page

__all__ = ["Page", "every_page", "explain"]


def explain(name: str) -> Page:
    if name.lower().replace("-", "_").replace(" ", "_") in (*MODELS, "random_forest"):
        return forest_page()
    if not (catalogue.named(name) or catalogue.is_loose(name)):
        raise UsageError(answer_to_unknown(name))
    metric = catalogue.find(name)
    return formula_page(metric) if catalogue.is_own(metric) else metric_page(metric)


def every_page() -> list[Page]:
    return [explain(name) for name in (*(metric.name for metric in catalogue.in_use()), MODELS[0])]
