"""jiwer's error rates."""

from __future__ import annotations

from importlib.metadata import version

import jiwer  # noqa: F401

from ..binding import Binding
from ..wire import PLAIN_CALL
from .tables import row


def versions() -> dict[str, str]:
    return {"jiwer": version("jiwer")}


def bindings() -> list[Binding]:
    return [
        row(name, name, ("corpus", "sentence"), f"from jiwer import {name}", {}, template=name + PLAIN_CALL)
        for name in ("wer", "cer")
    ]
