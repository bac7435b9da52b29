"""Arrays as they are sent to a worker and as they are stored. Both forms lose nothing."""

import base64
from collections.abc import Iterable, Mapping
from enum import StrEnum
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

from ..worker.wire import encode_number

type Array = NDArray[Any]
type Value = float | list[float]

#: Stands before the name of a dtype, for rows of different lengths.
_RAGGED = "ragged "


def ragged(rows: Iterable[ArrayLike], dtype: DTypeLike | None = None) -> Array:
    """Rows of different lengths, which can be taken and reordered as those of any array."""
    arrays = [np.asarray(row, dtype) for row in rows]
    return np.fromiter(arrays, object, len(arrays))


def is_ragged(array: Array) -> bool:
    return array.dtype.kind == "O" and all(isinstance(row, np.ndarray) for row in array)


def flattened(array: Array) -> Array:
    """The items of ragged rows, end to end. Any other array is returned as it is."""
    if not is_ragged(array):
        return array
    return np.concatenate(list(array)) if len(array) else np.empty(0)


def dtype_name(array: Array) -> str:
    return (_RAGGED if is_ragged(array) else "") + flattened(array).dtype.type.__name__.rstrip("_")


def encode_array(array: Array, container: str = "array") -> dict[str, Any]:
    if is_ragged(array):
        return encode_array(flattened(array), container) | {"lengths": [len(row) for row in array]}
    data: list[str] | str
    if array.dtype.kind == "U":
        data = array.ravel().tolist()
    else:
        data = base64.b64encode(array.astype(array.dtype.newbyteorder("<"), copy=False).tobytes()).decode()
    return {"dtype": dtype_name(array), "shape": list(array.shape), "data": data, "container": container}


def array_from_plain(values: Any, dtype: str) -> Array:
    if dtype.startswith(_RAGGED):
        # An empty list does not say how wide its items would be.
        item = next((np.shape(row)[1:] for row in values if row), ())
        return ragged(array_from_plain(row, dtype.removeprefix(_RAGGED)).reshape(-1, *item) for row in values)
    return np.array(values, dtype=object).astype(dtype)


def to_plain(value: Any) -> Any:
    """Strict JSON: NaN and the infinities become the strings "nan", "inf" and "-inf"."""
    if isinstance(value, np.ndarray | np.generic):
        value = value.tolist()
    if isinstance(value, Mapping):
        return {key: to_plain(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [to_plain(item) for item in value]
    if isinstance(value, StrEnum):
        return value.value
    return encode_number(value) if isinstance(value, float) else value


def from_plain(value: Any) -> Value:
    return [float(item) for item in value] if isinstance(value, list) else float(value)
