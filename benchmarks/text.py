"""Times the exact error rates beside jiwer's, and compares their values. It needs jiwer."""

import time
from collections.abc import Callable
from typing import Any

import jiwer
import numpy as np

import metricref

PAIRS = {"wer": (metricref.word_error_rate, jiwer.wer), "cer": (metricref.character_error_rate, jiwer.cer)}


def corpus(sentences: int, length: int) -> tuple[list[str], list[str]]:
    """Of the words, a tenth are substituted and a twentieth deleted."""
    random = np.random.default_rng(sentences)
    vocabulary = np.array(["".join(random.choice(list("etaoinshrdlu"), random.integers(2, 9))) for _ in range(2000)])
    said = random.choice(vocabulary, (sentences, length))
    heard = np.where(random.random(said.shape) < 0.1, random.choice(vocabulary, said.shape), said)
    return list(map(" ".join, said)), [" ".join(row[random.random(length) > 0.05]) for row in heard]


def timed(function: Callable[..., Any], *arguments: Any) -> tuple[float, float]:
    """The value, and the least CPU time of three calls."""
    seconds = []
    for _ in range(3):
        started = time.process_time()
        value = function(*arguments)
        seconds.append(time.process_time() - started)
    return value, min(seconds)


if __name__ == "__main__":
    for sentences, length in ((10_000, 20), (1, 10_000)):
        texts = corpus(sentences, length)
        for name, functions in PAIRS.items():
            (ours, our_time), (theirs, their_time) = (timed(function, *texts) for function in functions)
            print(
                f"{name}, {sentences:,} × {length:,} words: metricref {our_time:.3f} s, jiwer {their_time:.3f} s, "
                f"{'equal' if ours == theirs else 'different'} values"
            )
