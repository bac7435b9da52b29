"""Opens a user's file, notebook or module."""

from __future__ import annotations

import ast
import contextlib
import importlib
import importlib.util
import os
import re
import sys
import tempfile
from dataclasses import dataclass, field
from importlib.machinery import ModuleSpec
from types import ModuleType
from typing import Sequence

from ..failures import Missing, describe_error, lacks_resource
from . import importing
from .evidence import remember_source
from .packages import import_root
from .running import Reading
from .slicing import Interest
from .steps import steps_of
from .syntax import DEFINITIONS, mentions

#: The module of a notebook, or of a file that is in no package.
_LOOSE = "metriccheck_target"
#: IPython's commands that bring in names from elsewhere.
_BRINGS_NAMES = re.compile(r"run_(?:line|cell)_magic\('(run|pylab|store|load|cython)'")


@dataclass
class Source:
    module: ModuleType
    interest: Interest
    #: A statement that defines `{name}` for a reproducer. Empty if that would run the file's work too.
    opener: str = ""
    #: Otherwise a reproducer has these statements, and then the definitions that it needs.
    preamble: str = ""
    reading: Reading | None = None
    #: Names that could not be defined. "*" stands for any other name.
    missing: dict[str, Missing] = field(default_factory=dict)
    #: Definitions that are in the file but not in the module, and why.
    left_out: dict[str, str] = field(default_factory=dict)

    def names_a_metric(self, name: str) -> bool:
        return mentions(name, self.interest.metric_names)

    def setup(self, name: str) -> str:
        if self.opener or not self.reading:
            return self.opener.replace("{name}", name)
        return _program(self.preamble, self.reading.code(name))


def open_module(name: str, interest: Interest) -> Source:
    """An installed library is imported as usual, and the user's own module is read as its file is."""
    path = _file_of(name)
    if path and path.endswith(".py") and importing.is_users_own(path):
        return _open_in_package(path, name, "", interest)
    return Source(importlib.import_module(name), interest, f"from {name} import {{name}}")


def open_file(path: str, shown: str, interest: Interest, roots: Sequence[str] = ()) -> Source:
    """`shown` is the path as the user wrote it. `roots` are the folders from which the project's imports start."""
    folder = import_root(path, roots)
    parts = os.path.relpath(path, folder)[: -len(".py")].split(os.sep)
    if len(parts) > 1 and all(part.isidentifier() for part in parts):
        # Relative imports need the file to be loaded as part of its package.
        sys.path.insert(0, folder)
        root = os.path.normpath(os.path.join(shown, *[os.pardir] * len(parts)))
        name = ".".join(parts[:-1] if parts[-1] == "__init__" else parts)
        return _open_in_package(path, name, _on_path(root), interest)
    source = _read_file(path, interest)
    _run_loose(source, path, shown)
    if not _has_work_or_faults(source):
        source.opener = f"from runpy import run_path\n{{name}} = run_path({shown!r})['{{name}}']"
    return source


def open_notebook(path: str, shown: str, cells: Sequence[str], interest: Interest) -> Source:
    """`cells` are plain Python, as IPython's transformer leaves them."""
    texts = {f"{path}, cell {number}": cell for number, cell in enumerate(cells, 1)}
    trees, unparsed = {}, {}
    for number, (name, text) in enumerate(texts.items(), 1):
        try:
            trees[name] = ast.parse(text, name)
            _settle_main_guards(trees[name], is_main=True)
        except SyntaxError:
            unparsed.update(dict.fromkeys(re.findall(r"(?m)^\s*(?:def|class) (\w+)", text), number))
    source = _prepared(texts, trees, interest)
    _run_loose(source, path, shown)
    for name, number in unparsed.items():
        problem = f"code cell {number} has a syntax error"
        if name in vars(source.module):
            source.left_out[f"another {name}"] = problem
        else:
            source.left_out[name], source.missing[name] = problem, Missing(problem)
    if command := _BRINGS_NAMES.search("\n".join(cells)):
        source.missing.setdefault("*", Missing(f"it may come from %{command.group(1)}, which is not run"))
    return source


def _file_of(module: str) -> str | None:
    """Found without importing any of its packages."""
    top, *rest = module.split(".")
    spec = importlib.util.find_spec(top)
    if not spec or not rest:
        return spec.origin if spec else None
    stems = [os.path.join(folder, *rest) for folder in spec.submodule_search_locations or ()]
    files = (file for stem in stems for file in (os.path.join(stem, "__init__.py"), f"{stem}.py"))
    return next(filter(os.path.isfile, files), None)


