"""Turn what callers pass into checked arrays, without changing any value."""

import math
from numbers import Integral, Real
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .errors import InvalidInputError
from .exact import Rational, rational, widened


def array(name: str, values: ArrayLike) -> NDArray[Any]:
    """One or two dimensions, with at least one row. pandas objects lose their index."""
    if type(values) is not np.ndarray:
        refuse_masked(name, values)
    try:
        result = np.asarray(values)
    except ValueError as error:
        raise InvalidInputError(f"{name} has rows of different lengths. Give it a regular shape.") from error
    if result.ndim not in (1, 2):
        raise InvalidInputError(f"{name} has {result.ndim} dimensions. Give it one row per sample.")
    if not result.size:
        raise InvalidInputError(f"{name} is empty. Give it at least one row.")
    if result.dtype.kind in "US" and not hasattr(values, "dtype"):
        # NumPy makes text of a NaN or a number that stands among text.
        return result if result.dtype.kind == "S" and _all_bytes(values) else np.asarray(values, dtype=object)
    if result.dtype.kind == "f" and not isinstance(values, np.ndarray) and _may_have_rounded(values, result):
        return np.asarray(values.astype(object) if hasattr(values, "astype") else values, dtype=object)
    return result


def refuse_masked(name: str, values: Any) -> None:
    """NumPy's conversion would drop the mask, and count the value under it."""
    masked: Any
    if _is_masked(values):
        masked = np.atleast_1d(values.mask)
    elif (
        isinstance(values, list | tuple) and values and hasattr(values[0], "__len__") and not isinstance(values[0], str)
    ):
        masked = [hasattr(row, "mask") and _is_masked(row) for row in values]
    else:
        return
    if np.any(masked):
        row = np.argwhere(masked)[0][0]
        raise InvalidInputError(f"{name} is masked in row {row}. Drop that row from every argument, or fill it.")


def _is_masked(values: Any) -> bool:
    # The first test spares plain input the import of numpy.ma.
    return isinstance(values, np.ndarray) and hasattr(values, "mask") and bool(np.ma.is_masked(values))


def _all_bytes(values: Any) -> bool:
    return all(isinstance(value, bytes) for value in np.asarray(values, dtype=object).flat)


def declared_order(*columns: Any) -> list[Any] | None:
    """The classes from low to high, if pandas columns among these are ordered categories."""
    dtypes = [dtype for column in columns for dtype in _dtypes_of(column)]
    orders = [list(dtype.categories) for dtype in dtypes if getattr(dtype, "ordered", False)]
    if any(order != orders[0] for order in orders):
        raise InvalidInputError(f"y_true and y_pred have other ordered categories: {orders}. Give both the same.")
    return orders[0] if orders else None


def _dtypes_of(column: Any) -> list[Any]:
    return [column.dtype] if hasattr(column, "dtype") else list(getattr(column, "dtypes", ()))


def _may_have_rounded(values: Any, result: NDArray[Any]) -> bool:
    # NumPy makes floats of large integers that stand beside floats, in a list or a data frame.
    return not hasattr(values, "dtype") and bool(np.abs(result).max() >= np.float64(2**53))


def refuse_rows(name: str, values: NDArray[Any], bad: NDArray[Any], advice: str) -> None:
    if np.count_nonzero(bad):
        place = tuple(np.argwhere(bad)[0])
        raise InvalidInputError(f"{name} has {values[place]} in row {place[0]}. {advice}")


def reals(name: str, values: ArrayLike) -> NDArray[Any]:
    result = array(name, values)
    if result.dtype.kind == "O":
        result = np.frompyfunc(lambda v: v.item() if isinstance(v, np.generic) else v, 1, 1)(result)
        usable = np.frompyfunc(lambda v: isinstance(v, int | float) and abs(v) < 2**1024 - 2**970, 1, 1)
        with np.errstate(invalid="ignore"):
            refuse_rows(name, result, ~usable(result).astype(bool), "Give finite integers or floats.")
    elif result.dtype.kind not in "biuf":
        raise InvalidInputError(f"{name} holds {result.dtype} values from row 0. Convert them to numbers.")
    elif result.dtype.kind == "f" and np.count_nonzero(np.isfinite(result)) < result.size:
        refuse_rows(name, result, ~np.isfinite(result), "Drop or fill that row.")
    return result


def same_length(name: str, values: NDArray[Any], rows: int) -> None:
    if len(values) != rows:
        raise InvalidInputError(
            f"y_true has {rows} rows and {name} has {len(values)}, so row {min(rows, len(values))} "
            "has no partner. Give both the same rows."
        )


