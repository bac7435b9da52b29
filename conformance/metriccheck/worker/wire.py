"""Arrays and results as they travel: little-endian bytes in base64, so that nothing is lost."""

from __future__ import annotations

import base64
import itertools
import math
import numbers
import struct
from typing import Any

PROTOCOL = 1
ARGUMENTS = ("y_true", "y_pred", "sample_weight")
#: How a function is called, unless its template says otherwise.
PLAIN_CALL = "({y_true}, {y_pred}{keywords})"
MAX_RESULT_VALUES = 10_000

#: From a table whose rows hold a query's number, an item's number and perhaps a value. VALUE is made of one query's.
_BY_QUERY = "{{'q%d' % q: VALUE for q, rows in itertools.groupby({0}.tolist(), lambda row: row[0])}}"
#: How each container is made from the NumPy array `{0}`. Reports print the text that the worker runs.
CONTAINERS = {
    "array": "{0}",
    "list": "{0}.tolist()",
    "tuple": "tuple({0}.tolist())",
    "set": "set({0}.tolist())",
    "dict": "dict({0}.tolist())",
    "dicts_by_query": _BY_QUERY.replace("VALUE", "{{'d%03d' % item: value for _, item, value in rows}}"),
    "lists_by_query": _BY_QUERY.replace("VALUE", "['d%03d' % item for _, item in rows]"),
    "sets_by_query": _BY_QUERY.replace("VALUE", "{{'d%03d' % item for _, item in rows}}"),
    "series": "pd.Series({0})",
    "reversed_series": "pd.Series({0}).rename(lambda row: {rows} - 1 - row)",
    "shifted_series": "pd.Series({0}).rename(lambda row: row + 1)",
    "frame": "pd.DataFrame({0})",
    "strided": "np.repeat({0}, 2, axis=0)[::2]",
    "fortran": "np.asfortranarray({0})",
    "read_only": "np.broadcast_to({0}, {shape})",
    "only_row": "{0}.tolist()[0]",
    "columns": "{0}.T.tolist()",
    "rows_of_words": "[text.split() for text in {0}.tolist()]",
    "table_of_words": "[[text.split() for text in row] for row in {0}.tolist()]",
    "true_boxes": "(lambda rows: dict(boxes=rows[:, :4], labels=rows[:, 4].astype(int)))({0})",
    "scored_boxes": "(lambda rows: dict(boxes=rows[:, :4], scores=rows[:, 4], labels=rows[:, 5].astype(int)))({0})",
    "tensor": "torch.as_tensor({0})",
    "float_tensor": "torch.as_tensor({0}).double()",
}
IMPORTS = {
    "np.": "import numpy as np",
    "pd.": "import pandas as pd",
    "torch.": "import torch",
    "itertools.": "import itertools",
}


class Unsupported(Exception):
    """This case cannot be put to the target at all."""

    def __init__(self, reason: str, lacks_means: bool = False) -> None:
        super().__init__(reason)
        self.reply = {"kind": "unsupported", "message": reason, "lacks_means": lacks_means}


def decode_array(message: dict[str, Any], repeats: list[int] | None = None) -> Any:
    try:
        import numpy as np
    except ImportError:
        return _decode_without_numpy(message, repeats)
    if message["dtype"] == "str":
        values = np.array(message["data"], dtype=str)
    else:
        dtype = np.dtype(message["dtype"]).newbyteorder("<")
        values = np.frombuffer(base64.b64decode(message["data"]), dtype).astype(message["dtype"])
    values, container = values.reshape(message["shape"]), message.get("container", "array")
    if "lengths" in message:
        return [_contained(row.copy(), container) for row in _ragged_rows(values, message["lengths"], repeats)]
    return _contained(values if repeats is None else np.repeat(values, repeats, axis=0), container)


def _ragged_rows(items: Any, lengths: list[int], repeats: list[int] | None) -> list[Any]:
    rows = [items[end - length : end] for length, end in zip(lengths, itertools.accumulate(lengths))]
    return repeated(rows, repeats)


def repeated(rows: list[Any], repeats: list[int] | None) -> list[Any]:
    return rows if repeats is None else [row for row, count in zip(rows, repeats) for _ in range(count)]


def _contained(values: Any, container: str) -> Any:
    if container == "array":
        return values
    source = CONTAINERS[container].format("values", rows=len(values), shape=values.shape)
    names = {"values": values}
    try:
        exec("\n".join(statement for prefix, statement in IMPORTS.items() if prefix in source), names)
        return eval(source, names)
    except ImportError as error:
        raise Unsupported(f"{error.name} is not installed", lacks_means=True) from None
    except Exception as error:
        raise Unsupported(f"a {container} cannot hold it: {error}") from None


def _decode_without_numpy(message: dict[str, Any], repeats: list[int] | None) -> list[Any]:
    code = {"float64": "<d", "int64": "<q", "str": ""}.get(message["dtype"])
    container = message.get("container", "array")
    if code is None or container not in ("array", "list", "only_row"):
        raise Unsupported("NumPy is not installed", lacks_means=True)
    data = message["data"]
    rows = [value for (value,) in struct.iter_unpack(code, base64.b64decode(data))] if code else list(data)
    if len(message["shape"]) == 2:
        width = message["shape"][1]
        rows = [rows[start : start + width] for start in range(0, len(rows), width)]
    if "lengths" in message:
        return _ragged_rows(rows, message["lengths"], repeats)
    return rows[0] if container == "only_row" else repeated(rows, repeats)


def encode_number(value: float) -> float | str:
    return value if math.isfinite(value) else repr(value)


def encode_result(result: Any, labels: Any = None) -> float | str | list[float | str]:
    """A number or a flat list, from whatever holds them. Raises TypeError for anything else."""
    if isinstance(result, numbers.Number):
        return encode_number(float(result))  # type: ignore[arg-type]
    if math.prod(getattr(result, "shape", ())) > MAX_RESULT_VALUES:
        raise Unsupported(f"it returns an array of shape {tuple(result.shape)}")
    if hasattr(result, "tolist"):
        return encode_result(result.tolist())
    if hasattr(result, "numpy"):
        return encode_result(result.numpy())
    if hasattr(result, "__array__"):
        return encode_result(result.__array__())
    if isinstance(getattr(result, "score", None), float) and not isinstance(result, tuple):
        return encode_number(result.score)
    if isinstance(result, dict) and result and all(isinstance(key, numbers.Number) for key in result):
        # A value for each class, in the order of the labels that were asked for.
        classes = labels if labels is not None and set(labels) == set(result) else sorted(result)
        return encode_result([result[label] for label in classes])
    if not isinstance(result, (list, tuple)) or not 0 < len(result) <= MAX_RESULT_VALUES:
        raise TypeError("None" if result is None else f"a {type(result).__name__}")
    flat: list[float | str] = []
    for item in map(encode_result, result):
        flat.extend(item if isinstance(item, list) else [item])
    return flat[0] if len(flat) == 1 else flat
