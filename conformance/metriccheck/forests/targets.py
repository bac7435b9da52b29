"""A regressor's targets may be negative, fractional or integers, in any unit and at any offset."""

import numpy as np

from ..core.outcome import Reply
from ..worker.failures import exception_in
from . import designs
from .facts import Fact
from .learning import PLAIN
from .trials import ROUNDING, Model, Unanswered, brief

#: As parts of the gap between two targets. Far more than rounding, and far less than a split that is not made.
_SHRUNK_LEAVES, _EXTREME_TARGETS = 0.02, 0.1
#: Each of a leaf's rows may be added in single precision.
_SUMMED = 8 * ROUNDING


def _follows(model: Model, fault: str, low: float, high: float, tolerance: float) -> bool:
    """Whether it predicts these two targets as it does the plain ones. A boosted model need not reach either."""
    (seed,) = model.seeds(1)
    trial, gap = PLAIN.relabelled([low, high]).trial(3, seed), high - low
    plain, got = model.labels([PLAIN.trial(3, seed), trial])
    expected = low + gap * np.array(plain)
    if Fact.EXACT_LEAVES not in model.facts:
        tolerance = max(tolerance, _SHRUNK_LEAVES)
    if np.allclose(got, expected, rtol=0, atol=tolerance * gap):
        return True
    model.report(fault, [trial], f"predicted {brief(got)}", brief([float(f"{value:.12g}") for value in expected]))
    return False


def takes_any_number(model: Model) -> None:
    if not _follows(model, "fractional-targets", 1 / 3, 19 / 7, _SUMMED):
        return
    try:
        for low, high in ((-3.0, 2.0), (-7.0, -4.0)):
            _follows(model, "negative-targets", low, high, _SUMMED)
    except Unanswered as refusal:
        # A model of counts may turn them down on purpose.
        if refusal.kind is not Reply.REFUSAL or exception_in(refusal.message) != ValueError.__name__:
            raise
        model.choices["refused_targets"] = ["negative"]


def takes_integers(model: Model) -> None:
    """Each mean lies well between the two targets, so a whole number shows that one was cut off."""
    design = designs.unsplittable([1.0, 2.0] * designs.CLASS_ROWS)
    noise = designs.noise().relabelled([1.0, 2.0])
    for floats in (design.trial(1, *model.seeds(1)), noise.trial(3, *model.seeds(1))):
        integers = floats | {"integer_targets": True}
        expected, got = model.labels([floats, integers])
        were_cut = all(value % 1 == 0 for value in got) and any(0.2 < value % 1 < 0.8 for value in expected)
        if not model.same(got, expected) and (Fact.FOLLOWS_ITS_SEED in model.facts or were_cut):
            model.report("integer-targets", [integers], f"predicted {brief(got)}", brief(expected))


def takes_any_unit(model: Model) -> None:
    if not model.found("fractional-targets"):
        for unit in (1e4, 1e12, 1e-2, 1e-4, 1e-6, 1e-8):
            if not _follows(model, "target-unit", unit, 2 * unit, _EXTREME_TARGETS):
                return


def takes_any_offset(model: Model) -> None:
    for offset in (1e3, 1e6, 1e9):
        if not _follows(model, "target-offset", offset, offset + 1, _EXTREME_TARGETS):
            return
