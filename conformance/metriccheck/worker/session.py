"""Answers requests. The worker process and the in-process target share it, so their verdicts agree."""

from __future__ import annotations

import platform
from typing import Any, Callable, Iterator

from .binding import Binding, with_index
from .failures import describe_error
from .guard import refusals
from .loading import Absent, Loaded
from .signatures import learn
from .wire import PROTOCOL, Unsupported


class Session:
    def __init__(self, loader: Callable[[dict[str, Any]], Loaded]) -> None:
        self._loader = loader
        self._bindings: dict[str, Binding] = {}

    def handle(self, request: dict[str, Any]) -> Iterator[dict[str, Any]]:
        """`open` gets one reply. Any other request gets one for each of its items."""
        if request["op"] == "open":
            yield self._open(request)
        elif request["op"] == "settle":
            yield self._settle(request["subject"])
        else:
            operation = getattr(self._binding(request["subject"]), request["op"])
            yield from map(operation, request["items"])

    def _binding(self, name: str) -> Binding:
        """A name such as scores['rmse'] is one part of what a function returns."""
        function, bracket, index = (name, "", "") if name in self._bindings else name.partition("[")
        if settle := self._bindings[function].settle:
            self._bindings[function] = settle()
        whole = self._bindings[function]
        return with_index(whole, bracket + index) if bracket else whole

    def _settle(self, name: str) -> dict[str, Any]:
        try:
            return {"subject": self._binding(name).describe()}
        except Unsupported as error:
            return error.reply

    def _open(self, request: dict[str, Any]) -> dict[str, Any]:
        if "vocabulary" in request:
            learn(request["vocabulary"])
        try:
            loaded = self._loader(request)
        except (Exception, SystemExit) as error:
            reason = str(error) if type(error) in (LookupError, Absent) else describe_error(error)
            return {"protocol": PROTOCOL, "error": reason, "absent": isinstance(error, Absent)}
        refusals()  # Those of the loading are not the first call's.
        self._bindings = {binding.name: binding for binding in loaded.bindings}
        return {
            "protocol": PROTOCOL,
            "subjects": [binding.describe() for binding in loaded.bindings],
            "skipped": loaded.skipped,
            "unchecked": loaded.unchecked,
            "broken_imports": loaded.broken_imports,
            "imported": loaded.imported,
            "versions": {"python": platform.python_version(), **loaded.versions},
        }
