"""What Arrow reads: Parquet, and the bulk of a long CSV file."""

from typing import Any

import numpy as np
lazy import pyarrow
lazy from pyarrow import csv, parquet

from ..core.encoding import Array
from ..errors import UsageError
from .columns import Column, Request, Sheet, choose


def _values(column: Any) -> Array:
    # Arrow's own to_numpy imports pandas, which takes longer than reading a million rows.
    return np.concatenate([np.from_dlpack(chunk) for chunk in column.chunks])


def read_numbers(body: bytes, separator: str, width: int, wanted: list[int], mark: str) -> list[Array] | None:
    """Correctly rounded floats, or None if some row or cell is irregular."""
    names = list(dict.fromkeys(map(str, wanted)))
    try:
        table = csv.read_csv(
            pyarrow.BufferReader(body),
            csv.ReadOptions(column_names=[str(index) for index in range(width)]),
            csv.ParseOptions(delimiter=separator),
            csv.ConvertOptions(
                include_columns=names, column_types=dict.fromkeys(names, "float64"), null_values=[], decimal_point=mark
            ),
        )
    except pyarrow.ArrowInvalid:
        return None
    return [_values(table[str(index)]) for index in wanted]


def read_parquet(data: bytes, request: Request) -> Sheet:
    try:
        file = parquet.ParquetFile(pyarrow.BufferReader(data))
        header = [name for name in file.schema_arrow.names if not name.startswith("__index_level_")]
        chosen = [(role, header[index]) for role, index in choose(header, request)]
        table = file.read(columns=list({name for _, name in chosen}))
    except (pyarrow.ArrowException, OSError) as error:
        raise UsageError(f"the Parquet file is damaged ({error}). Export it again.") from error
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
        elif pyarrow.types.is_nested(stored.type) or pyarrow.types.is_temporal(stored.type):
            raise UsageError(f"column {name!r} holds {stored.type}. Give it one number or label in each row.")
        else:
            column.cells = [
                cell.decode(errors="backslashreplace") if isinstance(cell, bytes) else str(cell)
                for cell in stored.to_pylist()
            ]
        sheet.columns.append(column)
    return sheet
