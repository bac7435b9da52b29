"""metriccheck replay"""

from contextlib import ExitStack
from typing import Annotated

import typer

from ..errors import UsageError
from ..outputs import require_safe
from . import options
lazy from ..baseline import read_baseline
lazy from ..baseline.replay import State
lazy from ..baseline.review import replay_all
lazy from ..files import write_json
lazy from ..report import MODELS, SCHEMA
lazy from ..views.baseline import describe_replay, replays_json, tally
lazy from .checked import Checked


def command(
    baseline: Annotated[str, typer.Argument(help="A baseline file, or known:scikit-learn.")],
    ids: Annotated[list[str] | None, typer.Argument(help="Only these findings.", show_default=False)] = None,
    target: Annotated[
        str | None, typer.Option(metavar="TARGET", help="Run this in place of the target that each entry names.")
    ] = None,
    metric: options.Metrics = None,
    against: options.Against = None,
    order: options.Order = None,
    inputs: options.Inputs = None,
    worker: options.Exec = None,
    python: options.Python = None,
    requirements: options.With = None,
    timeout: options.Timeout = options.DEFAULT_TIMEOUT,
    json: options.Json = None,
) -> None:
    """Run a baseline's counterexamples again. Exits 0 only if all are fixed. This runs the targets that it names."""
    require_safe({"--json": json}, options.files_named([target, *(against or ())], [worker], baseline, python))
    names, entries = options.selected(metric, against=against), read_baseline(baseline).entries
    for unknown in set(ids or ()) - {entry.id for entry in entries}:
        raise UsageError(f"{baseline} has no entry {unknown}. Leave it out to see them all.")
    entries = [entry for entry in entries if (not ids or entry.id in ids) and (not names or entry.name in names)]
    # A file's classes are taken for forests only if the worker is told so.
    groups = {id(e): (target or e.target, e.name if e.name in MODELS else None) for e in entries}
    replays = []
    for name, model in dict.fromkeys(groups.values()):
        with ExitStack() as stack:
            try:
                checked = Checked.of([] if worker else [name], worker, True, False, model)
                if checked.scope and checked.scope.folders:
                    checked.scope = None  # An entry for a package is about what the package exports.
                checked.use_formulas()
                hints = {"order": order, "model": model, "container": inputs}
                open_target, versions = checked.opener(python, requirements, timeout, hints)
                (opened := stack.enter_context(open_target())).contents()
            except UsageError as error:
                advice = "Run this where the baseline was written, or say where the code is with --target."
                raise error if target or worker else UsageError(f"{error}\n{advice}") from None
            own = [entry for entry in entries if groups[id(entry)] == (name, model)]
            replays += replay_all(opened, own, versions, checked.intentions().survey)
    if not replays:
        raise UsageError(
            f"No entry of {baseline} applies to these functions and versions. Check --target and --metric."
        )
    if json != "-":
        print(*map(describe_replay, replays), sep="\n")
        idle = len(entries) - len(replays)
        print(f"\n{tally(replays)}" + (f"; {idle} not run, being for other versions or functions" if idle else ""))
    if json:
        write_json(json, {"schema": SCHEMA, "replays": replays_json(replays)})
    raise typer.Exit(int(any(replay.state != State.FIXED for replay in replays)))
