"""A small table as the text of its cells, for figures whose digits matter."""

import csv
import io
import re
from pathlib import Path
from typing import NamedTuple

from ..errors import UsageError
from . import json_lines, workbook
from .formats import Format, file_bytes, format_of, text_of

#: Commas come last, since a table with any other separator may have decimal commas.
_SEPARATORS = "\t|;,"
_DECIMAL_COMMA = re.compile(r"(?<=\d),(?=\d)")
_MAYBE_THOUSANDS = re.compile(r"(?<![\d.,])[1-9]\d{0,2},\d{3}(?!\d)")


class Row(NamedTuple):
    place: str
    cells: list[str]


def read_grid(path: str | Path, encoding: str | None = None, decimal: str | None = None) -> list[Row]:
    """The rows that are not blank, with decimal points."""
    data = file_bytes(path, "a CSV, TSV, Markdown, JSON Lines or xlsx file")
    try:
        rows = [row for row in _rows(data, encoding or "utf-8") if "".join(row.cells).strip()]
    except UsageError as error:
        raise UsageError(f"{path}: {error}") from error
    return [Row(row.place, [_with_point(cell, decimal) for cell in row.cells]) for row in rows]


def _rows(data: bytes, encoding: str) -> list[Row]:
    match format_of(data):
        case Format.DELIMITED:
            return _delimited(text_of(data, encoding))
        case Format.XLSX:
            cells = next(iter(workbook.visible_sheets(data).values()))
            return [Row(f"row {number}", list(map(workbook.written, row))) for number, row in enumerate(cells, 1)]
        case Format.JSON_LINES:
            records = json_lines.records(text_of(data, encoding))
            header = list(dict.fromkeys(key for record in records.values() for key in record))
            body = [Row(f"line {n}", [str(one.get(key) or "") for key in header]) for n, one in records.items()]
            return [Row("line 1", header), *body]
        case Format.PARQUET | Format.FEATHER:
            raise UsageError("Parquet and Feather do not keep a figure's digits. Save the figures as CSV.")


def _delimited(text: str) -> list[Row]:
    lines = [line for line in text.splitlines() if line.strip()]
    separator = next((one for one in _SEPARATORS if 2 * sum(one in line for line in lines) > len(lines)), ",")
    reader = csv.reader(io.StringIO(text, newline=""), delimiter=separator, skipinitialspace=True, strict=True)
    try:
        return [Row(f"line {reader.line_num}", cells) for cells in reader]
    except csv.Error as error:
        raise UsageError(f"line {reader.line_num} cannot be split into cells ({error}). Check its quotes.") from error


def _with_point(cell: str, decimal: str | None) -> str:
    """A comma that may set off thousands stays, so that its cell is refused as a figure."""
    if decimal == "," or not (decimal or _MAYBE_THOUSANDS.search(cell)):
        return _DECIMAL_COMMA.sub(".", cell)
    return cell
