"""Functions of a pandas or Polars frame, and Polars expressions. The frame gets the columns that they name."""

from __future__ import annotations

import inspect
import itertools
import re
from typing import Iterator, Mapping, NamedTuple

from ..reading.code import keys_read
from ..signatures import leaning
from .calls import PREDICTION, TRUTH, Call, Callee, Translation, is_required
from .words import FRAME

_FRAME = """\
import numpy as np
import {library}

def frame_of(columns, same=(), counting=()):
    rows = len(next(iter(columns.values())))
    columns = {{**dict.fromkeys(same, np.ones(rows, int)), **dict.fromkeys(counting, np.arange(rows)), **columns}}
    return {library}.DataFrame(columns)
"""
_TRAINING = """
def with_training_frame(parameter, target, same, counting, y_train, **others):
    return {parameter: frame_of({target: y_train}, same, counting), **others}
"""
_NAMES_A_COLUMN = r"(\w+_)?(col|column|field|key)(_?name)?s?|col(umn)?_\w+"
_GROUPS = r"(group_?)?by|groups?|level|keys?|(\w+_)?(group|id|segment|series)_?(col|column|key)s?"
_TIME = r"(.*_)?(ds|date|time|timestamp|datetime)(_col\w*)?"
#: A column that changes what is computed if it is there at all.
_SWITCHING = r"cutoff\w*"
_MODELS = r"models|model_(names|cols)"
_TRAINING_FRAME = r"(train(ing)?|hist(ory)?|in_?sample)_(df|frame)|df_train"
_MODEL_COLUMN = "model"
#: With more columns that might hold the other side, one would fit by chance.
_MOST_UNNAMED = 3


class _Column(NamedTuple):
    name: str
    #: What speaks of its role: the parameter or constant that holds its name, or else the name itself.
    hint: str

    @property
    def leaning(self) -> int:
        return 0 if re.fullmatch(_GROUPS, self.hint.lower()) else leaning(self.hint) or leaning(self.name)

    def is_called(self, pattern: str) -> bool:
        return any(re.fullmatch(pattern, word.lower()) for word in self)


def of_frame(callee: Callee) -> Iterator[Call]:
    frame = _frame_parameter(callee)
    if frame is None:
        return
    values, columns = _columns(callee, frame)
    libraries = ["polars", "pandas"] if callee.uses("polars") or callee.is_annotated("polars") else ["pandas"]
    for library, (data, is_named) in itertools.product(libraries, _roles(columns)):
        others = [column for column in columns if column.name not in data]
        times = [column.name for column in others if column.is_called(_TIME)]
        constant = [column.name for column in others if column.name not in times]
        # One group shows a metric for each group. A group for each row shows a metric of the groups' totals.
        # Times are groups too, unless it needs a series in time or cannot take the same time twice.
        layouts: list[tuple[list[str], list[str]]] = []
        if times and not callee.called(_TRAINING_FRAME):
            layouts.append((constant + times, []))
        layouts += [(constant, times), ([], constant + times)] if constant else [([], times)]
        for same, counting in layouts:
            training = _training(callee, data, same, counting)
            helpers = _FRAME.format(library=library) + (_TRAINING if training else "")
            for arguments, reading in _with_models(callee):
                yield Call(
                    {frame: _frame(data, same, counting), **values, **arguments},
                    helpers,
                    reading,
                    training,
                    guessed=bool(others) or not is_named or len(data) > 2,
                    title=re.sub(r"_(by|per)_\w+$", "", callee.name) if others else "",
                )


def _frame_parameter(callee: Callee) -> str | None:
    """A lone argument may have any name, since the columns that are read from it must still say what they hold."""
    annotated = [parameter.name for parameter in callee.parameters if "Frame" in str(parameter.annotation)]
    required = [parameter.name for parameter in callee.parameters if is_required(parameter)]
    lone = required if len(required) == 1 else []
    return callee.called(FRAME) or next(iter(annotated + lone), None)


