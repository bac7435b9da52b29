"""Imports the user's own modules from their source, so that no bytecode is read or left."""

from __future__ import annotations
import __future__

import ast
import contextlib
import os
import sys
from importlib.machinery import ModuleSpec, SourceFileLoader
from types import ModuleType
from typing import Any, Callable, Iterator, Sequence

from ..failures import lacks_resource
from ..guard.scopes import installed_folders
from ..guard.scratch import is_inside

_WORKER = os.path.dirname(os.path.dirname(os.path.realpath(__file__)))
#: By real path, what to do in place of running the whole file.
READERS: dict[str, Callable[[ModuleType], None]] = {}
_NOT_THE_USERS = (*installed_folders(), _WORKER)


def is_users_own(path: str) -> bool:
    return not any(is_inside(place, folder) for place in (path, os.path.realpath(path)) for folder in _NOT_THE_USERS)


def run_statement(statement: ast.stmt, path: str, namespace: dict[str, Any]) -> None:
    postponed = namespace.get("annotations") is __future__.annotations
    flags = __future__.annotations.compiler_flag if postponed else 0
    exec(compile(ast.Module([statement], []), path, "exec", flags, dont_inherit=True), namespace)


class _Loader(SourceFileLoader):
    def exec_module(self, module: ModuleType) -> None:
        if reader := READERS.get(os.path.realpath(self.path)):
            reader(module)
            return
        tree = ast.parse(self.get_data(self.path), self.path)
        module.__doc__ = ast.get_docstring(tree, clean=False)
        for statement in tree.body:
            if isinstance(statement, ast.Expr) and isinstance(statement.value, ast.Constant):
                continue
            try:
                run_statement(statement, self.path, vars(module))
            except Exception as error:
                # Saving or logging that was refused leaves nothing undefined.
                if not (isinstance(statement, (ast.Expr, ast.With)) and lacks_resource(error)):
                    raise


class _Finder:
    def find_spec(self, name: str, path: Sequence[str] | None, target: ModuleType | None = None) -> ModuleSpec | None:
        # Packages that are installed in editable mode have finders of their own, after the usual one.
        finders = [finder for finder in sys.meta_path if finder is not self and hasattr(finder, "find_spec")]
        spec = next(filter(None, (finder.find_spec(name, path, target) for finder in finders)), None)
        if (
            spec
            and type(spec.loader) is SourceFileLoader
            and (is_users_own(spec.loader.path) or os.path.realpath(spec.loader.path) in READERS)
        ):
            spec.loader = _Loader(name, spec.loader.path)
        return spec


def import_own_modules_from_source() -> None:
    sys.meta_path.insert(0, _Finder())


@contextlib.contextmanager
def own_modules_from_source() -> Iterator[None]:
    """For a process that goes on with other work."""
    sys.meta_path.insert(0, finder := _Finder())
    try:
        yield
    finally:
        sys.meta_path.remove(finder)
        READERS.clear()
