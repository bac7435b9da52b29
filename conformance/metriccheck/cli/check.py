"""metriccheck check"""

from typing import Annotated, Any

import typer
lazy from rich.console import Console

from ..errors import UsageError
from ..outputs import require_safe
from . import options
from .score import Decimal, Encoding
lazy from ..baseline import read_baseline, update_baseline
lazy from ..files import write_json, write_text
lazy from ..judge import Plan
lazy from ..project.checking import ProjectAudit, Run
lazy from ..project.places import Places
lazy from ..report import DEFAULT_FAIL_ON, OwnData, Report, at_least
lazy from ..tables import read_case
lazy from ..views import baseline as baseline_view
lazy from ..views import project as project_view
lazy from ..views import terminal
lazy from ..views.changes import show_changes
lazy from ..views.html import render_report
lazy from ..views.junit import render_junit
lazy from ..views.sarif import render_sarif
lazy from .checked import Checked


def command(
    targets: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="[TARGET]...",
            help="Folders, files, notebooks, packages or modules; file.py:name; or an adapter such as sklearn. "
            "By default, the whole project.",
        ),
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
    fail_on: Annotated[
        str | None, typer.Option(metavar="VERDICT", help="Exit 1 at this verdict or worse. By default, unstable.")
    ] = None,
    limits: Annotated[
        bool, typer.Option("--limits", help="Show failures on extreme or invalid input, and count them as fragile.")
    ] = False,
    baseline: Annotated[
        str | None, typer.Option(metavar="FILE", help="Findings that do not fail the run; or known:scikit-learn.")
    ] = None,
    update: Annotated[bool, typer.Option("--update", help="Write what is found to the baseline.")] = False,
    strict: Annotated[bool, typer.Option("--strict", help="Fail too if an entry of the baseline has gone.")] = False,
    data: Annotated[str | None, typer.Option(metavar="FILE", help="Add this table's rows to the cases.")] = None,
    truth: options.Truth = None,
    pred: options.Pred = None,
    weight: options.Weight = None,
    decimal: Decimal = None,
    encoding: Encoding = None,
    json: options.Json = None,
    junit: Annotated[str | None, typer.Option(metavar="FILE", help="Write the report as JUnit XML.")] = None,
    html: options.Html = None,
    sarif: Annotated[str | None, typer.Option(metavar="FILE|-", help="Write the report as SARIF.")] = None,
    since: Annotated[
        str | None, typer.Option(metavar="REF", help="In SARIF, put findings on the lines changed since this commit.")
    ] = None,
    any_files: Annotated[
        bool, typer.Option("--any-files", help="For hooks: check whatever these changed files affect, if anything.")
    ] = False,
    no_config: options.NoConfig = False,
    verbose: options.Verbose = False,
) -> None:
    """Judge an implementation. This runs its code, which may not write outside a scratch folder."""
    checked = Checked.of(targets or [], worker, not no_config, any_files, model)
    fail_on, baseline = fail_on or checked.config.fail_on or DEFAULT_FAIL_ON, baseline or checked.baseline
    at_least(fail_on, fail_on)
    if since and not sarif:
        raise UsageError("--since only places the findings of --sarif. Add --sarif FILE, or use: metriccheck diff")
    places = Places(since)
    outputs = {"--json": json, "--junit": junit, "--html": html, "--sarif": sarif}
    inputs_read = [
        data,
        None if update else baseline,
        *options.files_named([*(targets or ()), *(against or ())], [worker], python),
    ]
    require_safe({"--baseline": baseline if update else None, **outputs}, inputs_read, baseline_option="--baseline")
    checked.use_formulas()
    names = options.selected(metric, model, against)
    pins = options.assignments(convention, "--convention") if convention else None
    if pins:
        pins.pop("textbook", None)
    own_case = None
    if data:
        own_case = read_case(
            data, truth, pred, weight, decimal=decimal, encoding=encoding, text=options.take_text(names)
        )
    plan = Plan(seed, pins, own_case, limits)
    if (update or strict) and not baseline:
        raise UsageError("--update and --strict need a baseline. Add --baseline FILE.")
    accepted = read_baseline(baseline, update) if baseline else None
    hints: dict[str, Any] = {"order": order, "model": model, "container": inputs}
    hints |= {"arguments": options.arguments(arg)} if arg else {}
    found = checked.audit(Run(names, plan, accepted, update, bool(json)), python, requirements, timeout, hints)
    report, project = found.report, found if isinstance(found, ProjectAudit) else None
    if baseline and update and not found.nothing_judged:
        update_baseline(baseline, found)
    fresh = baseline_view.only_new(report, found.reviews) if baseline else report
    if any_files and project and not project.parts and "-" not in outputs.values():
        print("These files affect no metric.")
    elif "-" not in outputs.values():
        shown = project_view.without_helpers(fresh, fail_on) if project and not verbose else fresh
        terminal.show(shown, console := Console(highlight=False), fail_on, verbose)
        for line in project_view.what_was_passed_over(project, verbose) if project else ():
            print(line)
        if baseline:
            show_changes(found.changes, console, verbose)
            print(f"\n{baseline_view.summary(baseline, found, fail_on, verbose, update and not found.nothing_judged)}")
    if json:
        # A diff of saved reports reads these.
        extras = {"only": names, "signatures": found.signatures, "snapshots": list(map(vars, found.snapshots))}
        record = report.to_json() | extras
        record = project_view.annotated(record, project) if project else record
        write_json(json, baseline_view.annotated(record, found) if baseline else record)
    if junit:
        write_text(junit, render_junit(fresh.with_self_checks_as_results(), fail_on, found.changes))
    if html:
        write_text(html, render_report(report.with_self_checks_as_results(), found.changes))
    if sarif:
        write_json(sarif, render_sarif(fresh, fail_on, found.changes, places))
    stale = strict and any(review.gone for review in found.reviews)
    if not update and (fresh.fails(fail_on) or stale or any(change.fails for change in found.changes)):
        raise typer.Exit(1)
    if project and project.asked_in_vain:
        raise project.asked_in_vain
    if found.nothing_judged and not any_files:
        raise found.nothing_judged
    if data:
        _require_data_judged(data, report)


def _require_data_judged(data: str, report: Report) -> None:
    """Data that suits only some of the functions is judged on those."""
    unjudged = [result for result in report.results if result.own_data is OwnData.NOT_JUDGED]
    if unjudged or all(result.own_data is not OwnData.JUDGED for result in report.results):
        subjects = ", ".join(result.subject for result in unjudged or report.results)
        raise UsageError(
            f"{data} could not be judged for {subjects}; the report says why. "
            "Check --truth and --pred, or choose the metrics that it suits with --metric."
        )