def polars_expression(callee: Callee) -> Iterator[Call]:
    """It takes the columns' names, or expressions for them."""
    is_written_so = callee.mentions("col") or callee.is_annotated("Expr")
    if not is_written_so or callee.called(FRAME) or not callee.uses("polars"):
        return
    values, columns = _columns(callee, "")
    as_expressions = {name: f"polars.col({source})" for name, source in values.items()}
    for data, is_named in _roles(columns):
        others = [column.name for column in columns if column.name not in data]
        for arguments in (values, as_expressions):
            reading = _frame(data, others, []) + ".select({}).to_series()"
            yield Call(arguments, _FRAME.format(library="polars"), reading, guessed=bool(others) or not is_named)


def _frame(data: Mapping[str, str], same: list[str], counting: list[str]) -> str:
    columns = "{" + ", ".join(f"{name!r}: {source}" for name, source in data.items()) + "}"
    return f"frame_of({columns}{f', same={same}' if same else ''}{f', counting={counting}' if counting else ''})"


def _columns(callee: Callee, frame: str) -> tuple[dict[str, str], list[_Column]]:
    """The arguments that must be given to name columns, and all the columns that it will read."""
    values, columns = {}, []
    for link in callee.links:
        for parameter in link.parameters or ():
            if parameter.name == frame or not _names_columns(parameter):
                continue
            value = callee.given.get(parameter.name, parameter.default)
            if value is parameter.empty and parameter in callee.parameters:
                value = [parameter.name] if _takes_a_list(parameter) else parameter.name
                values[parameter.name] = repr(value)
            names = value if isinstance(value, (list, tuple)) else [value]
            columns += [_Column(name, parameter.name) for name in names if isinstance(name, str)]
    for function in callee.functions:
        columns += [_Column(*key) for key in keys_read(function, attributes_of=frame).items()]
    if callee.called(_MODELS):
        columns = [_Column(_MODEL_COLUMN, "prediction"), *(column for column in columns if column.leaning <= 0)]
    distinct = {column.name: column for column in reversed(columns) if not column.is_called(_SWITCHING)}
    return values, list(distinct.values())[::-1]


def _names_columns(parameter: inspect.Parameter) -> bool:
    name = parameter.name.lower()
    if re.fullmatch(f"{_MODELS}|{_TRAINING_FRAME}", name):
        return False
    # One letter, such as p or t, is more often a number.
    return bool(re.fullmatch(f"{_NAMES_A_COLUMN}|{_GROUPS}", name) or (leaning(name) and name not in ("p", "t", "f")))


def _takes_a_list(parameter: inspect.Parameter) -> bool:
    return bool(re.search(r"(col|column|key)s$", parameter.name) or "list" in str(parameter.annotation).lower())


def _roles(columns: list[_Column]) -> Iterator[tuple[dict[str, str], bool]]:
    """What each column of data holds, and whether the names say so for both the targets and the predictions."""
    predictions = {column.name: PREDICTION for column in columns if column.leaning > 0}
    targets = {column.name: TRUTH for column in columns if column.leaning < 0}
    if predictions and targets:
        yield {**targets, **predictions}, True
    elif predictions or targets:
        unnamed = [one for one in columns if not one.leaning and not one.is_called(f"{_GROUPS}|{_TIME}")]
        for column in unnamed if len(unnamed) <= _MOST_UNNAMED else ():
            yield ({**targets, column.name: PREDICTION} if targets else {column.name: TRUTH, **predictions}), False


def _with_models(callee: Callee) -> list[tuple[dict[str, str], str]]:
    """A long forecasting frame has a column for each model, and so has the frame that comes back."""
    if models := callee.called(_MODELS):
        forms = [_MODEL_COLUMN], {_MODEL_COLUMN: _MODEL_COLUMN}
        return [({models: repr(form)}, reading) for reading in (f"{{}}[{_MODEL_COLUMN!r}]", "{}") for form in forms]
    return [({}, "{}")]


def _training(callee: Callee, data: Mapping[str, str], same: list[str], counting: list[str]) -> Translation | None:
    if parameter := callee.called(_TRAINING_FRAME):
        source = f"with_training_frame({parameter!r}, {next(iter(data))!r}, {same}, {counting}{{keywords}})"
        return Translation(source, [parameter], ["y_train"], ["y_train"])
    return None
