"""What Arrow reads: Parquet, Feather, and the bulk of a long CSV file."""

from typing import Any

import numpy as np
lazy import pyarrow
lazy from pyarrow import csv, ipc, parquet

from ..core.encoding import Array
from ..errors import UsageError
from .columns import Column, Request, Sheet, choose


def _values(column: Any) -> Array:
    # Arrow's own to_numpy imports pandas, which takes longer than reading a million rows.
    return np.concatenate([np.from_dlpack(chunk) for chunk in column.chunks])


def read_plain(
    body: bytes, separator: str, width: int, numbers: list[int], texts: list[int], mark: str
) -> dict[int, Any] | None:
    """The columns at these positions, with correctly rounded floats. None if some row or cell is irregular."""
    types = {str(index): "float64" for index in numbers} | {str(index): "string" for index in texts}
    try:
        table = csv.read_csv(
            pyarrow.BufferReader(body),
            csv.ReadOptions(column_names=[str(index) for index in range(width)]),
            csv.ParseOptions(delimiter=separator),
            csv.ConvertOptions(include_columns=list(types), column_types=types, null_values=[], decimal_point=mark),
        )
    except pyarrow.ArrowInvalid:
        return None
    return {i: _values(table[str(i)]) for i in numbers} | {i: table[str(i)].to_pylist() for i in texts}


def read_parquet(data: bytes, request: Request) -> Sheet:
    try:
        file = parquet.ParquetFile(pyarrow.BufferReader(data))
        chosen = _chosen(file.schema_arrow.names, request)
        table = file.read(columns=list({name for _, name in chosen}))
    except (pyarrow.ArrowException, OSError) as error:
        raise UsageError(f"the Parquet file is damaged ({error}). Export it again.") from error
    return _sheet(table, chosen)


def read_feather(data: bytes, request: Request) -> Sheet:
    try:
        table = ipc.open_file(pyarrow.BufferReader(data)).read_all()
    except (pyarrow.ArrowException, OSError) as error:
        raise UsageError(f"the Feather file is damaged ({error}). Export it again.") from error
    return _sheet(table, _chosen(table.column_names, request))


def _chosen(names: list[str], request: Request) -> list[tuple[str, str]]:
    header = [name for name in names if not name.startswith("__index_level_")]
    return [(role, header[index]) for role, index in choose(header, request)]


def _sheet(table: Any, chosen: list[tuple[str, str]]) -> Sheet:
    sheet = Sheet([], range(1, table.num_rows + 1), unit="row")
    for role, name in chosen if table.num_rows else ():
        column, stored = Column(role, name, []), table[name]
        if pyarrow.types.is_dictionary(stored.type):
            if stored.type.ordered:
                column.order = stored.unify_dictionaries().chunk(0).dictionary.to_pylist()
            stored = stored.cast(stored.type.value_type)
        if stored.null_count:
            row = stored.to_pylist().index(None)
            raise sheet.bad_cell(column, row, "the value is missing. Fill it in, or delete the row.")
        if pyarrow.types.is_floating(stored.type) or pyarrow.types.is_integer(stored.type):
            column.cells = _values(stored)
        elif pyarrow.types.is_nested(stored.type) or (pyarrow.types.is_temporal(stored.type) and role != "by"):
            raise UsageError(f"column {name!r} holds {stored.type}. Give it one number or label in each row.")
        else:
            column.cells = [
                cell.decode(errors="backslashreplace") if isinstance(cell, bytes) else str(cell)
                for cell in stored.to_pylist()
            ]
        sheet.columns.append(column)
    return sheet
