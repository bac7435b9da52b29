"""Claims that sound like laws and are false. Each keeps its counterexample."""

from __future__ import annotations

from collections.abc import Sequence
from operator import eq
from typing import Any

import numpy as np

from ..case import Case
from .record import Claim


def case(y_true: Sequence[Any], y_pred: Sequence[Any], **options: Any) -> Case:
    return Case(np.array(y_true), np.array(y_pred), options=options)


def symmetric(example: Case, why: str) -> Claim:
    swapped = example.but(y_true=example.y_pred, y_pred=example.y_true)
    return Claim("symmetry", "Swapping targets and predictions changes nothing.", (example, swapped), eq, why)


def shift_invariant(example: Case, why: str) -> Claim:
    moved = example.but(y_true=example.y_true + 100, y_pred=example.y_pred + 100)
    return Claim("shift-invariance", "Adding a constant to both changes nothing.", (example, moved), eq, why)


def unit_free(example: Case, why: str) -> Claim:
    larger = example.but(y_true=example.y_true * 10, y_pred=example.y_pred * 10)
    return Claim("unit-free", "The unit of the target does not matter.", (example, larger), eq, why)


def at_least(low: float, example: Case, why: str) -> Claim:
    return Claim("lower-bound", f"The value is at least {low:g}.", (example,), lambda value: value >= low, why)


def at_most(high: float, example: Case, why: str) -> Claim:
    return Claim("upper-bound", f"The value is at most {high:g}.", (example,), lambda value: value <= high, why)


def mean_of_batches(whole: Case, cut: int, why: str) -> Claim:
    return Claim(
        "mean-of-batches",
        "The mean of the batches' values is the value of the whole.",
        (whole, whole.take(slice(cut)), whole.take(slice(cut, None))),
        lambda all_rows, first, second: bool(np.isclose(all_rows, (first + second) / 2)),
        why,
    )
