"""metriccheck check"""

from __future__ import annotations

from typing import TYPE_CHECKING, Annotated

import typer

from ..errors import UsageError
from ..outputs import require_safe
from . import options
from .opening import opener
from .score import Decimal, Encoding

if TYPE_CHECKING:
    from ..report import Report


def command(
    target: Annotated[
        str | None, typer.Argument(help="An adapter such as sklearn; a file, notebook or module; or file.py:name.")
    ] = None,
    metric: options.Metrics = None,
    against: options.Against = None,
    model: options.Model = None,
    convention: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME[=VALUE]", help="Pin the conventions intended, or 'textbook'. Any other fails."),
    ] = None,
    arg: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME=VALUE", help="Fix an argument of the function, or of its class's constructor."),
    ] = None,
    order: options.Order = None,
    inputs: options.Inputs = None,
    worker: options.Exec = None,
    python: options.Python = None,
    requirements: options.With = None,
    seed: options.Seed = 0,
    timeout: options.Timeout = options.DEFAULT_TIMEOUT,
    fail_on: Annotated[str, typer.Option(metavar="VERDICT", help="Exit 1 at this verdict or worse.")] = "unstable",
    limits: Annotated[
        bool, typer.Option("--limits", help="Show failures on extreme or invalid input, and count them as fragile.")
    ] = False,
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
    """Judge an implementation. This runs its code, which may not write outside a scratch folder."""
    from rich.console import Console

    from ..baseline import read_baseline, update_baseline
    from ..baseline.audit import audit
    from ..files import write_json, write_text
    from ..judge import Plan
    from ..report import at_least
    from ..views import baseline as baseline_view
    from ..views import terminal

    at_least(fail_on, fail_on)
    outputs = {"--baseline": baseline if update else None, "--json": json, "--junit": junit, "--html": html}
    inputs_read = [
        data,
        None if update else baseline,
        *options.files_named([target, *(against or ())], [worker], python),
    ]
    require_safe(outputs, inputs_read, baseline_option="--baseline")
    options.use_formulas_in(target)
    names = options.selected(metric, model, against)
    pins = options.assignments(convention, "--convention") if convention else None
    if pins:
        pins.pop("textbook", None)
    own_case = None
    if data:
        from ..tables import read_case

        own_case = read_case(
            data, truth, pred, weight, decimal=decimal, encoding=encoding, text=options.take_text(names)
        )
    plan = Plan(seed, pins, own_case, limits)
    if (update or strict) and not baseline:
        raise UsageError("--update and --strict need a baseline. Add --baseline FILE.")
    accepted = read_baseline(baseline, update) if baseline else None
    hints = {"arguments": options.arguments(arg)} if arg else {}
    open_target, versions = opener(
        target, worker, python, requirements, timeout, order=order, model=model, container=inputs, **hints
    )
    with options.progress() as progress:
        found = audit(open_target, accepted, names, plan, progress, versions, update, with_snapshots=bool(json))
    report = found.report
    report.versions = versions | report.versions
    if baseline and update:
        update_baseline(baseline, found)
    fresh = baseline_view.only_new(report, found.reviews) if baseline else report
    if "-" not in (json, junit, html):
        terminal.show(fresh, console := Console(highlight=False), fail_on, verbose)
        if baseline:
            from ..views.changes import show_changes

            show_changes(found.changes, console, verbose)
            print(f"\n{baseline_view.summary(baseline, found, fail_on, verbose, update)}")
    if json:
        # A diff of saved reports reads these.
        extras = {"only": names, "signatures": found.signatures, "snapshots": list(map(vars, found.snapshots))}
        record = report.to_json() | extras
        write_json(json, baseline_view.annotated(record, found) if baseline else record)
    if junit:
        from ..views.junit import render_junit

        write_text(junit, render_junit(fresh.with_self_checks_as_results(), fail_on, found.changes))
    if html:
        from ..views.html import render_report

        write_text(html, render_report(report.with_self_checks_as_results(), found.changes))
    stale = strict and any(review.gone for review in found.reviews)
    if not update and (fresh.fails(fail_on) or stale or any(change.fails for change in found.changes)):
        raise typer.Exit(1)
    if found.nothing_judged:
        raise found.nothing_judged
    if data:
        _require_data_judged(data, report)


def _require_data_judged(data: str, report: Report) -> None:
    """Data that suits only some of the functions is judged on those."""
    from ..report import OwnData

    unjudged = [result for result in report.results if result.own_data is OwnData.NOT_JUDGED]
    if unjudged or all(result.own_data is not OwnData.JUDGED for result in report.results):
        subjects = ", ".join(result.subject for result in unjudged or report.results)
        raise UsageError(
            f"{data} could not be judged for {subjects}; the report says why. "
            "Check --truth and --pred, or choose the metrics that it suits with --metric."
        )
