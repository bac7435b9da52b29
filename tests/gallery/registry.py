"""The lists of faulty and right functions.

Every note, verdict and trigger is model-labelled, following the verdict contract. A faulty function's verdict
is the worst that it deserves, and its trigger is one kind of input that shows the fault. A right function has
neither: it is right on ordinary input under the convention in its note, so it is never `wrong` or `unstable`,
though one that does not convert its arguments may be `fragile`.
"""

import importlib
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Entry:
    function: Callable
    metric: str
    note: str
    verdict: str | None = None
    trigger: str | None = None


FAULTY: list[Entry] = []
RIGHT: list[Entry] = []


def _record(into, *labels):
    def decorate(function):
        into.append(Entry(function, *labels))
        return function

    return decorate


def faulty(metric, note, verdict="wrong", trigger="ordinary"):
    return _record(FAULTY, metric, note, verdict, trigger)


def right(metric, note):
    return _record(RIGHT, metric, note)


def entries():
    """Import every gallery module and return (FAULTY, RIGHT)."""
    for pattern in ("faulty_*.py", "right_*.py"):
        for path in sorted(Path(__file__).parent.glob(pattern)):
            importlib.import_module(f"{__package__}.{path.stem}")
    return FAULTY, RIGHT
