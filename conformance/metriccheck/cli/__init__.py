"""The command line. Each command has a module, which imports what is heavy lazily."""

import os
import signal
import sys
from typing import Annotated, NoReturn
lazy from importlib.metadata import version

import typer

from ..errors import UsageError
from . import check, compare, diff, explain, export, history, init, replay, score, scoreboard, selftest
lazy from ..views.text import printable

app = typer.Typer(no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False, rich_markup_mode=None)
for _module in (check, compare, diff, explain, export, history, init, replay, score, scoreboard, selftest):
    app.command(_module.__name__.rpartition(".")[2])(_module.command)


def _show_version(asked: bool) -> None:
    if asked:
        print(f"metriccheck {version('metriccheck')}")
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[bool, typer.Option("--version", callback=_show_version, help="Show the version.")] = False,
) -> None:
    """Judge ML metrics and forests against exact arithmetic."""


def _leave(message: str, status: int) -> NoReturn:
    print(f"metriccheck: {printable(message)}", file=sys.stderr)
    sys.exit(status)


def main() -> None:
    for number in (signal.SIGINT, signal.SIGTERM):
        # Leave by way of the `with` blocks that stop the workers.
        signal.signal(number, lambda number, frame: _leave("The run was stopped before it finished.", 128 + number))
    for stream in (sys.stdout, sys.stderr):
        stream.reconfigure(errors="backslashreplace")  # type: ignore[union-attr]
    try:
        try:
            app(prog_name="metriccheck")
        finally:
            sys.stdout.flush()
    except UsageError as error:
        _leave(str(error), 2)
    except OSError as error:
        # Python would try the unwritten output again as it exits.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        _leave(f"The run could not finish: {error}. Put that right, and run it again.", 2)
    except Exception:
        # Python's own status would be 1, which means a finding.
        sys.excepthook(*sys.exc_info())
        _leave("The run could not finish, through a fault of metriccheck's own. Please report the text above.", 2)
