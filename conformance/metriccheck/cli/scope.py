"""From the words of a command to what it covers: one target, or the files of a project."""

import os
import sys
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cache
from pathlib import Path
from typing import Any

from ..errors import UsageError
from .opening import built_for
lazy from ..project.formulas import use_formulas
lazy from ..project.installed import modules_of
lazy from ..project.layout import Project, package_parent
lazy from ..project.members import Finder, Member, imports_of, path_in
lazy from ..project.opening import Opener
lazy from ..project.records import Records
lazy from ..worker.loading import split_target


@dataclass
class Scope:
    finder: Finder
    words: Sequence[str]
    members: list[Member] = field(default_factory=list)
    python: str | None = None
    versions: Mapping[str, str] = field(default_factory=dict)

    @classmethod
    def of(cls, words: Sequence[str], with_config: bool = True, any_files: bool = False) -> Scope:
        """With `any_files`, the words are files that have changed."""
        paths = [] if any_files else list(filter(None, map(path_in, words)))
        finder = Finder(Project.around(paths, with_config))
        if any_files:
            return cls(finder, finder.default_words(), finder.affected_by(words))
        return cls(finder, words := words or finder.default_words(), finder.members(words))

    @property
    def folders(self) -> list[Path]:
        return [path for path in map(self.finder.own_path, self.words) if path and path.is_dir()]

    @property
    def is_configured(self) -> bool:
        """The settings are for the project's own code, and not for a library that it has installed."""
        return bool(self.finder.project.config.file and any(map(self.finder.own_path, self.words)))

    @property
    def is_one_target(self) -> bool:
        return len(self.words) == len(self.members) == 1 and not self.folders and not self.is_configured

    def use_formulas(self) -> None:
        """Those that the files declare and the settings name."""
        use_formulas(self.members, self.finder.project.config)

    def moved(self, old_top: Path, new_top: Path) -> Scope:
        """The same paths and settings in another copy of the repository, which may lack some."""
        finder, words = Finder(self.finder.project.moved(old_top, new_top)), []
        for word in self.words:
            path, function = self.finder.own_path(word), split_target(word)[1]
            if not path or not path.is_relative_to(old_top):
                raise UsageError(f"{word} is not in the repository {old_top}. Run the command where the code is.")
            if (there := new_top / path.relative_to(old_top)).exists():
                words.append(f"{there}:{function}" if function else str(there))
        return Scope(finder, words, finder.members(words))

    def on_its_own(self) -> Scope:
        """For a folder that is compared with another: each is a whole project, whatever lies around it."""
        if not self.folders:
            raise UsageError(f"{self.words[0]} is a file, and the other side is a folder. Give two of one kind.")
        folder, words = self.folders[0], [str(self.folders[0])]
        around = self.finder.project
        finder = Finder(replace(around, root=package_parent(folder), working=folder))
        members = [finder.member(member.source.path) for member in self.members if member.source]
        return Scope(finder, words, members)

    def key_of(self, member: Member) -> str:
        """The same for a file in every copy of the project."""
        if member.source and member.is_file:
            return Path(os.path.relpath(member.source.path, self.finder.project.working)).as_posix()
        return member.name

    def own_python(self) -> str:
        python = self.finder.project.python() or sys.executable
        if os.path.dirname(python) != os.path.dirname(sys.executable):
            _announce(python)
        return python

    def choose_environment(
        self, python: str | None, requirements: Sequence[str] | None, only_what_is_imported: bool = False
    ) -> None:
        if requirements and python:
            raise UsageError("--with builds its own Python environment. Leave out --python, or leave out --with.")
        if requirements:
            names, modules = [member.name for member in self.members], imports_of(self.members)
            built = built_for(names, requirements, modules, only_what_is_imported)
            python, self.versions = built.python, built.versions
        self.python = python or self.own_python()

    def add_installed_modules(self) -> None:
        self.members = [module for member in self.members for module in modules_of(member, self.python)]

    def opener(self, timeout: float, hints: Mapping[str, Any]) -> Opener:
        return Opener(self.finder.project, self.python, timeout, hints, self.versions)

    def records(self) -> Records:
        return Records(self.finder, self.members, self.folders)


@cache
def _announce(python: str) -> None:
    """Once, however many sides use it."""
    print(f"Using the project's environment: {python}", file=sys.stderr)
