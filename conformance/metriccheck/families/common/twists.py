"""Second features for plain columns, to find the faults that need two things at once."""

from functools import partial

import numpy as np

from ...core.advice import Twist
from ...core.case import Case
from ...core.scenarios import Tier, Trigger
from .scenarios import usual_weights


def _in_floats(dtype: str, case: Case) -> Case | None:
    floats = {
        name: array for name, array in case.arrays().items() if array.dtype == np.float64 and name != "sample_weight"
    }
    with np.errstate(over="ignore"):
        narrow = {name: array.astype(dtype) for name, array in floats.items()}
    return case.but(**narrow) if narrow and all(np.isfinite(array).all() for array in narrow.values()) else None


def _in_bytes(case: Case) -> Case | None:
    labels = {name: array for name, array in case.arrays().items() if array.dtype == np.int64}
    narrow = {name: array.astype(np.uint8) for name, array in labels.items()}
    return case.but(**narrow) if narrow and all((narrow[name] == labels[name]).all() for name in labels) else None


def _weighted(case: Case) -> Case | None:
    weights = usual_weights(np.random.default_rng(case.stored_rows), case.stored_rows)
    return case.but(sample_weight=weights) if case.sample_weight is None else None


def _as_lists(case: Case) -> Case | None:
    return case.but(containers=dict.fromkeys(case.arrays(), "list")) if case.rows < _LONGEST_LIST else None


#: Longer lists take a noticeable time to build, and show nothing more.
_LONGEST_LIST = 1000

TWISTS = (
    Twist("weights", Trigger.WEIGHTS, "with sample weights", _weighted, Tier.ORDINARY),
    Twist("float32", Trigger.DTYPE, "in float32", partial(_in_floats, "float32"), Tier.UNUSUAL, True),
    Twist("float16", Trigger.DTYPE, "in float16", partial(_in_floats, "float16"), Tier.UNUSUAL, True),
    Twist("uint8", Trigger.DTYPE, "with uint8 labels", _in_bytes, Tier.UNUSUAL),
    Twist("lists", Trigger.CONTAINER, "as lists", _as_lists, Tier.UNUSUAL),
)
