"""metriccheck check"""

from __future__ import annotations

from functools import partial
from typing import Annotated, Literal

import typer

from ..errors import UsageError
from . import options


def command(
    target: Annotated[
        str | None, typer.Argument(help="An adapter such as sklearn; a file, notebook or module; or file.py:name.")
    ] = None,
    metric: options.Metrics = None,
    model: Annotated[
        Literal["random_patches", "forest"] | None, typer.Option(help="Check a forest class or factory.")
    ] = None,
    convention: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME[=VALUE]", help="Pin the conventions intended, or 'textbook'. Any other fails."),
    ] = None,
    order: Annotated[
        Literal["truth-first", "prediction-first"] | None,
        typer.Option(help="The order of the arguments. By default their names decide."),
    ] = None,
    inputs: Annotated[
        Literal["array", "list", "series", "tensor"] | None,
        typer.Option(help="What the function takes. By default the first of these that it accepts."),
    ] = None,
    worker: Annotated[
        str | None, typer.Option("--exec", metavar="COMMAND", help="Check a worker written in any language.")
    ] = None,
    python: options.Python = None,
    seed: options.Seed = 0,
    timeout: options.Timeout = options.DEFAULT_TIMEOUT,
    fail_on: Annotated[str, typer.Option(metavar="VERDICT", help="Exit 1 at this verdict or worse.")] = "unstable",
    data: Annotated[str | None, typer.Option(metavar="FILE", help="Add this table's rows to the cases.")] = None,
    truth: Annotated[str | None, typer.Option(metavar="COLUMN", help="The targets in --data.")] = None,
    pred: Annotated[str | None, typer.Option(metavar="COLUMN", help="The predictions in --data.")] = None,
    weight: Annotated[str | None, typer.Option(metavar="COLUMN", help="The sample weights in --data.")] = None,
    json: options.Json = None,
    junit: Annotated[str | None, typer.Option(metavar="FILE", help="Write the report as JUnit XML.")] = None,
    html: options.Html = None,
    verbose: Annotated[bool, typer.Option("--verbose", "-v", help="Show every finding.")] = False,
) -> None:
    """Judge an implementation. This runs its code with your rights."""
    from rich.console import Console

    from ..engine import run_check
    from ..files import write_json, write_text
    from ..judge import Plan
    from ..report import at_least
    from ..targets import WorkerTarget
    from ..views import terminal

    at_least(fail_on, fail_on)
    pins = options.assignments(convention, "--convention") if convention else None
    if pins:
        pins.pop("textbook", None)
    own_case = None
    if data:
        from ..tables import read_case

        own_case = read_case(data, truth, pred, weight)
    plan = Plan(seed, pins, own_case)
    options.keep_hypothesis_files_away()
    if bool(target) == bool(worker):
        raise UsageError("Give either a target or --exec, as in: metriccheck check sklearn")
    command = options.words(worker) if worker else None
    open_target = partial(
        WorkerTarget, target or worker or "", python, timeout, command, order=order, model=model, container=inputs
    )
    with options.progress() as progress, open_target() as first:
        report = run_check(first, [*options.names(metric), *filter(None, [model])], plan, progress, open_target)
    if json != "-":
        terminal.show(report, Console(highlight=False), fail_on, verbose)
    if json:
        write_json(json, report.to_json())
    if junit:
        from ..views.junit import render_junit

        write_text(junit, render_junit(report, fail_on))
    if html:
        from ..views.html import render_report

        write_text(html, render_report(report))
    raise typer.Exit(int(report.fails(fail_on)))
