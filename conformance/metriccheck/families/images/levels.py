"""What PSNR and SSIM share: how the range of the levels is found, and mistakes with the levels."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from ...core.bounded import WIDE
from ...core.case import Case, Settings
from ...core.encoding import Array
from ...core.metric import Choice, Convention, Mistake
from ...core.scenarios import Trigger
from .layouts import WHITE
from .shared import departure

_FOUND_AS: dict[str, Callable[[Array, Array], float]] = {
    "the truth's largest level": lambda y, p: y.max(),
    "the truth's largest level less its smallest": lambda y, p: np.ptp(y),
    "the prediction's largest level": lambda y, p: p.max(),
    "the prediction's largest level less its smallest": lambda y, p: np.ptp(p),
    "the largest level on either side": lambda y, p: max(y.max(), p.max()),
    "the wider of the two sides' ranges": lambda y, p: max(np.ptp(y), np.ptp(p)),
    "the range of both sides together": lambda y, p: np.ptp([y, p]),
}
RANGE = Convention("data_range", [Choice({"range_is": rule}, f"the range is {rule}") for rule in _FOUND_AS], ["dim"])
#: A function for levels up to 1 shows its mistakes on ours too, with that range.
FIXED_RANGES: Sequence[Settings] = ({}, {"fixed_range": 1.0})


def range_of(case: Case, s: Settings) -> Any:
    if "range_is" in s:
        return _FOUND_AS[s["range_is"]](case.truth.astype(WIDE), case.prediction.astype(WIDE))
    return WIDE(s.get("fixed_range", s["data_range"]))


RANGE_IGNORED: Mistake = departure(
    "range-ignored",
    "It ignores the range that it is given, and uses 255.",
    "Use the parameter.",
    {"fixed_range": WHITE},
    [Trigger.SCALE],
)
