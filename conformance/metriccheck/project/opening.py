"""Opens a project's file in a worker, with what the project says of it."""

import re
import sys
import threading
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Self

from ..baseline.intentions import Intentions
from ..core.case import Case
from ..core.outcome import Outcome
from ..errors import UsageError
from ..targets import Subject, WorkerTarget
from ..targets.base import Contents, function_of
from ..worker.adapters import ADAPTERS
from .config import FunctionSettings
from .layout import Project, shown
from .members import Member, top_name
from .signs import Sign, private_metrics

_TENSORS = {"tensor", "float_tensor"}
_NOT_INSTALLED = re.compile(r"ModuleNotFoundError: No module named '(\w+)'")


class MemberTarget(WorkerTarget):
    """A package that the environment lacks is no fault of the project's code."""

    def __init__(self, member: Member, place: str, python: str | None, timeout: float, **hints: Any) -> None:
        super().__init__(place, python, timeout, **hints)
        self.name, self._member, self._python = member.name, member, python or sys.executable
        self._adjusted: Contents | None = None

    def contents(self) -> Contents:
        if self._adjusted is None:
            found, signs = super().contents(), self._member.signs
            broken = set(found.broken_imports.values())
            lost = [name for name, why in found.skipped.items() if why in broken and signs.get(name) is Sign.WORDS]
            self._adjusted = replace(
                found,
                subjects=list(map(self._located, found.subjects)),
                skipped={name: self._what_to_install(why) or why for name, why in found.skipped.items()},
                unchecked=[*found.unchecked, *lost],
            )
        return self._adjusted

    def _located(self, subject: Subject) -> Subject:
        """An object or a partial function belongs where the project makes it, and not in the library behind it."""
        source = self._member.source
        statement = source and source.defined.get(top_name(subject.name))
        if not source or not statement or not self._member.is_file:
            return subject
        if source.path.suffix == ".ipynb":
            return replace(subject, file=self.name, line=None)
        lines = range(statement.lineno, (statement.end_lineno or 0) + 1)
        is_inside = subject.file == shown(source.path) and subject.line in lines
        return replace(subject, file=self.name, line=subject.line if is_inside else statement.lineno)

    def _what_to_install(self, message: str) -> str | None:
        missing = _NOT_INSTALLED.match(message)
        return missing and f"it needs {missing[1]}, which {self._python} lacks; install it, or pass --python or --with"

    def run(self, subject: Subject, cases: Sequence[Case], preamble: str = "") -> list[Outcome]:
        """Importing PyTorch takes seconds, which is too much for a helper that shows no sign of needing it."""
        source, is_unlikely = self._member.source, self._member.signs.get(subject.function, Sign.WORDS) < Sign.WORDS
        if source and is_unlikely and subject.function not in self._opening["named"]:
            need_torch = all(_TENSORS.intersection(case.containers.values()) for case in cases)
            if need_torch and not any(one.module.startswith("torch") for one in source.imports):
                return [Outcome.not_run("its file does not use PyTorch")] * len(cases)
        return super().run(subject, cases, preamble)

    def _exchange(self, request: dict[str, Any]) -> Iterator[dict[str, Any]]:
        for reply in super()._exchange(request):
            advice = reply.get("raised") == "broken" and self._what_to_install(reply["message"])
            yield {"kind": "unsupported", "message": advice, "blocked": advice} if advice else reply


@dataclass
class Opener:
    """Closes every worker that it opened, so that an interrupted run leaves none behind."""

    project: Project
    python: str | None
    timeout: float
    hints: Mapping[str, Any] = field(default_factory=dict)
    #: Of the environment, if one was built.
    versions: Mapping[str, str] = field(default_factory=dict)
    _opened: list[WorkerTarget] = field(default_factory=list)
    _stopped: threading.Event = field(default_factory=threading.Event)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._stopped.set()
        for target in self._opened:
            target.close()

    def settings_of(self, member: Member) -> list[FunctionSettings]:
        own = [one for one in self.project.config.functions if member.source and one.file == member.source.path]
        return [one for one in own if member.whole or function_of(one.subject) in member.asked_for]

    def named_in(self, member: Member) -> list[str]:
        """On the command line or in the settings."""
        names = dict.fromkeys([*member.asked_for, *(function_of(one.subject) for one in self.settings_of(member))])
        return [name for name in names if top_name(name) not in member.leave_out]

    def intentions(self, member: Member) -> Intentions:
        settings = self.settings_of(member)
        metrics = {one.subject: one.metric for one in settings if one.metric}
        conventions = {one.subject: dict(one.conventions) for one in settings if one.conventions is not None}
        named = self.named_in(member)
        unlikely = {name for name, sign in member.signs.items() if sign < Sign.WORDS and name not in named}
        return Intentions(metrics, conventions, unlikely, member.asked_for, among_others=True)

    def open(self, member: Member, also: Sequence[str] = ()) -> WorkerTarget:
        """`also` are imported functions to follow."""
        hints = {
            **self.hints,
            "versions": dict(self.versions),
            "also": [*also, *(name for name in member.exports if name not in member.leave_out)],
        }
        if member.name not in ADAPTERS:
            hints |= import_hints(self.project, member)
            hints["named"] = self.named_in(member)
            hints["only_named"] = not member.whole
            hints["leave_out"] = sorted(member.leave_out - {*also})
            hints["arguments_of"] = {one.subject: one.arguments for one in self.settings_of(member) if one.arguments}
        place = member.name
        if member.source and member.is_file:
            hints["also"] += private_metrics(member.source)
            place = shown(member.source.path)
        self._opened.append(target := MemberTarget(member, place, self.python, self.timeout, **hints))
        if self._stopped.is_set():
            raise UsageError(f"The check of {member.name} was stopped.")
        return target


def import_hints(project: Project, member: Member | None = None) -> dict[str, Any]:
    """Where the worker finds the project's modules."""
    file = member.source.path if member and member.source else None
    return {
        "working": str(project.working),
        "import_roots": list(map(str, project.import_roots(file))),
        "package_folders": list(map(str, project.package_folders)),
    }
