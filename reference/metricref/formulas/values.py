"""An array that NumPy's functions and operators accept, and whose numbers are those of some other arithmetic."""

import math
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

#: An arithmetic's own array. It has + - * / ** and abs, and the methods that `Arithmetic` does not stand for:
#: sqrt, log, log1p, exp, at_least(other), sum(axis), cumsum(), max(axis) and sorted(), the last two on the last axis.
type Numbers = Any


class UnsupportedError(TypeError):
    """A formula uses something that has no exact meaning here."""


class Arithmetic(ABC):
    """What must be said of a kind of number, for every function of the vocabulary to work on it."""

    @abstractmethod
    def given(self, plain: NDArray[Any]) -> Numbers:
        """Constants, counts and masks."""

    @abstractmethod
    def shape(self, numbers: Numbers) -> tuple[int, ...]: ...

    @abstractmethod
    def rearranged(self, move: Callable[..., Any], *operands: Numbers) -> Numbers:
        """`move` takes one NumPy array for each operand, and only picks or reorders their items."""

    @abstractmethod
    def order(self, left: Numbers, right: Numbers) -> NDArray[np.float64]:
        """The sign of left - right, or NaN where either has no value."""


#: What stands for each of NumPy's functions. vocabulary.py fills it.
VOCABULARY: dict[Callable[..., Any], Callable[..., Any]] = {}


def _operator(function: np.ufunc, reflected: bool = False) -> Callable[[Values, Any], Any]:
    return lambda self, other: function(other, self) if reflected else function(self, other)


def _method(function: Any) -> Callable[..., Any]:
    return lambda self, *arguments, **keywords: function(self, *arguments, **keywords)


class Values:
    dtype = np.dtype(float)

    def __init__(self, numbers: Numbers, arithmetic: Arithmetic) -> None:
        self.numbers, self.arithmetic = numbers, arithmetic

    def lift(self, other: Any) -> Values:
        """Anything that NumPy would take beside an array, in this arithmetic."""
        if isinstance(other, Values):
            return other
        if isinstance(other, list | tuple) and holds_values(other):
            return self.moved(lambda *items: np.stack(items), *other, with_self=False)
        return Values(self.arithmetic.given(np.asarray(other)), self.arithmetic)

    def moved(self, move: Callable[..., Any], *others: Any, with_self: bool = True) -> Values:
        operands = [self.numbers] * with_self + [self.lift(other).numbers for other in others]
        return Values(self.arithmetic.rearranged(move, *operands), self.arithmetic)

    @property
    def shape(self) -> tuple[int, ...]:
        return self.arithmetic.shape(self.numbers)

    @property
    def ndim(self) -> int:
        return len(self.shape)

    @property
    def size(self) -> int:
        return math.prod(self.shape)

    def __len__(self) -> int:
        if not self.shape:
            raise TypeError("len() of a single number")
        return self.shape[0]

    def __iter__(self) -> Iterator[Values]:
        return (self[row] for row in range(len(self)))

    def __getitem__(self, index: Any) -> Values:
        return self.moved(lambda items: items[index])

    def __setitem__(self, index: Any, replacement: Any) -> None:
        def replaced(items: NDArray[Any], new: NDArray[Any]) -> NDArray[Any]:
            items = items.copy()
            items[index] = new[()]
            return items

        self.numbers = self.moved(replaced, replacement).numbers

    def __format__(self, _: str) -> str:
        return "<exact numbers>"

    def __bool__(self) -> bool:
        return bool(self != 0)

    def __array_ufunc__(self, function: np.ufunc, method: str, *operands: Any, **keywords: Any) -> Any:
        if method != "__call__" or keywords:
            raise UnsupportedError(
                f"np.{function.__name__}" + (f" with {min(keywords)}=" if keywords else f".{method}")
            )
        return self.__array_function__(function, (), operands, {})

    def __array_function__(self, function: Callable[..., Any], _: Any, arguments: Sequence[Any], keywords: Any) -> Any:
        if function not in VOCABULARY:
            raise UnsupportedError(f"np.{function.__name__}")
        return VOCABULARY[function](self.lift, *arguments, **keywords)

    def __array__(self, *_: Any, **__: Any) -> Any:
        raise UnsupportedError("a function that needs an array of floats")

    def __float__(self) -> float:
        raise UnsupportedError("a function that needs a float")

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_") or not hasattr(np.ndarray, name):
            raise AttributeError(f"an array has no attribute {name!r}")
        raise UnsupportedError(f".{name}")

    def astype(self, dtype: Any, copy: bool = True) -> Values:
        if np.dtype(dtype) != np.float64:
            raise UnsupportedError(f"a conversion to {np.dtype(dtype)}")
        return self.copy()

    def copy(self) -> Values:
        return Values(self.numbers, self.arithmetic)

    def reshape(self, *shape: Any) -> Values:
        return self.moved(lambda items: items.reshape(*shape))

    def item(self) -> Values:
        return self.reshape(())

    def tolist(self) -> list[Values]:
        return list(self)

    __add__, __radd__ = _operator(np.add), _operator(np.add, reflected=True)
    __sub__, __rsub__ = _operator(np.subtract), _operator(np.subtract, reflected=True)
    __mul__, __rmul__ = _operator(np.multiply), _operator(np.multiply, reflected=True)
    __truediv__, __rtruediv__ = _operator(np.divide), _operator(np.divide, reflected=True)
    __pow__, __rpow__ = _operator(np.power), _operator(np.power, reflected=True)
    __matmul__, __rmatmul__ = _operator(np.matmul), _operator(np.matmul, reflected=True)
    __floordiv__, __mod__ = _operator(np.floor_divide), _operator(np.remainder)
    __lt__, __le__, __gt__, __ge__ = map(_operator, (np.less, np.less_equal, np.greater, np.greater_equal))
    __eq__, __ne__ = _operator(np.equal), _operator(np.not_equal)
    __neg__, __pos__, __abs__, __round__ = map(_method, (np.negative, np.positive, np.absolute, np.round))
    sum, mean, var, std, dot, clip = map(_method, (np.sum, np.mean, np.var, np.std, np.dot, np.clip))
    min, max, cumsum, ravel, flatten = map(_method, (np.min, np.max, np.cumsum, np.ravel, np.ravel))
    squeeze = _method(np.squeeze)


def holds_values(thing: Any) -> bool:
    return isinstance(thing, Values) or (isinstance(thing, list | tuple) and any(map(holds_values, thing)))