def _is_main_guard(statement: ast.If) -> bool:
    test = statement.test
    if not isinstance(test, ast.Compare) or not isinstance(test.ops[0], ast.Eq):
        return False
    sides = {getattr(side, "id", None) or getattr(side, "value", None) for side in (test.left, *test.comparators)}
    return sides == {"__name__", "__main__"}


def _settle_main_guards(tree: ast.Module, is_main: bool) -> list[ast.stmt]:
    """Replaces each `if __name__ == "__main__"` by the branch that runs, and returns the other branches."""
    statements, tree.body, others = tree.body, [], []
    for node in statements:
        if isinstance(node, ast.If) and _is_main_guard(node):
            tree.body += node.body if is_main else node.orelse
            others += node.orelse if is_main else node.body
        else:
            tree.body.append(node)
    return others


def _read_file(path: str, interest: Interest) -> Source:
    with open(path, "rb") as file:
        text = importlib.util.decode_source(file.read())
    tree = ast.parse(text, path)
    as_script = _settle_main_guards(tree, is_main=False)
    source = _prepared({path: text}, {path: tree}, interest)
    for step in steps_of(as_script):
        for name in step.binds:
            source.missing[name] = Missing("it is set only when the file is run as a script")
            if isinstance(step.node, DEFINITIONS):
                source.left_out[name] = source.missing[name].reason
    return source


def _prepared(texts: dict[str, str], trees: dict[str, ast.Module], interest: Interest) -> Source:
    reading = Reading(texts, trees, interest)
    for name, tree in trees.items():
        remember_source(name, tree, reading.outline)
    return Source(ModuleType(_LOOSE), interest, reading=reading)


def _run(source: Source, module: ModuleType) -> None:
    assert source.reading
    source.module = module
    source.reading.run_in(module)
    absent = {**source.missing, **source.reading.missing}
    source.missing = {name: why for name, why in absent.items() if name not in vars(module)}


def _run_loose(source: Source, path: str, shown: str) -> None:
    assert source.reading
    # Its neighbours are importable, as when it is run as a script.
    sys.path.insert(0, os.path.dirname(path))
    sys.modules[_LOOSE] = source.module
    source.module.__file__ = path
    _run(source, source.module)
    source.preamble = f"{_on_path(os.path.dirname(shown) or '.')}__file__ = {shown!r}\n"
    # A child process, such as joblib's, imports the definitions under this module's name.
    if not source.interest.nothing_else:
        sys.path.append(folder := tempfile.mkdtemp())
        with contextlib.suppress(OSError), open(os.path.join(folder, f"{_LOOSE}.py"), "w", encoding="utf-8") as file:
            file.write(_program(f"__file__ = {path!r}\n", source.reading.code()))


def _open_in_package(path: str, name: str, on_path: str, interest: Interest) -> Source:
    source = _read_file(path, interest)
    # Its package may import it too, and must not run its work either.
    importing.READERS[os.path.realpath(path)] = lambda module: _run(source, module)
    parts, broken = name.split("."), {}
    for package in (".".join(parts[:depth]) for depth in range(1, len(parts))):
        try:
            importlib.import_module(package)
        except (Exception, SystemExit) as error:
            broken[package] = Missing(describe_error(error), isinstance(error, Exception) and not lacks_resource(error))
            sys.modules[package] = _empty_package(package)
    importlib.import_module(name)
    source.missing.update({f"the package {package}": why for package, why in broken.items()})
    if _has_work_or_faults(source):
        source.preamble = f"{on_path}__package__, __file__ = {source.module.__package__!r}, {path!r}\n"
    else:
        source.opener = f"{on_path}from {name} import {{name}}"
    return source


def _empty_package(name: str) -> ModuleType:
    """Stands in for one whose __init__.py fails, so that the file's own functions can still be checked."""
    spec: ModuleSpec | None = importlib.util.find_spec(name)
    assert spec is not None
    return importlib.util.module_from_spec(spec)


def _has_work_or_faults(source: Source) -> bool:
    assert source.reading
    return source.reading.leaves_out_work or any(why.broken_import for why in source.missing.values())


def _on_path(folder: str) -> str:
    return f"import sys\nsys.path.insert(0, {folder!r})\n"


def _program(preamble: str, code: str) -> str:
    """Python takes `from __future__` at the top only."""
    lines = code.splitlines()
    futures = [line for line in lines if line.startswith("from __future__ ")]
    return "\n".join([*futures, *preamble.splitlines(), *(line for line in lines if line not in futures)])
