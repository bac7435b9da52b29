"""Goes through every function of two sides, so that each is compared or listed as not compared."""

from collections.abc import Callable

from ..comparison.answers import Fix, compared_probes
from ..comparison.change import Change
from ..comparison.inventory import Inventory, pair_up, what_changed
from ..comparison.snapshot import Snapshot
from ..parallel import Progress, quietly, side_by_side
from .record import Diff

#: Compares two implementations of one known metric or model. It gives the changes, and how many inputs ran on both.
Judged = Callable[[Snapshot, Snapshot], tuple[list[Change], int]]
_Pair = tuple[Snapshot | None, Snapshot | None]


def compare_inventories(
    old: Inventory,
    new: Inventory,
    is_wanted: Callable[[Snapshot], bool],
    judged: Judged,
    progress: Progress = quietly,
) -> Diff:
    """The caller fills in the diff's labels, seed and versions."""

    def compare(pair: _Pair) -> tuple[list[Change], int]:
        was, now = pair
        if not (was and now):
            return what_changed(was, now, new), 0
        changes, cases = judged(was, now) if was.name and was.name == now.name else ([], 0)
        fixes = [Fix(change.verdict, change.trigger) for change in changes if change.verdict]
        # Where the exact value has spoken, the probes add only what it could not see.
        explained = any(change.fails for change in changes)
        more = [
            c for c in what_changed(was, now, new, fixes) if not c.checks or not was.name or (c.fails and not explained)
        ]
        return more + changes, cases + len(compared_probes(was, now))

    pairs = [pair for pair in pair_up(old.snapshots, new) if is_wanted(_leading(pair))]
    found = side_by_side(pairs, compare, progress, lambda pair: _leading(pair).subject)
    diff = Diff("", "", [change for own, _ in found for change in own], cases=sum(count for _, count in found))
    reasons = {**old.skipped, **new.skipped}
    for was, now in pairs:
        if was and now and ((was.name and was.name == now.name) or compared_probes(was, now)):
            diff.compared += [] if (label := was.name or was.subject) in diff.compared else [label]
            reasons.pop(was.subject, None)
        elif was and now and was.answers:
            reasons[was.subject] = _why_not_compared(was)
    reported = {change.subject for change in diff.changes if change.fails}
    diff.not_compared = {name: reason for name, reason in reasons.items() if name not in reported}
    return diff


def _leading(pair: _Pair) -> Snapshot:
    snapshot = pair[0] or pair[1]
    assert snapshot is not None
    return snapshot


def _why_not_compared(old: Snapshot) -> str:
    answers = list(old.answers.values())
    if all(isinstance(answer, dict) for answer in answers):
        return f"the old side gives {answers[0]['raises']}"
    return "the old side gives no finite value that it repeats on a second call"
