"""Runs a user's function on `Values`.

Operators and most of NumPy's functions hand over to `Values` by themselves. `np.asarray`, `float` and `math.sqrt` do
not, so the function is run as a copy in whose globals those names have stand-ins.
"""

import builtins
import inspect
import math
import traceback
from annotationlib import Format
from collections.abc import Callable
from types import FunctionType, ModuleType
from typing import Any

import numpy as np

from . import vocabulary  # noqa: F401  It fills VOCABULARY.
from .values import VOCABULARY, Arithmetic, UnsupportedError, Values, holds_values

_FROM_MATH = {
    math.sqrt: np.sqrt, math.log: np.log, math.log1p: np.log1p, math.log2: np.log2, math.log10: np.log10,
    math.exp: np.exp, math.fabs: np.fabs, math.pow: np.power,
}  # fmt: skip
#: On whole numbers and masks these give whole numbers, which a formula may use as an index.
_KEEP_WHOLE = (
    *(np.add, np.subtract, np.multiply, np.negative, np.absolute, np.maximum, np.minimum, np.where, np.clip, np.sum),
    *(np.max, np.amax, np.min, np.amin, np.cumsum, np.diff, np.sort, np.ravel, np.reshape, np.concatenate, np.dot),
    *(np.zeros_like, np.ones_like, np.squeeze),
)


class Formula:
    def __init__(self, function: Callable[..., Any]) -> None:
        if not isinstance(inner := inspect.unwrap(function), FunctionType):
            raise UnsupportedError(f"{function!r} is no plain Python function. Write the formula with def.")
        self.function, self._signature = inner, inspect.signature(inner, annotation_format=Format.FORWARDREF)

    def evaluate(self, arithmetic: Arithmetic, arguments: dict[str, Any]) -> Values:
        """`arguments` are by the function's own names. Raises UnsupportedError, which names the line."""
        stand_ins = _StandIns(Values(None, arithmetic).lift)
        try:
            return stand_ins.lift(self.call(stand_ins.for_function(self.function), arguments))
        except UnsupportedError as error:
            raise UnsupportedError(self._placed(error, f"uses {error}, which has no exact form here")) from None
        except TypeError as error:
            raise UnsupportedError(self._placed(error, f"cannot be evaluated exactly ({error})")) from None

    def call(self, function: Callable[..., Any], arguments: dict[str, Any]) -> Any:
        """By name, even where the formula takes them by position only."""
        bound = self._signature.bind_partial()
        bound.arguments.update(arguments)
        bound.apply_defaults()
        return function(*bound.args, **bound.kwargs)

    def _placed(self, error: Exception, problem: str) -> str:
        code = self.function.__code__
        own = [frame for frame in traceback.extract_tb(error.__traceback__) if frame.filename == code.co_filename]
        line, text = (own[-1].lineno, own[-1].line) if own else (code.co_firstlineno, "")
        return f"{code.co_filename}, line {line}: the formula {problem}." + (f"\n    {text}" if text else "")


class _StandIns:
    def __init__(self, lift: Callable[[Any], Values]) -> None:
        self.lift = lift
        self._namespaces: dict[int, dict[str, Any]] = {}

    def for_function(self, function: FunctionType) -> FunctionType:
        """Its helpers in the same module get the stand-ins too."""
        if id(function.__globals__) not in self._namespaces:
            self._namespaces[id(function.__globals__)] = {"__builtins__": {**vars(builtins), **self._builtins()}}
        namespace = self._namespaces[id(function.__globals__)]
        for name in _names_used(function.__code__) & function.__globals__.keys() - namespace.keys():
            namespace[name] = thing = function.__globals__[name]
            beside = isinstance(thing, FunctionType) and thing.__globals__ is function.__globals__
            namespace[name] = self.for_function(thing) if beside else self.for_thing(thing)
        copy = FunctionType(function.__code__, namespace, None, function.__defaults__, function.__closure__)
        copy.__kwdefaults__ = function.__kwdefaults__
        return copy

    def for_thing(self, thing: Any) -> Any:
        if thing is np or thing is math or thing is np.linalg:
            return _Module(thing, self.for_thing)
        if thing is np.asarray or thing is np.array or thing is np.asanyarray:
            return lambda a, dtype=None, **more: (
                self._converted(a, dtype) if holds_values(a) else thing(a, dtype, **more)
            )
        if thing is np.zeros or thing is np.ones or thing is np.empty:
            return lambda shape, dtype=float: self._blank(np.full(shape, thing is np.ones, dtype))
        if thing is math.fsum:
            return sum
        if callable(thing) and type(thing).__module__ in ("builtins", "numpy"):
            thing = _FROM_MATH.get(thing, thing)
            return _Exactly(thing, self.lift) if thing in VOCABULARY else thing
        return thing

    def _converted(self, values: Any, dtype: Any) -> Values:
        return self.lift(values).astype(float if dtype is None else dtype)

    def _blank(self, plain: Any) -> Any:
        return self.lift(plain) if plain.dtype == np.float64 else plain

    def _builtins(self) -> dict[str, Any]:
        def imported(*arguments: Any) -> Any:
            return self.for_thing(__import__(*arguments))

        # It runs thousands of times, and what it prints would spoil a report on standard output.
        return {"float": _Float, "__import__": imported, "print": lambda *_, **__: None}


class _Module:
    def __init__(self, module: ModuleType, stand_in: Callable[[Any], Any]) -> None:
        self._module, self._stand_in = module, stand_in

    def __getattr__(self, name: str) -> Any:
        return self._stand_in(getattr(self._module, name))


class _Exactly:
    """One of NumPy's functions that is exact on plain operands too, as in `np.sqrt(len(y))` or `np.mean(y > p)`."""

    def __init__(self, function: Callable[..., Any], lift: Callable[[Any], Values]) -> None:
        self._function, self._lift = function, lift

    def __call__(self, *arguments: Any, **keywords: Any) -> Any:
        operands = [*arguments, *keywords.values()]
        if self._function in _KEEP_WHOLE and not holds_values(operands):
            plain = self._function(*arguments, **keywords)
            if np.asarray(plain).dtype.kind != "f":
                return plain
        return VOCABULARY[self._function](self._lift, *arguments, **keywords)

    def __getattr__(self, name: str) -> Any:
        return getattr(self._function, name)


class _Float(float):
    """`float(x)` leaves an exact number as it is."""

    #: NumPy reads this where the class is given as a dtype.
    dtype = np.dtype(float)

    def __new__(cls, value: Any = 0.0) -> Any:
        return value.item() if isinstance(value, Values) else float(value)


def _names_used(code: Any) -> set[str]:
    return set(code.co_names).union(*(_names_used(inner) for inner in code.co_consts if inspect.iscode(inner)))
