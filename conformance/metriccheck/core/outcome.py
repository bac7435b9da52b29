"""What a target did with a case."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from typing import Any

from .encoding import Value, from_plain


class Reply(StrEnum):
    VALUE = "value"
    #: It raised an exception.
    REFUSAL = "refusal"
    #: The case could not be put to it.
    UNSUPPORTED = "unsupported"
    CRASH = "crash"
    TIMEOUT = "timeout"


class Raised(StrEnum):
    #: By a `raise` or an `assert` that checks the input.
    DELIBERATE = "deliberate"
    #: Whatever the input: an import, a name or a call of some library no longer works.
    BROKEN = "broken"
    ACCIDENT = "accident"
    #: By accident, in a function that computes several things, so that none of them can be blamed.
    IN_SOME_PART = "in some part"


@dataclass(frozen=True)
class Outcome:
    kind: Reply
    value: Value | None = None
    message: str = ""
    type: str = ""
    mutated: tuple[str, ...] = ()
    warnings: tuple[str, ...] = ()
    seconds: float = 0.0
    #: The keys or positions, if a dict or a tuple came back.
    parts: tuple[str | int, ...] = ()
    #: What kept the call from running as its author meant, such as a refused write. It is then never at fault.
    blocked: str = ""
    #: The worker lacks a package or the memory for this case.
    lacks_means: bool = False
    #: None if nothing was raised, or if the worker cannot tell how.
    raised: Raised | None = None
    #: What a tuple that came back calls its entries, by position.
    labels: Mapping[str, str] = field(default_factory=dict)

    @classmethod
    def from_wire(cls, reply: Mapping[str, Any]) -> Outcome:
        return cls(
            Reply(reply["kind"]),
            from_plain(reply["value"]) if reply["kind"] == Reply.VALUE else None,
            reply.get("message", ""),
            reply.get("type", ""),
            tuple(reply.get("mutated", ())),
            tuple(reply.get("warnings", ())),
            reply.get("seconds", 0.0),
            tuple(reply.get("parts", ())),
            reply.get("blocked", ""),
            reply.get("lacks_means", False),
            Raised(reply["raised"]) if "raised" in reply else None,
            reply.get("labels", {}),
        )

    @classmethod
    def not_run(cls, reason: str) -> Outcome:
        return cls(Reply.UNSUPPORTED, message=reason)

    @property
    def answer(self) -> Value | str:
        """The value, or else the message."""
        return self.message if self.value is None else self.value

    @property
    def is_excused(self) -> bool:
        """It raised, and that is never a finding."""
        return self.raised in (Raised.DELIBERATE, Raised.IN_SOME_PART)

    @property
    def fatal(self) -> bool:
        return self.kind in (Reply.CRASH, Reply.TIMEOUT)

    @property
    def finite(self) -> bool:
        return is_finite(self.value)


def is_finite(value: Value | None) -> bool:
    values = [value] if isinstance(value, float) else value
    return values is not None and all(map(math.isfinite, values))
