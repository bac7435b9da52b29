"""CSV and TSV: finds the header, and accounts for every line below it."""

import csv
import io
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice

import numpy as np

from ..errors import UsageError
from . import arrow
from .cells import LARGEST_SAFE, is_number, marks_that_fit
from .columns import Column, Request, Sheet, choose, recognised

SEPARATORS = ",;\t|"
#: How far down the header may stand.
HEAD_LINES = 100
_HEAD_SIZE = 1_000_000
#: Below this many characters, the csv module is done before Arrow is imported.
BULK_SIZE = 100_000
_SUMMARY = re.compile(r"(grand |sub)?totals?:?|(sum|mean|average|overall):?", re.IGNORECASE)


@dataclass(frozen=True)
class _Header:
    cells: list[str]
    line: int
    separator: str


def read(text: str, request: Request) -> Sheet:
    head = list(islice(io.StringIO(text[:_HEAD_SIZE], newline=""), 2 * HEAD_LINES))
    header = _find_header(head[:HEAD_LINES], request)
    chosen = choose(header.cells, request)
    sheet = Sheet([], [], separator=header.separator)
    if above := sum(bool(line.strip(SEPARATORS + " \r\n")) for line in head[: header.line - 1]):
        sheet.notes.append(f"The header is on line {header.line}; the {above} line(s) of text above it are not data.")
    if len(text) < BULK_SIZE or request.text or not _read_in_bulk(sheet, text, head, header, chosen, request):
        _read_by_line(sheet, text, header, chosen)
    _refuse_summary_row(sheet, text, header, chosen)
    return sheet


def _find_header(lines: list[str], request: Request) -> _Header:
    """The first row that names the columns asked for; failing that, the first of the widest."""
    rows = [
        _Header(
            next(csv.reader([line[: csv.field_size_limit()]], delimiter=separator, skipinitialspace=True)),
            number,
            separator,
        )
        for number, line in enumerate(lines, 1)
        for separator in SEPARATORS
        if line.strip()
    ]
    if not rows:
        raise UsageError("the file is empty. It needs a header and at least one row.")

    def width(row: _Header) -> int:
        return sum(bool(cell.strip()) for cell in row.cells)

    if naming := [row for row in rows if recognised(row.cells, request) == 2]:
        return max((row for row in naming if row.line == naming[0].line), key=width)
    first_numbers = next(
        (row.line for row in rows if width(row) > 1 and any(map(is_number, row.cells))), len(lines) + 1
    )
    candidates = [row for row in rows if row.line < first_numbers] or [row for row in rows if row.line == rows[0].line]
    header = max(candidates, key=lambda row: (recognised(row.cells, request), width(row)))
    if all(is_number(cell) for cell in header.cells if cell.strip()):
        raise UsageError(f"line {header.line} holds numbers, not column names. Add a header such as y,y_pred.")
    if width(header) < 2:
        raise UsageError(f"line {header.line} has one column. Separate the columns by commas, semicolons or tabs.")
    return header


def _records(text: str, header: _Header) -> Iterator[tuple[int, list[str]]]:
    """Each row that is not blank, with the line on which it starts."""
    lines = islice(io.StringIO(text, newline=""), header.line, None)
    reader = csv.reader(lines, delimiter=header.separator, skipinitialspace=True, strict=True)
    start = header.line + 1
    try:
        for cells in reader:
            if "".join(cells).strip():
                yield start, cells
            start = header.line + reader.line_num + 1
    except csv.Error as error:
        raise UsageError(f"line {start} cannot be split into cells ({error}). Check its quotes.") from error


