"""What the commands that take several libraries share."""

from __future__ import annotations

import sys
from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING, Annotated

import typer

from ..errors import UsageError
from . import options

if TYPE_CHECKING:
    from ..targets import Target

Workers = Annotated[
    list[str] | None, typer.Option("--exec", metavar="COMMAND", help="Add a worker written in any language.")
]
Requirements = Annotated[
    list[str] | None, typer.Option("--with", metavar="REQUIREMENT", help="Build one environment that has these.")
]


def openers(
    names: list[str], workers: list[str] | None, python: str | None, requirements: list[str] | None, timeout: float
) -> list[Callable[[], Target]]:
    from ..environments import environment
    from ..targets import WorkerTarget

    if python and requirements:
        raise UsageError("Give --python or --with, not both.")
    if requirements:
        python = environment(requirements, lambda text: print(text, file=sys.stderr)).python
    options.keep_hypothesis_files_away()
    return [
        *(partial(WorkerTarget, name, python, timeout) for name in dict.fromkeys(names)),
        *(partial(WorkerTarget, worker, None, timeout, options.words(worker)) for worker in workers or ()),
    ]
