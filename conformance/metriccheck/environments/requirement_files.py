"""A requirements file, as pip freeze and pip-compile write it."""

import re
import sys
from pathlib import Path

from ..errors import UsageError
from .resolving import parse

_COMMENT_OR_HASH = re.compile(r"(^|\s)#.*|\s--hash[ =]\S+")
_INCLUDE = re.compile(r"(?:-r|--requirement)[ =]*(.+)")
_THE_PROJECT = re.compile(r"(?:(?:-e|--editable)[ =]*)?\./?(?:\[.*\])?")


def read_requirements(path: Path, including: tuple[Path, ...] = ()) -> list[str]:
    try:
        content = path.read_bytes()
        # Windows PowerShell writes `pip freeze > file` in UTF-16.
        text = content.decode("utf-16" if content.startswith(b"\xff\xfe") else "utf-8-sig")
    except (OSError, UnicodeError) as error:
        raise UsageError(f"Could not read {path}: {getattr(error, 'strerror', error)}. Check the file.") from error
    requirements, including = [], (*including, path.resolve())
    for line in re.sub(r"\\\r?\n", " ", text).splitlines():
        line = _COMMENT_OR_HASH.sub("", line).strip()
        if included := _INCLUDE.fullmatch(line):
            other = path.parent / included[1]
            requirements += [] if other.resolve() in including else read_requirements(other, including)
        elif _THE_PROJECT.fullmatch(line):
            print(f"{path.name}: {line} is not installed. The project is read from its source.", file=sys.stderr)
        elif line:
            requirements.append(_requirement(line, path))
    if not requirements and len(including) == 1:
        raise UsageError(f"{path} lists no requirement. Add one, such as scikit-learn==1.5.2.")
    return requirements


def _requirement(line: str, path: Path) -> str:
    if line.startswith("-"):
        option = re.split(r"[ =]", line)[0]  # The rest may hold an index's password.
        raise UsageError(
            f"{path}: the option {option} is not supported. List pins only; an index goes in uv's settings."
        )
    try:
        parse(line)
    except UsageError as error:
        raise UsageError(f"{path}: {error}") from error
    return line