def _read_by_line(sheet: Sheet, text: str, header: _Header, chosen: list[tuple[str, int]]) -> None:
    named = max(index for index, cell in enumerate(header.cells) if cell.strip()) + 1
    places: list[int] = []
    columns: list[list[str]] = [[] for _ in chosen]
    width = 0
    for line, cells in _records(text, header):
        # Separators may trail, but alike in all rows: one more may be a decimal comma that shifted the cells.
        if not width and len(cells) >= named:
            width = len(cells)
        if len(cells) != width or "".join(cells[len(header.cells) :]).strip():
            expected = f"line {places[0]} has {width}" if places and width != len(cells) else f"the header has {named}"
            raise UsageError(
                f"line {line} has {len(cells)} cell(s), but {expected}: {header.separator.join(cells)[:60]!r}. "
                f"Complete or delete the line, or put quotes around a cell that holds {header.separator!r}."
            )
        places.append(line)
        for column, (_, index) in zip(columns, chosen, strict=True):
            column.append(cells[index])
    sheet.places = places
    sheet.columns = [
        Column(role, header.cells[index].strip(), cells) for (role, index), cells in zip(chosen, columns, strict=True)
    ]


def _read_in_bulk(
    sheet: Sheet, text: str, head: list[str], header: _Header, chosen: list[tuple[str, int]], request: Request
) -> bool:
    """Arrow's parser, for a body of one row a line with plain numbers. False if it is anything else."""
    sample = Sheet([], [])
    try:
        _read_by_line(sample, "".join(head[:-1]), header, chosen)
    except UsageError:
        return False
    cells = [str(cell).strip() for column in sample.columns if column.role != "by" for cell in column.cells]
    marks = {request.decimal} if request.decimal else marks_that_fit(cells)
    if "." in marks and header.separator == "," and not request.decimal:
        marks = {"."}
    if not marks or (len(marks) > 1 and re.search("[.,]", "".join(cells))):
        return False
    body = text[sum(map(len, head[: header.line])) :].rstrip("\r\n").encode()
    if not body or not _is_plain(body, header.separator):
        return False
    mark = marks.pop() if len(marks) == 1 else None
    numbers, texts = [i for role, i in chosen if role != "by"], [i for role, i in chosen if role == "by"]
    if set(numbers) & set(texts):
        return False
    found = arrow.read_plain(body, header.separator, len(header.cells), numbers, texts, mark or ".")
    places = _filled_lines(body, header.line + 1)
    if found is None or len(found[numbers[0]]) != len(places):
        return False
    # NaN and large integers need the exact parser, and so does a decimal mark that the first rows did not show.
    if not all(np.abs(found[i]).max() < LARGEST_SAFE and (mark or b"." not in body) for i in numbers):
        return False
    sheet.places = places
    sheet.columns = [Column(role, header.cells[index].strip(), found[index]) for role, index in chosen]
    return True


def _is_plain(body: bytes, separator: str) -> bool:
    """Whether Arrow splits it as the csv module does. They differ on stray quotes, lone CRs and huge cells."""
    if b"\r" in body and body.count(b"\r") != body.count(b"\r\n"):
        return False
    limit = csv.field_size_limit() // 2
    if any(body.find(b"\n", start, start + limit) < 0 for start in range(0, len(body) - limit, limit)):
        return False
    mark = re.escape(separator.encode())
    quoted_cell = rb'"(?<![^%b\n]")[^"\n]*(?:""[^"\n]*)*"(?![^%b\r\n])' % (mark, mark)
    return b'"' not in body or b'"' not in re.sub(quoted_cell, b"", body)


def _filled_lines(body: bytes, first: int) -> Sequence[int]:
    if b"\n\n" not in body and b"\n\r\n" not in body and body[:1] not in b"\r\n":
        return range(first, first + body.count(b"\n") + 1)
    return [number for number, line in enumerate(body.splitlines(), first) if line]


def _refuse_summary_row(sheet: Sheet, text: str, header: _Header, chosen: list[tuple[str, int]]) -> None:
    tail = text[-10_000:].rstrip(SEPARATORS + " \r\n").splitlines()[-1]
    for index, cell in enumerate(next(csv.reader([tail], delimiter=header.separator))):
        word = cell.strip()
        if sheet.places and index not in [i for role, i in chosen if role != "by"] and _SUMMARY.fullmatch(word):
            below_header = text.split("\n", header.line)[-1]
            if below_header.count(word) == 1:
                raise UsageError(
                    f"{sheet.place(-1)} is called {word!r}, so it seems to sum up the rows above. "
                    "Delete it, or rename it if it is data."
                )
