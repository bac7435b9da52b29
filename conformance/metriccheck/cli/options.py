"""Options and habits that several commands share."""

import contextlib
import json
import re
import shlex
import sys
from collections.abc import Callable, Iterable, Iterator
from typing import Annotated, Any, Literal

import typer
lazy from rich.console import Console
lazy from rich.progress import BarColumn, MofNCompleteColumn, Progress, SpinnerColumn, TextColumn

from ..errors import UsageError
lazy from .. import catalogue
lazy from ..core.schema import Holds
lazy from ..formulas import declared_in, load_formula
lazy from ..report import MODELS
lazy from ..views.text import printable

Metrics = Annotated[
    list[str] | None,
    typer.Option("--metric", metavar="NAME[,NAME]", help="Only these metrics.", show_default=False),
]
Against = Annotated[
    list[str] | None,
    typer.Option(metavar="FILE.py:NAME", help="Take this NumPy formula as the metric.", show_default=False),
]
Seed = Annotated[int, typer.Option(min=0, metavar="N", help="Chooses the generated cases.")]
Timeout = Annotated[float, typer.Option(min=0.01, metavar="SECONDS", help="The longest that one call may take.")]
Json = Annotated[str | None, typer.Option("--json", metavar="FILE|-", help="Write the report as JSON.")]
Html = Annotated[str | None, typer.Option(metavar="FILE", help="Write the report as one HTML page.")]
Python = Annotated[str | None, typer.Option(metavar="PATH", help="Run the target with this Python.")]
With = Annotated[
    list[str] | None,
    typer.Option("--with", metavar="REQUIREMENT", help="Run the target in an environment built with this."),
]
Markdown = Annotated[str | None, typer.Option(metavar="FILE|-", help="Write the report as Markdown.")]
Model = Annotated[Literal["random_patches", "forest"] | None, typer.Option(help="Check a forest class or factory.")]
Order = Annotated[
    Literal["truth-first", "prediction-first"] | None,
    typer.Option(help="The order of the arguments. By default their names decide."),
]
Inputs = Annotated[
    Literal["array", "list", "series", "tensor"] | None,
    typer.Option(help="What the function takes. By default the first of these that it accepts."),
]
Exec = Annotated[str | None, typer.Option("--exec", metavar="COMMAND", help="Check a worker written in any language.")]
Verbose = Annotated[bool, typer.Option("--verbose", "-v", help="Show everything that was found.")]
Truth = Annotated[str | None, typer.Option(metavar="COLUMN", help="The targets in --data.")]
Pred = Annotated[str | None, typer.Option(metavar="COLUMN", help="The predictions in --data.")]
Weight = Annotated[str | None, typer.Option(metavar="COLUMN", help="The sample weights in --data.")]
NoConfig = Annotated[bool, typer.Option("--no-config", help="Do not read [tool.metriccheck].")]
DEFAULT_TIMEOUT = 20.0


def names(values: list[str] | None) -> list[str]:
    return [name.strip() for value in values or () for name in value.split(",") if name.strip()]


def selected(metrics: list[str] | None, model: str | None = None, against: list[str] | None = None) -> list[str]:
    """The catalogue's own names for the metrics, models and formulas asked for. The formulas join the catalogue."""
    for reference in against or ():
        if ":" not in reference:
            raise UsageError(f"--against {reference} names no formula. Write it as in formulas.py:nrmse.")
    asked = (*names(metrics), *(against or ()), *filter(None, [model]))
    return [name if name in MODELS else _metric_name(name) for name in asked]


def take_text(names: list[str]) -> bool:
    """Whether metrics were asked for, and all of them are computed on text."""
    metrics = list(map(catalogue.named, names))
    return bool(metrics) and all(metric and metric.family.schema.truth.holds is Holds.TEXT for metric in metrics)


def _metric_name(name: str) -> str:
    if ":" not in name:
        return catalogue.find(name).name

    catalogue.add([formula := load_formula(name)])
    return formula.name


def use_formulas_in(target: str | None) -> None:
    """Those that the target's own file declares."""
    catalogue.add(declared_in(target or ""))


def words(command: str) -> list[str]:
    try:
        return shlex.split(command)
    except ValueError as error:
        raise UsageError(f"Could not read the command {command!r}: {error}. Check its quotes.") from error


def assignments(values: list[str], option: str) -> dict[str, Any]:
    """NAME=VALUE pairs. A bare NAME is true."""
    pairs = {}
    # A comma within brackets belongs to a list, as in quantiles=[0.1,0.9].
    items = (item.strip() for value in values for item in re.split(r",(?![^\[]*\])", value))
    for item in filter(None, items):
        name, equals, text = item.partition("=")
        if not name or (equals and not text):
            raise UsageError(f"{option} {item} is incomplete. Write NAME=VALUE.")
        try:
            pairs[name] = json.loads(text.lower().replace("nan", "NaN") if equals else "true")
        except ValueError:
            pairs[name] = text
    return pairs


def arguments(values: list[str]) -> dict[str, Any]:
    """NAME=VALUE pairs. A value is JSON or a Python constant, and otherwise text."""
    pairs, constants = {}, {"True": True, "False": False, "None": None}
    for item in values:
        name, equals, text = item.partition("=")
        if not (name.isidentifier() and equals):
            raise UsageError(f"--arg {item} is incomplete. Write NAME=VALUE.")
        try:
            pairs[name] = json.loads(text)
        except ValueError:
            pairs[name] = constants.get(text, text)
    return pairs


def files_named(targets: Iterable[str | None], commands: Iterable[str | None] = (), *more: str | None) -> list[str]:
    """The files that these targets and workers' commands may read, so that no output takes their place."""
    files = [part for target in filter(None, targets) for part in (target, target.rpartition(":")[0])]
    return [*files, *(word for command in filter(None, commands) for word in words(command)), *filter(None, more)]


@contextlib.contextmanager
def progress() -> Iterator[Callable[[int, int, str], None]]:
    """A bar on a terminal, and nothing in a log."""
    if not sys.stderr.isatty():
        yield lambda done, total, name: None
        return

    columns = (
        SpinnerColumn(),
        BarColumn(),
        MofNCompleteColumn(),
        TextColumn("{task.description}", markup=False),
    )
    with Progress(*columns, console=Console(stderr=True), transient=True) as bar:
        task = bar.add_task("starting", total=None)
        yield lambda done, total, name: bar.update(task, completed=done, total=total, description=printable(name))
