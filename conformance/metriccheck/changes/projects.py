"""Compares two states of a project file by file, and follows a function that has moved to another file."""

import contextlib
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from ..errors import BrokenTarget, UsageError
from ..parallel import Progress, side_by_side
from ..project.checking import qualified
from ..project.members import top_name
from .parts import Part, nothing
from .record import Diff, NothingCompared
from .reports import Saved
from .sides import Side

Compare = Callable[[Side | Saved, Side | Saved], Diff]


class _Pair(NamedTuple):
    #: Where the functions are now, or were if they are gone.
    file: str
    old: Part | None
    new: Part | None


def compare_projects(
    old: Mapping[str, Part], new: Mapping[str, Part], whole: Diff, compare: Compare, progress: Progress
) -> Diff:
    """The parts are by file. `whole` has the labels and the seed, and is filled in."""
    pairs = [pair for pair in _pairs(old, new) if any(part and part.is_worth_importing for part in pair[1:])]
    diffs = side_by_side(pairs, lambda pair: _compared(pair, compare, whole.seed), progress, lambda pair: pair.file)
    for pair, diff in zip(pairs, diffs, strict=True):
        whole.changes += [replace(change, file=pair.file) for change in diff.changes]
        whole.data += [replace(value, file=pair.file) for value in diff.data]
        whole.compared += diff.compared
        whole.cases = None if whole.cases is None else whole.cases + (diff.cases or 0)
        whole.old_versions |= diff.old_versions
        whole.new_versions |= diff.new_versions
        for name, reason in diff.not_compared.items():
            if name == pair.file or any(part and part.may_be_a_metric(top_name(name)) for part in pair[1:]):
                whole.not_compared[qualified(pair.file, name)] = reason
    if not whole.compared and not whole.changes:
        reasons = "".join(f"\n  {name}: {reason}" for name, reason in whole.not_compared.items())
        raise UsageError(f"Found no metric to compare in {whole.old} and {whole.new}. Name one with --target.{reasons}")
    return replace(whole)  # Puts the worst changes first.


def _pairs(old: Mapping[str, Part], new: Mapping[str, Part]) -> Iterator[_Pair]:
    def only_in(own: Mapping[str, Part], other: Mapping[str, Part]) -> dict[str, list[str]]:
        files = defaultdict(list)
        for file, part in own.items():
            for function in sorted(part.functions - (other[file].functions if file in other else set())):
                files[function].append(file)
        return files

    come, moved = only_in(new, old), defaultdict(set)
    for function, sources in only_in(old, new).items():
        for source in sources if len(come[function]) == 1 else ():
            if new[come[function][0]].is_readable and (source not in new or new[source].is_readable):
                moved[source, come[function][0]].add(function)
    for file in {**old, **new}:
        left = {function for (source, _), own in moved.items() if source == file for function in own}
        arrived = {function for (_, home), own in moved.items() if home == file for function in own}
        yield _Pair(
            file,
            old[file].without(left) if file in old else None,
            new[file].without(left | arrived) if file in new else None,
        )
    for (source, home), functions in moved.items():
        yield _Pair(home, old[source].only(functions), new[home].only(functions))


def _compared(pair: _Pair, compare: Compare, seed: int) -> Diff:
    with contextlib.ExitStack() as stack:
        sides: Sequence[Side | Saved] = [part.open(stack) if part else nothing(pair.file) for part in pair[1:]]
        try:
            return compare(*sides)
        except NothingCompared as error:
            return error.diff
        except BrokenTarget as error:
            return Diff("", "", [], seed, not_compared={pair.file: f"it could not be loaded: {error.reason}"})
