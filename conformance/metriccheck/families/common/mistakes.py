"""Mistakes that can be made in any metric."""

from collections.abc import Callable

import numpy as np

from ...core.bounded import Bounded, stack
from ...core.case import Case, Settings
from ...core.data import Data
from ...core.encoding import Array
from ...core.metric import Formula, Mistake
from ...core.scenarios import Trigger

MistakenFormula = Callable[[Formula, Data, Settings], Bounded]
_CHUNKS = [
    {"rows": rows} for rows in (8, 10, 16, 32, 50, 64, 100, 128, 200, 256, 500, 512, 1000, 1024, 2048, 4096, 5000)
]
_CHUNKS += [{"rows": rows} for rows in (8192, 10_000, 2**14, 2**15, 50_000, 2**16, 100_000)]


def on_changed_input(change: Callable[[Case, Settings], Case]) -> MistakenFormula:
    """The right formula, on other input than was given."""
    return lambda right, d, s: right(Data(change(d.case, s), d.roundoff), s)


def on_changed_values(change: Callable[[Array], Array], names: str = "truth prediction") -> MistakenFormula:
    return on_changed_input(lambda c, s: c.but(**{name: change(getattr(c, name)) for name in names.split()}))


def on_result(change: Callable[[Bounded], Bounded]) -> MistakenFormula:
    return lambda right, d, s: change(right(d, s))


def instead(
    identifier: str, cause: str, fix: str, formula: Callable[[Data], Bounded], unstable: bool = False
) -> Mistake:
    """A mistaken formula that stands by itself."""
    return Mistake(identifier, cause, fix, lambda right, d, s: formula(d), unstable=unstable)


def _rounded(right: Formula, d: Data, s: Settings) -> Bounded:
    value = right(d, s)
    step = np.longdouble(10) ** -(s["decimals"] + (2 if s.get("percent") else 0))
    low, high = (s["rounding"]((value.value + side * value.radius) / step) * step for side in (-1, 1))
    return Bounded((low + high) / 2, (high - low) / 2, value.u)


def _mean_of_chunks(right: Formula, d: Data, s: Settings) -> Bounded:
    rows = s["rows"]
    if d.n <= rows:
        return right(d, s)
    if d.n >= 300 * rows:
        raise ValueError("too many chunks to try")
    values: list[Bounded] = []
    run_ends = np.cumsum(np.ones(d.n, int) if d.case.repeats is None else d.case.repeats)
    for start in range(0, d.n, rows):
        # A chunk that lies in one run with the chunk before it has the same value.
        alike = start and run_ends[np.searchsorted(run_ends, start - rows, "right")] >= start + rows
        values.append(values[-1] if alike else right(Data(_rows_between(d.case, start, start + rows), d.roundoff), s))
    return stack(values).mean()


def _rows_between(case: Case, start: int, stop: int) -> Case:
    if case.repeats is None:
        return case.take(slice(start, stop))
    repeats = np.diff(np.clip(np.cumsum(case.repeats), start, stop), prepend=start)
    return case.but(repeats=repeats).take(repeats > 0)


