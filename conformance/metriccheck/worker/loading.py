"""From the name of a target to the things in it that can be called."""

from __future__ import annotations

import importlib
import importlib.util
import os
import sys
from dataclasses import dataclass, field
from types import ModuleType
from typing import Any

from .adapters import ADAPTERS
from .binding import Binding
from .signatures import bind


@dataclass
class Loaded:
    bindings: list[Binding]
    #: Name and reason, for what was seen and will not be checked.
    skipped: dict[str, str] = field(default_factory=dict)
    versions: dict[str, str] = field(default_factory=dict)


def load(request: dict[str, Any]) -> Loaded:
    target = request["target"]
    if target in ADAPTERS:
        adapter = importlib.import_module(f".adapters.{target}", __package__)
        return Loaded(adapter.bindings(), versions=adapter.versions())
    source, _, name = target.rpartition(":")
    if not source:
        raise LookupError(f"name a function, as in {target}:my_metric, or one of: {', '.join(ADAPTERS)}")
    if source.endswith(".py"):
        module, setup = (
            _import_file(source),
            f"from runpy import run_path\n{name} = run_path({source!r})[{name!r}]",
        )
    else:
        module, setup = importlib.import_module(source), f"from {source} import {name}"
    if not callable(getattr(module, name, None)):
        raise LookupError(f"{source} has no function called {name}")
    return Loaded([bind(getattr(module, name), name, setup)])


def _import_file(path: str) -> ModuleType:
    # Its neighbours are importable, as when it is run as a script.
    sys.path.insert(0, os.path.dirname(os.path.abspath(path)))
    spec = importlib.util.spec_from_file_location("metriccheck_target", path)
    assert spec is not None and spec.loader is not None
    module = sys.modules[spec.name] = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module
