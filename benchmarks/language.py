"""Sets the references of text beside their authorities, and times a check of each metric beside a check of an MAE.

It needs sacrebleu, rouge-score, seqeval, human-eval and scipy.
"""

import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import sacrebleu
from human_eval.evaluation import estimate_pass_at_k
from rouge_score.rouge_scorer import RougeScorer
from scipy.special import log_softmax
from seqeval.metrics import f1_score
from seqeval.scheme import IOB2

import metriccheck
import metricref

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))
from families import language_gallery
from gallery import text as error_rates

ROWS = 300
random = np.random.default_rng(0)
VOCABULARY = np.array(["".join(random.choice(list("etoinshrdlu"), random.integers(2, 9))) for _ in range(200)])


def versions_of(words: Any, kinds: Any, count: int) -> list[list[str]]:
    """In each, a fifth of the words are others."""
    return [
        np.where(random.random(len(words)) < 0.2, random.choice(kinds, len(words)), words).tolist()
        for _ in range(count)
    ]


def comparisons() -> dict[str, tuple[Callable[[], float], Callable[[], float]]]:
    rows = [versions_of(random.choice(VOCABULARY, random.integers(5, 40)), VOCABULARY, 3) for _ in range(ROWS)]
    texts = [[" ".join(words[random.integers(4) :]) for words in row] for row in rows]
    y, p = [row[:2] for row in texts], [row[2] for row in texts]
    streams = list(zip(*y, strict=True))
    tags = ["O", "O", "B-PER", "I-PER", "B-LOC", "I-LOC"]
    gold, tagged = map(list, zip(*(versions_of(random.choice(tags, 20), tags, 2) for _ in range(ROWS)), strict=True))
    correct = random.integers(0, 60, ROWS)
    tokens, logits = random.integers(100, size=ROWS), random.normal(size=(ROWS, 100))

    def rouge(kind: str) -> float:
        scorer = RougeScorer([kind])
        return float(np.mean([scorer.score_multi(*row)[kind].fmeasure for row in zip(y, p, strict=True)]))

    return {
        "bleu": (lambda: metricref.bleu_score(y, p), lambda: sacrebleu.corpus_bleu(p, streams).score / 100),
        "bleu of sentences": (
            lambda: metricref.bleu_score(y, p, smooth="exp", average="macro"),
            lambda: (
                np.mean(
                    [sacrebleu.BLEU().corpus_score([b], [[one] for one in a]).score for a, b in zip(y, p, strict=True)]
                )
                / 100
            ),
        ),
        "chrf": (lambda: metricref.chrf_score(y, p), lambda: sacrebleu.corpus_chrf(p, streams).score / 100),
        "chrf++": (
            lambda: metricref.chrf_score(y, p, word_order=2),
            lambda: sacrebleu.corpus_chrf(p, streams, word_order=2).score / 100,
        ),
        "token_f1": (lambda: metricref.token_f1_score(y, p), lambda: rouge("rouge1")),
        "rouge_n": (lambda: metricref.rouge_n_score(y, p, n=2), lambda: rouge("rouge2")),
        "rouge_l": (lambda: metricref.rouge_l_score(y, p), lambda: rouge("rougeL")),
        "entity_f1": (lambda: metricref.entity_f1_score(gold, tagged), lambda: f1_score(gold, tagged)),
        "entity_f1, strict": (
            lambda: metricref.entity_f1_score(gold, tagged, strict=True),
            lambda: f1_score(gold, tagged, mode="strict", scheme=IOB2),
        ),
        "pass_at_k": (
            lambda: metricref.pass_at_k(200, correct, 10),
            lambda: estimate_pass_at_k(200, correct, 10).mean(),
        ),
        "perplexity": (
            lambda: metricref.perplexity(tokens, logits),
            lambda: np.exp(-log_softmax(logits, axis=1)[np.arange(ROWS), tokens].mean()),
        ),
    }


def timed(function: Callable[..., Any], *arguments: Any) -> tuple[Any, float]:
    started = time.process_time()
    return function(*arguments), time.process_time() - started


def mae(y_true: Any, y_pred: Any) -> Any:
    return np.mean(np.abs(y_true - y_pred))


def plain_functions() -> dict[str, Callable[..., Any]]:
    """The first right function of each metric in the galleries."""
    rates = [(function, *expected) for function, expected in error_rates.EXPECTED.items()]
    rows = [*rates, *language_gallery.EXPECTED.values()]
    return {metric: function for function, metric, verdict, _ in reversed(rows) if verdict in ("conforms", "variant")}


if __name__ == "__main__":
    for name, functions in comparisons().items():
        (ours, our_time), (theirs, their_time) = (
            min((timed(one) for _ in range(3)), key=lambda run: run[1]) for one in functions
        )
        print(f"{name}: {ours:.4f}, off by {abs(theirs / ours - 1):.1e}; {our_time:.4f} s against {their_time:.4f} s")
    metriccheck.check(metricref.mean_squared_error, "mse")  # The first check pays for the imports.
    baseline = timed(metriccheck.check, mae, "mae")[1]
    print(f"checking mae: {baseline:.2f} s")
    for metric, function in plain_functions().items():
        print(f"checking {metric}: {timed(metriccheck.check, function, metric)[1] / baseline:.1f} times as long")
