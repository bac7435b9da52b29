"""What a family knows beyond its formulas: cures for fragile functions, what switches mean, and what to cross."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from .bounded import Bounded
from .case import Case
from .data import Data
from .scenarios import Tier, Trigger


class Remedy(NamedTuple):
    """Lines for the top of a function. They are offered only after they were run and seen to cure it."""

    advice: str
    #: With the fields {truth}, {prediction} and {weights}.
    code: str
    triggers: Sequence[Trigger]


class Switch(NamedTuple):
    """A parameter whose name and default say what another value of it does, such as squared=True."""

    option: str
    default: Any
    other: Any
    #: The metrics for which it means this.
    metrics: Sequence[str]
    effect: Callable[[Bounded, Data], Bounded]
    #: Completes "It should give ...".
    meaning: str


class Twist(NamedTuple):
    """A second unusual feature, which can be given to the cases of any scenario."""

    name: str
    trigger: Trigger
    #: Follows a scenario's own words, as in "when values repeat, with sample weights".
    words: str
    #: Gives None for a case that cannot have it.
    change: Callable[[Case], Case | None]
    tier: Tier
    #: Long sums may lose every digit under it, so there only a visible error counts.
    strains_long_input: bool = False
