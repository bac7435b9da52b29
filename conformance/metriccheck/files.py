"""Writing what users keep, and reading it back."""

import json
import os
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

from .errors import UsageError


def write_text(path: str | Path, text: str) -> None:
    """The old file stays whole until the new one is. "-" is standard output."""
    if str(path) == "-":
        sys.stdout.write(text)
        return
    final = Path(path)
    try:
        if final.exists() and not final.is_file():
            final.write_text(text, encoding="utf-8")  # A pipe or a device cannot be replaced.
            return
        final = final.resolve()
        partial = final.with_name(f".{final.name}.{os.getpid()}.partial")
        try:
            final.parent.mkdir(parents=True, exist_ok=True)
            partial.write_text(text, encoding="utf-8")
            partial.replace(final)
        finally:
            partial.unlink(missing_ok=True)
    except OSError as error:
        raise UsageError(f"Could not write {path}: {error.strerror}. Choose another place.") from error


def write_json(path: str | Path, record: Any) -> None:
    write_text(path, json.dumps(record, indent=1, allow_nan=False) + "\n")


def read_json[Read](path: str | Path, build: Callable[[Any], Read], what: str, advice: str) -> Read:
    """`build` makes a `what` of the file's record, and may raise as it likes if that has another shape."""
    try:
        return build(json.loads(Path(path).read_bytes()))
    except OSError as error:
        raise UsageError(f"Could not read {path}: {error.strerror}. Check the path.") from error
    except UsageError as error:
        raise UsageError(f"Could not read {path}: {error}") from error
    except (ValueError, KeyError, TypeError, AttributeError, RecursionError) as error:
        reason = f"{type(error).__name__}: {error}"
        raise UsageError(f"{path} is not a {what}, or is damaged ({reason}). {advice}") from error
