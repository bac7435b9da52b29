"""Cases come in scenarios. Each scenario has one unusual feature at most, so a failure names its trigger."""

import zlib
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from enum import IntEnum, StrEnum
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from .case import Case
from .encoding import flattened
from .family import Behaviour, Family

type Random = np.random.Generator
#: Gives a plain case of that many rows, with none of the triggers.
type Sampler = Callable[[Random, int], Case]


#: Unusual input with numbers below this is extreme: float32 loses them beside 1.
_TINY = 1e-7


class Trigger(StrEnum):
    """The one unusual feature of a case, the plainest first."""

    ORDINARY = "ordinary"
    TIES = "ties"
    SIGN = "sign"
    ZERO = "zero"
    OFFSET = "offset"
    SCALE = "scale"
    SIZE = "size"
    DTYPE = "dtype"
    SHAPE = "shape"
    CONTAINER = "container"
    WEIGHTS = "weights"
    DEGENERATE = "degenerate"
    INVALID = "invalid"
    BATCHING = "batching"
    STATE = "state"
    MUTATION = "mutation"


class Tier(IntEnum):
    """What a target owes on an input."""

    #: The right value.
    ORDINARY = 0
    #: The right value or a refusal; another number is wrong.
    EDGE = 1
    #: The right value or a refusal; another number is fragile, or a limit.
    UNUSUAL = 2
    #: As UNUSUAL, but the textbook formula may fail here too, so only a visible error counts.
    EXTREME = 3
    #: Anything but a plausible number.
    INVALID = 4


@dataclass(frozen=True, eq=False)
class Scenario:
    """Cases that are drawn alike."""

    id: str
    trigger: Trigger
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
    #: Its cases are fixtures, the user's own or all of some size, and not drawn for one trigger.
    is_given: bool = False
    #: Whether people really bring such a case by accident, so that a failure on it is fragile and no mere limit.
    #: None leaves that to its tier and its numbers.
    realistic: Callable[[Case], bool] | None = None
    #: A pattern for a docstring or a parameter that says how these cases are treated. A failure is then a limit.
    documented_by: str = ""

    def is_realistic(self, case: Case) -> bool:
        arrays = [flattened(array) for array in case.arrays().values()]
        floats = [array for array in arrays if array.dtype.kind == "f"]
        if any(array.dtype == np.float16 or ((array != 0) & (abs(array) < _TINY)).any() for array in floats):
            return False
        return self.realistic(case) if self.realistic else self.tier <= Tier.UNUSUAL


def always(case: Case) -> bool:
    return True


def never(case: Case) -> bool:
    return False


@lru_cache(maxsize=512)
def _drawn(scenario: Scenario, seed: int, draw: int) -> tuple[Case, ...]:
    return tuple(scenario.make(np.random.default_rng([seed, draw, zlib.crc32(scenario.id.encode())])))


class Layout(NamedTuple):
    """One way to hand a domain's cases to a function."""

    name: str
    #: Gives None for a case that this layout cannot hold.
    convert: Callable[[Case], Case | None]
    #: Without this, a wrong value in the first layout stands: a mistaken formula may be right here by chance.
    outranks_a_wrong_value: bool = False
    #: It is for a function that gives several numbers in the first layout, and is tried for no other.
    reads_lists: bool = False
    gives_logits: bool = False


AS_DRAWN = Layout("vectors", lambda case: case)


@dataclass(frozen=True, eq=False)
class Domain:
    """One kind of input, such as real vectors or multiclass labels."""

    family: Family
    name: str
    sample: Sampler
    #: The first holds the plain probes on which a target's conventions are identified.
    scenarios: Sequence[Scenario]
    #: Builds a case from rows of three integers in 0..1023, which a search for broken laws draws.
    from_integers: Callable[[Sequence[tuple[int, ...]]], Case] | None
    admits: Callable[[Case], bool]
    #: Above ORDINARY for a case so bare that right implementations refuse it or differ on it.
    tier: Callable[[Case], Tier]
    #: The predictions are scores for the labels, and not values of the targets' own kind.
    scored: bool = False
    #: In the order in which they are tried. A report names any but the first.
    layouts: Sequence[Layout] = (AS_DRAWN,)
    #: A call takes one row, so a user's table is put to the subject row by row.
    by_row: bool = False
    #: Whether a subject shows that it reads these cases as they are meant, be its values right or wrong.
    #: For input that a function of other input answers too. Without it, any value counts as an answer.
    understood_by: Callable[[Behaviour], bool] | None = None
    #: The share of the plain probes that must match; a defect may spoil the others.
    quorum: float = 1 / 3

    @property
    def plain(self) -> Scenario:
        return self.scenarios[0]

    def scenario(self, identifier: str) -> Scenario | None:
        return next((scenario for scenario in self.scenarios if scenario.id == identifier), None)

    def cases(self, scenario: Scenario, seed: int, draw: int = 0) -> list[Case]:
        """Each draw gives fresh cases. Adding a scenario leaves the other scenarios' cases as they were."""
        return [case for case in _drawn(scenario, seed, draw) if self._belongs(case, scenario)]

    def _belongs(self, case: Case, scenario: Scenario) -> bool:
        if scenario.tier is Tier.INVALID:
            return True
        return self.admits(case) and (
            scenario.trigger == "degenerate" or self.tier(case) is Tier.ORDINARY or case.rows == 1
        )
