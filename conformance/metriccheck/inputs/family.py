"""Cases come in families. Each family has one unusual feature at most, so a failure names its trigger."""

from __future__ import annotations

import zlib
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from enum import IntEnum
from functools import lru_cache
from typing import TypeAlias

import numpy as np

from ..case import Case

Random: TypeAlias = np.random.Generator
#: Gives a plain case of that many rows, with none of the triggers.
Sampler: TypeAlias = Callable[[Random, int], Case]

TRIGGERS = (
    "ordinary", "ties", "sign", "zero", "offset", "scale", "size", "dtype", "shape", "container",
    "weights", "degenerate", "invalid", "batching", "state", "mutation",
)  # fmt: skip


class Tier(IntEnum):
    """What a target owes on an input."""

    #: The right value.
    ORDINARY = 0
    #: The right value or a refusal; another number is wrong.
    EDGE = 1
    #: The right value or a refusal; another number is fragile.
    UNUSUAL = 2
    #: As UNUSUAL, but the textbook formula may fail here too, so only a visible error counts.
    EXTREME = 3
    #: Anything but a plausible number.
    INVALID = 4


@dataclass(frozen=True)
class Family:
    id: str
    trigger: str
    #: Completes "Wrong value ...", as in "when some values are negative".
    when: str
    make: Callable[[Random], Iterable[Case]]
    tier: Tier = Tier.ORDINARY
    #: How many of its cases are run again under each option that the target takes.
    varied: int = 0
    #: Its cases grow, and stop before a slow target would take too long.
    grows: bool = False
    #: It provokes cancellation, so a failure is a loss of digits.
    cancels: bool = False
    #: Its cases have no trigger at all.
    plain: bool = False
    #: A target that takes this option has said that it is not meant for these cases.
    unless_option: str = ""
    #: Its cases are stored ones, and not drawn.
    is_fixture: bool = False


@lru_cache(maxsize=512)
def _drawn(family: Family, seed: int, draw: int) -> tuple[Case, ...]:
    return tuple(family.make(np.random.default_rng([seed, draw, zlib.crc32(family.id.encode())])))


@dataclass(frozen=True)
class Domain:
    """One kind of input, such as real vectors or multiclass labels."""

    name: str
    sample: Sampler
    #: The first holds the plain probes on which a target's conventions are identified.
    families: Sequence[Family]
    #: Builds a case from rows of three integers in 0..1023, which Hypothesis draws and shrinks.
    from_integers: Callable[[Sequence[tuple[int, ...]]], Case] | None
    admits: Callable[[Case], bool]
    #: Above ORDINARY for a case so bare that right implementations refuse it or differ on it.
    tier: Callable[[Case], Tier]
    #: The predictions are scores for the labels, and not values of the targets' own kind.
    scored: bool = False

    def family(self, identifier: str) -> Family | None:
        return next((family for family in self.families if family.id == identifier), None)

    def cases(self, family: Family, seed: int, draw: int = 0) -> list[Case]:
        """Each draw gives fresh cases. Adding a family leaves the other families' cases as they were."""
        return [case for case in _drawn(family, seed, draw) if self._belongs(case, family)]

    def _belongs(self, case: Case, family: Family) -> bool:
        if family.tier is Tier.INVALID:
            return True
        return self.admits(case) and (
            family.trigger == "degenerate" or self.tier(case) is Tier.ORDINARY or case.rows == 1
        )
