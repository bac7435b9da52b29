"""metriccheck diff"""

from __future__ import annotations

import os
import re
from contextlib import ExitStack
from typing import TYPE_CHECKING, Annotated, Any

import typer

from ..errors import UsageError
from ..outputs import require_safe
from . import options
from .opening import adapter_for, opener

if TYPE_CHECKING:
    from ..changes.reports import Saved
    from ..changes.sides import Side

_SIDE = "A requirement such as scikit-learn==1.5.2, a Python, a file of metrics, or a report saved by check --json."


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
    json: options.Json = None,
    markdown: options.Markdown = None,
    html: options.Html = None,
    verbose: options.Verbose = False,
) -> None:
    """Show what changes between two releases, and which is right. Exits 1 if numbers change other than by a fix."""
    from rich.console import Console

    from ..changes.diff import run_diff, saved_now
    from ..changes.reports import Saved, compare_reports
    from ..files import write_json, write_text
    from ..views import changes, changes_markdown

    inputs_read = options.files_named([old, new, target, *(against or ())])
    require_safe({"--json": json, "--markdown": markdown, "--html": html}, inputs_read)
    saved = {word: _read(word) for word in (old, new) if word.endswith(".json")}
    if saved and not target:
        target = next(iter(saved.values())).report.target
    # The old side's formulas are the standard, so that a changed formula does not pass as a fix.
    for word in (target, new, old):
        options.use_formulas_in(word)
    names = options.selected(metric, model, against)
    hints = {"order": order, "model": model, "container": inputs}
    with ExitStack() as stack:
        before, after = (
            saved.get(word) or stack.enter_context(_side(word, target, requirements or [], timeout, hints))
            for word in (old, new)
        )
        progress = stack.enter_context(options.progress())
        if isinstance(before, Saved) or isinstance(after, Saved):
            like = next(iter(saved.values()))
            reports = (
                side if isinstance(side, Saved) else saved_now(side, like, names, progress, is_new=side is after)
                for side in (before, after)
            )
            diff = compare_reports(next(reports), next(reports), names)
        else:
            diff = run_diff(before, after, names, seed, progress)
    if "-" not in (json, markdown, html):
        changes.show_diff(diff, Console(highlight=False), verbose)
    if json:
        write_json(json, diff.to_json())
    if markdown:
        write_text(markdown, changes_markdown.render_diff(diff))
    if html:
        from ..views.html import render_diff

        write_text(html, render_diff(diff.to_json()))
    raise typer.Exit(int(diff.fails))


def _read(path: str) -> Saved:
    from ..changes.reports import Saved
    from ..comparison.snapshot import Snapshot
    from ..files import read_json
    from ..report import HOW_TO_SAVE, Report

    def saved(record: dict[str, Any]) -> Saved:
        report, snapshots = Report.from_json(record), list(map(Snapshot.from_json, record.get("snapshots", ())))
        return Saved(path, report, record.get("only", ()), record.get("signatures", {}), snapshots)

    return read_json(path, saved, "report", HOW_TO_SAVE)


def _side(word: str, target: str | None, shared: list[str], timeout: float, hints: dict[str, Any]) -> Side:
    from ..changes.sides import Side
    from ..environments import parse

    python, requirements = None, shared
    if re.fullmatch(r".+\.(py|ipynb)(:[\w.]+)?", word):
        target = word
    elif "/" in word or os.sep in word:
        python, target = word, target or "sklearn"
    elif re.fullmatch(r"[\d.]+", word):
        raise UsageError(f"{word} names no package. Write it as in scikit-learn=={word}.")
    else:
        package = parse(word).name
        requirements, target = [word, *shared], target or ("sklearn" if package == "sklearn" else adapter_for(package))
    return Side(word, *opener(target, None, python, requirements, timeout, **hints))
