"""Recognises a function that takes an interval as two arguments, as in winkler(y, lower, upper, alpha)."""

from __future__ import annotations

import inspect
import itertools
import re
from typing import Callable, NamedTuple

#: Our names for the upper bound, and for the share that an interval should cover. The lower bound is the prediction.
UPPER, LEVEL = "upper", "level"
_LOWER_WORDS = r"lowers?|lows?|los?|l|lbs?|lwr|left|min|inf|yl|ylo|ql"
_UPPER_WORDS = r"uppers?|highs?|higher|his?|ups?|upp|u|h|ubs?|upr|right|max|sup|yu|yhi|qu"


class Bounds(NamedTuple):
    lower: inspect.Parameter
    upper: inspect.Parameter


def _without(words: str, name: str) -> str | None:
    """What the two names must share. None if the name has no such word."""
    rest, count = re.subn(rf"(?<![a-z])({words})(?![a-z])", "", re.sub(r"(?<=[a-z])(?=[A-Z])", "_", name).lower())
    return rest if count else None


def bounds_among(parameters: list[inspect.Parameter], leaning: Callable[[str], int]) -> Bounds | None:
    """Two of the first three, if the third is named as the targets: clip(x, low, high) takes no interval."""
    for lower, upper, other in itertools.permutations(parameters[:3], 3):
        rest = _without(_LOWER_WORDS, lower.name)
        if rest is not None and rest == _without(_UPPER_WORDS, upper.name) and leaning(other.name) < 0:
            return Bounds(lower, upper)
    return None


def interval_options(bounds: Bounds, options: dict[str, str], extras: dict[str, inspect.Parameter]) -> dict[str, str]:
    """No one means an interval to miss most targets, so an alpha whose default is above a half is the level."""
    default = extras[options["alpha"]].default if "alpha" in options else None
    is_level = isinstance(default, (int, float)) and default > 0.5
    renamed = {LEVEL if is_level and option == "alpha" else option: keyword for option, keyword in options.items()}
    return {**renamed, UPPER: bounds.upper.name}
