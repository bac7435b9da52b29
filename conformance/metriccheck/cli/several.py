"""What the commands that take several libraries share."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Annotated

import typer

from .opening import opener

if TYPE_CHECKING:
    from ..targets import Target

Workers = Annotated[
    list[str] | None, typer.Option("--exec", metavar="COMMAND", help="Add a worker written in any language.")
]


def openers(
    names: list[str], workers: list[str] | None, python: str | None, requirements: list[str] | None, timeout: float
) -> list[Callable[[], Target]]:
    return [
        *(opener(name, None, python, requirements, timeout)[0] for name in dict.fromkeys(names)),
        *(opener(None, worker, None, None, timeout)[0] for worker in dict.fromkeys(workers or ())),
    ]
