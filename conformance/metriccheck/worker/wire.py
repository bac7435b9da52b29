"""Arrays and results as they travel: little-endian bytes in base64, so that nothing is lost."""

from __future__ import annotations

import base64
import math
import numbers
import struct
from typing import Any

PROTOCOL = 1
ARGUMENTS = ("y_true", "y_pred", "sample_weight")
MAX_RESULT_VALUES = 10_000

#: How each container is made from the NumPy array `{0}`. Reports print the text that the worker runs.
CONTAINERS = {
    "array": "{0}",
    "list": "{0}.tolist()",
    "tuple": "tuple({0}.tolist())",
    "series": "pd.Series({0})",
    "reversed_series": "pd.Series({0}).rename(lambda row: {rows} - 1 - row)",
    "shifted_series": "pd.Series({0}).rename(lambda row: row + 1)",
    "frame": "pd.DataFrame({0})",
    "strided": "np.repeat({0}, 2, axis=0)[::2]",
    "fortran": "np.asfortranarray({0})",
    "read_only": "np.broadcast_to({0}, {shape})",
    "tensor": "torch.as_tensor({0})",
    "float_tensor": "torch.as_tensor({0}).double()",
}
IMPORTS = {"np.": "import numpy as np", "pd.": "import pandas as pd", "torch.": "import torch"}


class Unsupported(Exception):
    """This case cannot be put to the target at all."""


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
    values = values.reshape(message["shape"])
    if repeats is not None:
        values = np.repeat(values, repeats, axis=0)
    container = message.get("container", "array")
    if container == "array":
        return values
    source = CONTAINERS[container].format("values", rows=len(values), shape=values.shape)
    names = {"values": values}
    try:
        exec("\n".join(statement for prefix, statement in IMPORTS.items() if prefix in source), names)
        return eval(source, names)
    except ImportError as error:
        raise Unsupported(f"{error.name} is not installed") from None
    except Exception as error:
        raise Unsupported(f"a {container} cannot hold it: {error}") from None


def _decode_without_numpy(message: dict[str, Any], repeats: list[int] | None) -> list[Any]:
    code = {"float64": "<d", "int64": "<q", "str": ""}.get(message["dtype"])
    if code is None or message.get("container", "array") not in ("array", "list"):
        raise Unsupported("NumPy is not installed")
    data = message["data"]
    rows = [value for (value,) in struct.iter_unpack(code, base64.b64decode(data))] if code else list(data)
    if len(message["shape"]) == 2:
        width = message["shape"][1]
        rows = [rows[start : start + width] for start in range(0, len(rows), width)]
    return rows if repeats is None else [row for i, row in enumerate(rows) for _ in range(repeats[i])]


def encode_number(value: float) -> float | str:
    return value if math.isfinite(value) else repr(value)


def encode_result(result: Any) -> float | str | list[float | str]:
    """A number or a flat list, from whatever holds them. Raises TypeError for anything else."""
    if isinstance(result, numbers.Number):
        return encode_number(float(result))  # type: ignore[arg-type]
    if math.prod(getattr(result, "shape", ())) > MAX_RESULT_VALUES:
        raise TypeError(f"an array of shape {tuple(result.shape)}")
    if hasattr(result, "tolist"):
        return encode_result(result.tolist())
    if hasattr(result, "numpy"):
        return encode_result(result.numpy())
    if not isinstance(result, (list, tuple)) or not 0 < len(result) <= MAX_RESULT_VALUES:
        raise TypeError("None" if result is None else f"a {type(result).__name__}")
    flat: list[float | str] = []
    for item in map(encode_result, result):
        flat.extend(item if isinstance(item, list) else [item])
    return flat[0] if len(flat) == 1 else flat
