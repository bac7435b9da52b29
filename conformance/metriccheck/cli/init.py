"""metriccheck init"""

from typing import Annotated
lazy from pathlib import Path

import typer
lazy from rich.console import Console

from ..errors import UsageError
from ..outputs import require_safe
from . import options
lazy from ..baseline import Baseline, write_baseline
lazy from ..files import write_text
lazy from ..project.checking import Run, audit_project
lazy from ..project.layout import shown
lazy from ..project.starter import BASELINE, with_settings
lazy from ..report import DEFAULT_FAIL_ON
lazy from ..views import project as project_view
lazy from ..views import terminal
lazy from ..views.text import counted, printable
lazy from .scope import Scope


def command(
    paths: Annotated[
        list[str] | None, typer.Argument(metavar="[PATH]...", help="What to check. By default, the whole project.")
    ] = None,
    baseline: Annotated[
        str | None, typer.Option(metavar="FILE", help="By default, metriccheck-baseline.json beside pyproject.toml.")
    ] = None,
    python: options.Python = None,
    timeout: options.Timeout = options.DEFAULT_TIMEOUT,
) -> None:
    """Check the project, and write [tool.metriccheck] and a baseline, so that CI fails only on what is new."""
    scope = Scope.of(paths or [])
    project, config_file = scope.finder.project, scope.finder.project.root / "pyproject.toml"
    baseline_file = Path(baseline).resolve() if baseline else project.root / BASELINE
    if project.config.file:
        raise UsageError(f"{config_file} already has [tool.metriccheck]. Edit it, or run: metriccheck check --update")
    if baseline_file.exists():
        raise UsageError(f"{shown(baseline_file)} exists already. Remove it, or choose another with --baseline.")
    places = [scope.finder.own_path(word) if ":" not in word else None for word in scope.words]
    if not all(place and place.is_relative_to(project.root) for place in places):
        raise UsageError(f"init takes files and folders inside {project.root}. Check the paths.")
    require_safe({"--baseline": str(baseline_file)}, [str(config_file)])
    scope.use_formulas()
    scope.choose_environment(python, None)
    with scope.opener(timeout, {}) as files, options.progress() as progress:
        run = Run(baseline=Baseline(), updating=True)
        found = audit_project(scope.members, files, scope.records(), scope.words, run, progress)
    terminal.show(
        project_view.without_helpers(found.report, DEFAULT_FAIL_ON), Console(highlight=False), DEFAULT_FAIL_ON
    )
    if found.nothing_judged:
        raise found.nothing_judged
    settings = with_settings(config_file, list(filter(None, places)), baseline_file, python, found)
    write_baseline(baseline_file, found.applied_to(Baseline()))
    write_text(config_file, settings)
    print(printable(f"\nWrote [tool.metriccheck] to {shown(config_file)}, and {shown(baseline_file)}. Commit both."))
    if failing := sum(bool(result.failures()) for result in found.report.results):
        print(f"The baseline accepts the faults above, in {counted(failing, 'function')}. Only new ones fail a check.")
