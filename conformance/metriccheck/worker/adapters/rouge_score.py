"""rouge-score's `RougeScorer`, on one reference and on several."""

from __future__ import annotations

from importlib.metadata import version

from rouge_score import rouge_scorer  # noqa: F401

from ..binding import Binding
from .tables import row

SETUP = "from rouge_score.rouge_scorer import RougeScorer"
#: Its name for each, and ours.
TYPES = {"rouge1": "rouge_n", "rouge2": "rouge_n", "rougeL": "rouge_l"}
METHODS = {"score": "sentence", "score_multi": "sentence with references"}


def versions() -> dict[str, str]:
    return {"rouge-score": version("rouge-score")}


def bindings() -> list[Binding]:
    return [
        row(
            metric,
            f"{method}[{kind!r}].{measure}",
            (task,),
            SETUP,
            {},
            template=f"RougeScorer([{kind!r}]).{method}({{y_true}}, {{y_pred}})[{kind!r}].{measure}",
        )
        for method, task in METHODS.items()
        for kind, metric in TYPES.items()
        for measure in ("fmeasure", "precision", "recall")
    ]
