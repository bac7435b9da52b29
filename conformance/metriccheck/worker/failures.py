"""Tells a failure of the code from a failure of its surroundings, for which it is never blamed."""

from __future__ import annotations

import re
import subprocess
from typing import Iterator, NamedTuple

#: Compiled libraries put the system's refusal into an exception of their own.
_DENIED = re.compile(r"permission denied|os error 13|cannot be opened|a check may not", re.IGNORECASE)
#: Every database driver has these, under PEP 249.
_DATABASE_ERRORS = ("OperationalError", "DatabaseError")


class Missing(NamedTuple):
    """Why a name of the user's file is undefined."""

    reason: str
    #: An import is to blame, which is the file's own fault. Anything else comes of running only a part of it.
    broken_import: bool = False
    #: The file expects that this import may fail.
    handled: bool = False


def describe_error(error: BaseException) -> str:
    return f"{type(error).__name__}: {error}"[:500]


def exception_in(message: str) -> str:
    """The exception's name, from what `describe_error` gave."""
    return message.partition(":")[0]


def _chain(error: BaseException | None) -> Iterator[BaseException]:
    seen: list[BaseException] = []
    while error is not None and error not in seen:
        seen.append(error)
        yield error
        error = error.__cause__


def lacks_resource(error: BaseException) -> bool:
    """It came of a file, a database, a connection or another program, which a check refuses or cannot provide."""
    return any(
        isinstance(link, (OSError, subprocess.CalledProcessError))
        or type(link).__name__ in _DATABASE_ERRORS
        or _DENIED.search(str(link))
        for link in _chain(error)
    )


def undefined_name(error: BaseException) -> str | None:
    found = re.match(r"name '(\w+)' is not defined", str(error)) if isinstance(error, NameError) else None
    return found.group(1) if found else None
