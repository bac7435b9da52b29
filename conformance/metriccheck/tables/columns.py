"""What is asked of a table, what comes back, and how columns are found by name."""

import difflib
import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from ..core.encoding import Array
from ..errors import UsageError
from ..worker.signatures import SURE, leaning, named_as_pair

_OBVIOUS = {
    "truth": "y y_true truth true target actual label observed obs ground_truth y_test",
    "pred": "y_pred pred prediction predicted y_hat forecast estimate score y_score probability prob y_prob",
}
#: How a name leans for each role, on the scale on which a function's parameters are read.
_SIDES = {"truth": -1, "pred": 1}
#: Columns that number or describe the rows.
_BOOKKEEPING = re.compile(r"(.*[ _])?(id|idx|index|key|row|name|date|time|timestamp|fold|split|weight)|unnamed.*|ds")


@dataclass(frozen=True)
class Request:
    truth: str | None = None
    pred: str | None = None
    weight: str | None = None
    decimal: str | None = None
    encoding: str | None = None
    #: Targets and predictions are class labels, whatever they look like.
    labels: bool = False
    #: They are text, to be taken as written: an empty cell is an empty text, and 12 is a word.
    text: bool = False
    #: The columns whose values put the rows into groups.
    by: str | None = None
    #: The columns of `pred` are one model each.
    each: bool = False

    def option(self, role: str) -> str:
        return "--each" if role == "pred" and self.each else f"--{role}"


@dataclass
class Column:
    role: str
    name: str
    #: Text that has yet to be parsed, or values.
    cells: list[str] | Array
    #: The classes from low to high, if the file declares them.
    order: list[Any] | None = None


@dataclass
class Sheet:
    columns: list[Column]
    #: Where each row stands in the file, counted from 1.
    places: Sequence[int]
    unit: str = "line"
    separator: str = ","
    notes: list[str] = field(default_factory=list)
    #: The decimal mark, where the format settles it.
    known_mark: str | None = None

    @property
    def usual_mark(self) -> str:
        return "," if self.separator == ";" else "."

    def place(self, row: int) -> str:
        return f"{self.unit} {self.places[row]}"

    def bad_cell(self, column: Column, row: int, problem: str) -> UsageError:
        return UsageError(f"{self.place(row)}, column {column.name!r}: {problem}")


def name_key(name: str) -> str:
    return re.sub(r"[\s_-]", "", unicodedata.normalize("NFKC", name)).casefold()


def _matching(header: Sequence[str], name: str) -> list[int]:
    exact = [index for index, cell in enumerate(header) if cell.strip() == name.strip()]
    return exact or [index for index, cell in enumerate(header) if name_key(cell) == name_key(name)]


def _parts(header: Sequence[str], names: str) -> list[str]:
    """Commas separate several columns, unless one column has that very name."""
    return [names] if _matching(header, names) else names.split(",")


def _obvious(header: Sequence[str], role: str) -> list[int]:
    return [index for index, cell in enumerate(header) if name_key(cell) in map(name_key, _OBVIOUS[role].split())]


def recognised(header: Sequence[str], request: Request) -> int:
    """How many of the two main columns a row names."""
    return sum(
        bool(_matching(header, _parts(header, name)[0]) if name else _obvious(header, role))
        for role, name in (("truth", request.truth), ("pred", request.pred))
    )


def _named(header: Sequence[str], name: str, option: str) -> int:
    found = _matching(header, name)
    if len(found) > 1:
        raise UsageError(f"columns {found[0] + 1} and {found[1] + 1} are both called {name!r}. Rename one.")
    if not found:
        near = difflib.get_close_matches(name, header, 1)
        hint = f"Did you mean {option} {near[0].strip()!r}?" if near else f"Give one of them to {option}."
        raise UsageError(f"there is no column {name!r}. {_listing(header)} {hint}")
    return found[0]


def _listing(header: Sequence[str]) -> str:
    names = [repr(cell.strip()[:40]) for cell in header if cell.strip()]
    return f"The columns are {', '.join(names[:30])}{', ...' if len(names) > 30 else ''}."


def choose(header: Sequence[str], request: Request) -> list[tuple[str, int]]:
    """The role and position of each column to read."""
    asked = {"truth": request.truth, "pred": request.pred, "weight": request.weight, "by": request.by}
    chosen = [
        (role, _named(header, part, request.option(role)))
        for role, name in asked.items()
        if name
        for part in _parts(header, name)
    ]
    free = [index for index, cell in enumerate(header) if cell.strip() and index not in [i for _, i in chosen]]
    open_roles = [role for role in _OBVIOUS if not asked[role]]
    for role in list(open_roles):
        if (index := _evident(header, free, role)) is not None:
            chosen.append((role, index))
            free.remove(index)
            open_roles.remove(role)
    if len(open_roles) == len(free) == 1 and _may_be(header[free[0]], open_roles[0]):
        return [*chosen, (open_roles[0], free[0])]
    if len(open_roles) == len(free) == 2 and named_as_pair(*(header[index] for index in free)):
        return [*chosen, *zip(open_roles, sorted(free, key=lambda index: leaning(header[index])), strict=True)]
    if open_roles:
        flags = " and ".join(f"--{role}" for role in open_roles)
        raise UsageError(f"it is not obvious which columns to read. {_listing(header)} Choose with {flags}.")
    return chosen


def _evident(header: Sequence[str], free: Sequence[int], role: str) -> int | None:
    """The one column that has a usual name for this role, or else whose name holds a word that leaves no doubt."""
    strength = {index: _SIDES[role] * leaning(header[index].strip()) for index in free}
    usual = [index for index in _obvious(header, role) if index in free]
    sure = [
        index for index in free if strength[index] >= SURE - 1 and not _BOOKKEEPING.fullmatch(header[index].lower())
    ]
    if len(usual) == 1 and (usual[0] in sure or not sure):
        return usual[0]
    # Beside predicted_score, a column called score may well be the truth.
    return sure[0] if len(sure) == 1 and (not usual or len(free) <= 2) else None


def _may_be(name: str, role: str) -> bool:
    """For the only column that is left."""
    return _SIDES[role] * leaning(name.strip()) > 1 - SURE and not _BOOKKEEPING.fullmatch(name.strip().lower())
