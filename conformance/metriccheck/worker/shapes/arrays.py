"""Functions of two arrays that need more than a plain call: other arguments, xarray or dask, or a derived one."""

from __future__ import annotations

import re
from dataclasses import replace
from typing import Iterator

from ..signatures import data_parameters, leaning
from .calls import PREDICTION, TRUTH, Call, Callee, Translation, is_required

_CHUNKED = """\
import dask.array

def in_two_chunks(values):
    return dask.array.from_array(values, chunks=2 * len(values) // 3 + 1)
"""
_NAIVE_ERROR = """\
import numpy as np

def with_naive_error(parameter, y_train, **others):
    return {parameter: np.abs(np.diff(np.asarray(y_train, dtype=float))).mean(), **others}
"""
_CLASS_LIST = """\
def with_classes(parameter, num_classes, **others):
    return {parameter: list(range(num_classes)), **others}
"""
_CLASSES = r"classes|(class|label|target)_(names|list|labels)"
_SCALE = r"(seasonal|naive|in_?sample)_(error|mae)|mae_(naive|in_?sample)"


def of_arrays(callee: Callee) -> Call | None:
    data = [parameter.name for parameter in data_parameters(callee.parameters)]
    if len(data) < 2:
        return None
    if callee.order == "prediction-first" or (not callee.order and leaning(data[0]) > leaning(data[1])):
        data.reverse()
    call = Call({data[0]: TRUTH, data[1]: PREDICTION}, guessed=False, vectors_only=False)
    if scale := callee.called(_SCALE):
        translation = Translation(f"with_naive_error({scale!r}{{keywords}})", [scale], ["y_train"], ["y_train"])
        return replace(call, helpers=_NAIVE_ERROR, translation=translation, vectors_only=True)
    classes = next((p.name for p in callee.parameters if is_required(p) and re.fullmatch(_CLASSES, p.name)), None)
    if classes and classes not in data:
        translation = Translation(f"with_classes({classes!r}{{keywords}})", [classes], ["num_classes"], ["num_classes"])
        return replace(call, helpers=_CLASS_LIST, translation=translation, guessed=True)
    return call


def says_xarray(callee: Callee) -> bool:
    return callee.is_annotated("xarray|DataArray")


def in_other_arrays(callee: Callee, plain: Call) -> Iterator[Call]:
    if says_xarray(callee) or callee.uses("xarray"):
        yield replace(plain, helpers=plain.helpers + "import xarray\n", wrap="xarray.DataArray({})", vectors_only=True)
    if callee.is_annotated(r"dask|\bda\.") or callee.uses("dask"):
        yield replace(plain, helpers=plain.helpers + _CHUNKED, wrap="in_two_chunks({})", vectors_only=True)
