"""Ranks, and counts of the pairs of rows that two columns put in the same order. Nothing here is rounded."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from .exact import Rational, rational, widened

#: Within runs of up to this many items, comparing every pair is quicker than merging.
_LONGEST_RUN = 32
#: The stable sort merges two sorted runs in linear time. On shorter ones, the vectorised sort is as quick.
_LONGEST_SORTED_AFRESH = 2**14
_IS_LATER = np.triu(np.ones((_LONGEST_RUN, _LONGEST_RUN), bool), 1)


class Ordering(NamedTuple):
    """A column's rows from low to high. `starts` has the place of each distinct value, and then the end."""

    order: NDArray[Any]
    starts: NDArray[Any]

    @classmethod
    def of(cls, values: NDArray[Any]) -> Ordering:
        comparable = values if values.dtype.kind in "iu" else widened(values)
        order = comparable.argsort()
        return cls(order, _starts(comparable[order]))

    @property
    def distinct(self) -> int:
        return len(self.starts) - 1

    @property
    def tied_pairs(self) -> int:
        return _pairs_within(self.starts)

    def levels(self) -> NDArray[Any]:
        """For each row, the number of distinct values below its own."""
        return self._by_row(np.arange(self.distinct))

    def doubled_ranks(self) -> NDArray[Any]:
        """Tied rows share their mean rank. Twice that is a whole number."""
        return self._by_row(self.starts[:-1] + self.starts[1:] + 1)

    def _by_row(self, of_values: NDArray[Any]) -> NDArray[Any]:
        rows = np.empty(len(self.order), _whole_type(len(self.order)))
        rows[self.order] = of_values if self.distinct == len(rows) else of_values.repeat(np.diff(self.starts))
        return rows


class Pairs(NamedTuple):
    concordant: int
    discordant: int
    #: Those with two different targets, and those with two different predictions.
    y_untied: int
    p_untied: int
    rows: int
    #: Of the column that has fewer distinct values.
    distinct: int

    def counted(self, variant: str) -> tuple[Rational, Rational]:
        """The pairs that tau-a, tau-b or tau-c counts, for the targets and for the predictions."""
        if variant == "b" or self.distinct == 1:  # No variant has a value for a constant column.
            return rational(self.y_untied), rational(self.p_untied)
        # The untied pairs that equally large groups would have. In tau-a, each row is a group.
        groups = self.distinct if variant == "c" else self.rows
        most = rational(self.rows**2 * (groups - 1)) / (2 * groups)
        return most, most


class ComparablePairs(NamedTuple):
    """Those in which one row is known to come first."""

    concordant: int
    tied: int
    total: int


def count_pairs(y: NDArray[Any], p: NDArray[Any]) -> Pairs:
    by_y, by_p = Ordering.of(y), Ordering.of(p)
    rows, levels, tied_in_both = len(y), by_p.levels()[by_y.order], 0
    if by_y.distinct < rows:
        # Among equal targets the predictions must rise, so that no such pair is out of order.
        both = np.sort(by_y.levels()[by_y.order].astype(np.int64) * rows + levels)
        levels, tied_in_both = both % rows, _pairs_within(_starts(both))
    every, discordant = rows * (rows - 1) // 2, inversions(levels)
    y_untied, p_untied = every - by_y.tied_pairs, every - by_p.tied_pairs
    concordant = y_untied + p_untied - every + tied_in_both - discordant
    return Pairs(concordant, discordant, y_untied, p_untied, rows, min(by_y.distinct, by_p.distinct))


def count_comparable(
    times: NDArray[Any], p: NDArray[Any], events: NDArray[Any], event_before_censoring: bool = True
) -> ComparablePairs:
    """A pair is comparable if its earlier row had the event. At one time, an event may count as before a censoring."""
    rows, levels = len(times), Ordering.of(p).levels().astype(np.int64)
    moments = 2 * Ordering.of(times).levels().astype(np.int64) + (~events if event_before_censoring else 0)
    order = (moments * rows + levels).argsort()
    moments, levels, events = moments[order], levels[order], events[order]
    total = int((rows - moments.searchsorted(moments[events], "right")).sum())
    keys = levels * 2 * rows + moments
    ordered, own = np.sort(keys), np.sort(keys[events])
    next_level = (own // (2 * rows) + 1) * 2 * rows
    tied = int((ordered.searchsorted(next_level) - ordered.searchsorted(own, "right")).sum())
    return ComparablePairs(total - tied - _inversions_from(levels, events), tied, total)


def _inversions_from(levels: NDArray[Any], marked: NDArray[Any]) -> int:
    """Those whose first item is marked."""
    if marked.all():
        return inversions(levels)
    # Sorting moves an item up by the inversions that it begins, and down by those that it ends.
    moves = np.arange(len(levels)) - (sources := levels.argsort(kind="stable"))
    begun_less_ended = int(moves[marked[sources]].sum())
    begun_and_ended = inversions(levels) + inversions(levels[marked]) - inversions(levels[~marked])
    return (begun_and_ended + begun_less_ended) // 2


def inversions(levels: NDArray[Any]) -> int:
    """The pairs in which the earlier of two whole numbers is the greater. It merges all runs of one length at once."""
    if len(levels) < 2:
        return 0
    merges = ((len(levels) - 1) // _LONGEST_RUN).bit_length()
    length = -(-len(levels) >> merges)
    # Padding with the greatest value adds no inversion.
    keys = np.full(length << merges, levels.max(), _whole_type(int(levels.max())))
    keys[: len(levels)] = levels
    runs = np.ascontiguousarray(keys.reshape(-1, length).T)
    count = int(np.count_nonzero((runs[:, None] > runs)[_IS_LATER[:length, :length]]))
    keys <<= 1
    places = np.arange(len(keys))
    for _ in range(merges):
        # The lowest bit marks the right run's items. Each moves down by the left run's items that are greater.
        halves = keys.reshape(-1, 2, length)
        halves[:, 1] |= 1
        places_before = (len(halves) * length) ** 2 + len(halves) * length * (length - 1) // 2
        length *= 2
        keys.reshape(-1, length).sort(kind="stable" if length > _LONGEST_SORTED_AFRESH else None)
        count += places_before - int(places @ (keys & 1))
        keys &= -2
    return count


def _starts(ordered: NDArray[Any]) -> NDArray[Any]:
    changes = np.ones(len(ordered) + 1, bool)
    changes[1:-1] = ordered[1:] != ordered[:-1]
    return np.flatnonzero(changes)


def _pairs_within(starts: NDArray[Any]) -> int:
    sizes = starts[1:] - starts[:-1]
    return (int(sizes @ sizes) - int(starts[-1])) // 2


def _whole_type(largest: int) -> np.dtype[Any]:
    """It holds twice this number. NumPy sorts 32 bits about twice as fast as 64."""
    return np.dtype(np.int32 if largest < 2**30 else np.int64)
