"""metriccheck diff"""

from contextlib import ExitStack
from typing import Annotated

import typer
lazy from rich.console import Console

from ..errors import UsageError
from ..outputs import require_safe
from . import options
from .score import Decimal, Encoding
lazy from ..changes.diff import run_diff, saved_now
lazy from ..changes.projects import compare_projects
lazy from ..changes.record import Diff
lazy from ..changes.reports import Saved, compare_reports
lazy from ..changes.sides import Side
lazy from ..files import write_json, write_text
lazy from ..parallel import Progress, quietly
lazy from ..tables import read_case
lazy from ..views import changes, changes_markdown
lazy from ..views.html import render_diff
lazy from .sides import Operand, Sides

_SIDE = (
    "git:REF, a folder or a file of metrics; a requirement such as scikit-learn==1.5.2, a requirements .txt "
    "or a Python; or a report saved by check --json."
)


def command(
    old: Annotated[str, typer.Argument(help=_SIDE)],
    new: Annotated[str, typer.Argument(help="The same, for the other side.")],
    target: Annotated[
        str | None, typer.Option(metavar="TARGET", help="What to run on both. By default, the package's adapter.")
    ] = None,
    metric: options.Metrics = None,
    against: options.Against = None,
    model: options.Model = None,
    order: options.Order = None,
    inputs: options.Inputs = None,
    requirements: options.With = None,
    seed: options.Seed = 0,
    timeout: options.Timeout = options.DEFAULT_TIMEOUT,
    data: Annotated[str | None, typer.Option(metavar="FILE", help="Show each function's values on these rows.")] = None,
    truth: options.Truth = None,
    pred: options.Pred = None,
    weight: options.Weight = None,
    decimal: Decimal = None,
    encoding: Encoding = None,
    no_config: options.NoConfig = False,
    json: options.Json = None,
    markdown: options.Markdown = None,
    html: options.Html = None,
    verbose: options.Verbose = False,
) -> None:
    """Show what changes between two commits or releases. Exits 1 if numbers change other than by a fix."""

    def compare(before: Side | Saved, after: Side | Saved, progress: Progress = quietly) -> Diff:
        if not sides.saved and not isinstance(before, Saved) and not isinstance(after, Saved):
            return run_diff(before, after, names, seed, progress, rows)
        like = next((side for side in (before, after) if isinstance(side, Saved)), None) or sides.saved[0]
        old_report, new_report = (
            side if isinstance(side, Saved) else saved_now(side, like, names, progress, is_new=side is after)
            for side in (before, after)
        )
        return compare_reports(old_report, new_report, names)

    inputs_read = options.files_named([old, new, target, *(against or ())], (), data)
    require_safe({"--json": json, "--markdown": markdown, "--html": html}, inputs_read)
    hints = {"order": order, "model": model, "container": inputs}
    with ExitStack() as stack:
        operands = Operand.of(old, stack), Operand.of(new, stack)
        sides = Sides(*operands, target, requirements or [], timeout, hints, not no_config)
        if data and sides.saved:
            raise UsageError("A saved report cannot be run on --data. Give its code or its release, as in git:main.")
        if model and sides.is_project:
            raise UsageError("--model takes one file or class. Give two files, or --target forest.py:Forest.")
        parts = sides.parts(stack) if sides.is_project else None
        # The old side's formulas are the standard, so that a changed formula does not pass as a fix.
        for word in () if parts else (sides.target, new, old):
            options.use_formulas_in(word)
        names = options.selected(metric, model, against)
        text = options.take_text(names)
        rows = read_case(data, truth, pred, weight, decimal=decimal, encoding=encoding, text=text) if data else None
        if parts:
            whole = Diff(old, new, [], sides.saved[0].report.seed) if sides.saved else Diff(old, new, [], seed, 0)
            diff = compare_projects(*parts, whole, compare, stack.enter_context(options.progress()))
        else:
            before, after = (one.saved or stack.enter_context(sides.single(one)) for one in operands)
            diff = compare(before, after, stack.enter_context(options.progress()))
    if "-" not in (json, markdown, html):
        changes.show_diff(diff, Console(highlight=False), verbose)
    if json:
        write_json(json, diff.to_json())
    if markdown:
        write_text(markdown, changes_markdown.render_diff(diff))
    if html:
        write_text(html, render_diff(diff.to_json()))
    if data and not diff.fails and not any(one.old is not None and one.new is not None for one in diff.data):
        raise UsageError(f"No function gave a value on {data} on both sides. Check --truth and --pred.")
    raise typer.Exit(int(diff.fails))
