"""Mistakes in counting edits, and in what they are divided by."""

from collections import Counter
from collections.abc import Callable, Sequence
from difflib import SequenceMatcher
from functools import partial

from metricref.text import Tokens, edit_distance

from ...core.bounded import Bounded
from ...core.case import Settings
from ...core.data import Data
from ...core.metric import Formula, Mistake
from ...core.scenarios import Trigger
from .counting import COUNTING, Counting

_BYTE = 256
#: A table is filled in cell by cell, so a larger one is not tried.
_MOST_CELLS = 200_000
_ALIGN = "Count the fewest substitutions, deletions and insertions that turn the reference into the hypothesis."
_DIVIDE = "Divide by the length of the reference."


def miscounted(identifier: str, cause: str, fix: str, *ways: Counting, triggers: Sequence[Trigger] = ()) -> Mistake:
    return Mistake(identifier, cause, fix, _as_counted, triggers, [{COUNTING: way} for way in ways])


def _as_counted(right: Formula, d: Data, s: Settings) -> Bounded:
    return right(d, s)


def _table(
    reference: Tokens,
    hypothesis: Tokens,
    substitution: int = 1,
    insertion: int = 1,
    border: int = 1,
    summed: Callable[[int], int] = int,
    stored: Callable[[int], int] = int,
    trusts_a_match: bool = True,
) -> int:
    """The edit table as people write it. `summed` is applied to each sum, and `stored` to each cell."""
    if len(reference) * len(hypothesis) > _MOST_CELLS:
        raise ValueError("too large a table to try")
    above = [stored(column * border * insertion) for column in range(len(hypothesis) + 1)]
    for row, wanted in enumerate(reference, 1):
        cells = [stored(row * border)]
        for column, given in enumerate(hypothesis):
            diagonal = above[column] + substitution * (wanted != given)
            ways = [diagonal, above[column + 1] + 1, cells[-1] + insertion]
            cells.append(diagonal if wanted == given and trusts_a_match else stored(min(map(summed, ways))))
        above = cells
    return above[-1]


def _in_bytes(reference: Tokens, hypothesis: Tokens, sums_wrap: bool, trusts_a_match: bool) -> int:
    """NumPy 2 adds 1 to a uint8 in uint8. NumPy 1 widens the sum, which then wraps as it is stored."""
    if max(len(reference), len(hypothesis)) < _BYTE - 1:
        return edit_distance(reference, hypothesis)
    summed = _wrapped if sums_wrap else int
    return _table(reference, hypothesis, summed=summed, stored=_wrapped, trusts_a_match=trusts_a_match)


def _wrapped(count: int) -> int:
    return count % _BYTE


def _mismatches(reference: Tokens, hypothesis: Tokens) -> int:
    return sum(wanted != given for wanted, given in zip(reference, hypothesis, strict=False))


def _padded_mismatches(reference: Tokens, hypothesis: Tokens) -> int:
    return _mismatches(reference, hypothesis) + abs(len(reference) - len(hypothesis))


def _unmatched_places(reference: Tokens, hypothesis: Tokens) -> int:
    return _mismatches(reference, hypothesis) + max(len(reference) - len(hypothesis), 0)


def _missing(reference: Tokens, hypothesis: Tokens) -> int:
    return (Counter(reference) - Counter(hypothesis)).total()


def _difflib_edits(reference: Tokens, hypothesis: Tokens, autojunk: bool) -> int:
    steps = SequenceMatcher(None, reference, hypothesis, autojunk).get_opcodes()
    return sum(
        max(end - start, its_end - its_start) for kind, start, end, its_start, its_end in steps if kind != "equal"
    )


def _difflib_distance(reference: Tokens, hypothesis: Tokens) -> float:
    return 1 - SequenceMatcher(None, reference, hypothesis).ratio()


def _utf8(text: Tokens) -> bytes:
    return str(text).encode()


def _rates_summed(right: Formula, d: Data, s: Settings) -> Bounded:
    return right(d, {**s, "average": "macro"}) * d.n


def _by_position(*ways: Callable[[Tokens, Tokens], int]) -> Mistake:
    cause = "It compares place by place, so one insertion or deletion spoils all that follows."
    return miscounted("not-aligned", cause, _ALIGN, *map(Counting, ways))


