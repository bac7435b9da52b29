"""From the name of a target to the things in it that can be called."""

from __future__ import annotations

import re
from dataclasses import dataclass, field
from typing import Any

from . import adapters
from .binding import Binding
from .discovery import bind_named, own_names
from .sources import Source, open_source


@dataclass
class Loaded:
    bindings: list[Binding]
    #: Name and reason, for what was seen and will not be checked.
    skipped: dict[str, str] = field(default_factory=dict)
    versions: dict[str, str] = field(default_factory=dict)


def load(request: dict[str, Any]) -> Loaded:
    target = request["target"]
    adapter = adapters.find(target)
    if adapter:
        # An adapter from another package cannot import ours, so it gives the fields as a dict.
        bindings = [Binding(**item) if isinstance(item, dict) else item for item in adapter.bindings()]
        return Loaded(bindings, versions=adapter.versions())
    named = re.fullmatch(r"(.+):([\w.]+)", target)
    source = open_source(named.group(1) if named else target)
    if named:
        return Loaded([_bind(source, named.group(2), request, asked_for=True)])
    loaded = Loaded([], skipped={k: why for k, why in source.missing.items() if "not a definition" not in why})
    for name in own_names(source):
        try:
            loaded.bindings.append(_bind(source, name, request, asked_for=False))
        except LookupError as reason:
            loaded.skipped[name] = str(reason)
    return loaded


def _bind(source: Source, name: str, request: dict[str, Any], asked_for: bool) -> Binding:
    if request.get("model"):
        from .models import bind_model

        return bind_model(source, name, request["model"])
    return bind_named(source, name, request.get("order"), asked_for)
