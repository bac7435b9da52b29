"""What a file defines and imports, read without running it."""

import ast
import contextlib
import warnings
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from ..errors import UsageError
from ..targets.notebooks import code_cells
from ..worker.reading.evidence import Outline
from ..worker.reading.syntax import DEFINITIONS, IMPORTS, imported, in_scope, targets


class Import(NamedTuple):
    #: How many dots it starts with.
    level: int
    module: str
    #: What is taken from the module: a name, "*", or "" for the module itself.
    name: str
    alias: str


@dataclass
class SourceFile:
    path: Path
    trees: list[ast.Module] = field(default_factory=list)
    #: Some or all of it could not be parsed here. The project's own Python may be newer.
    unreadable: bool = False

    @classmethod
    def read(cls, path: Path) -> SourceFile:
        source = cls(path)
        try:
            texts: Sequence[str | bytes] = code_cells(str(path)) if path.suffix == ".ipynb" else [path.read_bytes()]
        except OSError, UsageError:
            return cls(path, unreadable=True)
        for text in texts:
            with contextlib.suppress(SyntaxError, ValueError, RecursionError), warnings.catch_warnings(action="ignore"):
                source.trees.append(ast.parse(text))
                continue
            # A notebook's scraps are often no Python, and hide nothing unless they define something.
            source.unreadable |= isinstance(text, bytes) or "def " in text
        return source

    @cached_property
    def outline(self) -> Outline:
        return Outline(self.trees)

    @cached_property
    def defined(self) -> dict[str, ast.stmt]:
        """Each name that it defines or assigns, and the statement. `rmse = rmse(y, p)` does not hide a function."""
        statements = [node for tree in self.trees for node in in_scope(tree)]
        assignments = [node for node in statements if isinstance(node, (ast.Assign, ast.AnnAssign))]
        assigned = {one.id: node for node in assignments for one in targets(node) if isinstance(one, ast.Name)}
        return {**assigned, **{node.name: node for node in statements if isinstance(node, DEFINITIONS)}}

    @cached_property
    def imports(self) -> list[Import]:
        """Those inside functions too."""
        return [one for tree in self.trees for node in ast.walk(tree) if isinstance(node, IMPORTS) for one in _of(node)]


def _of(statement: ast.Import | ast.ImportFrom) -> Iterator[Import]:
    if isinstance(statement, ast.Import):
        return (Import(0, module, "", alias) for alias, module in imported(statement).items())
    module = statement.module or ""
    return (Import(statement.level, module, one.name, one.asname or one.name) for one in statement.names)


class Sources:
    """The files that imports lead to from these folders. Each is read once."""

    def __init__(self, roots: Sequence[Path], package: str | None = None) -> None:
        """With `package`, imports of any other are not followed."""
        self._roots, self._package = roots, package
        self._read: dict[Path, SourceFile] = {}
        self._taken: dict[Path, dict[str, tuple[Path, str]]] = {}

    def __getitem__(self, path: Path) -> SourceFile:
        if path not in self._read:
            self._read[path] = SourceFile.read(path)
        return self._read[path]

    def module(self, name: str, roots: Sequence[Path] | None = None) -> Path | None:
        stems = (root.joinpath(*name.split(".")) for root in roots or self._roots)
        files = (file for stem in stems for file in (stem / "__init__.py", stem.parent / f"{stem.name}.py"))
        return next((file for file in files if file.is_file()), None)

    def _resolved(self, path: Path, level: int, module: str) -> Path | None:
        if level:
            return self.module(module, path.parents[level - 1 : level]) if level <= len(path.parents) else None
        if self._package and module.partition(".")[0] != self._package:
            return None
        is_script = not (path.parent / "__init__.py").exists()
        return self.module(module, [path.parent, *self._roots] if is_script else self._roots)

    def imported_by(self, path: Path) -> set[Path]:
        modules = {(one.level, name) for one in self[path].imports for name in (one.module, f"{one.module}.{one.name}")}
        return set(filter(None, (self._resolved(path, level, name) for level, name in modules)))

    def taken_from_others(self, path: Path) -> dict[str, tuple[Path, str]]:
        """Each name that it imports from another file, with the file that defines it and its name there."""
        if path in self._taken:
            return self._taken[path]
        # As in Python, a file that is reached again through a circle of imports offers what it has so far.
        origins = self._taken[path] = {}
        for one in self[path].imports:
            if one.name and (other := self._resolved(path, one.level, one.module)):
                found = self._origins(other, one)
                origins |= {name: origin for name, origin in found.items() if name not in self[path].defined}
        return origins

    def _origins(self, module: Path, taken: Import) -> dict[str, tuple[Path, str]]:
        if taken.name in self[module].defined:
            return {taken.alias: (module, taken.name)}
        passed_on = self.taken_from_others(module)
        if taken.name != "*":
            return {taken.alias: passed_on[taken.name]} if taken.name in passed_on else {}
        offered = {**passed_on, **{name: (module, name) for name in self[module].defined}}
        return {name: origin for name, origin in offered.items() if not name.startswith("_")}
