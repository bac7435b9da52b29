"""One side of a comparison: a target that any thread may call, and that need not answer a question twice."""

import contextlib
import hashlib
import json
import threading
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import Any

from ..baseline.entries import Entry, examine
from ..comparison.snapshot import Snapshot, take_snapshot
from ..core.outcome import Reply
from ..engine import Job, Listing, survey
from ..errors import UsageError
from ..judge import Plan
from ..report import Result
from ..targets import Subject, Target
from ..targets.base import Contents


class Side(Target):
    def __init__(
        self,
        label: str,
        open_target: Callable[..., Target],
        versions: dict[str, str] | None = None,
        survey: Callable[[Target, Sequence[str]], Listing] = survey,
    ) -> None:
        self.label, self._survey = label, survey
        self._examined: dict[tuple[str, str], tuple[Result, list[Entry]]] = {}
        self._listings: dict[tuple[str, ...], Listing] = {}
        self._snapshots: dict[tuple[str | None, str], Snapshot] = {}
        self._open_target, self._versions = open_target, versions or {}
        self._first = open_target()
        super().__init__(self._first.name, self._first.container)
        self._workers, self._idle = [self._first], [self._first]
        self._replies: dict[bytes, dict[str, Any]] = {}
        self._thread = threading.local()
        self._closed = False

    def contents(self) -> Contents:
        return self._first.contents()

    @property
    def versions(self) -> dict[str, str]:
        return {**self.contents().versions, **self._versions}

    def start(self) -> None:
        """Loads it now. Whatever goes wrong is raised again when its contents are asked for."""
        with contextlib.suppress(UsageError):
            self.contents()

    def follow(self, functions: Sequence[str]) -> None:
        """Has these functions checked even if the target now only imports them."""
        if moved := [name for name in functions if name in self.contents().imported]:
            self._open_target = partial(self._open_target, also=moved)
            self._first = self._open_target()
            self._workers.append(self._first)
            self._idle, self._listings = [self._first], {}

    def listing(self, names: Sequence[str]) -> Listing:
        if tuple(names) not in self._listings:
            self._listings[tuple(names)] = self._survey(self, names)
        return self._listings[tuple(names)]

    def job(self, snapshot: Snapshot, names: Sequence[str]) -> Job:
        return next(
            j for j in self.listing(names).jobs if (j.subject.name, j.name) == (snapshot.subject, snapshot.name)
        )

    def examine(self, job: Job, seed: int) -> tuple[Result, list[Entry]]:
        if (key := (job.name, job.subject.name)) not in self._examined:
            with self.afresh():
                self._examined[key] = examine(self, job, Plan(seed))
        return self._examined[key]

    def snapshot(self, function: Job | Subject) -> Snapshot:
        key = (function.name, function.subject.name) if isinstance(function, Job) else (None, function.name)
        if key not in self._snapshots:
            with self.afresh():
                self._snapshots[key] = take_snapshot(self, function)
        return self._snapshots[key]

    @contextlib.contextmanager
    def afresh(self) -> Iterator[None]:
        """Every call is really made, as the checks for hidden state need."""
        self._thread.afresh = True
        try:
            yield
        finally:
            self._thread.afresh = False

    def request(self, op: str, subject: Subject, items: Sequence[Any]) -> list[dict[str, Any]]:
        keys = [hashlib.sha1(json.dumps([op, subject.name, item]).encode()).digest() for item in items]
        afresh = getattr(self._thread, "afresh", False)
        asked = [index for index, key in enumerate(keys) if afresh or key not in self._replies]
        replies = dict(zip(asked, self._ask(op, subject, [items[index] for index in asked]), strict=True))
        self._replies.update({keys[index]: reply for index, reply in replies.items() if _is_final(reply)})
        return [replies.get(index) or self._replies[key] for index, key in enumerate(keys)]

    def _ask(self, op: str, subject: Subject, items: Sequence[Any]) -> list[dict[str, Any]]:
        if not items:
            return []
        try:
            worker = self._idle.pop()
        except IndexError:
            if self._closed:
                raise UsageError(f"The check of {self.label} was stopped.") from None
            self._workers.append(worker := self._open_target())
        try:
            return worker.request(op, subject, items)
        finally:
            self._idle.append(worker)

    def _open(self) -> dict[str, Any]:
        raise NotImplementedError("Its workers open themselves.")

    def _exchange(self, request: dict[str, Any]) -> Iterator[dict[str, Any]]:
        raise NotImplementedError("Its workers speak for themselves.")

    def close(self) -> None:
        self._closed = True
        for worker in self._workers:
            worker.close()
        self._replies.clear()


def _is_final(reply: dict[str, Any]) -> bool:
    return reply["kind"] != Reply.UNSUPPORTED and not reply.get("blocked")
