"""One difference between an old and a new implementation."""

from dataclasses import dataclass, field
from enum import StrEnum
from typing import Any

from ..core.scenarios import Trigger
from ..report import Verdict
from ..worker.failures import exception_in


class Kind(StrEnum):
    """Most serious first."""

    REGRESSED = "regressed"
    CHANGED = "changed"
    CONVENTION = "convention"
    FIXED = "fixed"
    API = "api"
    DRIFT = "drift"


KINDS = tuple(Kind)
#: These alter numbers that a user had reason to trust.
FAILING = (Kind.REGRESSED, Kind.CHANGED, Kind.CONVENTION)
#: Nobody raises these to turn input away.
_ACCIDENTS = (
    *("AssertionError", "AttributeError", "IndexError", "KeyError", "NameError", "UnboundLocalError"),
    *("ImportError", "ModuleNotFoundError"),
)


@dataclass
class Change:
    #: The metric or the model, and what the target calls it. A function that is no known metric gives its name to both.
    name: str
    subject: str
    kind: Kind
    trigger: Trigger
    summary: str
    #: The smallest input found, as Case.to_json gives it. None where no input is involved, as for a signature.
    case: dict[str, Any] | None = None
    call: str = ""
    #: What each release gave: a number, a list of numbers, or words such as an exception's message.
    old: Any = None
    new: Any = None
    exact: Any = None
    #: How many inputs show the change, and in which checks.
    cases: int = 0
    checks: list[str] = field(default_factory=list)
    #: For a fix, the verdict that the fault deserved.
    verdict: Verdict | None = None
    #: In a project, where the function is.
    file: str | None = None

    @property
    def fails(self) -> bool:
        return self.kind in FAILING


def is_accident(message: str) -> bool:
    return exception_in(message) in _ACCIDENTS
