"""From the words on a command line to a target in the right environment."""

import re
import sys
from collections.abc import Callable, Collection, Sequence
from functools import partial
from pathlib import Path
from typing import Any

from ..errors import UsageError
from . import options
lazy from ..environments import Environment, environment, parse
lazy from ..targets import Target, WorkerTarget
lazy from ..targets.notebooks import code_cells
lazy from ..worker import adapters
lazy from ..worker.adapters import ADAPTERS
lazy from ..worker.loading import split_target


def adapter_for(package: str) -> str:
    for adapter, needs in ADAPTERS.items():
        if package == needs[0] or (package == adapter and needs[0].startswith(package)):
            return adapter
    raise UsageError(f"No adapter calls {package}. Say what to run, as in --target my_metrics.py.")


def built_for(
    targets: Sequence[str], requirements: Sequence[str], modules: Collection[str], only_what_is_imported: bool = False
) -> Environment:
    for target in targets:
        requirements = _with_needs(target, requirements)
    own = {module for target in targets if target in ADAPTERS for module in _imports_of(target)}
    return environment(requirements, partial(print, file=sys.stderr), {*modules, *own}, only_what_is_imported)


def _with_needs(target: str, requirements: Sequence[str]) -> list[str]:
    """An adapter's own packages come too. xgboost stands in for xgboost-cpu."""
    named = {parse(requirement).name for requirement in requirements}
    if "sklearn" in named:
        raise UsageError("The package is called scikit-learn. Write that in place of sklearn.")
    needs = ADAPTERS.get(target, ())[target in named :]
    return [*requirements, *(package for package in needs if package not in named)]


def _imports_of(target: str) -> set[str]:
    """The modules that its source names. An adapter has some of its imports in strings, so this reads text."""
    place = split_target(target)[0]
    path = Path(adapters.__file__).with_name(f"{place}.py") if place in adapters.ADAPTERS else Path(place)
    if not path.is_file():
        return {place}
    text = "\n".join(code_cells(place)) if path.suffix == ".ipynb" else path.read_text("utf-8", "replace")
    modules = set(re.findall(r"(?:from|import) +([A-Za-z_][\w.]*)", text))
    for package, names in re.findall(r"from +([A-Za-z_][\w.]*) +import +(\([^)]*|.*)", text):
        modules |= {f"{package}.{name}" for name in re.findall(r"\w+", names)}
    return modules


def opener(
    target: str | None,
    worker: str | None,
    python: str | None,
    requirements: Sequence[str] | None,
    timeout: float,
    only_what_is_imported: bool = False,
    **hints: Any,
) -> tuple[Callable[..., Target], dict[str, str]]:
    """What opens the target, and the versions installed if an environment was built for it."""
    if bool(target) == bool(worker):
        raise UsageError("Give either a target or --exec, as in: metriccheck check sklearn")
    if requirements and (python or worker):
        raise UsageError(
            "--with builds its own Python environment. Leave out --python and --exec, or leave out --with."
        )
    versions: dict[str, str] = {}
    if target and requirements:
        built = built_for([target], requirements, _imports_of(target), only_what_is_imported)
        python, versions = built.python, built.versions
        hints["versions"] = versions
    command = options.words(worker) if worker else None
    return partial(WorkerTarget, target or worker or "", python, timeout, command, **hints), versions
