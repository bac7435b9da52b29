"""Compares two snapshots of one function, with no exact value to say which is right."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np

from .. import catalogue
from ..core.bounded import ROUNDOFF
from ..core.encoding import Array, Value, from_plain
from ..core.expectation import Expectation
from ..core.probes import Probe, form_of
from ..core.scenarios import Trigger
from ..judge.snippets import call_and_snippet
from ..report import Verdict, at_least
from ..targets import Subject
from .change import KINDS, Change, Kind, is_accident
from .snapshot import Snapshot

#: The probes are well conditioned, so two ways to write one formula agree on at least this share of their digits.
_DIGITS_KEPT = 2 / 3
#: However many rows a user's table has, a change by a larger share is worth showing.
_MOST_ROUNDING = 1e-3
#: A value that needs more bits than this and still fits float32 was rounded to it, and is not just a round number.
_ROUND_BITS = 18


def _probe_named(probe_id: str) -> Probe | None:
    form = catalogue.forms().get(form_of(probe_id))
    return next((probe for probe in form.probes if probe.id == probe_id), None) if form else None


class Fix(NamedTuple):
    """A fault that has gone. Values that it may have spoilt are free to change."""

    verdict: Verdict
    trigger: Trigger

    def explains(self, trigger: Trigger) -> bool:
        return at_least(self.verdict, Verdict.UNSTABLE) or trigger == self.trigger


def compare_answers(old: Snapshot, new: Snapshot, fixes: Sequence[Fix] = ()) -> Change | None:
    """The most serious difference, on the plainest and shortest probe that shows it."""
    found = [change for change in _differences(old, new) if not any(fix.explains(change.trigger) for fix in fixes)]
    if not found:
        return None
    worst = min(found, key=_clearest_first)
    worst.checks = [check for change in found for check in change.checks]
    worst.cases = len(found)
    return worst


def _clearest_first(change: Change) -> tuple[int, ...]:
    probe = _probe_named(change.checks[0])
    place = (list(catalogue.forms()).index(form_of(probe.id)), probe.case.rows) if probe else ()
    return KINDS.index(change.kind), change.trigger != Trigger.ORDINARY, *place


def compared_probes(old: Snapshot, new: Snapshot) -> list[str]:
    return [key for key in old.answers if form_of(key) in old.forms and _answer_of(new, key) is not None]


def _answer_of(snapshot: Snapshot, probe_id: str) -> Any:
    """A function that refuses a form's first probe is not asked the others."""
    first = snapshot.answers.get(form.probes[0].id) if (form := catalogue.forms().get(form_of(probe_id))) else None
    return snapshot.answers.get(probe_id, first if isinstance(first, dict) else None)


def _differences(old: Snapshot, new: Snapshot) -> Iterator[Change]:
    roundoff = ROUNDOFF[old.precision or _evident_precision(old)]
    for probe_id in compared_probes(old, new):
        before, after = old.answers[probe_id], _answer_of(new, probe_id)
        if before == after or isinstance(before, dict):
            continue
        probe = _probe_named(probe_id)
        trigger, form = probe.trigger if probe else Trigger.ORDINARY, catalogue.forms().get(form_of(probe_id))
        where = form.words if form else "a seeded fit"
        if isinstance(after, dict):
            if not np.isfinite(from_plain(before)).all() or probe_id not in new.answers:
                continue
            after, summary = after["raises"], f"Now raises on {where}."
            # A known metric may come to refuse what is not its ordinary input.
            kind = (
                Kind.REGRESSED
                if is_accident(after)
                else Kind.API
                if old.name and trigger != Trigger.ORDINARY
                else Kind.CHANGED
            )
        elif _within_rounding(old, probe_id, roundoff).admits(from_plain(after)):
            continue
        else:
            kind, summary = Kind.CHANGED, f"Another value on {where}."
        change = Change(old.name or old.subject, new.subject, kind, trigger, summary, old=before, new=after)
        change.checks = [probe_id]
        if probe:
            change.case = probe.case.to_json()
            change.call = call_and_snippet(Subject(new.subject, new.template), probe.case)[0]
        yield change


def _finite_values(snapshot: Snapshot, form: str | None = None) -> Array:
    answers = [a for key, a in snapshot.answers.items() if not isinstance(a, dict) and form in (None, form_of(key))]
    values: Array = np.hstack([0.0, *map(from_plain, answers)])[1:]
    return np.compress(np.isfinite(values), values)


def _within_rounding(old: Snapshot, probe_id: str, roundoff: float) -> Expectation:
    value: Value = from_plain(old.answers[probe_id])
    size, probe = np.nan_to_num(np.abs(value), posinf=0.0), _probe_named(probe_id)
    if not probe or probe.trigger != Trigger.SCALE:
        # A value near zero may be the difference of two that are of the usual size.
        size = np.maximum(size, np.median(np.abs(_finite_values(old, form_of(probe_id)))))
    return Expectation(value, size * (roundoff**_DIGITS_KEPT + (probe.case.rows if probe else 0) * roundoff))


def within_rounding_of(value: Value, old: Snapshot, rows: int) -> Expectation:
    """For a value on other rows than the probes', whose units are unknown."""
    roundoff = ROUNDOFF[old.precision or _evident_precision(old)]
    share = roundoff**_DIGITS_KEPT + min(rows * roundoff, _MOST_ROUNDING)
    # A value near zero may be the difference of two that are of the usual size.
    return Expectation(
        value, np.abs(value) * share + roundoff * np.median(np.abs(_finite_values(old)) if old.forms else 0)
    )


def _evident_precision(snapshot: Snapshot) -> str:
    values = _finite_values(snapshot)
    with np.errstate(over="ignore"):
        fits = bool((values.astype(np.float32) == values).all())
    needs_the_bits = bool((np.ldexp(np.frexp(values)[0], _ROUND_BITS) % 1 != 0).any())
    return "float32" if fits and needs_the_bits else "float64"


def compare_conventions(name: str, subject: str, old: dict[str, Any], new: dict[str, Any]) -> list[Change]:
    """Each side is a result's conventions, as JSON."""

    def difference(what: str, trigger: Trigger, before: Any, after: Any) -> list[Change]:
        shown = ["unset" if value is _UNSET else value for value in (before, after)]
        summary = f"Another convention: {what} went from {shown[0]} to {shown[1]}."
        before, after = (None if value is _UNSET else value for value in (before, after))
        return [Change(name, subject, Kind.CONVENTION, trigger, summary, old=before, new=after)]

    changes = []
    for key in [key for key in old | new if key != "undefined"]:
        if (before := old.get(key, _UNSET)) != (after := new.get(key, _UNSET)):
            changes += difference(key, Trigger.ORDINARY, before, after)
    # What a function does where there is no value is known only if some case got there.
    was, now = old.get("undefined", {}), new.get("undefined", {})
    for reason in [reason for reason in was if reason in now]:
        if _rounded(was[reason]) != _rounded(now[reason]):
            changes += difference(
                f"the answer for {reason}", Trigger.DEGENERATE, _rounded(was[reason]), _rounded(now[reason])
            )
    return changes


_UNSET = object()


def _rounded(answer: Any) -> Any:
    return float(f"{answer:.5g}") if isinstance(answer, float) else answer