_ANY_UNIT = (
    miscounted(
        "over-hypothesis",
        "It divides by the length of the hypothesis.",
        f"{_DIVIDE} If the arguments are meant the other way round, say so with --order.",
        Counting(length=lambda reference, hypothesis: len(hypothesis)),
    ),
    miscounted(
        "over-longer-text",
        "It divides by the length of the longer text, which hides insertions.",
        f"{_DIVIDE} The rate may then pass 1.",
        Counting(length=lambda *texts: max(map(len, texts))),
    ),
    miscounted(
        "over-both-texts",
        "It divides by the length of both texts together.",
        _DIVIDE,
        Counting(length=lambda *texts: sum(map(len, texts))),
    ),
    miscounted(
        "length-plus-one",
        "It divides by the reference's length plus 1.",
        f"{_DIVIDE} The edit table has one row more than that.",
        Counting(length=lambda reference, hypothesis: len(reference) + 1),
    ),
    miscounted("not-divided", "It returns the number of edits.", _DIVIDE, Counting(length=lambda *_: 1)),
    miscounted(
        "substitution-costs-two",
        "A substitution counts as a deletion and an insertion.",
        "Give each of the three edits the cost 1.",
        Counting(partial(_table, substitution=2)),
    ),
    miscounted(
        "insertions-ignored",
        "Insertions are not counted, so a hypothesis may add anything at no cost.",
        "Add the insertions to the substitutions and deletions.",
        Counting(partial(_table, insertion=0)),
    ),
    miscounted(
        "table-border-zero",
        "The edit table's first row and column are left at 0, so edits at the start are free.",
        "Fill them with 0, 1, 2 and so on.",
        Counting(partial(_table, border=0)),
    ),
    miscounted(
        "difflib",
        "It uses difflib, which looks for long matches and not for the fewest edits.",
        _ALIGN,
        *(Counting(partial(_difflib_edits, autojunk=autojunk)) for autojunk in (True, False)),
        Counting(_difflib_distance, lambda *_: 1),
    ),
    miscounted(
        "uint8-table",
        "The edit table is uint8, which wraps around after 255 edits.",
        "Make the table int32 or wider.",
        *(
            Counting(partial(_in_bytes, sums_wrap=sums_wrap, trusts_a_match=trusts_a_match))
            for sums_wrap in (True, False)
            for trusts_a_match in (True, False)
        ),
        triggers=[Trigger.SIZE],
    ),
    Mistake(
        "rates-summed",
        "It adds up the sentences' rates.",
        "Add up the edits and the references' lengths, and divide once.",
        _rates_summed,
    ),
)
OF_WORDS = (
    *_ANY_UNIT,
    _by_position(_padded_mismatches, _mismatches, _unmatched_places),
    miscounted(
        "order-ignored",
        "It counts the words that are missing from the hypothesis, wherever they stand.",
        _ALIGN,
        Counting(_missing),
        Counting(lambda reference, hypothesis: len(set(reference) - set(hypothesis))),
        Counting(lambda reference, hypothesis: sum(word not in hypothesis for word in reference)),
    ),
)
OF_CHARACTERS = (
    *_ANY_UNIT,
    # Without the difference in length, this is the classification error rate, which is called CER too.
    _by_position(_padded_mismatches),
    miscounted(
        "spaces-on-one-side",
        "Spaces count in the edits and not in the length, or the other way round.",
        "Keep them in both, or remove them from both texts first.",
        Counting(length=lambda reference, hypothesis: len(reference) - reference.count(" ")),
        Counting(lambda *texts: edit_distance(*(str(text).replace(" ", "") for text in texts))),
    ),
    miscounted(
        "over-words",
        "It divides by the number of words.",
        "Divide by the number of characters in the reference.",
        Counting(length=lambda reference, hypothesis: len(str(reference).split())),
    ),
    miscounted(
        "utf8-bytes",
        "It counts UTF-8 bytes, of which a letter beyond ASCII has several.",
        "Compare the decoded characters.",
        Counting(lambda *texts: edit_distance(*map(_utf8, texts)), lambda reference, hypothesis: len(_utf8(reference))),
        triggers=[Trigger.ORDINARY],
    ),
)
