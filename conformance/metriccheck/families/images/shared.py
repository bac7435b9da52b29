"""What the metrics of images have in common."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from ...core.bounded import ROUNDOFF, Bounded
from ...core.case import Case, Settings
from ...core.data import Data
from ...core.metric import Choice, Law, Mistake
from ...core.scenarios import Random, Sampler, Tier, Trigger
from ..common import laws
from ..common.changes import mapped

#: Draws one image's case, from the height and the width.
type Painter = Callable[[Random, int, int], Case]
type Size = tuple[int, int]

#: A function is tried in many shapes and under many conventions, so it meets a few of the plain values by chance.
QUORUM = 0.8

MEAN_OF_IMAGES = Choice({"images": "mean"}, "the mean of the images' values; the batch is not pooled")
EACH_IMAGE = Choice({"images": "each"}, "one value for each image", beyond_reference=True)


def joined(cases: Sequence[Case]) -> Case:
    return Case(np.concatenate([one.truth for one in cases]), np.concatenate([one.prediction for one in cases]))


def painted(
    paint: Painter, sizes: Sequence[Size], counts: Sequence[int], change: Callable[[Case], Case] = lambda case: case
) -> Callable[[Random], Iterator[Case]]:
    """A case of each size. The counts say, in turn, how many images it has."""

    def make(random: Random) -> Iterator[Case]:
        for index, size in enumerate(sizes):
            yield change(joined([paint(random, *size) for _ in range(counts[index % len(counts)])]))

    return make


def sampler(paint: Painter, size: Size, is_batch: bool) -> Sampler:
    return lambda random, rows: joined([paint(random, *size) for _ in range(rows if is_batch else 1)])


def seeded_by_integers(sample: Sampler) -> Callable[[Sequence[tuple[int, ...]]], Case]:
    """An image has too many pixels to be built from a few integers, so they seed its draw."""
    return lambda rows: sample(np.random.default_rng(np.ravel(rows)), 2)


def ordinary(case: Case) -> Tier:
    return Tier.ORDINARY


def as_type(dtype: Any) -> Callable[[Case], Case]:
    return lambda case: mapped(case, lambda values: values.astype(dtype))


def roundoff_of(d: Data) -> float:
    """Narrow types, integers among them, may be worked on in float32."""
    name = d.case.truth.dtype.name
    return d.u if name in ("float64", "int64") or not d.roundoff else max(d.u, ROUNDOFF.get(name, ROUNDOFF["float32"]))


def over_images(values: Bounded, d: Data, s: Settings) -> Bounded:
    """From one value for each image."""
    return values if s.get("images") == "each" else d.mean(values)


def departure(
    identifier: str,
    cause: str,
    fix: str,
    step: Settings,
    triggers: Sequence[Trigger] = (),
    variants: Sequence[Settings] = ({},),
) -> Mistake:
    """A mistake that is the right formula with one step replaced. The formula reads its steps from the settings."""
    return Mistake(identifier, cause, fix, lambda right, d, s: right(d, {**s, **step}), triggers, variants)


def on_every_task(*every: Law) -> tuple[Law, ...]:
    return tuple(replace(law, on_every_task=True) for law in (laws.AGREEMENT, *every))


TRANSPOSITION = laws.invariance(
    "transposition",
    "Transposing both images changes nothing.",
    lambda case: mapped(case, lambda images: images.swapaxes(1, 2).copy()),
)
