"""The command line. Each command has a module, which imports what is heavy only when it runs."""

from __future__ import annotations

import importlib
import pkgutil
import signal
import sys
from typing import Annotated

import typer

from ..errors import UsageError

app = typer.Typer(no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False, rich_markup_mode=None)
for _module in pkgutil.iter_modules(__path__):
    if _command := getattr(importlib.import_module(f".{_module.name}", __name__), "command", None):
        app.command(_module.name.replace("_", "-"))(_command)


def _show_version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        print(f"metriccheck {version('metriccheck')}")
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[bool, typer.Option("--version", callback=_show_version, help="Show the version.")] = False,
) -> None:
    """Judge ML metrics and forests against exact arithmetic."""


def main() -> None:
    # Leave by way of the `with` blocks that stop the workers.
    signal.signal(signal.SIGTERM, lambda number, frame: sys.exit(128 + number))
    for stream in (sys.stdout, sys.stderr):
        stream.reconfigure(errors="backslashreplace")  # type: ignore[union-attr]
    try:
        app(prog_name="metriccheck")
    except UsageError as error:
        from ..views.text import printable

        print(f"metriccheck: {printable(str(error))}", file=sys.stderr)
        sys.exit(2)
