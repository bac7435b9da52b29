"""Users' tables. A row is never dropped or misread silently, and a bad cell is named by line and column."""

import sys
from dataclasses import dataclass, field, replace
from pathlib import Path

import numpy as np

from ..core.case import Case, Settings
from ..core.encoding import Array
from ..errors import UsageError
from ..families.common.columns import whole_columns
from . import arrow, cells, delimited, json_lines, workbook
from .class_columns import class_columns, numbered_by_column
from .columns import Request, Sheet
from .formats import SUPPORTED, Format, file_bytes, format_of, text_of

__all__ = ["Request", "Table", "read_case", "read_table"]


@dataclass(frozen=True)
class Table:
    path: str
    case: Case
    sheet: Sheet
    #: For a format that holds one family's input: that family's name, and the settings that go with the format.
    family: str | None = None
    settings: Settings = field(default_factory=dict)
    #: The table of each model, if its columns of predictions are several models'.
    models: dict[str, Table] = field(default_factory=dict)

    def names(self, role: str) -> list[str]:
        return [column.name for column in self.sheet.columns if column.role == role]


def read_table(path: str | Path, request: Request) -> Table:
    """With `request.each`, the case is the first model's."""
    data = file_bytes(path, f"a {SUPPORTED} file")
    try:
        sheet = _sheet(data, request)
        if not sheet.places:
            raise UsageError("there are no rows below the header. Add the data.")
        cells.parse(sheet, request)
        if not request.each:
            return Table(str(path), _case(sheet), sheet)
        models = {name: Table(str(path), _case(own), own) for name, own in _sheets_of_models(sheet).items()}
        return Table(str(path), next(iter(models.values())).case, sheet, models=models)
    except UsageError as error:
        raise UsageError(f"{path}: {error}") from error


def _sheet(data: bytes, request: Request) -> Sheet:
    match format_of(data):
        case Format.PARQUET:
            return arrow.read_parquet(data, request)
        case Format.FEATHER:
            return arrow.read_feather(data, request)
        case Format.XLSX:
            return workbook.read(data, request)
        case Format.JSON_LINES:
            return json_lines.read(text_of(data, request.encoding or "utf-8"), request)
        case Format.DELIMITED:
            return delimited.read(text_of(data, request.encoding or "utf-8"), request)


def _sheets_of_models(sheet: Sheet) -> dict[str, Sheet]:
    shared = [column for column in sheet.columns if column.role != "pred"]
    models = [column for column in sheet.columns if column.role == "pred"]
    if len({model.name for model in models}) < len(models):
        raise UsageError("--each names a column twice. Give each model once.")
    if sum(column.role == "truth" for column in shared) > 1:
        raise UsageError("--each takes one column for each model, so --truth must be one column too.")
    return {model.name: replace(sheet, columns=[*shared, model]) for model in models}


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
