"""The line of a repository on which a finding is best shown."""

import ast
import re
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import NamedTuple

from ..targets.base import function_of
from ..worker.reading.syntax import names_in
from .files import repository_of
from .git import Revision
from .layout import shown
from .sources import SourceFile


class Place(NamedTuple):
    #: From the top of the repository.
    file: str
    line: int


class Places:
    def __init__(self, since: str | None = None) -> None:
        """A pull request shows only what stands on a line that it changes. `since` is its base."""
        self._top = repository_of(Path.cwd()) or Path.cwd()
        self._revision = Revision(Path.cwd(), since) if since else None
        self._source = cache(SourceFile.read)
        self._changed = cache(self._changed_lines)

    def of(self, file: str, subject: str, line: int | None = None) -> Place:
        path = Path(file).resolve()
        if path.is_file():
            names = function_of(subject).split(".")
            line = _in_notebook(path, names[0]) if path.suffix == ".ipynb" else self._in_file(path, names) or line
        return Place(shown(path, self._top), line or 1)

    def _changed_lines(self, path: Path) -> list[int]:
        return self._revision.changed_lines(path) if self._revision and path.is_relative_to(self._top) else []

    def _in_file(self, path: Path, names: list[str]) -> int | None:
        """Its first changed line; or else that of a helper or a constant which it uses; or else its first line."""
        source = self._source(path)
        if (statement := source.defined.get(names[0])) is None:
            return None
        methods = [one for one in ast.iter_child_nodes(statement) if isinstance(one, ast.FunctionDef)]
        statement = next((method for method in methods if method.name in names[1:]), statement)
        changed = set(self._changed(path))
        lines = (line for one in _with_what_it_uses(statement, source) for line in _lines_of(one) if line in changed)
        return next(lines, statement.lineno)


def _lines_of(statement: ast.stmt) -> range:
    return range(statement.lineno, (statement.end_lineno or statement.lineno) + 1)


def _with_what_it_uses(statement: ast.stmt, source: SourceFile) -> Iterator[ast.stmt]:
    found = [statement]
    for one in found:
        yield one
        used = (source.defined[name] for name in sorted(names_in(one) & source.defined.keys()))
        found += [other for other in used if other not in found]


def _in_notebook(path: Path, name: str) -> int | None:
    """The line of its JSON that holds the last definition."""
    lines = enumerate(path.read_text("utf-8", "replace").split("\n"), 1)
    return max((number for number, text in lines if re.search(rf"(def|class) {re.escape(name)}\b", text)), default=None)
