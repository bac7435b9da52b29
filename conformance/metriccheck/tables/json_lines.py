"""JSON Lines: one object a line, whose keys name the columns."""

import io
import json
from typing import Any

from ..errors import UsageError
from .columns import Column, Request, Sheet, choose

#: Numbers keep their digits, so that they are read by the same rules as those of a CSV file.
_DECODER = json.JSONDecoder(parse_float=str, parse_int=str, parse_constant=str)


def records(text: str) -> dict[int, dict[str, Any]]:
    """By the number of its line."""
    found = {}
    for line, written in enumerate(io.StringIO(text, newline=None), 1):
        if not written.strip():
            continue
        try:
            found[line] = _DECODER.decode(written)
        except (ValueError, RecursionError) as error:
            raise _not_a_record(line) from error
        if not isinstance(found[line], dict):
            raise _not_a_record(line)
    return found


def _not_a_record(line: int) -> UsageError:
    return UsageError(
        f"line {line} is not one whole JSON object. Write one object a line: other JSON files are unsupported."
    )


def read(text: str, request: Request) -> Sheet:
    rows = records(text)
    header = list(dict.fromkeys(key for row in rows.values() for key in row))
    sheet = Sheet([], list(rows), known_mark=".")
    for role, index in choose(header, request):
        values = [row.get(header[index]) for row in rows.values()]
        column = Column(role, header[index], ["" if value is None else str(value) for value in values])
        for row, value in enumerate(values):
            if isinstance(value, list | dict):
                problem = "it holds several values. Write one object a line, with a number or label under each key."
                raise sheet.bad_cell(column, row, problem)
            if value is None:
                raise sheet.bad_cell(column, row, "the value is missing. Fill it in, or delete the line.")
        sheet.columns.append(column)
    return sheet
