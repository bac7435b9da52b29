"""Loads a user's file, notebook or module."""

from __future__ import annotations

import ast
import contextlib
import importlib
import importlib.util
import json
import os
import re
import sys
from dataclasses import dataclass, field
from types import ModuleType

from .binding import describe_error

_DEFINITIONS = (ast.FunctionDef, ast.ClassDef)
_IMPORTS = (ast.Import, ast.ImportFrom)
#: Calls that an assignment may make and still be a constant or a definition.
_HARMLESS_CALLS = {
    "finfo",
    "float",
    "int",
    "float32",
    "float64",
    "partial",
    "log",
    "sqrt",
    "epsilon",
    "array",
    "tensor",
}


@dataclass
class Source:
    module: ModuleType
    #: A statement that defines `{name}` for a reproducer, or else all the code that was run.
    opener: str = ""
    code: str = ""
    #: Names that could not be defined, and why.
    missing: dict[str, str] = field(default_factory=dict)

    def setup(self, name: str) -> str:
        return self.code or self.opener.replace("{name}", name)


def open_source(source: str) -> Source:
    if not source.endswith((".py", ".ipynb")):
        if os.sep in source or (os.path.isfile(source) and not source.isidentifier()):
            raise LookupError("a target is a .py file, a notebook, a module or an adapter's name")
        return Source(importlib.import_module(source), f"from {source} import {{name}}")
    with open(source, "rb") as file:
        content = file.read()
    # Its neighbours are importable, as when it is run as a script.
    sys.path.insert(0, os.path.dirname(os.path.abspath(source)))
    if source.endswith(".ipynb"):
        return _definitions(_notebook_cells(content), source)
    try:
        return _import_file(source)
    except SyntaxError:
        raise
    except (Exception, SystemExit):
        # A script that needs its data or its arguments still has definitions to check.
        return _definitions([importlib.util.decode_source(content)], source)


def _import_file(path: str) -> Source:
    folder, parts = os.path.dirname(os.path.abspath(path)), [os.path.basename(path)[: -len(".py")]]
    while os.path.isfile(os.path.join(folder, "__init__.py")):
        folder, package = os.path.split(folder)
        parts.insert(0, package)
    if len(parts) > 1 and all(part.isidentifier() for part in parts):
        # Relative imports need the file to be loaded as part of its package.
        sys.path[0] = folder
        name = ".".join(parts[:-1] if parts[-1] == "__init__" else parts)
        opener = f"import sys\nsys.path.insert(0, {os.path.relpath(folder)!r})\nfrom {name} import {{name}}"
        return Source(importlib.import_module(name), opener)
    spec = importlib.util.spec_from_file_location("metriccheck_target", path)
    assert spec is not None and spec.loader is not None
    module = sys.modules[spec.name] = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return Source(module, f"from runpy import run_path\n{{name}} = run_path({path!r})['{{name}}']")


def _notebook_cells(content: bytes) -> list[str]:
    try:
        cells = ["".join(cell["source"]) for cell in json.loads(content)["cells"] if cell["cell_type"] == "code"]
    except (ValueError, KeyError, TypeError):
        raise ValueError("it is not a Jupyter notebook in format 4; open it in Jupyter and save it again") from None
    return cells


def _parse(cell: str) -> tuple[str, list[ast.stmt]]:
    without_magics = re.sub(r"(?m)^([ \t]*)(?:\w+ *= *)?[%!].*$|^\??[\w.]+\?*$", r"\1pass", cell)
    for text in (cell, without_magics):
        with contextlib.suppress(SyntaxError):
            return text, ast.parse(text).body
    return cell, []


def _is_definition(statement: ast.stmt) -> bool:
    if isinstance(statement, _DEFINITIONS + _IMPORTS):
        return True
    if isinstance(statement, ast.Try):
        return all(isinstance(inner, _IMPORTS) for inner in statement.body)
    if not isinstance(statement, (ast.Assign, ast.AnnAssign)) or statement.value is None:
        return False
    calls = [node.func for node in ast.walk(statement.value) if isinstance(node, ast.Call)]
    called = {getattr(call, "attr", getattr(call, "id", "")) for call in calls}
    return isinstance(statement.value, ast.Lambda) or called <= _HARMLESS_CALLS


def _names_defined(statement: ast.stmt) -> list[str]:
    if isinstance(statement, _DEFINITIONS):
        return [statement.name]
    if isinstance(statement, _IMPORTS):
        return [(alias.asname or alias.name).partition(".")[0] for alias in statement.names]
    return [node.id for node in ast.walk(statement) if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store)]


def _definitions(cells: list[str], path: str) -> Source:
    """Runs the imports, definitions and constants, and nothing else."""
    source = Source(ModuleType("metriccheck_target"))
    sys.modules[source.module.__name__] = source.module
    kept = []
    for cell in cells:
        text, statements = _parse(cell)
        if not statements:
            source.missing.update(dict.fromkeys(re.findall(r"(?m)^def (\w+)", cell), "its cell has a syntax error"))
        for statement in statements:
            problem = "it is set by code that is not a definition, which is not run"
            if _is_definition(statement):
                try:
                    exec(compile(ast.Module([statement], []), path, "exec"), vars(source.module))
                except Exception as error:
                    problem = describe_error(error)
                else:
                    parts = [*getattr(statement, "decorator_list", []), statement]
                    kept.append("\n@".join(["", *(ast.get_source_segment(text, p) or "" for p in parts[:-1])]).strip())
                    kept.append(ast.get_source_segment(text, statement) or "")
                    continue
            source.missing.update(dict.fromkeys(_names_defined(statement), problem))
    source.missing = {name: why for name, why in source.missing.items() if not hasattr(source.module, name)}
    source.code = "\n".join(filter(None, kept))
    return source
