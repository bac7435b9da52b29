"""Cells as numbers or as labels. What could mean two things is refused."""

import math
import re
import unicodedata
from collections.abc import Iterable

import numpy as np

from ..core.encoding import Array
from .columns import Column, Request, Sheet

#: From here on, float64 skips integers.
LARGEST_SAFE = 2**53
_SPELLINGS = str.maketrans({"−": "-", "\u00a0": " ", "\u202f": " ", "\u2009": " ", "’": "'"})
_BOOLEANS = {"true": "1", "false": "0"}
_MISSING = re.compile(r"|na|n/a|<na>|[+-]?nan|null|none|[-?.]|#[a-z/0]+[!?]|#n/a", re.IGNORECASE)
_NUMBER_LIKE = re.compile(r"^[\W_]*\d|\d[.,]\d|^[+-]?(inf|infinity|∞)$", re.IGNORECASE)
_INTEGER = re.compile(r"([+-]?\d+)(?:\.0*)?")


def _grammar(mark: str, grouping: str) -> re.Pattern[str]:
    grouped = rf"[1-9]\d{{0,2}}(?P<gap>[{grouping} '])\d{{3}}(?:(?P=gap)\d{{3}})*"
    return re.compile(rf"[+-]?(?:(?:\d+|{grouped})(?:[{mark}]\d*)?|[{mark}]\d+)(?:[eE][+-]?\d+)?")


_GRAMMARS = {".": _grammar(".", ","), ",": _grammar(",", ".")}
_PLAIN = {".": str.maketrans("", "", ", '"), ",": str.maketrans(",", ".", ". '")}


def _tidy(cell: str) -> str:
    cell = cell.strip()
    return _BOOLEANS.get(cell.lower(), cell) if cell.isascii() else cell.translate(_SPELLINGS)


def is_number(cell: str) -> bool:
    cell = _tidy(cell)
    return any(grammar.fullmatch(cell) for grammar in _GRAMMARS.values())


def marks_that_fit(cells: Iterable[str]) -> set[str]:
    """The decimal marks under which every cell is a number."""
    cells = list(cells)
    return {mark for mark, grammar in _GRAMMARS.items() if all(map(grammar.fullmatch, cells))}


def parse(sheet: Sheet, request: Request) -> None:
    """Replaces each column's text by its values."""
    numeric: list[tuple[Column, list[str]]] = []
    for column in sheet.columns:
        if column.role == "by":
            column.cells = _group_names(sheet, column)
    texts = [(column, column.cells) for column in sheet.columns if isinstance(column.cells, list)]
    # One label that is no number makes text of them all, so that the two columns still compare.
    named = request.labels and not all(all(map(is_number, cells)) for c, cells in texts if c.role != "weight")
    for column, cells in texts:
        if column.role != "weight" and request.text:
            column.cells = np.array(cells)
        elif column.role != "weight" and (named or _are_labels(cells)):
            column.cells = _labels(sheet, column, cells, request)
        else:
            numeric.append((column, [_tidy(cell) for cell in cells]))
    mark = _decimal_mark(sheet, numeric, sheet.known_mark or request.decimal)
    for column, cells in numeric:
        column.cells = _numbers([cell.translate(_PLAIN[mark]) for cell in cells])
    for column in sheet.columns:
        values = np.asarray(column.cells)
        if values.dtype.kind in "fO" and not (finite := np.isfinite(values.astype(float))).all():
            row = int(finite.argmin())
            raise sheet.bad_cell(column, row, f"{values[row]} is no finite float64. Correct it, or delete the row.")


def _group_names(sheet: Sheet, column: Column) -> Array:
    """As they are written: 01 is not 1, and NA may be a region."""
    names = [unicodedata.normalize("NFC", str(cell).strip()) for cell in column.cells]
    if "" in names:
        raise sheet.bad_cell(column, names.index(""), _missing(""))
    return np.array(names)


def _are_labels(cells: list[str]) -> bool:
    """Text, unless it is mostly numbers with units."""
    distinct = {cell.strip() for cell in cells}
    return not any(map(is_number, distinct)) and 2 * sum(bool(_NUMBER_LIKE.search(c)) for c in distinct) < len(distinct)


def _missing(cell: str) -> str:
    return f"the value is missing{f' ({cell!r})' if cell else ''}. Fill it in, or delete the row."


def _labels(sheet: Sheet, column: Column, cells: list[str], request: Request) -> Array:
    # An accent may be stored with its letter or after it; that is one label.
    cells = [unicodedata.normalize("NFC", cell.strip()) for cell in cells]
    if missing := {cell for cell in set(cells) if not cell or (not request.labels and _MISSING.fullmatch(cell))}:
        row = min(map(cells.index, missing))
        raise sheet.bad_cell(
            column, row, _missing(cells[row]) + " If it is a class, pass --kind labels." * bool(cells[row])
        )
    if column.name in cells:
        sheet.notes.append(
            f"{sheet.place(cells.index(column.name)).capitalize()} has the column's own name, {column.name!r}, as a "
            "label. It is counted as a class; check that the file has one header, at its top."
        )
    return np.array(cells)


def _decimal_mark(sheet: Sheet, columns: list[tuple[Column, list[str]]], given: str | None) -> str:
    marks = {given} if given else set(_GRAMMARS)
    reason = f"the stored numbers have {given!r}" if sheet.known_mark else f"--decimal is {given!r}"
    #: The first cell with each mark, while both readings are open.
    doubts: dict[str, tuple[Column, int, str]] = {}
    for column, cells in columns:
        for row, cell in enumerate(cells):
            if not (fitting := {mark for mark in marks if _GRAMMARS[mark].fullmatch(cell)}):
                raise sheet.bad_cell(column, row, _problem(cell, column, reason))
            if fitting != marks:
                marks, reason = fitting, f"{sheet.place(row)} has {cell!r}"
            elif len(marks) > 1 and ("." in cell or "," in cell):
                doubts.setdefault("." if "." in cell else ",", (column, row, cell))
    if len(marks) == 1:
        return marks.pop()
    for mark, (column, row, cell) in doubts.items():
        if mark != sheet.usual_mark:
            problem = f"the mark in {cell!r} may set off decimals or thousands. Pass --decimal . or --decimal , to say."
            raise sheet.bad_cell(column, row, problem)
        if sheet.separator != ",":
            sheet.notes.append(f"{cell!r} in {sheet.place(row)} is read as a decimal; --decimal changes that.")
    return sheet.usual_mark


def _problem(cell: str, column: Column, reason: str) -> str:
    if _MISSING.fullmatch(cell):
        return _missing(cell)
    if is_number(cell):
        return f"{cell!r} has another decimal mark than expected: {reason}. Use one mark throughout."
    advice = "" if column.role == "weight" else " If the column holds class labels, pass --kind labels."
    return f"{cell[:60]!r} is not a number. Write it as in -1234.5, with no unit, or delete the row.{advice}"


def _numbers(cells: list[str]) -> Array:
    """Each decimal becomes its nearest float64, and each integer stays exact."""
    values = np.array([float(cell) for cell in cells])
    large = [row for row in np.flatnonzero(np.abs(values) >= LARGEST_SAFE) if math.isfinite(values[row])]
    exact = {row: int(match[1]) for row in large if (match := _INTEGER.fullmatch(cells[row]))}
    if all(whole == float(values[row]) for row, whole in exact.items()):
        return values
    mixed = values.astype(object)
    for row, whole in exact.items():
        mixed[row] = whole
    fits = np.all(values == np.trunc(values)) and mixed.min() >= -(2**63) and mixed.max() < 2**63
    return mixed.astype(np.int64) if fits else mixed
