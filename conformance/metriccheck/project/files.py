"""Which files of a folder are the project's own source."""

import math
import os
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from pathspec import GitIgnoreSpec

from ..worker.loading import SOURCE_SUFFIXES

#: Hidden folders, other people's code, and tests, whose functions are often wrong on purpose. `exclude` comes after
#: these, so "!tests/" takes one back.
USUALLY_EXCLUDED = (
    *(".*", "__pycache__/", "site-packages/", "node_modules/", "/build/", "/dist/", "/setup.py"),
    *("tests/", "test/", "test_*.py", "*_test.py", "conftest.py"),
)
#: What shows that a folder is a virtual or a conda environment.
_ENVIRONMENT_MARKS = ("pyvenv.cfg", "conda-meta")


class Patterns(NamedTuple):
    """Lines as in .gitignore, and the folder from which they count."""

    folder: Path
    spec: GitIgnoreSpec

    def excludes(self, path: Path) -> bool | None:
        """None if no line speaks of it."""
        if not path.is_relative_to(self.folder) or path == self.folder:
            return None
        return self.spec.check_file(path.relative_to(self.folder).as_posix() + "/" * path.is_dir()).include


def patterns(folder: Path, lines: Sequence[str]) -> Patterns:
    return Patterns(folder, GitIgnoreSpec.from_lines(lines))


def repository_of(path: Path) -> Path | None:
    return next((folder for folder in (path, *path.parents) if (folder / ".git").exists()), None)


def is_environment(folder: Path) -> bool:
    return any((folder / mark).exists() for mark in _ENVIRONMENT_MARKS)


def source_files(folder: Path, root: Path, exclude: Sequence[str], depth: float = math.inf) -> list[Path]:
    """A folder that is excluded itself was asked for on purpose, so the lines that exclude it do not count."""
    top = repository_of(folder) or root
    above = [parent for parent in reversed(folder.parents) if parent.is_relative_to(top)]
    ignored = [*_read(top, ".git/info/exclude"), *(one for parent in above for one in _read(parent, ".gitignore"))]
    ignored = [one for one in ignored if not one.excludes(folder)]
    own = [line for line in (*USUALLY_EXCLUDED, *exclude) if not patterns(root, [line]).excludes(folder)]
    return list(_walk(folder, ignored, patterns(root, own), depth))


def _read(folder: Path, name: str) -> list[Patterns]:
    file = folder / name
    return [patterns(folder, file.read_text("utf-8-sig", "replace").splitlines())] if file.is_file() else []


def _walk(folder: Path, ignored: Sequence[Patterns], excluded: Patterns, depth: float) -> Iterator[Path]:
    ignored = [*ignored, *_read(folder, ".gitignore")]
    with os.scandir(folder) as entries:
        # A data set may have a million files, and this asks the disk about none of them.
        wanted = [one for one in entries if (depth > 0 if one.is_dir() else one.name.endswith(SOURCE_SUFFIXES))]
    for path in sorted(Path(entry) for entry in wanted if not entry.is_symlink()):
        # The nearest .gitignore that speaks of a path decides.
        answers = (one.excludes(path) for one in reversed(ignored))
        if next((answer for answer in answers if answer is not None), False) or excluded.excludes(path):
            continue
        if not path.is_dir():
            yield path
        elif os.access(path, os.R_OK | os.X_OK) and not is_environment(path):
            yield from _walk(path, ignored, excluded, depth - 1)
