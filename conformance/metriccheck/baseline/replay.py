"""Runs an entry's stored counterexamples again. No search and no seed is involved, so the answer is certain."""

from enum import StrEnum
from typing import Any, NamedTuple

import numpy as np

from ..core.case import Case
from ..core.encoding import Value, from_plain
from ..core.expectation import VISIBLE, Expectation
from ..core.outcome import Outcome, Reply
from ..core.scenarios import Trigger
from ..report import NO_NUMBER, Verdict
from ..targets import Subject, Target
from .entries import Entry, Example

#: Another CPU or NumPy build moves a value by far less than this share.
_SAME = 1e-6


class State(StrEnum):
    """Of an entry, as its counterexamples show it. In the order in which they outweigh one another."""

    #: It gives something else, which this entry does not excuse.
    CHANGED = "changed"
    STANDS = "stands"
    FIXED = "fixed"


class Replay(NamedTuple):
    entry: Entry
    state: State
    #: The example that decided it, and what that gives now.
    example: Example | None = None
    now: Any = None


def replay(target: Target, subject: Subject, entry: Entry) -> Replay:
    replays = []
    for example in entry.examples:
        case = Case.from_json(example.case)
        if not subject.accepts(case):
            return Replay(entry, State.CHANGED, example, "it no longer takes these arguments")
        (outcome,) = target.run(subject, [case])
        replays.append(Replay(entry, _state(entry, example, outcome), example, outcome.answer))
    return min(replays, key=lambda one: list(State).index(one.state))


def _state(entry: Entry, example: Example, outcome: Outcome) -> State:
    if entry.trigger == Trigger.MUTATION:
        return State.STANDS if outcome.mutated else State.FIXED
    if same_failure(example, outcome.answer):
        return State.STANDS
    if _is_right(entry, example, outcome):
        return State.FIXED
    return (
        State.STANDS
        if entry.noisy and outcome.value is not None and _number(example.got) is not None
        else State.CHANGED
    )


def same_failure(example: Example, answer: Any) -> bool:
    got, now = _number(example.got), _number(answer)
    if got is None or now is None:
        # The class of an exception stays, while its wording moves with every release.
        return got is now and _opening(example.got) == _opening(answer)
    if example.expected == NO_NUMBER:
        # The fault is that it answers at all. With which number may depend on how a sort orders ties.
        return bool(np.isfinite(now).all())
    stored = _around(got, example.allowed)
    if not stored.admits(now, _SAME):
        return False
    expected = _number(example.expected)
    return expected is None or bool(np.max(stored.error(now)) <= np.max(Expectation(expected).error(now)))


def _is_right(entry: Entry, example: Example, outcome: Outcome) -> bool:
    if outcome.kind not in (Reply.VALUE, Reply.REFUSAL):
        return False
    if (expected := _number(example.expected)) is None:
        return not outcome.finite or (entry.kind == Verdict.ERROR and example.expected is None)
    if outcome.value is None:
        return entry.kind in (Verdict.FRAGILE, Verdict.LIMIT) or outcome.is_excused
    # An entry for an exception holds no allowance, and neither does one for extreme input.
    return _around(expected, example.allowed).admits(outcome.value, VISIBLE if example.allowed is None else 0.0)


def _around(value: Value, allowed: Any) -> Expectation:
    margin = np.nan_to_num(np.asarray(allowed or 0.0, dtype=float), posinf=0.0)
    return Expectation.around(value, margin)


def _number(stored: Any) -> Value | None:
    try:
        return from_plain(stored)
    except TypeError, ValueError:
        return None


def _opening(message: Any) -> str:
    return "".join(c for c in str(message).partition(":")[0].partition(" after printing")[0] if not c.isdigit())
