"""NLTK's scores of translations."""

from __future__ import annotations

import nltk

from ..binding import Binding
from ..wire import PLAIN_CALL
from .tables import row

#: The metric, its function, its task, and its options.
FUNCTIONS: tuple[tuple[str, str, str, dict[str, str]], ...] = (
    ("bleu", "corpus_bleu", "tokenised references", {}),
    ("bleu", "sentence_bleu", "tokenised sentence with references", {}),
    ("chrf", "corpus_chrf", "corpus", {"beta": "beta"}),
    ("chrf", "sentence_chrf", "sentence", {"beta": "beta"}),
)


def versions() -> dict[str, str]:
    return {"nltk": nltk.__version__}


def bindings() -> list[Binding]:
    return [
        row(
            metric,
            name,
            (task,),
            f"from nltk.translate.{metric}_score import {name}",
            options,
            template=name + PLAIN_CALL,
        )
        for metric, name, task, options in FUNCTIONS
    ]
