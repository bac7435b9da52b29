"""metriccheck check"""

from __future__ import annotations

from typing import Annotated

import typer

from ..errors import UsageError
from . import options
from .opening import opener
from .score import Decimal, Encoding


def command(
    target: Annotated[
        str | None, typer.Argument(help="An adapter such as sklearn; a file, notebook or module; or file.py:name.")
    ] = None,
    metric: options.Metrics = None,
    model: options.Model = None,
    convention: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME[=VALUE]", help="Pin the conventions intended, or 'textbook'. Any other fails."),
    ] = None,
    order: options.Order = None,
    inputs: options.Inputs = None,
    worker: options.Exec = None,
    python: options.Python = None,
    requirements: options.With = None,
    seed: options.Seed = 0,
    timeout: options.Timeout = options.DEFAULT_TIMEOUT,
    fail_on: Annotated[str, typer.Option(metavar="VERDICT", help="Exit 1 at this verdict or worse.")] = "unstable",
    baseline: Annotated[
        str | None, typer.Option(metavar="FILE", help="Findings that do not fail the run; or known:scikit-learn.")
    ] = None,
    update: Annotated[bool, typer.Option("--update", help="Write what is found to the baseline.")] = False,
    strict: Annotated[bool, typer.Option("--strict", help="Fail too if an entry of the baseline has gone.")] = False,
    data: Annotated[str | None, typer.Option(metavar="FILE", help="Add this table's rows to the cases.")] = None,
    truth: Annotated[str | None, typer.Option(metavar="COLUMN", help="The targets in --data.")] = None,
    pred: Annotated[str | None, typer.Option(metavar="COLUMN", help="The predictions in --data.")] = None,
    weight: Annotated[str | None, typer.Option(metavar="COLUMN", help="The sample weights in --data.")] = None,
    decimal: Decimal = None,
    encoding: Encoding = None,
    json: options.Json = None,
    junit: Annotated[str | None, typer.Option(metavar="FILE", help="Write the report as JUnit XML.")] = None,
    html: options.Html = None,
    verbose: options.Verbose = False,
) -> None:
    """Judge an implementation. This runs its code with your rights."""
    from rich.console import Console

    from .. import baseline as baselines
    from ..engine import run_check
    from ..files import write_json, write_text
    from ..judge import Plan
    from ..report import at_least
    from ..views import baseline as baseline_view
    from ..views import terminal

    at_least(fail_on, fail_on)
    names = options.selected(metric, model)
    pins = options.assignments(convention, "--convention") if convention else None
    if pins:
        pins.pop("textbook", None)
    own_case = None
    if data:
        from ..tables import read_case

        own_case = read_case(data, truth, pred, weight, decimal=decimal, encoding=encoding)
    plan = Plan(seed, pins, own_case)
    if (update or strict) and not baseline:
        raise UsageError("--update and --strict need a baseline. Add --baseline FILE.")
    entries = baselines.read_baseline(baseline, update) if baseline else []
    options.keep_hypothesis_files_away()
    open_target, versions = opener(
        target, worker, python, requirements, timeout, order=order, model=model, container=inputs
    )
    with options.progress() as progress, open_target() as first:
        if baseline:
            report, reviews = baselines.run_review(first, entries, names, plan, progress, open_target, versions)
        else:
            report, reviews = run_check(first, names, plan, progress, open_target), []
        signatures = {subject.name: subject.signature for subject in first.contents().subjects if subject.signature}
    report.versions = versions | report.versions
    if baseline and update:
        baselines.update_baseline(baseline, reviews)
    fresh = baseline_view.only_new(report, reviews) if baseline else report
    if "-" not in (json, junit, html):
        terminal.show(fresh, Console(highlight=False), fail_on, verbose)
        if baseline:
            print(f"\n{baseline_view.summary(baseline, reviews, fail_on, verbose, update)}")
    if json:
        # A diff of saved reports reads the last two.
        record = report.to_json() | {"only": names, "signatures": signatures}
        write_json(json, baseline_view.annotated(record, reviews) if baseline else record)
    if junit:
        from ..views.junit import render_junit

        write_text(junit, render_junit(fresh, fail_on))
    if html:
        from ..views.html import render_report

        write_text(html, render_report(report))
    failed = fresh.fails(fail_on) or (strict and any(review.gone for review in reviews))
    raise typer.Exit(int(failed and not update))
