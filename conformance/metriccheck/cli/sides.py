"""From the two words of a diff to its sides."""

import os
import re
import tempfile
from collections.abc import Mapping, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from ..errors import UsageError
from .opening import adapter_for, opener
from .scope import Scope
lazy from ..changes.parts import Code, Part, recorded_parts
lazy from ..changes.reports import Saved
lazy from ..changes.sides import Side
lazy from ..comparison.snapshot import Snapshot
lazy from ..environments import parse, read_requirements
lazy from ..files import read_json
lazy from ..project.git import Revision
lazy from ..project.members import path_in
lazy from ..report import HOW_TO_SAVE, Report
lazy from ..worker.adapters import ADAPTERS


@dataclass
class Operand:
    """What one word says. Whatever it leaves open comes from the other word, from --target or from the project."""

    word: str
    saved: Saved | None = None
    #: A file or a folder of code.
    code: str | None = None
    #: The top of a repository, and a copy of one of its commits.
    checkout: tuple[Path, Path] | None = None
    python: str | None = None
    requirements: list[str] = field(default_factory=list)
    #: The requirements are a whole environment's, of which the code may use only a few.
    from_file: bool = False

    @classmethod
    def of(cls, word: str, stack: ExitStack) -> Operand:
        if word.startswith("git:"):
            return cls._from_git(word, stack)
        if word.endswith(".json"):
            return cls(word, saved=_read(word))
        if word.endswith(".txt"):
            return cls(word, requirements=read_requirements(Path(word)), from_file=True)
        if re.fullmatch(r".+\.(py|ipynb)(:[\w.]+)?", word) or ((path := path_in(word)) and path.is_dir()):
            return cls(word, code=word)
        if "/" in word or os.sep in word:
            return cls(word, python=word)
        if re.fullmatch(r"[\d.]+", word):
            raise UsageError(f"{word} names no package. Write it as in scikit-learn=={word}.")
        return cls(word, requirements=[word])

    @classmethod
    def _from_git(cls, word: str, stack: ExitStack) -> Operand:
        name, _, path = word.removeprefix("git:").partition(":")
        revision = Revision(Path.cwd(), name)
        copy = revision.copy_to(Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="metriccheck-"))).resolve())
        if not path:
            return cls(word, checkout=(revision.top, copy))
        if not path.endswith(".txt"):
            raise UsageError(f"Only a requirements file may follow the commit. Write git:{name} and --target {path}.")
        inside = copy / Path.cwd().relative_to(revision.top) / path
        if not inside.is_file():
            raise UsageError(f"{name} has no file {path}. Check the path.")
        return cls(word, requirements=read_requirements(inside), from_file=True)


def _read(path: str) -> Saved:

    def saved(record: dict[str, Any]) -> Saved:
        report, snapshots = Report.from_json(record), list(map(Snapshot.from_json, record.get("snapshots", ())))
        only, signatures = record.get("only", ()), record.get("signatures", {})
        return Saved(
            path, report, only, signatures, snapshots, files=record.get("files", ()), targets=record.get("targets", ())
        )

    return read_json(path, saved, "report", HOW_TO_SAVE)


@dataclass
class Sides:
    old: Operand
    new: Operand
    target: str | None
    #: Requirements for both.
    shared: Sequence[str]
    timeout: float
    hints: Mapping[str, Any]
    with_config: bool

    def __post_init__(self) -> None:
        if self.saved and not self.saved[0].files:
            self.target = self.target or self.saved[0].report.target
        elif not self.target and not self.saved:
            self.target = self._adapter_of_requirement_files()

    @property
    def saved(self) -> list[Saved]:
        return [operand.saved for operand in (self.old, self.new) if operand.saved]

    @property
    def is_project(self) -> bool:
        operands = self.old, self.new
        if any(
            one.checkout or (one.saved and one.saved.files) or (one.from_file and not self.target) for one in operands
        ):
            return True

        paths = map(path_in, filter(None, [self.old.code, self.new.code, self.target]))
        return any(path and path.is_dir() for path in paths)

    def _adapter_of_requirement_files(self) -> str | None:
        """Where there is no code of the user's own to compare, the first library that both list is meant."""
        operands = self.old, self.new
        if not any(one.from_file for one in operands) or any(one.code or one.checkout for one in operands):
            return None
        if any(member.is_worth_importing for member in Scope.of([], self.with_config).members):
            return None
        libraries = {name for adapter, needs in ADAPTERS.items() for name in (adapter, needs[0])}
        old, new = ([parse(line).name for line in one.requirements] for one in operands)
        return next((adapter_for(name) for name in new if name in old and name in libraries), None)

    def single(self, operand: Operand) -> Side:
        target = operand.code or self.target or "sklearn"
        if operand.requirements and not self.target:
            package = parse(operand.requirements[0]).name
            target = "sklearn" if package == "sklearn" else adapter_for(package)
        requirements = [*operand.requirements, *self.shared]
        return Side(
            operand.word,
            *opener(target, None, operand.python, requirements, self.timeout, operand.from_file, **self.hints),
        )

    def parts(self, stack: ExitStack) -> tuple[Mapping[str, Part], Mapping[str, Part]]:
        """Each side's files. The old side's formulas are the standard, so a changed formula does not pass as a fix."""
        new, old = (
            recorded_parts(_by_file(one.saved)) if one.saved else self._code(one, stack) for one in (self.new, self.old)
        )
        return old, new

    def _code(self, operand: Operand, stack: ExitStack) -> dict[str, Part]:
        words = list(filter(None, [operand.code, self.target, self.new.code, self.old.code]))[:1]
        scope = here = Scope.of(words or next((one.targets for one in self.saved), []), self.with_config)
        if operand.checkout:
            scope = here.moved(*operand.checkout)
        elif self.old.code and self.new.code:
            scope = here.on_its_own()
        scope.use_formulas()
        requirements = [*operand.requirements, *self.shared]
        python = operand.python or (None if requirements else self._common_python(here))
        scope.choose_environment(python, requirements, only_what_is_imported=operand.from_file)
        files = stack.enter_context(scope.opener(self.timeout, self.hints))
        return {scope.key_of(member): Code(member, files) for member in scope.members}

    def _common_python(self, here: Scope) -> str:
        """Two states of the code run in one environment, so that only the code differs."""
        return (Scope.of([self.new.code], self.with_config) if self.new.code else here).own_python()


def _by_file(saved: Saved) -> Saved:
    if not saved.files:
        raise UsageError(f"{saved.label} is a report on one target, and the other side is a project. Save a new one.")
    return saved
