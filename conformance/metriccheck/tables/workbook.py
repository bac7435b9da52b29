"""An xlsx workbook. Its cells go to the CSV reader, which knows about titles, blank rows and totals."""

import csv
import io
from typing import Any

lazy from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

from ..errors import UsageError
from . import delimited
from .columns import Request, Sheet, recognised

type Rows = list[list[Any]]


def visible_sheets(data: bytes) -> dict[str, Rows]:
    """Those that hold anything, by name."""
    try:
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        names = [sheet.name for sheet in book.sheets_metadata if sheet.visible == SheetVisibleEnum.Visible]
        sheets = {
            name: book.get_sheet_by_name(name, load_merged_cells=False).to_python(skip_empty_area=False)
            for name in names
        }
    except CalamineError as error:
        raise UsageError(f"the workbook is damaged ({error}). Save it again.") from error
    if not any(sheets.values()):
        raise UsageError("the workbook is empty. It needs a header and at least one row.")
    return {name: rows for name, rows in sheets.items() if rows}


def written(cell: Any, mark: str = ".") -> str:
    """A workbook has only floats, so 3.0 is written as it is shown: 3."""
    return repr(cell).removesuffix(".0").replace(".", mark) if isinstance(cell, float) else str(cell)


def read(data: bytes, request: Request) -> Sheet:
    """The first sheet that names the columns asked for, or else the first of all."""
    sheets = visible_sheets(data)
    naming = [name for name, rows in sheets.items() if _names_the_columns(rows, request)]
    name = (naming or list(sheets))[0]
    rows = [[written(cell, request.decimal or ".") for cell in row] for row in sheets[name]]
    if not request.text:
        # One line for each row keeps the numbers that the spreadsheet shows.
        rows = [[" ".join(cell.splitlines()) for cell in row] for row in rows]
    text = io.StringIO()
    csv.writer(text).writerows(rows)
    sheet = delimited.read(text.getvalue(), request)
    sheet.unit = "row"
    if any(isinstance(cell, float) and not cell.is_integer() for row in sheets[name] for cell in row):
        sheet.known_mark = request.decimal or "."
    if len(sheets) > 1:
        sheet.notes.append(f"Of {len(sheets)} sheets, only {name!r} is read. To read another, move it to the front.")
    return sheet


def _names_the_columns(rows: Rows, request: Request) -> bool:
    return any(recognised(list(map(written, row)), request) == 2 for row in rows[: delimited.HEAD_LINES])
