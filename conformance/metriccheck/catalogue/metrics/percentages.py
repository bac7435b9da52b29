"""Errors relative to the size of the target."""

from __future__ import annotations

import math

import metricref

from .. import claims, laws
from ..conventions import FLOOR, PERCENT, epsilon, guarded
from ..mistakes import regression as mistakes
from ..outputs import over_outputs, tasks
from ..record import Metric

_EXAMPLE = claims.case([1.0, 2], [4.0, 3])

MAPE = Metric(
    name="mape",
    title="Mean absolute percentage error",
    aliases=("mean_absolute_percentage_error",),
    formula="mean(|y - p| / |y|)",
    reference=metricref.mean_absolute_percentage_error,
    textbook=over_outputs(lambda d, s: d.mean(abs(d.y - d.p) / guarded(abs(d.y), s))),
    tasks=tasks(),
    unit="a fraction",
    undefined="where a target is zero",
    lesson="One target near zero can outweigh all other rows, and then the value mostly shows the library's floor.",
    defaults=FLOOR,
    conventions=(PERCENT, epsilon("|y|", ("near-zero", "zeros"))),
    laws=(*laws.ROW_LAWS, laws.perfect(0), laws.bounds(0, math.inf), laws.scaling(0), laws.SIGN_FLIP, laws.BLOW_UP),
    claims=[
        claims.symmetric(_EXAMPLE, "Only the target divides."),
        claims.shift_invariant(_EXAMPLE, "The same error is a smaller share of a larger target."),
        claims.at_most(1, _EXAMPLE, "A prediction can be many times its target."),
    ],
    mistakes=mistakes.MAPE,
)

RECORDS = (MAPE,)
