"""No output option may destroy an input, a source file or another output."""

import os
from collections.abc import Iterable, Mapping
from pathlib import Path

from .errors import UsageError

#: No command writes these, so one that is named as an output is a slip, as in `--json a.py b.py`.
_SOURCES_AND_DATA = {
    *(".py", ".pyi", ".pyx", ".ipynb", ".r", ".rmd", ".qmd", ".js", ".mjs", ".ts", ".jl", ".m", ".sh", ".sql"),
    *(".c", ".cc", ".cpp", ".h", ".cu", ".rs", ".go", ".java", ".scala", ".toml", ".cfg", ".ini", ".yaml", ".yml"),
    *(".csv", ".tsv", ".parquet", ".feather", ".xlsx", ".jsonl", ".npy", ".npz", ".pkl", ".pt", ".db", ".sqlite"),
}
#: How a script and a baseline begin, and what every page of ours has in its title.
_SCRIPT, _BASELINE, _OWN_PAGE = b"#!", b'{"baseline":', " · metriccheck</title>".encode()
_HEAD_BYTES = 2000


def require_safe(
    outputs: Mapping[str, str | None], inputs: Iterable[str | None] = (), baseline_option: str | None = None
) -> None:
    """`outputs` has each option's path. Only `baseline_option` may replace a baseline."""
    taken = [(path, "an input of this command") for path in inputs if path and path != "-"]
    for option, path in outputs.items():
        if not path:
            continue
        clash = next((what for other, what in taken if _same_file(path, other)), None)
        if what := clash or _precious(path, option == baseline_option):
            place = "standard output" if path == "-" else path
            raise UsageError(f"{option} would overwrite {place}, which is {what}. Choose another file.")
        taken.append((path, f"where {option} writes"))


def require_own_pages(paths: Iterable[Path]) -> None:
    """For files whose names the user did not choose."""
    for path in paths:
        if path.is_file() and _OWN_PAGE not in _head(path):
            raise UsageError(f"--html would overwrite {path}, which metriccheck did not write. Choose another folder.")


def _same_file(first: str, second: str) -> bool:
    if "-" in (first, second):
        return first == second
    if os.path.exists(first) and os.path.exists(second):
        return os.path.isfile(first) and os.path.samefile(first, second)
    return os.path.normcase(os.path.realpath(first)) == os.path.normcase(os.path.realpath(second))


def _precious(path: str, may_be_baseline: bool) -> str | None:
    if path == "-" or not os.path.isfile(path):
        return None
    head = _head(Path(path))
    if {Path(name).suffix.lower() for name in (path, os.path.realpath(path))} & _SOURCES_AND_DATA:
        return "a source or data file"
    if head.startswith(_SCRIPT):
        return "a script"
    return "a baseline" if b"".join(head.split()).startswith(_BASELINE) and not may_be_baseline else None


def _head(path: Path) -> bytes:
    with path.open("rb") as file:
        return file.read(_HEAD_BYTES)
