"""metriccheck selftest"""

from typing import Annotated

import typer

from . import options
lazy from ..libraries.selftest import selftest
lazy from ..targets import WorkerTarget
lazy from ..views.text import printable


def command(
    worker: Annotated[str, typer.Option("--exec", metavar="COMMAND", help="The command that starts the worker.")],
    timeout: options.Timeout = 5.0,
) -> None:
    """Test a worker's side of the protocol, and say what to mend."""
    failures = 0
    with WorkerTarget(worker, timeout=timeout, command=options.words(worker)) as target:
        for step in selftest(target):
            failures += bool(step.problem)
            print(printable(f"FAIL  {step.name}: {step.problem}" if step.problem else f"ok    {step.name}"), flush=True)
    raise typer.Exit(int(failures > 0))
