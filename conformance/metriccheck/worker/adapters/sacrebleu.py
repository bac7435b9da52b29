"""sacreBLEU's functions for a corpus and for one sentence."""

from __future__ import annotations

import sacrebleu

from ..binding import Binding
from .tables import row

#: The metric, its function, its task, and its options.
FUNCTIONS: tuple[tuple[str, str, str, dict[str, str]], ...] = (
    ("bleu", "corpus_bleu", "references by stream", {}),
    ("bleu", "sentence_bleu", "sentence with references", {}),
    ("chrf", "corpus_chrf", "references by stream", {"beta": "beta"}),
    ("chrf", "sentence_chrf", "sentence with references", {"beta": "beta"}),
)


def versions() -> dict[str, str]:
    return {"sacrebleu": sacrebleu.__version__}


def bindings() -> list[Binding]:
    call = "({y_pred}, {y_true}{keywords}).score"
    return [
        row(metric, name, (task,), f"from sacrebleu import {name}", options, template=name + call)
        for metric, name, task, options in FUNCTIONS
    ]
