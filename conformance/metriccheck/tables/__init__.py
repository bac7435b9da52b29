"""Users' tables. A row is never dropped or misread silently, and a bad cell is named by line and column."""

import sys
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from ..core.case import Case, Settings
from ..core.encoding import Array
from ..errors import UsageError
from ..families.common.columns import whole_columns
from . import arrow, cells, delimited
from .class_columns import class_columns, numbered_by_column
from .columns import Request, Sheet

__all__ = ["Request", "Table", "read_case", "read_table"]


@dataclass(frozen=True)
class Table:
    path: str
    case: Case
    sheet: Sheet
    #: For a format that holds one family's input: that family's name, and the settings that go with the format.
    family: str | None = None
    settings: Settings = field(default_factory=dict)

    def names(self, role: str) -> list[str]:
        return [column.name for column in self.sheet.columns if column.role == role]


def read_table(path: str | Path, request: Request) -> Table:
    """CSV, TSV or Parquet. "-" is standard input."""
    data = file_bytes(path, "a CSV, TSV or Parquet file")
    try:
        if data.startswith(b"PAR1") and b"\0" in data:
            sheet = arrow.read_parquet(data, request)
        else:
            sheet = delimited.read(text_of(data, request.encoding or "utf-8"), request)
        if not sheet.places:
            raise UsageError("there are no rows below the header. Add the data.")
        cells.parse(sheet, request)
        return Table(str(path), _case(sheet), sheet)
    except UsageError as error:
        raise UsageError(f"{path}: {error}") from error


def read_case(
    path: str | Path,
    truth: str | None = None,
    pred: str | None = None,
    weight: str | None = None,
    *,
    decimal: str | None = None,
    encoding: str | None = None,
    text: bool = False,
) -> Case:
    """The table as a case that can be handed to a target. What was assumed in reading it goes to stderr."""
    table = read_table(path, Request(truth, pred, weight, decimal, encoding, text=text))
    if any(array.dtype.kind == "O" for array in table.case.arrays().values()):
        raise UsageError(f"{path}: neither int64 nor float64 holds these numbers exactly. Rescale them.")
    for note in table.sheet.notes:
        print(note, file=sys.stderr)
    whole, case = whole_columns(table.case), table.case
    # Targets with fractions are no classes, and their columns may be an ensemble or an interval.
    if case.prediction.ndim > case.truth.ndim and ("truth" in whole or case.truth.dtype.kind == "U"):
        classes = np.unique(whole.get("truth", case.truth)).tolist()
        if columns := class_columns(table.names("pred"), classes, case.prediction):
            # A function is given classes that are numbered as its columns are.
            return case.but(truth=numbered_by_column(case.truth, classes, columns))
    return table.case.but(**whole) if len(whole) == 2 else table.case


def file_bytes(path: str | Path, wanted: str) -> bytes:
    try:
        return sys.stdin.buffer.read() if str(path) == "-" else Path(path).read_bytes()
    except OSError as error:
        raise UsageError(f"Could not read {path}: {error.strerror}. Give {wanted}.") from error


def text_of(data: bytes, encoding: str) -> str:
    try:
        return data.decode(encoding).removeprefix("\ufeff")
    except LookupError as error:
        raise UsageError(f"{encoding!r} is no known text encoding. Try cp1252 or utf-16.") from error
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise UsageError(
            f"line {line} is not {encoding} text. Save the file as CSV in UTF-8, or name its encoding, "
            "as in --encoding cp1252 or --encoding utf-16."
        ) from error


def _case(sheet: Sheet) -> Case:
    def joined(role: str) -> Array:
        columns = [column for column in sheet.columns if column.role == role]
        arrays = [np.asarray(column.cells) for column in columns]
        if len({array.dtype.kind == "U" for array in arrays}) > 1:
            raise UsageError(f"some columns of --{role} hold text and others numbers. Give one kind.")
        if len({array.dtype for array in arrays}) > 1 and any(array.dtype.kind in "iu" for array in arrays):
            arrays = [array.astype(object) for array in arrays]
        return arrays[0] if len(arrays) == 1 else np.column_stack(arrays)

    weights = [column for column in sheet.columns if column.role == "weight"]
    if len(weights) > 1:
        raise UsageError("--weight names several columns. Give it one.")
    for column in weights:
        values = np.asarray(column.cells)
        if (negative := values < 0).any():
            row = int(negative.argmax())
            raise sheet.bad_cell(column, row, f"the weight is {values[row]}. Weights must not be negative.")
        if not values.any():
            raise UsageError(f"column {column.name!r} is 0 in every row. Give some row a positive weight.")
    return Case(joined("truth"), joined("pred"), joined("weight") if weights else None)
