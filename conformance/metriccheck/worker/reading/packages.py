"""Finds the package that a file belongs to, even if its folders have no __init__.py."""

from __future__ import annotations

import re
from pathlib import Path
from typing import Sequence

_RELATIVE_IMPORT = re.compile(rb"(?m)^[ \t]*from +(\.+)[\w. ]* import\b")


def import_root(path: str, roots: Sequence[str]) -> str:
    """The folder from which the file's name as a module counts."""
    folders = list(Path(path).parents)
    needed = max(map(len, _RELATIVE_IMPORT.findall(Path(path).read_bytes())), default=0)
    depth = _past_packages(folders, 0)
    if depth >= needed:
        return str(folders[depth])
    depth = _past_packages(folders, needed)
    # The files that it imports may reach higher still.
    for higher in range(depth, len(folders)):
        if not folders[higher - 1].name.isidentifier():
            break
        if str(folders[higher]) in roots and not (folders[depth - 1] / "__init__.py").is_file():
            return str(folders[higher])
    return str(folders[depth])


def _past_packages(folders: Sequence[Path], depth: int) -> int:
    outside = (index for index in range(depth, len(folders)) if not (folders[index] / "__init__.py").is_file())
    return next(outside, len(folders) - 1)
