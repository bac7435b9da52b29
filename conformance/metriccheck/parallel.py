"""Runs independent jobs side by side, in threads that mostly wait for workers."""

import os
import queue
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

from .targets import Target

#: Told how many jobs are done, how many there are, and which has just begun.
type Progress = Callable[[int, int, str], None]
#: The judge itself runs in this process, so more workers would only wait for it.
MAX_WORKERS = 4


def quietly(done: int, total: int, name: str) -> None:
    """The `Progress` that shows nothing."""


def _thread_count(items: Sequence[object]) -> int:
    return min(len(items), os.cpu_count() or 1, MAX_WORKERS)


def side_by_side[Item, Done](
    items: Sequence[Item],
    work: Callable[[Item], Done],
    progress: Progress = quietly,
    name: Callable[[Item], str] = str,
    threads: int | None = None,
) -> list[Done]:
    """The results keep the items' order."""
    done: list[Done] = []

    def run(item: Item) -> Done:
        progress(len(done), len(items), name(item))
        return work(item)

    threads = threads or _thread_count(items)
    pool = ThreadPoolExecutor(max(threads, 1))
    try:
        for result in pool.map(run, items) if threads > 1 else map(run, items):
            done.append(result)
    finally:
        pool.shutdown(wait=False, cancel_futures=True)
    return done


def on_workers[Item, Done](
    first: Target,
    another: Callable[[], Target] | None,
    items: Sequence[Item],
    work: Callable[[Target, Item], Done],
    progress: Progress = quietly,
) -> list[Done]:
    """Each item has a target to itself while it runs, as the checks for hidden state need."""
    idle: queue.SimpleQueue[Target] = queue.SimpleQueue()

    def run(item: Item) -> Done:
        target = idle.get()
        try:
            return work(target, item)
        finally:
            idle.put(target)

    with ExitStack() as stack:
        more = [stack.enter_context(another()) for _ in range(_thread_count(items) - 1)] if another else []
        for target in (first, *more):
            idle.put(target)
        return side_by_side(items, run, progress, threads=1 + len(more))
