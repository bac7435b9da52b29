"""Lets a formula in NumPy's vocabulary run on other numbers than floats."""

from collections.abc import Callable
from typing import Any, Self

import numpy as np

_METHODS = {
    np.add: "__add__",
    np.subtract: "__sub__",
    np.multiply: "__mul__",
    np.divide: "__truediv__",
    np.power: "__pow__",
    np.negative: "__neg__",
    np.absolute: "__abs__",
    np.maximum: "at_least",
    np.minimum: "at_most",
    np.sqrt: "sqrt",
    np.log: "log",
    np.log1p: "log1p",
    np.exp: "exp",
}


class Numbers:
    """A subclass has the methods above, `where` and `filled`. NumPy raises TypeError for any other function."""

    __slots__ = ()

    def lift(self, other: Any) -> Any:
        """A plain number or array, in this arithmetic."""
        raise NotImplementedError

    def __array_ufunc__(self, ufunc: np.ufunc, method: str, first: Any, *others: Any, **options: Any) -> Any:
        operation = getattr(self.lift(first), _METHODS.get(ufunc, ""), None)
        return operation(*others) if operation and method == "__call__" and not options else NotImplemented

    def __array_function__(self, function: Any, types: Any, arguments: Any, options: Any) -> Any:
        if function is np.where:
            keep, chosen, otherwise = arguments
            return self.lift(chosen).where(keep, otherwise)
        return arguments[0].filled(arguments[1]) if function is np.full_like else NotImplemented

    def __rsub__(self, other: Any) -> Self:
        difference: Self = self.lift(other) - self
        return difference

    def __rtruediv__(self, other: Any) -> Self:
        quotient: Self = self.lift(other) / self
        return quotient


class Weights:
    """Stands for a formula's `w`, and so decides how the rows are averaged."""

    def average(self, terms: Any) -> Any:
        raise NotImplementedError

    def variance(self, values: Any) -> Any:
        return self.average((values - self.average(values)) ** 2)

    def __array_function__(self, function: Any, types: Any, arguments: Any, options: Any) -> Any:
        if function is np.average and len(arguments) == len(options) == 1:
            return self.average(*arguments)
        if function is np.cov and options.keys() == {"aweights", "ddof"} and options["ddof"] == 0:
            return self.variance(*arguments)
        return NotImplemented


class Averaging(Weights):
    """Weights under which `np.average` is this function of the terms."""

    def __init__(self, function: Callable[[Any], Any]) -> None:
        self._function = function

    def average(self, terms: Any) -> Any:
        return self._function(terms)
