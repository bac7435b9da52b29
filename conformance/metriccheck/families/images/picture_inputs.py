"""The scenarios of pictures, and a domain for each shape in which a function may take them.

Levels run from 0 to 255. Except in `dim`, both occur in every picture, so every way of finding the range agrees.
"""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import NamedTuple

import numpy as np

from ...core.case import Case
from ...core.encoding import Array
from ...core.scenarios import Domain, Layout, Random, Scenario, Tier, Trigger, never
from ..common.changes import mapped
from . import layouts as sent
from .family import PICTURES
from .layouts import WHITE, Step, layout
from .shared import QUORUM, Painter, Size, as_type, ordinary, painted, sampler, seeded_by_integers

#: The radius of the widest window that is known. Within a black margin of this width, every padding agrees.
_MARGIN = 6
#: Other ranges that a function may be told: those of floats and of 12-bit scans.
_RANGES = (1.0, 4095.0)
#: About a thousand times the range. Float32 still holds every level on top of it.
_OFFSET = 2.0**18


def _with_extremes(case: Case, row: int, column: int) -> Case:
    for side in (case.truth, case.prediction):
        side[:, row, column], side[:, 0, 0] = WHITE, 0
    return case


def noisy(random: Random, height: int, width: int) -> Case:
    """The amount of noise differs between pictures and channels, so that pooling them shows."""
    truth = random.integers(0, 256, (1, height, width)).astype(float)
    noise = random.normal(random.uniform(-10, 10), random.uniform(15, 70), truth.shape)
    return _with_extremes(Case(truth, np.clip(truth + noise, 0, WHITE).round()), -1, -1)


def _faint_patch(random: Random, height: int, width: int) -> Case:
    """Dark and flat, where SSIM's constants and its covariance rule matter most."""
    margins = (0, 0), (_MARGIN, _MARGIN), (_MARGIN, _MARGIN + 4)
    shape = 1, height - 2 * _MARGIN, width - 2 * _MARGIN - 4
    truth, prediction = (
        np.pad(random.integers(0, top, shape).astype(float), margins) for top in random.permutation([18, 34])
    )
    return _with_extremes(Case(truth, prediction), _MARGIN + 1, width - _MARGIN - 1)


def _nearly_equal(random: Random, height: int, width: int) -> Case:
    truth = noisy(random, height, width).truth
    prediction = truth.copy()
    prediction[0, 1, 1:3] += np.where(truth[0, 1, 1:3] > 128, -1, 1) * random.integers(1, 3, 2)
    return Case(truth, prediction)


def _in_colour(paint: Painter) -> Painter:
    def colour(random: Random, height: int, width: int) -> Case:
        channels = [paint(random, height, width) for _ in range(3)]
        return Case(np.stack([one.truth for one in channels], -1), np.stack([one.prediction for one in channels], -1))

    return colour


def _dimmed(case: Case) -> Case:
    """Each side has its own darkest and brightest level. Both stay bright enough not to pass for floats up to 1."""
    gains = (0.6, 0.75) if case.truth.sum() % 2 else (0.8, 0.65)
    return Case((case.truth * gains[0] + 20).round(), (case.prediction * gains[1] + 7).round())


def _between_levels(case: Case) -> Case:
    def blurred(levels: Array) -> Array:
        return np.asarray(levels + (levels * 5 % 8) / 8 * (levels < WHITE))

    return mapped(case, blurred)


def _in_other_ranges(draw: Callable[[Random], Iterator[Case]]) -> Callable[[Random], Iterator[Case]]:
    def rescaled(case: Case, top: float) -> Case:
        return mapped(case, lambda levels: levels * (top + (top > 1)) / 256).with_options({"data_range": top})

    return lambda random: (rescaled(case, top) for top in _RANGES for case in draw(random))


class Style(NamedTuple):
    """What one metric's pictures are like."""

    probe: Painter
    probe_sizes: Sequence[Size]
    sizes: Sequence[Size]
    shortest_side: int


#: Some are larger than two of JPEG's blocks, within which PSNR-B equals PSNR.
FOR_PSNR = Style(
    noisy, [(5, 7), (7, 5), (6, 7), (7, 7), (5, 6), (7, 6)], [(5, 8), (8, 5), (6, 6), *[(17, 19), (18, 17)] * 3], 2
)
FOR_SSIM = Style(_faint_patch, [(16, 21), (15, 22)] * 2, [(13, 15), (15, 13), (14, 14), (13, 14)], 11)