def _without_partial_chunk(case: Case, s: Settings) -> Case:
    return _rows_between(case, 0, case.rows // s["rows"] * s["rows"] or case.rows)


def _rounded_inputs(case: Case, s: Settings) -> Case:
    if case.truth.dtype.kind != "f":
        raise ValueError("rounded scores cannot be told from a tolerance for ties")
    return case.but(truth=np.round(case.truth, s["decimals"]), prediction=np.round(case.prediction, s["decimals"]))


def _distinct_rows(case: Case, s: Settings) -> Case:
    keys = {
        "rows": np.c_[case.truth, case.prediction],
        "targets": case.truth,
        "errors": abs(case.truth - case.prediction),
    }
    order = np.arange(len(case.truth))[:: s["step"]]
    return case.but(repeats=None).take(order[np.unique(keys[s["what"]][order], axis=0, return_index=True)[1]])


_SKIPS: dict[str, Callable[[Case], Array]] = {
    "a zero target": lambda c: c.truth == 0,
    "a zero prediction": lambda c: c.prediction == 0,
    "a zero on either side": lambda c: (c.truth == 0) | (c.prediction == 0),
    "an exact hit": lambda c: c.truth == c.prediction,
}


def over_all_rows(change: Callable[[Case, Settings], Case]) -> MistakenFormula:
    def formula(right: Formula, d: Data, s: Settings) -> Bounded:
        fewer = Data(change(d.case, s), d.roundoff)
        return right(fewer, s) * fewer.n / d.n if s.get("counted") else right(fewer, s)

    return formula


_COUNTED = [{}, {"counted": True}]
_WEIGHTS = [Trigger.WEIGHTS]

_UNWEIGHTED = on_changed_input(lambda c, s: c.but(sample_weight=None))

GENERAL = (
    Mistake(
        "sum-for-mean",
        "The rows are summed, not averaged.",
        "Divide by the number of rows.",
        lambda right, d, s: right(d, s) * d.weight,
    ),
    Mistake(
        "n-minus-one",
        "It divides by n - 1.",
        "Divide by n: this is a mean, not an estimate of a variance.",
        lambda right, d, s: right(d, s) * d.n / (d.n - 1),
    ),
    Mistake("n-plus-one", "It divides by n + 1.", "Divide by n.", lambda right, d, s: right(d, s) * d.n / (d.n + 1)),
    Mistake("divided-twice", "It divides by n twice.", "Divide once.", lambda right, d, s: right(d, s) / d.n),
    Mistake(
        "swapped-arguments",
        "Targets and predictions have changed places.",
        "Swap them in the formula; if the prediction is meant to come first, say so with --order.",
        on_changed_input(lambda c, s: c.but(truth=c.prediction, prediction=c.truth)),
    ),
    Mistake("negated", "The sign is reversed.", "Negate the result.", on_result(lambda v: -v)),
    Mistake("complement", "It returns 1 minus the metric.", "Subtract it from 1.", on_result(lambda v: 1 - v)),
    Mistake("halved", "The result is half the metric.", "Multiply by 2.", on_result(lambda v: v / 2)),
    Mistake("doubled", "The result is twice the metric.", "Divide by 2.", on_result(lambda v: v * 2)),
    Mistake(
        "scaled",
        "The result is multiplied by {factor:g}.",
        "Take the factor out.",
        lambda right, d, s: right(d, s) * s["factor"],
        variants=[{"factor": factor} for factor in (100, 0.01, 10, 0.1, 4, 0.25, 2**0.5, 0.5**0.5)],
    ),
    Mistake("squared", "The result is the metric's square.", "Take the root.", on_result(lambda v: v**2)),
    Mistake("rooted", "The result is the metric's root.", "Leave the root out.", on_result(Bounded.sqrt)),
    Mistake(
        "clipped-at-0", "A negative result is replaced by 0.", "Return it as it is.", on_result(lambda v: v.at_least(0))
    ),
    Mistake(
        "clipped-at-minus-1", "The result is floored at -1.", "Return it as it is.", on_result(lambda v: v.at_least(-1))
    ),
    Mistake("clipped-at-1", "The result is capped at 1.", "Return it as it is.", on_result(lambda v: v.at_most(1))),
    Mistake("sign-dropped", "The result's sign is dropped.", "Return it with its sign.", on_result(abs)),
    Mistake(
        "rounded",
        "The result is cut to {decimals} decimals.",
        "Return the value in full, and round it where it is shown.",
        _rounded,
        variants=[{"decimals": decimals, "rounding": way} for way in (np.round, np.trunc) for decimals in range(15)],
    ),
    Mistake(
        "inputs-rounded",
        "Targets and predictions are rounded to {decimals} decimals.",
        "Use them as they are: small units lie below any fixed number of decimals.",
        on_changed_input(_rounded_inputs),
        [Trigger.ORDINARY, Trigger.SCALE],
        variants=[{"decimals": decimals} for decimals in range(1, 13)],
    ),
    Mistake(
        "last-row-dropped",
        "The last row is left out.",
        "Run the loop over every row.",
        over_all_rows(lambda c, s: _rows_between(c, 0, c.rows - 1)),
        variants=_COUNTED,
    ),
    Mistake(
        "first-row-dropped",
        "The first row is left out.",
        "Start the loop at row 0.",
        over_all_rows(lambda c, s: c.expanded().take(slice(1, None))),
        variants=_COUNTED,
    ),
    Mistake(
        "sorted-apart",
        "Targets and predictions are sorted apart, which breaks their pairing.",
        "Keep the rows together.",
        on_changed_values(np.sort),
    ),
    Mistake(
        "duplicates-dropped",
        "Repeated {what} count once.",
        "Do not pass them through a set or a dictionary.",
        over_all_rows(_distinct_rows),
        variants=[
            {"what": what, "step": step, **counted}
            for what, step in (("rows", 1), ("errors", 1), ("targets", 1), ("targets", -1))
            for counted in _COUNTED
        ],
    ),
    Mistake(
        "rows-skipped",
        "Rows with {which} are left out.",
        "Count every row; a test such as `if value:` is false for 0.",
        over_all_rows(lambda c, s: c.take(~_SKIPS[s["which"]](c))),
        [Trigger.ZERO, Trigger.TIES],
        variants=[{"which": which, **counted} for which in _SKIPS for counted in _COUNTED],
    ),
    Mistake(
        "last-row-only",
        "Only the last row counts.",
        "Write += in the loop, not =.",
        over_all_rows(lambda c, s: c.expanded().take(slice(-1, None))),
        variants=_COUNTED,
    ),
    Mistake(
        "early-rows-forgotten",
        "Only the last {rows} rows are used.",
        "Use every row.",
        on_changed_input(lambda c, s: _rows_between(c.take(slice(None, None, -1)), 0, s["rows"])),
        triggers=[Trigger.SIZE],
        variants=_CHUNKS,
    ),
    Mistake(
        "mean-of-chunks",
        "It averages the values of chunks of {rows} rows.",
        "Accumulate the sums, and apply the formula once at the end.",
        _mean_of_chunks,
        [Trigger.SIZE, Trigger.ORDINARY],
        variants=_CHUNKS,
    ),
    Mistake(
        "partial-chunk-dropped",
        "The rows after the last full chunk of {rows} are left out.",
        "Include the last, shorter chunk.",
        over_all_rows(_without_partial_chunk),
        [Trigger.SIZE, Trigger.ORDINARY],
        variants=[chunk | counted for chunk in _CHUNKS for counted in _COUNTED],
    ),
    Mistake(
        "truncated",
        "Only the first {rows} rows are used.",
        "Use every row.",
        on_changed_input(lambda c, s: _rows_between(c, 0, s["rows"])),
        triggers=[Trigger.SIZE],
        variants=_CHUNKS,
    ),
    Mistake(
        "weights-ignored",
        "The sample weights are ignored.",
        "Weight every sum over the rows.",
        _UNWEIGHTED,
        _WEIGHTS,
    ),
    Mistake(
        "weights-broadcast",
        "The weights broadcast against a column, so every weight meets every row.",
        "Give the weights the shape of the errors, and divide by their sum.",
        lambda right, d, s: _UNWEIGHTED(right, d, s) * d.weight / d.n,
        _WEIGHTS,
    ),
    Mistake(
        "weights-over-n",
        "The weighted sum is divided by the number of rows.",
        "Divide by the sum of the weights.",
        lambda right, d, s: right(d, s) * (d.weight / d.n) ** s["degree"],
        _WEIGHTS,
        variants=[{"degree": 1}, {"degree": 0.5}],
    ),
    Mistake(
        "weights-not-normalised",
        "The weighted sum is not divided by the sum of the weights.",
        "Divide by the sum of the weights.",
        lambda right, d, s: right(d, s) * d.weight ** s["degree"],
        _WEIGHTS,
        variants=[{"degree": 1}, {"degree": 0.5}],
    ),
    Mistake(
        "weight-sum-floored",
        "The sum of the weights is floored at 1, although weights may sum to less.",
        "Guard against a sum of zero only.",
        lambda right, d, s: right(d, s) * d.weight.at_most(1) ** s["degree"],
        _WEIGHTS,
        variants=[{"degree": 1}, {"degree": 0.5}],
    ),
    Mistake(
        "weights-over-count",
        "The weighted sum is divided by the number of weights that are not zero.",
        "Divide by the sum of the weights.",
        lambda right, d, s: right(d, s) * (d.weight / np.count_nonzero(d.w)) ** s["degree"],
        _WEIGHTS,
        variants=[{"degree": 1}, {"degree": 0.5}],
    ),
    Mistake(
        "weights-squared",
        "The weights are applied before squaring, so they are squared too.",
        "Square first, then weight.",
        lambda right, d, s: (
            right(heavier := d.but(sample_weight=d.w**2), s)
            * (heavier.weight / (heavier.weight, d.weight, d.n)[s["divisor"]]) ** s["degree"]
        ),
        _WEIGHTS,
        variants=[{"divisor": divisor, "degree": degree} for divisor in range(3) for degree in (1, 0.5)],
    ),
    Mistake(
        "weights-truncated",
        "The weights are cut to whole numbers.",
        "Keep them, and the counts that they add up to, as floats.",
        lambda right, d, s: on_changed_values(s["cut"], "sample_weight")(right, d, s),
        _WEIGHTS,
        variants=[{"cut": np.trunc}, {"cut": np.round}],
    ),
    Mistake(
        "zero-weights-replaced",
        "A weight of zero is taken for a missing one, and replaced by 1.",
        "Test for None, not for falsehood.",
        on_changed_values(lambda weights: np.where(weights == 0, 1, weights), "sample_weight"),
        _WEIGHTS,
    ),
)
