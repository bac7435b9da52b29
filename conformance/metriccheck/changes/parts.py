"""One file of a project on one side of a diff: its code, or what a saved report says of it."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Mapping, Set
from contextlib import ExitStack
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from ..project.checking import file_and_subject
from ..project.members import Member, top_name
from ..project.opening import Opener
from ..project.signs import Sign
from ..report import Report
from ..targets import Target
from ..worker.wire import PROTOCOL
from .reports import Saved
from .sides import Side


class Part(ABC):
    is_readable = True

    @property
    @abstractmethod
    def functions(self) -> set[str]: ...

    @property
    @abstractmethod
    def is_worth_importing(self) -> bool: ...

    @abstractmethod
    def may_be_a_metric(self, function: str) -> bool: ...

    @abstractmethod
    def without(self, functions: Set[str]) -> Part: ...

    @abstractmethod
    def open(self, stack: ExitStack) -> Side | Saved: ...

    def only(self, functions: Set[str]) -> Part:
        return self.without(self.functions - functions)


@dataclass
class Code(Part):
    member: Member
    opener: Opener

    def __post_init__(self) -> None:
        self.is_readable = not (self.member.source and self.member.source.unreadable)

    @property
    def functions(self) -> set[str]:
        return set(filter(self.member.wants, self.member.own_names))

    @property
    def is_worth_importing(self) -> bool:
        return self.member.is_worth_importing or bool(self.opener.named_in(self.member))

    def may_be_a_metric(self, function: str) -> bool:
        return self.member.signs.get(function, Sign.WORDS) is Sign.WORDS

    def without(self, functions: Set[str]) -> Part:
        return Code(replace(self.member, leave_out=self.member.leave_out | functions), self.opener)

    def open(self, stack: ExitStack) -> Side:
        member, opener = self.member, self.opener
        side = Side(member.name, partial(opener.open, member), dict(opener.versions), opener.intentions(member).survey)
        return stack.enter_context(side)


@dataclass
class Recorded(Part):
    saved: Saved

    @property
    def functions(self) -> set[str]:
        inventory = self.saved.inventory()
        return set(map(top_name, [*(snapshot.subject for snapshot in inventory.snapshots), *inventory.skipped]))

    @property
    def is_worth_importing(self) -> bool:
        return bool(self.functions)

    def may_be_a_metric(self, function: str) -> bool:
        return any(top_name(one.subject) == function for one in self.saved.report.unchecked)

    def without(self, functions: Set[str]) -> Part:
        return Recorded(_narrowed(self.saved, lambda subject: top_name(subject) not in functions))

    def open(self, stack: ExitStack) -> Saved:
        return self.saved


def _narrowed(saved: Saved, keeps: Callable[[str], bool]) -> Saved:
    results = [result for result in saved.report.results if keeps(result.subject)]
    skipped = {name: why for name, why in saved.report.skipped.items() if keeps(name)}
    snapshots = [snapshot for snapshot in saved.snapshots if keeps(snapshot.subject)]
    return replace(saved, report=replace(saved.report, results=results, skipped=skipped), snapshots=snapshots)


def recorded_parts(saved: Saved) -> dict[str, Part]:
    """Of a report on a project."""
    whole = saved.report

    def part(file: str) -> Part:
        def own[Value](by_name: Mapping[str, Value]) -> dict[str, Value]:
            split = {file_and_subject(name): value for name, value in by_name.items()}
            return {subject: value for (home, subject), value in split.items() if home == file and subject != file}

        results = [result for result in whole.results if result.target == file]
        skipped = own(whole.skipped)
        unchecked = [one for one in whole.unchecked if one.subject in skipped]
        report = Report(file, results, whole.seed, whole.versions, skipped, unchecked=unchecked)
        snapshots = [snapshot for snapshot in saved.snapshots if snapshot.target == file]
        return Recorded(
            Saved(saved.label, report, saved.only, own(saved.signatures), snapshots, whole.skipped.get(file))
        )

    return {file: part(file) for file in saved.files}


class _Absent(Target):
    def _open(self) -> dict[str, Any]:
        return {"protocol": PROTOCOL, "subjects": []}

    def _exchange(self, request: dict[str, Any]) -> Iterator[dict[str, Any]]:
        raise NotImplementedError("It has nothing to call.")

    def close(self) -> None:
        """Nothing runs."""


def nothing(file: str) -> Side:
    """For a file that only the other side has."""
    return Side(file, partial(_Absent, file))
