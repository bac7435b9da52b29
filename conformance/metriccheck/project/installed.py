"""The public modules of an installed package that may hold metrics."""

import os
import subprocess
import sys
from functools import cache
from pathlib import Path

from ..catalogue import name_keys
from ..errors import UsageError
from ..worker.adapters import exists as is_adapter
from ..worker.reading.syntax import mentions
from .files import source_files
from .members import Member
from .signs import signs_in
from .sources import Sources

#: Prints the folders of a top-level package, without importing it.
_LOCATE = """import sys
del sys.path[0]
from importlib.util import find_spec
print(*getattr(find_spec(sys.argv[1]), "submodule_search_locations", None) or (), sep="\\n")"""


def modules_of(package: Member, python: str | None) -> list[Member]:
    """The package itself comes first, and a function is left to the shortest name that offers it."""
    folder = _folder_of(package.name, python) if package.whole and not package.source else None
    if folder is None:
        return [package]
    root = folder.parents[package.name.count(".")]
    sources, members = Sources([root], package.name.partition(".")[0]), {package.name: package}
    signs_of = cache(lambda file: signs_in(sources[file]))
    keys = set(name_keys())
    offered: set[tuple[Path, str]] = set()
    for file in _public_files(folder):
        source, taken = sources[file], sources.taken_from_others(file)
        name = _module_name(file, root)
        member = members.setdefault(name, Member(name, source, signs=signs_of(file)))
        origins = {own: (file, own) for own in source.defined}
        # A plain module imports for its own use, and a package's __init__.py for its users.
        if file.name == "__init__.py":
            public = {own: origin for own, origin in taken.items() if not own.startswith("_")}
            origins |= {
                own: (other, real)
                for own, (other, real) in public.items()
                if signs_of(other)[real] or mentions(own, keys)
            }
        fresh = {own for own, origin in origins.items() if origin not in offered}
        member.exports = sorted(fresh & taken.keys())
        if member is not package:
            member.leave_out = {*origins, *taken} - fresh
        offered.update(origins.values())
    return list(members.values())


def _public_files(folder: Path) -> list[Path]:
    """Packages first, and the outer ones before the inner."""

    def is_public(file: Path) -> bool:
        parts = file.relative_to(folder).with_suffix("").parts
        return all(part == "__init__" or (part.isidentifier() and not part.startswith("_")) for part in parts)

    files = [file for file in source_files(folder, folder, ()) if file.suffix == ".py" and is_public(file)]
    return sorted(files, key=lambda file: (file.name != "__init__.py", len(file.parts)))


def _module_name(file: Path, root: Path) -> str:
    return ".".join(file.relative_to(root).with_suffix("").parts).removesuffix(".__init__")


def _folder_of(package: str, python: str | None) -> Path | None:
    top, *rest = package.split(".")
    if is_adapter(package) or not top.isidentifier():
        return None
    command = [python or sys.executable, "-B", "-c", _LOCATE, top]
    try:
        done = subprocess.run(command, capture_output=True, text=True)
    except OSError as error:
        raise UsageError(f"Could not start {command[0]}: {error.strerror}. Check the path.") from error
    folders = (Path(line, *rest) for line in done.stdout.splitlines() if os.path.isabs(line))
    return next((folder for folder in folders if folder.is_dir()), None)
