"""From the words of a command to the files that will be imported, and what is wanted of each."""

import os
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from ..catalogue import name_keys
from ..errors import UsageError
from ..targets.base import function_of
from ..worker.adapters import ADAPTERS
from ..worker.loading import SOURCE_SUFFIXES, split_target
from ..worker.reading.syntax import mentions
from .layout import Project, shown
from .signs import Sign, signs_in
from .sources import SourceFile, Sources


@dataclass
class Member:
    """One file or module of a run."""

    #: As a target is named, without any function.
    name: str
    #: None for an adapter, and for a module that is not the project's.
    source: SourceFile | None = None
    #: The functions that were asked for by name.
    asked_for: list[str] = field(default_factory=list)
    #: Whether its other functions are wanted too.
    whole: bool = True
    #: Names that it only passes on, and that are checked elsewhere or are not the project's.
    leave_out: set[str] = field(default_factory=set)
    #: Imported names that are checked here, because they are private where they are defined.
    exports: list[str] = field(default_factory=list)
    signs: dict[str, Sign] = field(default_factory=dict)
    #: Why the formulas that it declares could not be loaded.
    problem: str | None = None

    @property
    def is_file(self) -> bool:
        """As against a module, which is imported by name."""
        return self.source is not None and self.name.endswith(self.source.path.name)

    @property
    def own_names(self) -> set[str]:
        """Those that are checked here if they are metrics."""
        return {*self.signs, *self.exports} - self.leave_out

    def wants(self, function: str) -> bool:
        return self.whole or any(top_name(name) == function for name in self.asked_for)

    @property
    def is_worth_importing(self) -> bool:
        if (
            not self.source
            or self.source.unreadable
            or {*self.asked_for, *self.exports} - self.leave_out
            or self.problem
        ):
            return True
        return any(sign and name not in self.leave_out for name, sign in self.signs.items())


def top_name(subject: str) -> str:
    """The name in the file under which a method or a part of a result is found."""
    return function_of(subject).partition(".")[0]


def path_in(word: str) -> Path | None:
    """The file or folder that it names. An adapter's name means the adapter, and ./keras a folder."""
    place = split_target(word)[0]
    is_path = os.path.isdir(place) or (os.path.exists(place) and not place.isidentifier())
    return Path(place).resolve() if is_path and word not in ADAPTERS else None


class Finder:
    def __init__(self, project: Project) -> None:
        self.project = project
        self.sources = Sources([*project.import_roots(), *project.package_folders])

    def default_words(self) -> list[str]:
        config, root = self.project.config, self.project.root
        for path in config.paths:
            if not (root / path).exists():
                raise UsageError(f"{config.file}: paths has {path}, which does not exist. Correct or remove it.")
        return [_as_word(root / path) for path in config.paths or ["."]] if config.file else ["."]

    def own_path(self, word: str) -> Path | None:
        """As `path_in`, but it also finds the project's modules and packages by name."""
        place, function = split_target(word)
        path = path_in(word)
        if word in ADAPTERS or (path and (path.is_file() or not function)):
            return path
        is_module = all(part.isidentifier() for part in place.split("."))
        file = self.sources.module(place, self.project.import_roots()) if is_module else None
        return file.parent if file and file.name == "__init__.py" and not function else file

    def members(self, words: Iterable[str]) -> list[Member]:
        found: dict[str, Member] = {}
        for word in words:
            place, function = split_target(word)
            for member in self._named_by(word, place):
                if function and member.name not in found:
                    member.whole = False
                member = found.setdefault(member.name, member)
                member.whole |= not function
                if function:
                    member.asked_for.append(function)
                    member.leave_out.discard(top_name(function))
        return list(found.values())

    def _named_by(self, word: str, place: str) -> list[Member]:
        path = self.own_path(word)
        if path and path.is_dir():
            return list(map(self.member, self.project.files_in(path)))
        if path and path.name.endswith(SOURCE_SUFFIXES):
            return [self.member(path)]
        if path:
            raise UsageError(
                f"Could not load {word}: a target is a .py file, a notebook, a folder, a module or an adapter's name."
            )
        if os.sep in place or place.endswith(SOURCE_SUFFIXES):
            raise UsageError(f"Could not load {word}: there is no file {place}. Check the path.")
        return [Member(place)]

    def member(self, path: Path) -> Member:
        source = self.sources[path]
        member = Member(shown(path, self.project.working), source, signs=signs_in(source))
        member.leave_out = {one.alias for one in source.imports} - source.defined.keys()
        for name, (_, original) in self.sources.taken_from_others(path).items():
            member.leave_out.add(name)
            if original.startswith("_") and not name.startswith("_") and mentions(name, name_keys()):
                member.exports.append(name)
        configured = {top_name(one.subject) for one in self.project.config.functions if one.file == path}
        member.leave_out -= {*member.exports, *configured}
        return member

    def affected_by(self, words: Iterable[str]) -> list[Member]:
        """The project's files among these, and those that import them, however indirectly."""
        changed = set(filter(None, map(path_in, words)))
        everything = [member for member in self.members(self.default_words()) if member.source]
        baseline = self.project.config.baseline and (self.project.root / self.project.config.baseline).resolve()
        if changed & {self.project.config.file, baseline}:
            return everything
        return [one for one in everything if one.source and self._depends_on(one.source.path, changed)]

    def _depends_on(self, path: Path, changed: set[Path]) -> bool:
        pending, seen = [path], {path}
        while pending:
            more = self.sources.imported_by(pending.pop()) - seen
            seen |= more
            pending += more
        return any(file.is_relative_to(other) for file in seen for other in changed)


def _as_word(path: Path) -> str:
    word = shown(path.resolve())
    return f"./{word}" if word in ADAPTERS else word


def imports_of(members: Sequence[Member]) -> set[str]:
    """The modules that an environment must offer them."""
    imports = [one for member in members if member.source for one in member.source.imports if not one.level]
    named = {f"{one.module}.{one.name}" for one in imports if one.name not in ("", "*")}
    return named | {one.module for one in imports} | {member.name for member in members if not member.source}
