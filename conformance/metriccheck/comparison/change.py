"""One difference between an old and a new implementation."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Any

from ..worker.failures import exception_in

#: Most serious first.
KINDS = ("regressed", "changed", "convention", "fixed", "api", "drift")
#: These alter numbers that a user had reason to trust.
FAILING = ("regressed", "changed", "convention")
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
    kind: str
    trigger: str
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
    verdict: str | None = None

    @property
    def fails(self) -> bool:
        return self.kind in FAILING


def is_accident(message: str) -> bool:
    return exception_in(message) in _ACCIDENTS
