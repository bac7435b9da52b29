"""Fixed inputs on which any function's values can be recorded and compared, whether or not it is a known metric.

Baselines and reports store answers under these ids, so a probe never changes. Add a new one instead.
"""

import random
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from .case import Case
from .encoding import Array, is_ragged
from .scenarios import Trigger

#: Past the lengths at which people cut, sample or batch their input.
LONG_ROWS = (1_511, 5_003, 70_001)


@dataclass(frozen=True)
class Probe:
    #: "form/name". A function takes all the probes of one form, or none.
    id: str
    trigger: Trigger
    case: Case


def form_of(probe_id: str) -> str:
    return probe_id.partition("/")[0]


class Draws:
    """Python promises that `random()` gives the same numbers in every version. NumPy does not."""

    def __init__(self, probe_id: str) -> None:
        self._next = random.Random(probe_id).random

    def whole(self, low: int, high: int, *shape: int) -> Array:
        values = [low + int(self._next() * (high - low + 1)) for _ in range(int(np.prod(shape)))]
        return np.array(values, dtype=np.int64).reshape(shape)

    def labels(self, classes: int, rows: int) -> Array:
        """Every class occurs."""
        return np.concatenate([np.arange(classes)[::-1], self.whole(0, classes - 1, rows - classes)])


class Special(NamedTuple):
    """A probe that is made from a plain case."""

    name: str
    trigger: Trigger
    change: Callable[[Case], Case]


@dataclass(frozen=True, eq=False)
class Form:
    """Probes of one shape."""

    name: str
    #: Completes "Another value on ...".
    words: str
    #: The domain that it belongs to, as an adapter's `tasks` would name it.
    task: str
    draw: Callable[[Draws, int], Case]
    special: Sequence[Special] = ()
    #: That of its plain probes, where not every metric of the family takes this form.
    trigger: Trigger = Trigger.ORDINARY
    #: A family's main form also has a very short probe, and long ones.
    is_main: bool = False
    #: False if only its own family's functions are given it, because any other would answer by accident.
    for_unknown_functions: bool = True
    #: A function of no known metric is held to it only if it takes no other form.
    is_of_images: bool = False

    @property
    def has_tables_of_targets(self) -> bool:
        """What a function of vectors makes of these is an accident."""
        truth = self.probes[0].case.truth
        return is_ragged(truth) or truth.size > len(truth)

    @cached_property
    def probes(self) -> list[Probe]:
        """The first is plain, and long enough for any function that takes the form."""

        def probe(name: object, trigger: Trigger, rows: int, change: Callable[[Case], Case] = lambda c: c) -> Probe:
            identifier = f"{self.name}/{name}"
            return Probe(identifier, trigger, change(self.draw(Draws(identifier), rows)))

        def weighted(case: Case) -> Case:
            return case.but(sample_weight=Draws(f"{self.name}/weights").whole(1, 24, case.rows) / 8)

        def in_runs(total: int) -> Probe:
            runs = np.diff(np.linspace(0, total, 14).astype(np.int64))
            return probe(total, Trigger.SIZE, len(runs), lambda case: case.but(repeats=runs))

        return [
            *(probe(rows, self.trigger, rows) for rows in (23, 4 if self.is_main else 7, 12, 131)),
            probe("weighted", Trigger.WEIGHTS, 11, weighted),
            *(probe(name, trigger, 9, change) for name, trigger, change in self.special),
            *map(in_runs, LONG_ROWS if self.is_main else ()),
        ]
