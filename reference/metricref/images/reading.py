"""Checks images, and gives them as a batch: the first axis counts the images."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .. import inputs
from ..errors import InvalidInputError

type Array = NDArray[Any]


def numbers(name: str, values: ArrayLike) -> Array:
    inputs.refuse_masked(name, values)
    try:
        array = np.asarray(values)
    except ValueError as error:
        raise InvalidInputError(f"{name} has rows of different lengths. Give a rectangular array.") from error
    if array.dtype.kind not in "biuf":
        raise InvalidInputError(f"{name} holds values of type {array.dtype}. Give numbers.")
    if not np.isfinite(array).all():
        raise InvalidInputError(f"{name} holds NaN or an infinity. Give finite numbers.")
    return array


def batches(y_true: ArrayLike, y_pred: ArrayLike, may_have_channels: bool = False) -> tuple[Array, Array]:
    """A vector or a table is one image."""
    truth, prediction = numbers("y_true", y_true), numbers("y_pred", y_pred)
    if truth.shape != prediction.shape:
        raise InvalidInputError(f"y_true has shape {truth.shape} and y_pred {prediction.shape}. Give equal shapes.")
    if not truth.size or not 1 <= truth.ndim <= 3 + may_have_channels:
        shapes = "(H, W), (N, H, W) or (N, H, W, C)" if may_have_channels else "(H, W) or (N, H, W)"
        raise InvalidInputError(f"The images have shape {truth.shape}. Give {shapes}, with at least one pixel.")
    shape = (1,) * (3 - truth.ndim) + truth.shape
    return truth.reshape(shape), prediction.reshape(shape)


def foreground(name: str, masks: Array) -> Array:
    """A mask holds 0 and one other value, such as 1 or 255."""
    inside: Array = masks != 0
    if masks.dtype.kind != "b" and not ((masks[inside] == masks.max()).all() and masks.max() % 1 == 0):
        raise InvalidInputError(f"{name} is no mask. Give 0 for the background and one whole number for the rest.")
    return inside
