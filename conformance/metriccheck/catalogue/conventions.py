"""Conventions that several metrics share."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from ..case import Settings
from .bounded import Bounded
from .record import Choice, Convention, Fit

#: Anything larger that is added to a denominator changes ordinary results, and is a mistake.
LARGEST_EPSILON = 1e-3
SMALLEST_EPSILON = 1e-308
#: The rule under which the reference reads its own `epsilon` keyword.
FLOOR = {"epsilon_rule": "floor"}

PERCENT = Convention("percent", [Choice({"percent": True}, "percent")])


def epsilon_choice(rule: str, text: str, largest: float = LARGEST_EPSILON, smooth: bool = True) -> Choice:
    text = text.replace("ε", "{epsilon:.6g}")
    return Choice({"epsilon_rule": rule}, text, Fit("epsilon", SMALLEST_EPSILON, largest * 1.001, smooth))


def epsilon(
    denominator: str,
    probes: Sequence[str],
    *more: Choice,
    largest_floor: float = 1.0,
    ties: Sequence[str] = (),
) -> Convention:
    choices = [
        epsilon_choice("floor", f"denominator is max({denominator}, ε)", largest_floor),
        epsilon_choice("added", f"denominator is {denominator} + ε"),
        *more,
    ]
    return Convention("epsilon", choices, probes, ties, coarse=False)


def guarded(denominator: Bounded, settings: Settings) -> Bounded:
    """The denominator under the rules that every metric shares. Other rules leave it as it is."""
    rule = settings.get("epsilon_rule")
    if "epsilon" not in settings or rule not in ("floor", "added", "replaces zero"):
        return denominator
    size = Bounded.given(settings["epsilon"], denominator.u)
    if rule == "replaces zero":
        return denominator.where(np.not_equal(denominator.value, 0), size)
    return denominator.at_least(size) if rule == "floor" else denominator + size
