"""metriccheck scoreboard"""

from contextlib import ExitStack
from typing import Annotated

import typer
lazy from rich.console import Console

from ..errors import UsageError
from ..outputs import require_safe
from . import options, several
lazy from ..engine import run_check
lazy from ..files import read_json, write_json, write_text
lazy from ..judge import Plan
lazy from ..libraries.scoreboard import scoreboard
lazy from ..report import HOW_TO_SAVE, Report
lazy from ..views.html import render_scoreboard as render_page
lazy from ..views.scoreboard import show_scoreboard
lazy from ..views.scoreboard_markdown import render_scoreboard


def command(
    libraries: Annotated[
        list[str] | None, typer.Argument(help="Adapters, files or modules, or reports saved with check --json.")
    ] = None,
    metric: options.Metrics = None,
    workers: several.Workers = None,
    python: options.Python = None,
    requirements: options.With = None,
    seed: options.Seed = 0,
    timeout: options.Timeout = options.DEFAULT_TIMEOUT,
    json: options.Json = None,
    markdown: options.Markdown = None,
    html: options.Html = None,
) -> None:
    """Check several libraries, and show their verdicts and conventions metric by metric."""
    outputs = {"--json": json, "--markdown": markdown, "--html": html}
    require_safe(outputs, options.files_named(libraries or (), workers or (), python))
    if not libraries and not workers:
        raise UsageError("Name the libraries, as in: metriccheck scoreboard sklearn torchmetrics")
    wanted = options.selected(metric, None)
    files = [name for name in libraries or () if name.endswith(".json")]
    saved = {name: read_json(name, Report.from_json, "report", HOW_TO_SAVE) for name in files}
    openers = several.openers([n for n in libraries or () if n not in saved], workers, python, requirements, timeout)
    reports: dict[str, Report] = {}
    with options.progress() as progress, ExitStack() as stack:
        targets = [stack.enter_context(opener()) for opener in openers]
        # A library that is missing should not come to light after the others' long checks.
        held = [{subject.metric for subject in target.contents().subjects} for target in targets]
        for target, opener, metrics in zip(targets, openers, held, strict=True):
            with target:
                if wanted and None not in metrics and not metrics & set(wanted):
                    reports[target.name] = Report(target.name, [], seed, target.contents().versions)
                else:
                    reports[target.name] = run_check(target, wanted, Plan(seed), progress, opener)
    reports |= saved
    board = scoreboard([reports[name] for name in dict.fromkeys([*(libraries or ()), *reports])], wanted)
    if not board.metrics:
        raise UsageError(f"None of these has {', '.join(wanted) or 'a result'}. Leave out --metric, or name others.")
    if "-" not in (json, markdown, html):
        show_scoreboard(board, Console(highlight=False))
    if json:
        write_json(json, board.to_json())
    if markdown:
        write_text(markdown, render_scoreboard(board))
    if html:
        write_text(html, render_page(board.to_json()))
