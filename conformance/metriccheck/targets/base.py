"""What every target offers."""

import dataclasses
from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, Self

from ..core.case import Case
from ..core.outcome import Outcome, Raised
from ..errors import BrokenTarget, UsageError
from ..worker.binding import with_index
from ..worker.wire import PROTOCOL


def function_of(subject_name: str) -> str:
    return subject_name.partition("[")[0]


@dataclass(frozen=True)
class Subject:
    """One implementation inside a target. worker.binding.Binding explains the fields."""

    name: str
    template: str = ""
    metric: str | None = None
    setup: str = ""
    options: Mapping[str, str] = field(default_factory=dict)
    required: Sequence[str] = ()
    wrap: str = "{}"
    tasks: Sequence[str] | None = None
    budget: int | None = None
    signature: Mapping[str, str] = field(default_factory=dict)
    safe_to_try: bool = True
    stream: Mapping[str, Any] | None = None
    twin: str | None = None
    data_names: Mapping[str, str] = field(default_factory=dict)
    file: str | None = None
    line: int | None = None
    doc: str = ""
    unused: Sequence[str] = ()
    guessed: bool = False
    may_be_transposed: bool = False
    title: str = ""
    blank_call: str = ""
    higher_is_better: bool | None = None
    #: How another language writes a call, for reproducers. docs/protocol.md explains it.
    syntax: Mapping[str, str] | None = None

    @classmethod
    def from_wire(cls, message: Mapping[str, Any]) -> Subject:
        subject = cls(**{f.name: message[f.name] for f in dataclasses.fields(cls) if f.name in message})
        return replace(subject, file=_as_people_say_it(subject.file)) if subject.file else subject

    @property
    def function(self) -> str:
        """Its name without the part of the result, as in evaluate for evaluate['rmse']."""
        return function_of(self.name)

    def part(self, key: str | int) -> Subject:
        """One entry of the dict or tuple that it returns."""
        part: Subject = with_index(self, f"[{key!r}]")
        return part

    def accepts(self, case: Case) -> bool:
        return all(name in self.options for name in case.keywords())


def _as_people_say_it(file: str) -> str:
    """From its package on if it is installed, or else from the working folder if it is in there."""
    path = Path(file)
    roots = [*(folder for folder in path.parents if folder.name in ("site-packages", "dist-packages")), Path.cwd()]
    return next((path.relative_to(root) for root in roots if path.is_relative_to(root)), path).as_posix()


@dataclass(frozen=True)
class Contents:
    subjects: list[Subject]
    skipped: dict[str, str] = field(default_factory=dict)
    versions: dict[str, str] = field(default_factory=dict)
    #: Those of the skipped that may be metrics.
    unchecked: list[str] = field(default_factory=list)
    #: Each import of the file that fails, and its error.
    broken_imports: dict[str, str] = field(default_factory=dict)
    #: Names that the file only imports. The hint `also` has them checked.
    imported: list[str] = field(default_factory=list)


_OPTIONAL_CONTENTS = [f.name for f in dataclasses.fields(Contents)][1:]


class Target(ABC):
    def __init__(self, name: str, container: str | None = None, **hints: Any) -> None:
        self.name = name
        #: How arrays are handed over, if the user has said.
        self.container = container
        self._opening = {"op": "open", "protocol": PROTOCOL, "target": name, **hints}
        self._opened: dict[str, Any] | None = None
        self._contents: Contents | None = None

    @abstractmethod
    def _open(self) -> dict[str, Any]: ...

    @abstractmethod
    def _exchange(self, request: dict[str, Any]) -> Iterator[dict[str, Any]]: ...

    @abstractmethod
    def close(self) -> None: ...

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def contents(self) -> Contents:
        if self._contents is None:
            reply = self._opened = self._opened or self._open()
            if problem := reply.get("error") or reply.get("message"):
                if reply.get("absent"):
                    raise UsageError(f"Could not load {self.name}: {problem}")
                raise BrokenTarget(self.name, problem)
            if reply.get("protocol") != PROTOCOL:
                raise UsageError(f"{self.name} speaks protocol {reply.get('protocol')}. Update it to {PROTOCOL}.")
            reply = self._settled(reply)
            subjects = [Subject.from_wire(subject) for subject in reply["subjects"]]
            self._contents = Contents(subjects, **{key: reply[key] for key in _OPTIONAL_CONTENTS if key in reply})
        return self._contents

    def _settled(self, opened: dict[str, Any]) -> dict[str, Any]:
        """The worker tries the calls that might suit a function. One that takes none of them is unchecked."""
        subjects, failures = [], {}
        for subject in opened["subjects"]:
            if subject.get("unsettled"):
                (reply,) = self._exchange({"op": "settle", "subject": subject["name"], "items": [{}]})
                if "subject" not in reply:
                    failures[subject["name"]] = reply["message"]
                    continue
                subject = reply["subject"]
            subjects.append(subject)
        skipped, unchecked = opened.get("skipped", {}) | failures, [*opened.get("unchecked", ()), *failures]
        return opened | {"subjects": subjects, "skipped": skipped, "unchecked": unchecked}

    def request(self, op: str, subject: Subject, items: Sequence[Any]) -> list[dict[str, Any]]:
        """One reply per item. What follows a crash or a time-out in the batch is not tried."""
        self.contents()
        replies = list(self._exchange({"op": op, "subject": subject.name, "items": items})) if items else []
        untried = {"kind": "unsupported", "message": "not tried after a crash or a time-out"}
        return replies + [untried] * (len(items) - len(replies))

    def run(self, subject: Subject, cases: Sequence[Case], preamble: str = "") -> list[Outcome]:
        """The preamble is run as if it stood at the top of the function."""
        more = {"preamble": preamble} if preamble else {}
        replies = self.request("call", subject, [case.to_wire() | more for case in cases])
        outcomes = [Outcome.from_wire(_unlisted(reply)) for reply in replies]
        return [_as_meant(subject, case, outcome) for case, outcome in zip(cases, outcomes, strict=True)]


def _as_meant(subject: Subject, case: Case, outcome: Outcome) -> Outcome:
    if outcome.raised is Raised.ACCIDENT and subject.name != subject.function:
        return replace(outcome, raised=Raised.IN_SOME_PART)
    if case.reduction and isinstance(outcome.value, list):
        return replace(outcome, value=case.reduction.of(outcome.value, case))
    return outcome


def _unlisted(reply: dict[str, Any]) -> dict[str, Any]:
    """Many languages do not tell a number from a list of one."""
    value = reply.get("value")
    return {**reply, "value": value[0]} if isinstance(value, list) and len(value) == 1 else reply