def _scenarios(style: Style, tinted: Callable[[Painter], Painter], counts: Sequence[int]) -> list[Scenario]:
    drawn, few = partial(painted, tinted(noisy), counts=counts), style.sizes[:3]
    probes = painted(tinted(style.probe), style.probe_sizes, counts[:1])
    offset = drawn(few[:2], change=lambda case: mapped(case, lambda levels: (levels + _OFFSET).astype("float32")))
    # In a batch, a range may be found for each picture or for all.
    dim = [Scenario("dim", Trigger.SCALE, "when the levels do not fill the range", drawn(few, change=_dimmed))]
    return [
        Scenario("agreement", Trigger.ORDINARY, "on ordinary input", probes, plain=True),
        Scenario("ordinary", Trigger.ORDINARY, "on ordinary input", drawn(style.sizes), plain=True),
        Scenario("close", Trigger.ZERO, "on nearly equal pictures", painted(tinted(_nearly_equal), few, counts)),
        Scenario(
            "equal", Trigger.DEGENERATE, "on equal pictures", drawn(few[:2], change=lambda c: Case(c.truth, c.truth))
        ),
        Scenario("uint8", Trigger.DTYPE, "on uint8", drawn(few, change=as_type("uint8")), Tier.EDGE),
        Scenario("float32", Trigger.DTYPE, "on float32", drawn(few[:2], change=as_type("float32")), Tier.UNUSUAL),
        Scenario("fractions", Trigger.SCALE, "between whole levels", drawn(few, change=_between_levels), Tier.UNUSUAL),
        Scenario("ranges", Trigger.SCALE, "with another data range", _in_other_ranges(drawn(few[:2]))),
        Scenario("offset", Trigger.OFFSET, "on float32 with a large offset", offset, Tier.EXTREME, realistic=never),
        *(dim if max(counts) == 1 else ()),
    ]


def _layouts(*shapes: tuple[str, Sequence[Step]]) -> list[Layout]:
    (name, steps), *_ = shapes
    return [
        *(layout(name, *steps) for name, steps in shapes),
        *(layout(f"{name} from 0 to 1", sent.up_to_one, *steps) for name, steps in shapes),
        layout(f"{name} in uint8", sent.as_bytes, *steps),
    ]


def _with_lists(layouts: list[Layout]) -> list[Layout]:
    first = layouts[0]
    return [*layouts, layout(f"{first.name}, with a value for each", first.convert, sent.averaged, reads_lists=True)]


_ONE_GREY = _layouts(("(H, W)", [sent.alone]))
_ONE_COLOUR = _layouts(("(H, W, C)", [sent.alone]), ("(C, H, W)", [sent.COLOURS_FIRST, sent.alone]))
_COLOUR = _with_lists(_layouts(("(N, C, H, W)", [sent.COLOURS_FIRST]), ("(N, H, W, C)", [])))
_GREY = _with_lists(_layouts(("(N, 1, H, W)", [sent.CHANNEL_FIRST]), ("(N, H, W)", [])))


def domains(style: Style) -> list[Domain]:
    """For one grey picture, one in colour, and a batch of each kind."""

    def domain(name: str, is_colour: bool, is_batch: bool, layouts: Sequence[Layout]) -> Domain:
        tinted: Callable[[Painter], Painter] = _in_colour if is_colour else lambda paint: paint
        sample = sampler(tinted(noisy), style.sizes[0], is_batch)

        def admits(case: Case) -> bool:
            fits = case.truth.ndim == 3 + is_colour and min(case.truth.shape[1:3]) >= style.shortest_side
            # A feeding may bring errors far beyond the range.
            return fits and (is_batch or case.rows == 1) and np.ptp(case.prediction) <= max(_RANGES)

        scenarios = _scenarios(style, tinted, (2, 2, 4) if is_batch else (1,))
        return Domain(
            PICTURES,
            name,
            sample,
            scenarios,
            seeded_by_integers(sample),
            admits,
            ordinary,
            layouts=layouts,
            quorum=QUORUM,
        )

    return [
        domain("one grey picture", False, False, _ONE_GREY),
        domain("one colour picture", True, False, _ONE_COLOUR),
        domain("colour pictures", True, True, _COLOUR),
        domain("grey pictures", False, True, _GREY),
    ]