def paired(y_true: NDArray[Any], y_pred: NDArray[Any]) -> tuple[NDArray[Any], NDArray[Any]]:
    """Both as tables of one shape. A vector and a single column are the same thing."""
    same_length("y_pred", y_pred, len(y_true))
    y_true, y_pred = y_true.reshape(len(y_true), -1), y_pred.reshape(len(y_pred), -1)
    if y_true.shape != y_pred.shape:
        raise InvalidInputError(
            f"y_true has {y_true.shape[1]} columns and y_pred has {y_pred.shape[1]}. Give both the same columns."
        )
    return y_true, y_pred


def weights(name: str, values: ArrayLike) -> NDArray[Any]:
    result = reals(name, values)
    if result.ndim != 1:
        raise InvalidInputError(f"{name} has shape {result.shape}. Give it one dimension.")
    refuse_rows(name, result, result < 0, "Weights must not be negative.")
    if not result.any():
        raise InvalidInputError(f"{name} is zero in every row. Give at least one row a positive weight.")
    return result


def sample_weights(values: ArrayLike | None, rows: int) -> NDArray[Any] | None:
    if values is None:
        return None
    result = weights("sample_weight", values)
    same_length("sample_weight", result, rows)
    return result


def labels(name: str, values: ArrayLike) -> NDArray[Any]:
    """Class labels: whole numbers, booleans or text."""
    result = array(name, values)
    if result.dtype.kind in "US":
        return result.astype(str)
    if result.dtype.kind == "O" and any(isinstance(value, str) for value in result.flat):
        is_text = np.frompyfunc(lambda v: isinstance(v, str), 1, 1)(result).astype(bool)
        refuse_rows(name, result, ~is_text, "The other labels are text; drop or fill that row.")
        return result.astype(str)
    result = reals(name, result)
    if result.dtype.kind in "fO":
        refuse_rows(name, result, _fractional(result), "Labels are whole numbers or text; threshold scores first.")
    return result


def _fractional(values: NDArray[Any]) -> Any:
    return values % 1 != 0 if values.dtype.kind == "O" else np.trunc(values) != values


def label_tables(y_true: ArrayLike, y_pred: ArrayLike) -> tuple[NDArray[Any], NDArray[Any]]:
    """True and predicted labels as tables of one shape, in types that compare exactly."""
    y, p = paired(labels("y_true", y_true), labels("y_pred", y_pred))
    if (y.dtype.kind == "U") != (p.dtype.kind == "U"):
        raise InvalidInputError("One of y_true and y_pred holds text and the other numbers. Use one kind.")
    return (y, p) if y.dtype.kind == p.dtype.kind else (widened(y), widened(p))


def label_list(name: str, values: Any, like: NDArray[Any]) -> list[Any]:
    """Labels that a keyword names, which must be distinct and of the same kind as the data's."""
    result = labels(name, values)
    if (result.dtype.kind == "U") != (like.dtype.kind == "U"):
        raise InvalidInputError(f"One of {name} and y_true holds text and the other numbers. Use one kind.")
    listed: list[Any] = result.tolist()
    if result.ndim != 1 or len(set(listed)) != len(listed):
        raise InvalidInputError(f"{name} is {listed}. Give a flat list with each label once.")
    return listed


def indicators(name: str, values: NDArray[Any]) -> NDArray[Any]:
    if values.dtype.kind == "U":
        raise InvalidInputError(f"{name} is a table of text. Give a table of 0 and 1, one column per label.")
    ones: NDArray[Any] = values == 1
    refuse_rows(name, values, ~ones & (values != 0), "A table of labels holds only 0 and 1.")
    return ones


def number(name: str, value: Any, low: float, high: float = math.inf) -> Rational:
    """The exact value of a keyword, which must be finite and in range."""
    if not (isinstance(value, (float, int, Real)) and low <= float(value) <= high and math.isfinite(value)):
        raise InvalidInputError(f"{name} is {value!r}. Give a finite number from {low} to {high}.")
    return rational(float(value))


def whole(name: str, value: Any, low: int) -> int:
    if not isinstance(value, Integral) or int(value) < low:
        raise InvalidInputError(f"{name} is {value!r}. Give an integer of at least {low}.")
    return int(value)


def choice(name: str, value: Any, *allowed: Any) -> None:
    if isinstance(value, np.ndarray) or value not in allowed:
        raise InvalidInputError(f"{name} is {value!r}. For this input, use one of {', '.join(map(repr, allowed))}.")
