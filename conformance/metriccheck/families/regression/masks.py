"""Conventions for targets at or near zero, in metrics that average a term per row."""

import numpy as np

from metricref.definitions import Step
from metricref.dispatch import Averaging, Weights

from ...core.bounded import Bounded
from ...core.case import Settings
from ...core.data import Data
from ...core.encoding import Array
from ...core.metric import Choice, Convention
from ..common.conventions import epsilon, epsilon_choice, epsilon_for, guarded_ratio, in_denominator, plus_epsilon

_SKIPPED = Choice({"zero_targets": "skipped"}, "rows with a zero target are left out")
MASKED_ZEROS = Convention("zero_targets", [_SKIPPED], probes=["zeros"])
ZERO_DENOMINATORS = Convention(
    "zero_targets",
    [
        Choice({"zero_targets": "skipped"}, "rows with a zero denominator are left out"),
        Choice({"zero_targets": "no error"}, "a row with a zero denominator counts as no error"),
    ],
    probes=["zeros"],
)
THRESHOLDS = (
    epsilon_choice("skipped below", "rows whose denominator is below ε are left out", 1.0, smooth=False),
    epsilon_choice("no error below", "a row whose denominator is below ε counts as no error", smooth=False),
)


def relative_epsilon(*more: Choice) -> Convention:
    return epsilon(
        ("near-zero", "zeros"),
        *in_denominator("|y|", largest_floor=1.0),
        epsilon_choice("added inside", "denominator is |y + ε|"),
        epsilon_choice("added to the target", "y is replaced by y + ε"),
        epsilon_choice("floors the target", "y is replaced by ε where it is smaller", 1.0),
        epsilon_choice("replaces zero", "a zero denominator is replaced by ε", 1.0),
        epsilon_choice("replaces a zero target", "a zero target is replaced by ε", 1.0),
        *THRESHOLDS,
        *more,
        tie_breakers=["below-zero"],
    )


def changed_target(d: Data, s: Settings) -> Bounded:
    y = plus_epsilon(d.y, s, "added to the target")
    if (size := epsilon_for("replaces a zero target", y, s)) is not None:
        y = y.where(y != 0, size)
    if (size := epsilon_for("floors the target", y, s)) is not None:
        y = y.where(abs(y.value) >= size.value, size)
    return y


def division_by_target(d: Data, s: Settings) -> Step:
    """It gives the quotient's size, as the formulas drop its sign."""
    if s.get("epsilon_rule") == "added to the square":
        return lambda error, y: error / plus_epsilon(y**2, s, "added to the square").sqrt()
    return lambda error, y: guarded_ratio(abs(error), abs(plus_epsilon(y, s, "added inside")), s)


def masked_rows(d: Data, s: Settings, denominators: Array | None = None) -> Weights:
    """The denominators are the targets, unless they are given."""
    return Averaging(lambda terms: masked_mean(d, terms, d.truth if denominators is None else denominators, s))


def masked_mean(d: Data, terms: Bounded, denominators: Array, s: Settings) -> Bounded:
    rule = s.get("epsilon_rule", "")
    if rule.endswith(" below"):
        sizes = np.abs(denominators.astype(float))
        mean = _without(d, terms, sizes < s["epsilon"], rule.removesuffix(" below"))
        # On the threshold itself, < and <= are equally right.
        return mean.unknown() if np.isclose(sizes, s["epsilon"], 1e-6, 0).any() else mean
    return _without(d, terms, denominators == 0, s["zero_targets"]) if "zero_targets" in s else d.mean(terms)


def _without(d: Data, terms: Bounded, masked: Array, treatment: str) -> Bounded:
    total = d.total(terms.where(~masked, 0))
    return total / ((d.count(~masked) if treatment == "skipped" else d.weight) + d.weight_epsilon)
