"""The rows that share their values in the columns of --by."""

import re
from typing import NamedTuple

import numpy as np

from ..core.encoding import Array
from .columns import Sheet


class GroupRows(NamedTuple):
    key: dict[str, str]
    rows: Array


def _natural(text: str) -> list[str | int]:
    """So that fold 2 comes before fold 10."""
    return [int(part) if place % 2 else part for place, part in enumerate(re.split(r"(\d{1,100})", text))]


def groups_in(sheet: Sheet) -> list[GroupRows]:
    columns = {column.name: np.asarray(column.cells).tolist() for column in sheet.columns if column.role == "by"}
    rows: dict[tuple[str, ...], list[int]] = {}
    for row, key in enumerate(zip(*columns.values(), strict=True)):
        rows.setdefault(key, []).append(row)
    ordered = sorted(rows, key=lambda key: list(map(_natural, key)))
    return [GroupRows(dict(zip(columns, key, strict=True)), np.array(rows[key])) for key in ordered]
