"""From the words on a command line to a target in the right environment."""

from __future__ import annotations

import sys
from collections.abc import Callable, Sequence
from functools import partial
from typing import TYPE_CHECKING, Any

from ..errors import UsageError
from . import options

if TYPE_CHECKING:
    from ..targets import Target


def adapter_for(package: str) -> str:
    from ..worker.adapters import ADAPTERS

    for adapter, needs in ADAPTERS.items():
        if package == needs[0] or (package == adapter and needs[0].startswith(package)):
            return adapter
    raise UsageError(f"No adapter calls {package}. Say what to run, as in --target my_metrics.py.")


def _with_needs(target: str, requirements: Sequence[str]) -> list[str]:
    """An adapter's own packages come too. xgboost stands in for xgboost-cpu."""
    from ..environments import parse
    from ..worker.adapters import ADAPTERS

    named = {parse(requirement).name for requirement in requirements}
    if "sklearn" in named:
        raise UsageError("The package is called scikit-learn. Write that in place of sklearn.")
    needs = ADAPTERS.get(target, ())[target in named :]
    return [*requirements, *(package for package in needs if package not in named)]


def opener(
    target: str | None,
    worker: str | None,
    python: str | None,
    requirements: Sequence[str] | None,
    timeout: float,
    **hints: Any,
) -> tuple[Callable[[], Target], dict[str, str]]:
    """What opens the target, and the versions installed if an environment was built for it."""
    from ..targets import WorkerTarget

    if bool(target) == bool(worker):
        raise UsageError("Give either a target or --exec, as in: metriccheck check sklearn")
    if requirements and (python or worker):
        raise UsageError(
            "--with builds its own Python environment. Leave out --python and --exec, or leave out --with."
        )
    versions: dict[str, str] = {}
    if target and requirements:
        from ..environments import environment

        built = environment(_with_needs(target, requirements), partial(print, file=sys.stderr))
        python, versions = built.python, built.versions
    command = options.words(worker) if worker else None
    return partial(WorkerTarget, target or worker or "", python, timeout, command, **hints), versions
