"""From the name of a target to the things in it that can be called."""

from __future__ import annotations

import os
import re
import sys
from dataclasses import dataclass, field
from importlib import metadata
from typing import Any

from . import adapters
from .binding import Binding
from .discovery import bind_named, may_be_a_metric, own_names, scoring_methods
from .guard import guard_process
from .models import bind_model
from .reading.importing import import_own_modules_from_source
from .reading.slicing import Interest
from .reading.sources import Source, open_file, open_module, open_notebook
from .reading.syntax import words_of

SOURCE_SUFFIXES = (".py", ".ipynb")


@dataclass
class Loaded:
    bindings: list[Binding]
    #: Name and reason, for what was seen and will not be checked.
    skipped: dict[str, str] = field(default_factory=dict)
    versions: dict[str, str] = field(default_factory=dict)
    #: Those of the skipped that may be metrics.
    unchecked: list[str] = field(default_factory=list)
    #: Each import of the file that fails, and its error.
    broken_imports: dict[str, str] = field(default_factory=dict)
    #: Names that the file only imports. They are checked if the request lists them under `also`.
    imported: list[str] = field(default_factory=list)


class Absent(LookupError):
    """The call names something that does not exist, as against something that is broken."""


def split_target(target: str) -> tuple[str, str | None]:
    """The file or module, and the name after its colon."""
    named = re.fullmatch(r"(.+):([\w.]+)", target)
    return (named.group(1), named.group(2)) if named else (target, None)


def load(request: dict[str, Any]) -> Loaded:
    """Puts this process under guard first. TMPDIR is its own folder, which its parent removes."""
    place, name = split_target(request["target"])
    path, is_adapter = os.path.abspath(place), adapters.exists(request["target"])
    working, roots = request.get("working") or os.getcwd(), request.get("import_roots", [])
    is_file = place.endswith(SOURCE_SUFFIXES)
    if is_file and not os.path.isfile(path):
        raise Absent(f"there is no file {place}. Check the path.")
    if not is_file and (os.sep in place or (os.path.isfile(place) and not place.isidentifier())):
        raise Absent("a target is a .py file, a notebook, a module or an adapter's name")
    project = os.path.dirname(path) if is_file else working
    # Jupyter runs a notebook in its own folder. An adapter may need a local server, as Spark's does.
    guard_process(os.environ["TMPDIR"], project if place.endswith(".ipynb") else working, project, is_adapter)
    if not is_adapter or place not in adapters.ADAPTERS:
        _extend_path([working, *roots], request.get("package_folders", []))
        import_own_modules_from_source()
    _require_versions(request.get("versions", {}))
    if is_adapter:
        adapter = adapters.load(place)
        # An adapter from another package cannot import ours, so it gives the fields as a dict.
        bindings = [Binding(**item) if isinstance(item, dict) else item for item in adapter.bindings()]
        return Loaded(bindings, versions=adapter.versions())
    # What a named function depends on must run, as for one that has a metric's name.
    named = {"".join(words_of(one.partition(".")[0])) for one in request.get("named", ())}
    interest = Interest({*request["metric_names"], *named}, name and name.partition(".")[0], bool(request.get("model")))
    if place.endswith(".ipynb"):
        source = open_notebook(path, place, request["cells"], interest)
    else:
        source = open_file(path, place, interest, roots) if is_file else _open_module(place, interest)
    broken = {name: why.reason for name, why in source.missing.items() if why.broken_import and not why.handled}
    return _only(name, source, request, broken) if name else _everything_in(source, request, broken)


def _extend_path(first: list[str], later: list[str]) -> None:
    """`later` follow what is installed, but not the folders of an editable install, which may be another checkout."""
    installed = [index for index, entry in enumerate(sys.path) if entry.endswith(("site-packages", "dist-packages"))]
    after = installed[-1] + 1 if installed else len(sys.path)
    sys.path[after:after] = later
    sys.path[:0] = first


def _only(name: str, source: Source, request: dict[str, Any], broken: dict[str, str]) -> Loaded:
    if not request.get("model") and (methods := scoring_methods(source, name)):
        return _everything_in(source, {**request, "named": methods, "only_named": True}, broken)
    try:
        return Loaded([_bind(source, name, request, asked_for=True)], broken_imports=broken)
    except LookupError as reason:
        if isinstance(reason, Absent) or request.get("model"):
            raise
        return Loaded([], {name: str(reason)}, unchecked=[name], broken_imports=broken)


def _open_module(name: str, interest: Interest) -> Source:
    try:
        return open_module(name, interest)
    except ModuleNotFoundError as error:
        if f"{name}.".startswith(f"{error.name}."):
            raise Absent(f"there is no module {error.name}. Check the name, or give a file.") from None
        raise


def _require_versions(built: dict[str, str]) -> None:
    for package, version in built.items():
        if (found := metadata.distribution(package)).version != version:
            raise Absent(
                f"{package} {found.version} in {found.locate_file('')} hides the {version} that was asked for. "
                "Take that folder out of PYTHONPATH."
            )


def _everything_in(source: Source, request: dict[str, Any], broken: dict[str, str]) -> Loaded:
    outline = source.reading.outline if source.reading else None
    defined = [*outline.functions, *outline.classes] if outline else []
    undefined = [name for name in defined if name in source.missing and not name.startswith("_")]
    loaded = Loaded([], {**broken, **source.left_out}, broken_imports=broken)
    # A function that was covered is still followed after it has moved to a module that this one imports.
    moved = [name for name in request.get("also", ()) if name in vars(source.module) or name in broken]
    named = request.get("named", [])
    found = [name for name in (*own_names(source), *undefined, *moved) if _is_wanted(name, request)]
    for name in dict.fromkeys([*found, *named]):
        try:
            if name in undefined and not source.names_a_metric(name):
                raise LookupError(source.missing[name].reason)
            loaded.bindings.append(_bind(source, name, request, asked_for=name in named))
            loaded.skipped.pop(name, None)
        except LookupError as reason:
            loaded.skipped[name] = str(reason)
    loaded.skipped = {name: why for name, why in loaded.skipped.items() if name in named or _is_wanted(name, request)}
    loaded.unchecked = [
        name for name in loaded.skipped if name in named or (name not in broken and may_be_a_metric(source, name))
    ]
    loaded.imported = [name for name in outline.imports if name not in moved] if outline else []
    return loaded


def _is_wanted(name: str, request: dict[str, Any]) -> bool:
    return not request.get("only_named") and name.partition(".")[0] not in request.get("leave_out", ())


def _bind(source: Source, name: str, request: dict[str, Any], asked_for: bool) -> Binding:
    top = name.partition(".")[0]
    if top not in vars(source.module) and top not in source.missing and not hasattr(source.module, top):
        raise Absent(f"it has no {'class or factory' if request.get('model') else 'function'} called {name}")
    if request.get("model"):
        return bind_model(source, name, request["model"])
    return bind_named(source, name, request, asked_for)
