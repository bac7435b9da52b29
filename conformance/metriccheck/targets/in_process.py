"""A target that runs in this process: quick to start, and with no shield against a crash or a hang."""

import contextlib
import os
from collections.abc import Callable, Iterator
from typing import Any

from ..worker.binding import Binding
from ..worker.discovery import bind_object
from ..worker.guard import ThreadGuard
from ..worker.loading import Loaded
from ..worker.models import bind_factory
from ..worker.session import Session
from .base import Target


class InProcessTarget(Target):
    def __init__(self, function: Callable[..., Any], **hints: Any) -> None:
        super().__init__(getattr(function, "__name__", type(function).__name__), **hints)
        self._session = Session(lambda request: Loaded([self._bind(function, request)]))
        self._guard = ThreadGuard()

    def _bind(self, function: Callable[..., Any], request: dict[str, Any]) -> Binding:
        if request.get("model"):
            return bind_factory(function, self.name, request["model"])
        return bind_object(function, self.name, order=request.get("order"))

    def _open(self) -> dict[str, Any]:
        return self._ask(self._opening)

    def _exchange(self, request: dict[str, Any]) -> Iterator[dict[str, Any]]:
        with open(os.devnull, "w") as sink, contextlib.redirect_stdout(sink), contextlib.redirect_stderr(sink):
            for item in request["items"]:
                reply = self._ask({**request, "items": [item]})
                if reply.get("blocked") and self._guard.move_to_scratch():
                    reply = self._ask({**request, "items": [item]})
                yield reply
                if reply.get("kind") == "crash":
                    return

    def _ask(self, request: dict[str, Any]) -> dict[str, Any]:
        with self._guard.watching():
            return next(self._session.handle(request))

    def close(self) -> None:
        """Nothing is held open."""
