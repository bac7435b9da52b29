"""metriccheck compare"""

from contextlib import ExitStack
from json import loads
from typing import Annotated, Any

import typer
lazy import numpy as np
lazy from rich.console import Console

from ..errors import UsageError
from ..outputs import require_safe
from . import options, several
lazy from .. import catalogue
lazy from ..core.case import Case
lazy from ..core.encoding import Array
lazy from ..files import write_json
lazy from ..libraries.comparison import compare
lazy from ..views.scoreboard import show_comparison


def command(
    metric: Annotated[str, typer.Option(metavar="NAME", help="The metric.")],
    truth: Annotated[str, typer.Option(metavar="NUMBERS", help="The targets, as 1,2,4 or as a JSON table.")],
    pred: Annotated[str, typer.Option(metavar="NUMBERS", help="The predictions.")],
    libraries: Annotated[list[str] | None, typer.Argument(help="Adapters, files or modules.")] = None,
    weight: Annotated[str | None, typer.Option(metavar="NUMBERS", help="Sample weights.")] = None,
    option: Annotated[
        list[str] | None, typer.Option(metavar="NAME=VALUE", help="An option of the metric, such as beta=2.")
    ] = None,
    workers: several.Workers = None,
    python: options.Python = None,
    requirements: options.With = None,
    timeout: options.Timeout = options.DEFAULT_TIMEOUT,
    json: options.Json = None,
) -> None:
    """Show each library's value for one input beside the exact value, and explain each difference."""
    require_safe({"--json": json}, options.files_named(libraries or (), workers or (), python))
    if not libraries and not workers:
        raise UsageError("Name the libraries, as in: metriccheck compare sklearn keras --metric mape --truth ...")
    record = catalogue.find(metric)
    settings: dict[str, Any] = {}
    for item in option or ():
        name, _, text = item.partition("=")
        settings |= {name: _numbers(text, "--option")} if "," in text else options.assignments([item], "--option")
    weights = None if weight is None else _numbers(weight, "--weight")
    read = _texts if options.take_text([record.name]) else _numbers
    case = Case(read(truth, "--truth"), read(pred, "--pred"), weights, settings)
    with ExitStack() as stack:
        openers = several.openers(libraries or [], workers, python, requirements, timeout)
        comparison = compare([stack.enter_context(opener()) for opener in openers], record, case)
    if json != "-":
        show_comparison(comparison, Console(highlight=False))
    if json:
        write_json(json, comparison.to_json())


def _texts(text: str, option: str) -> Array:
    try:
        return np.array(loads(text) if text.lstrip().startswith('["') else [text], dtype=str)
    except ValueError as error:
        raise UsageError(f'{option} {text} is no list of texts. Write one sentence, or ["a b", "c d"].') from error


def _numbers(text: str, option: str) -> Array:
    try:
        return np.array(loads(text) if text.lstrip().startswith("[") else text.split(","), dtype=float)
    except (ValueError, TypeError) as error:
        raise UsageError(f"{option} {text} is no list of numbers. Write 1,2,4 or [[1,2],[3,4]].") from error
