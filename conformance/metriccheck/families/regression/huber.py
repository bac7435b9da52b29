"""Huber's loss."""

import metricref
from metricref import definitions

from ...core.bounded import Bounded
from ...core.case import Settings
from ...core.data import Data
from ...core.metric import Choice, Convention, Formula, Metric, Mistake
from ..common import claims, laws
from ..common.conventions import parameter
from ..common.textbook import bounded
from .errors import EXAMPLE, LOSS_LAWS
from .outputs import over_outputs, tasks

_FIX = "Use e² / 2 where |e| ≤ δ, and δ·(|e| - δ / 2) elsewhere."


def _delta(d: Data, s: Settings) -> Bounded:
    return Bounded.given(s["delta"], max(d.y.u, d.p.u))


def _huber(d: Data, s: Settings) -> Bounded:
    loss = bounded(definitions.huber, delta=_delta)(d, s)
    return loss / _delta(d, s) if s.get("smooth_l1") else loss


def _piecewise(identifier: str, cause: str, inner: definitions.Step, outer: definitions.Step) -> Mistake:
    """Each piece takes the error's size and δ."""

    def formula(right: Formula, d: Data, s: Settings) -> Bounded:
        size, delta = abs(d.y - d.p), _delta(d, s)
        return d.mean(inner(size, delta).where(size.value <= delta.value, outer(size, delta)))

    return Mistake(identifier, cause, _FIX, formula)


def _parabola(size: Bounded, delta: Bounded) -> Bounded:
    return size**2 / 2


def _line(size: Bounded, delta: Bounded) -> Bounded:
    return delta * (size - delta / 2)


def _signed_comparison(right: Formula, d: Data, s: Settings) -> Bounded:
    error, delta = (d.y - d.p) * s["side"], _delta(d, s)
    return d.mean(_parabola(error, delta).where(error.value <= delta.value, _line(abs(error), delta)))


_JUMPS = "The loss jumps at δ: beyond it, it is "
_MISTAKES = (
    _piecewise("pieces-apart", _JUMPS + "δ·|e|.", _parabola, lambda size, delta: delta * size),
    _piecewise("pieces-apart", _JUMPS + "δ·|e| - δ / 2.", _parabola, lambda size, delta: delta * size - delta / 2),
    _piecewise("pieces-apart", _JUMPS + "|e| - δ / 2.", _parabola, lambda size, delta: size - delta / 2),
    _piecewise("pieces-apart", _JUMPS + "|e|.", _parabola, lambda size, delta: size),
    _piecewise("square-not-halved", "The square is not halved.", lambda size, delta: size**2, _line),
    _piecewise("pieces-swapped", "Small errors are linear and large ones squared.", _line, _parabola),
    Mistake(
        "signed-comparison",
        "The error is compared with δ before its sign is dropped, so one side stays quadratic.",
        "Compare |e| with δ.",
        _signed_comparison,
        variants=[{"side": 1}, {"side": -1}],
    ),
    Mistake("delta-ignored", "δ is ignored.", _FIX, lambda right, d, s: right(d, {**s, "delta": 1})),
)

HUBER = Metric(
    name="huber",
    title="Huber loss",
    aliases=("huber_loss",),
    has_other_forms=True,
    formula="mean(e² / 2 if |e| ≤ δ, else δ·(|e| - δ / 2)), for e = y - p",
    tex=r"\frac{1}{n}\sum_i m_i\left(|y_i-p_i|-\frac{m_i}{2}\right),\quad m_i=\min(|y_i-p_i|,\ \delta)",
    reference=metricref.huber_loss,
    textbook=over_outputs(_huber),
    # The plain cases have errors on both sides of 10.
    tasks=tasks(offered={"delta": 10.0}, variations=[{"delta": 0.5}, {"delta": 40.0}]),
    unit="the target's unit, squared",
    lesson="It is half the squared error up to δ and linear beyond, so no outlier pulls harder than an error of δ.",
    defaults={"delta": 1.0},
    conventions=(
        parameter("delta", (1.35, 1.345, 0.5, 1.5, 2.0, 0.1, 5.0, 10.0, 3.0)),
        Convention("smooth_l1", [Choice({"smooth_l1": True}, "divided by δ, as the smooth L1 loss is")]),
    ),
    laws=(*LOSS_LAWS, laws.SHIFT, laws.SIGN_FLIP, laws.SYMMETRY),
    claims=[claims.unit_free(EXAMPLE, "δ is in the target's unit, so another unit moves errors across it.")],
    mistakes=_MISTAKES,
)
