"""Claims that sound like laws and are false. Each keeps its counterexample."""

from collections.abc import Sequence
from operator import eq
from typing import Any

import numpy as np

from ...core.case import Case
from ...core.metric import Claim
from .changes import scaled, shifted


def case(truth: Sequence[Any], prediction: Sequence[Any], **options: Any) -> Case:
    return Case(np.array(truth), np.array(prediction), options=options)


def equal(identifier: str, statement: str, examples: Sequence[Case], why: str) -> Claim:
    return Claim(identifier, statement, examples, eq, why)


def symmetric(example: Case, why: str) -> Claim:
    swapped = example.but(truth=example.prediction, prediction=example.truth)
    return equal("symmetry", "Swapping targets and predictions changes nothing.", (example, swapped), why)


def shift_invariant(example: Case, why: str) -> Claim:
    return equal(
        "shift-invariance", "Adding a constant to both changes nothing.", (example, shifted(example, 100)), why
    )


def unit_free(example: Case, why: str) -> Claim:
    return equal("unit-free", "The unit of the target does not matter.", (example, scaled(example, 10)), why)


def only_perfect(best: float, example: Case, why: str) -> Claim:
    return Claim("only-perfect", f"Only a perfect prediction scores {best:g}.", (example,), lambda v: v != best, why)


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
