"""The functions that a baseline covers, clean ones too, and whether each still answers as it did."""

import dataclasses
from collections.abc import Callable, Mapping, Sequence

from ..comparison.answers import Fix, compare_conventions
from ..comparison.change import Change, Kind
from ..comparison.snapshot import Snapshot
from ..core.probes import form_of
from ..core.scenarios import Trigger
from ..report import MODELS, Result, Verdict
from ..targets.base import function_of
from ..worker.adapters import ADAPTERS
from ..worker.loading import split_target
from .entries import Baseline, same_target


def covered_in(baseline: Baseline, target: str, names: Sequence[str], versions: Mapping[str, str]) -> list[Snapshot]:
    """What it knows of this run's functions. An entry stands for its function if there is no snapshot of it."""
    snapshots = [one for one in baseline.snapshots if same_target(one.target, target)]
    recorded = {snapshot.subject for snapshot in snapshots}
    entries = [entry for entry in baseline.entries if same_target(entry.target, target) and entry.holds_for(versions)]
    implied = {(e.subject, e.name): Snapshot(e.target, e.subject, e.name) for e in entries if e.subject not in recorded}
    return [one for one in (*snapshots, *implied.values()) if _is_asked_for(one, target, names)]


def borrowed(baseline: Baseline, target: str, names: Sequence[str]) -> list[Snapshot]:
    """A target that the baseline does not know may be a file under a new name, so its functions' names decide."""
    if any(same_target(snapshot.target, target) for snapshot in baseline.snapshots):
        return []
    subjects = [snapshot.subject for snapshot in baseline.snapshots]
    unique = [snapshot for snapshot in baseline.snapshots if subjects.count(snapshot.subject) == 1]
    return [snapshot for snapshot in unique if _is_asked_for(snapshot, target, names)]


def _is_asked_for(snapshot: Snapshot, target: str, names: Sequence[str]) -> bool:
    if split_target(target)[1] not in (None, function_of(snapshot.subject)):
        return False
    # A file's classes are taken for models only on request.
    return snapshot.name in names if names else snapshot.name not in MODELS or target in ADAPTERS


def required_of(baseline: Baseline, target: str, names: Sequence[str], versions: Mapping[str, str]) -> list[Snapshot]:
    """What this run must reach. A check of a whole file need not reach what was checked as file.py:name."""
    covered, is_named = covered_in(baseline, target, names, versions), bool(split_target(target)[1])
    return [snapshot for snapshot in covered if is_named or not split_target(snapshot.target)[1]]


def functions_in(snapshots: Sequence[Snapshot]) -> list[str]:
    return [function_of(snapshot.subject) for snapshot in snapshots]


def changed_conventions(
    old: Snapshot, seed: int, checked: Callable[[int], Result], fixes: Sequence[Fix]
) -> list[Change]:
    """`checked` gives the result under a seed. What shows under this run's is confirmed under the snapshot's own."""

    def under(seed: int) -> list[Change]:
        result = checked(seed)
        if old.conventions is None or old.name is None or result.verdict == Verdict.ERROR:
            return []
        changes = compare_conventions(old.name, old.subject, old.conventions, result.to_json()["conventions"])
        if (old.precision, result.precision) == ("float64", "float32"):
            summary = "Works in float32 in place of float64."
            changes.append(Change(old.name, old.subject, Kind.REGRESSED, Trigger.ORDINARY, summary))
        return [change for change in changes if not any(fix.explains(change.trigger) for fix in fixes)]

    return under(old.seed) if under(seed) else []


def renewed(kept: Sequence[Snapshot], replaced: Sequence[Snapshot], taken: Sequence[Snapshot]) -> list[Snapshot]:
    def is_replaced(old: Snapshot) -> bool:
        twins = (new for new in (*replaced, *taken) if (new.subject, new.name) == (old.subject, old.name))
        return any(same_target(old.target, new.target) for new in twins)

    return [*(old for old in kept if not is_replaced(old)), *map(_compact, taken)]


def _compact(snapshot: Snapshot) -> Snapshot:
    """Only the answers that it is held to."""
    answers = {key: value for key, value in snapshot.answers.items() if form_of(key) in snapshot.forms}
    return dataclasses.replace(snapshot, answers=answers)
