"""What it means when two releases answer one input differently. The exact value decides who is right."""

import re
from typing import Any, NamedTuple

import numpy as np

from ..comparison.change import Kind, is_accident
from ..core.expectation import VISIBLE, Expectation
from ..core.outcome import Outcome
from ..core.scenarios import Tier
from ..judge.observation import Observation, Status
from ..report import Verdict
from ..worker.failures import exception_in

_SIZED = re.compile(r"u?(int|float)\d+")
#: Differences in the last digits of a float64, and an error that no user would notice.
_LAST_DIGITS = 1e-13
#: About what float32 keeps: a side that is this close was right for any practical use.
_ACCURATE = 1e-6
#: Where a metric is undefined, so large a value is a division by a rounding error, and nobody's choice.
_NOISE_OVER_ZERO = 1e9


class Effect(NamedTuple):
    kind: Kind
    #: Opens a sentence that the input's description completes.
    words: str


DRIFT = Effect(Kind.DRIFT, "Other last digits")
NOISE = Effect(Kind.DRIFT, "Another value, with neither to be relied on,")
CONVENTION = Effect(Kind.CONVENTION, "Another value")
WRONG, LOSES_DIGITS = Effect(Kind.REGRESSED, "Now wrong"), Effect(Kind.REGRESSED, "Now loses digits")
RIGHT, KEEPS_DIGITS = Effect(Kind.FIXED, "No longer wrong"), Effect(Kind.FIXED, "No longer loses digits")
#: One fault shows in both ways on inputs of one scenario.
GRAVER = {LOSES_DIGITS: WRONG, KEEPS_DIGITS: RIGHT}
NEWLY_REFUSED = Effect(Kind.API, "Now raises")
NEWLY_ACCEPTED = Effect(Kind.API, "No longer raises")


def exception(outcome: Outcome) -> str:
    return exception_in(outcome.message)


def same_answer(old: Outcome, new: Outcome) -> bool:
    """The wording of an error is no part of the answer."""
    if old.value is None or new.value is None:
        return (old.kind, exception(old)) == (new.kind, exception(new)) and old.mutated == new.mutated
    return old.mutated == new.mutated and (old.value == new.value or gap(old.value, new.value) == 0)


def gap(old: Any, new: Any) -> float:
    """The relative difference. NaN equals NaN."""
    size = np.nan_to_num(np.abs(old), nan=1.0, posinf=1.0)
    return Expectation(old, size=size).relative_error(new)


def remarks(old: Outcome, new: Outcome) -> list[str]:
    """Changes in how an answer is given, which need no exact value."""
    if old.value is None or new.value is None:
        return []
    types = old.type, new.type
    before, after = types if all(map(_SIZED.fullmatch, types)) else map(_any_size, types)
    return new_warnings(old, new) + ([f"Returns {after} in place of {before}."] if before != after else [])


def new_warnings(old: Outcome, new: Outcome) -> list[str]:
    known = set(map(_gist, old.warnings))
    return [f"Warns: {text}" for text in new.warnings if _deprecates(text) and _gist(text) not in known]


def _any_size(name: str) -> str:
    """That every NumPy float became a Python float is one change."""
    return f"a NumPy {sized[1]}" if (sized := _SIZED.fullmatch(name)) else name


def _deprecates(warning: str) -> bool:
    return bool(re.match(r"\w*(Deprecation|Future)Warning", warning))


def _gist(warning: str) -> str:
    return re.sub(r"[\W\d]", "", warning)[:80]


def effect(old: Observation, new: Observation) -> Effect | None:
    before, after = old.outcome, new.outcome
    if Status.SKIPPED in (old.status, new.status) or same_answer(before, after):
        return None
    if before.fatal or after.fatal:
        if before.fatal and after.fatal:
            return None
        return (
            Effect(Kind.REGRESSED, "Now crashes or hangs") if after.fatal else Effect(Kind.FIXED, "No longer crashes")
        )
    if before.mutated != after.mutated:
        worse = set(after.mutated) - set(before.mutated)
        return (
            Effect(Kind.REGRESSED, "Now changes its arguments") if worse else Effect(Kind.FIXED, "Keeps its arguments")
        )
    if before.value is None and after.value is None:
        return Effect(Kind.API, f"Raises {exception(after)} in place of {exception(before)}")
    if before.value is None or after.value is None:
        return _one_raises(old, new)
    return _both_answer(old, new)


def _one_raises(old: Observation, new: Observation) -> Effect:
    now = new.outcome.value is None
    raising, answering = (new, old) if now else (old, new)
    accident = is_accident(raising.outcome.message)
    if answering.failed:
        what = "a plausible number" if answering.tier is Tier.INVALID else "a wrong value"
        if now:
            return Effect(Kind.FIXED, f"Raises in place of {what}")
        # Where the old release gave nothing, no number that a user had has changed.
        return Effect(Kind.API if accident else Kind.REGRESSED, f"Returns {what} in place of raising")
    if answering.status is Status.UNDEFINED:
        return Effect(Kind.CONVENTION, "Now raises" if now else "No longer raises")
    if answering.tier is not Tier.INVALID and (raising.needs_a_value or accident):
        return Effect(Kind.REGRESSED, "Now raises") if now else Effect(Kind.FIXED, "No longer raises")
    return NEWLY_REFUSED if now else NEWLY_ACCEPTED


def _both_answer(old: Observation, new: Observation) -> Effect:
    before, after = old.outcome.value, new.outcome.value
    assert before is not None and after is not None
    apart = gap(before, after)
    if apart <= _LAST_DIGITS:
        return DRIFT
    if old.tier is Tier.INVALID:
        if old.failed != new.failed:
            return (
                Effect(Kind.REGRESSED, "Now a plausible number")
                if new.failed
                else Effect(Kind.FIXED, "No longer a number")
            )
        return CONVENTION if old.failed and apart > VISIBLE else DRIFT
    if old.expectation.value is None or new.expectation.value is None:
        if old.failed != new.failed:
            return WRONG if new.failed else CONVENTION
        if min(np.max(np.abs(before)), np.max(np.abs(after))) > _NOISE_OVER_ZERO and old.outcome.finite:
            return NOISE if new.outcome.finite else CONVENTION
        return CONVENTION if apart > VISIBLE else DRIFT
    # An allowance can be too wide to fail either release, while one release shows that the answer is within reach.
    # Where digits cancel, though, a right answer may be luck.
    stark = min(old.severity, new.severity) < _ACCURATE and max(old.severity, new.severity) > VISIBLE
    stark = stark and not new.scenario.cancels
    lost, gained = stark and new.severity > old.severity, stark and new.severity < old.severity
    allowed = 2 * np.minimum(old.expectation.allowed, new.expectation.allowed)
    near = Expectation(before, allowed).admits(after)
    if lost or (new.failed and not old.failed and not near):
        return WRONG if new.failed and new.severity > VISIBLE else LOSES_DIGITS
    if gained or (old.failed and not new.failed and not near):
        return RIGHT if old.failed and old.severity > VISIBLE else KEEPS_DIGITS
    if old.failed and new.failed:
        visible = apart > VISIBLE
        return Effect(Kind.REGRESSED, "Another wrong value") if visible and new.kind == Verdict.WRONG else NOISE
    if not near and gap(old.expectation.value, new.expectation.value) > _LAST_DIGITS:
        return CONVENTION
    return NOISE if max(old.severity, new.severity) > VISIBLE else DRIFT
