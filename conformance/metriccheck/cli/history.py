"""metriccheck history"""

import shlex
import sys
from functools import partial
from typing import Annotated

import typer
lazy from packaging.version import InvalidVersion, Version
lazy from rich.console import Console

from ..errors import UsageError
from ..outputs import require_safe
from . import options
from .opening import adapter_for, opener
lazy from ..baseline import Baseline, read_baseline
lazy from ..baseline.ranges import write_ranges
lazy from ..changes.history import run_history
lazy from ..changes.sides import Side
lazy from ..environments import minor_releases, parse
lazy from ..environments.resolving import Unavailable
lazy from ..files import write_json, write_text
lazy from ..views import changes, changes_markdown
lazy from ..views.html import render_history


def command(
    package: Annotated[str, typer.Argument(help="A package, such as scikit-learn.")],
    since: Annotated[str | None, typer.Option(metavar="VERSION", help="Leave out older releases.")] = None,
    releases: Annotated[
        list[str] | None,
        typer.Option(metavar="VERSION[,VERSION]", help="These, in place of the last patch of each minor release."),
    ] = None,
    target: Annotated[
        str | None, typer.Option(metavar="TARGET", help="What to run on each. By default, the package's adapter.")
    ] = None,
    metric: options.Metrics = None,
    model: options.Model = None,
    order: options.Order = None,
    inputs: options.Inputs = None,
    requirements: options.With = None,
    seed: options.Seed = 0,
    timeout: options.Timeout = options.DEFAULT_TIMEOUT,
    write_baseline: Annotated[
        str | None, typer.Option(metavar="FILE", help="Write every finding, with its range of versions.")
    ] = None,
    json: options.Json = None,
    markdown: options.Markdown = None,
    html: options.Html = None,
    verbose: options.Verbose = False,
) -> None:
    """Show a package's findings by release, with where each began and ended."""
    outputs = {"--write-baseline": write_baseline, "--json": json, "--markdown": markdown, "--html": html}
    require_safe(outputs, options.files_named([target]), baseline_option="--write-baseline")
    names, wanted = options.selected(metric, model), parse(package)
    if wanted.specifier:
        raise UsageError(f"Give the name alone, as in: metriccheck history {wanted.name} --since 1.1")
    package, target = wanted.name, target or adapter_for(wanted.name)
    earlier = read_baseline(write_baseline, to_update=True) if write_baseline else Baseline()
    listed = sorted(set(options.names(releases)), key=_version)
    sides, skipped = {}, {}
    for release in listed or minor_releases(package, _version(since) if since else None):
        needs = [f"{package}=={release}", *(requirements or ())]
        try:
            opening = opener(target, None, None, needs, timeout, order=order, model=model, container=inputs)
            sides[release] = partial(Side, release, *opening)
        except Unavailable as error:
            # A range of versions must not span a release that nobody has checked.
            if listed or write_baseline:
                raise
            skipped[release] = str(error)
    if not sides:
        reason = next(reversed(skipped.values()), "Choose an earlier --since.")
        raise UsageError(f"No release of {package} can be checked. {reason}")
    with options.progress() as progress:
        history, found = run_history(package, sides, names, seed, progress)
    history.skipped = skipped
    if "-" not in (json, markdown, html):
        changes.show_history(history, Console(highlight=False), verbose)
    if write_baseline:
        write_ranges(write_baseline, package, found, earlier, names)
    if json:
        write_json(json, history.to_json())
    if markdown:
        write_text(markdown, changes_markdown.render_history(history, shlex.join(["metriccheck", *sys.argv[1:]])))
    if html:
        write_text(html, render_history(history.to_json()))


def _version(text: str) -> Version:
    try:
        return Version(text)
    except InvalidVersion as error:
        raise UsageError(f"{text!r} is not a version. Write one such as 1.5.2.") from error
