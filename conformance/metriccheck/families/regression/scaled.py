"""The median percentage error, and the RMSE over a scale."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial

import numpy as np

import metricref
from metricref import definitions

from ...core.bounded import Bounded
from ...core.case import Case, Settings
from ...core.data import Data
from ...core.metric import Choice, Convention, Formula, Metric, Mistake
from ...core.scenarios import Random, Scenario, Trigger
from ..common import claims, laws
from ..common.conventions import PERCENT, UNDER_ROOT, epsilon, epsilon_choice, guarded_ratio, in_denominator
from ..common.mistakes import instead
from ..common.order import ORDER, in_either_order
from ..common.textbook import bounded
from . import inputs as reals
from .bias import SIGNED_TOTAL, size_of_targets
from .error_mistakes import ROOTS
from .errors import EXAMPLE, LOSS_LAWS
from .masks import ZERO_DENOMINATORS, changed_target, division_by_target, masked_rows, relative_epsilon
from .outputs import over_outputs, tasks
from .percentages import MAPE, MASE, training_series

#: The reference sorts exact quotients, which takes about a second at this length.
_MOST_SORTED_ROWS = 20_000


def _median_of_kept_rows(d: Data, s: Settings) -> definitions.Step:
    def median(terms: Bounded, level: float, w: object) -> Bounded:
        rule, sizes = s.get("epsilon_rule", ""), np.abs(d.truth.astype(float))
        has_threshold = rule.endswith(" below")
        treatment = rule.removesuffix(" below") if has_threshold else s.get("zero_targets")
        masked = (sizes < s["epsilon"] if has_threshold else sizes == 0) & bool(treatment)
        rows = d.but(sample_weight=d.w * ~masked, repeats=None) if treatment == "skipped" else d
        value = rows.quantile(terms.where(~masked, 0), level)
        # A median would hide a row without a value. Their mean shows it, and knows where a threshold is in doubt.
        mean = np.average(terms, weights=masked_rows(d, s))  # type: ignore[call-overload]
        return value if np.isfinite(mean.radius) else mean

    return median


def _middle_row(right: Formula, d: Data, s: Settings) -> Bounded:
    return d.quantile(abs((d.y - d.p) / d.y), 0.5 + s["side"] * 1e-12)


_BY_TARGET = "Divide each error by |y_true|, then take the median."

MDAPE = replace(
    MAPE,
    name="mdape",
    title="Median absolute percentage error",
    aliases=("median_absolute_percentage_error", "median_abs_percentage_error", "median_ape", "medape"),
    formula="median(|y - p| / |y|)",
    tex=r"\mathrm{median}_i\,\frac{|y_i-p_i|}{|y_i|}",
    reference=metricref.median_absolute_percentage_error,
    textbook=over_outputs(
        bounded(definitions.mdape, y=changed_target, divide=division_by_target, quantile=_median_of_kept_rows)
    ),
    tasks=tasks(scenarios=[reals.DISTINCT_ROWS]),
    lesson="Half the rows miss by a smaller share, so a few targets near zero cannot blow it up as they do MAPE.",
    defaults={},
    conventions=(PERCENT, ZERO_DENOMINATORS, relative_epsilon()),
    laws=(*LOSS_LAWS, laws.scaling(0), laws.SIGN_FLIP),
    mistakes=(
        Mistake(
            "one-middle-row",
            "With an even count it takes one of the two middle rows.",
            "Take their mean.",
            _middle_row,
            variants=[{"side": 1}, {"side": -1}],
        ),
        instead(
            "denominator-without-abs",
            "The denominator has no absolute value, so negative targets sort first.",
            _BY_TARGET,
            lambda d: d.quantile(abs(d.y - d.p) / d.y, 0.5),
        ),
        instead(
            "ratio-of-medians",
            "It divides the median error by the median target.",
            _BY_TARGET,
            lambda d: d.quantile(abs(d.y - d.p), 0.5) / d.quantile(abs(d.y), 0.5),
        ),
    ),
    tiers={"infinity": None},
    most_exact_rows=_MOST_SORTED_ROWS,
)


def _interpolated(d: Data, level: float) -> Bounded:
    value = np.quantile(d.case.expanded().truth.astype(np.longdouble), level)
    # Two targets are rounded on the way in, and so are the two steps that blend them.
    return Bounded(value, abs(d.y.value).max() * 4 * d.y.u, d.y.u)


#: For each value of `normalization`: its words, and its scale. The reference has the first four.
_SCALES: dict[str, tuple[str, Callable[[Data, Settings], Bounded]]] = {
    "mean": ("mean", lambda d, s: size_of_targets(d.mean, d, s)),
    "range": ("range", lambda d, s: d.y.max() + (-d.y).max()),
    "std": ("standard deviation", lambda d, s: d.variance(d.y).sqrt()),
    "iqr": ("interquartile range", lambda d, s: _interpolated(d, 0.75) - _interpolated(d, 0.25)),
    "sample std": ("standard deviation with n - 1", lambda d, s: (d.variance(d.y) * d.n / d.y.lift(d.n - 1)).sqrt()),
    "max": ("maximum", lambda d, s: size_of_targets(Bounded.max, d, s)),
    "median": ("median", lambda d, s: size_of_targets(lambda y: d.quantile(y, 0.5), d, s)),
    "rms": ("root mean square", lambda d, s: d.mean(d.y**2).sqrt()),
    "l2": ("Euclidean norm", lambda d, s: d.total(d.y**2).sqrt()),
}
_NORMALIZATION = Convention(
    "normalization",
    [
        Choice({"normalization": name}, f"divided by the targets' {words}", beyond_reference=place > 3)
        for place, (name, (words, _)) in enumerate(_SCALES.items())
        if name != "mean"
    ],
    departs=False,
)


def _scale(d: Data, s: Settings) -> Bounded:
    return _SCALES[s["normalization"]][1](d, s)


NRMSE = Metric(
    name="nrmse",
    title="Normalised RMSE",
    aliases=(
        *("normalized_root_mean_squared_error", "normalized_root_mean_square_error", "normalized_rmse"),
        *("normalised_root_mean_squared_error", "normalised_root_mean_square_error", "normalised_rmse", "nrmsd"),
    ),
    loose_names=("cv_rmse", "rmse_cv", "rrmse", "relative_rmse"),
    has_other_forms=True,
    formula="√mean((y - p)²) / mean(y)",
    tex=r"\frac{\sqrt{\mathrm{mean}_i\,(y_i-p_i)^2}}{\bar{y}}",
    reference=metricref.normalized_root_mean_squared_error,
    textbook=in_either_order(bounded(definitions.nrmse, scale=_scale)),
    tasks=tasks(modes=None),
    unit="a fraction",
    low=-np.inf,
    undefined="where the targets' scale is zero",
    lesson="The mean, the range and the standard deviation all serve as its scale, so a figure must say which it used.",
    defaults={"normalization": "mean"},
    conventions=(
        _NORMALIZATION,
        PERCENT,
        ORDER,
        SIGNED_TOTAL,
        epsilon(
            ("near-zero", "constant-target"), *in_denominator("the scale"), UNDER_ROOT, tie_breakers=["below-zero"]
        ),
    ),
    laws=(laws.AGREEMENT, laws.ROW_ORDER, laws.DUPLICATION, laws.perfect(0), laws.scaling(0)),
    claims=[
        claims.shift_invariant(EXAMPLE, "The same errors are a smaller share of a larger mean."),
        claims.at_least(0, claims.case([-1.0, -3], [-2.0, -2]), "It has the sign of the targets' mean."),
    ],
    mistakes=(
        Mistake(
            "no-root",
            "It divides the MSE, not its root.",
            "Take the root before dividing.",
            lambda right, d, s: d.mean((d.y - d.p) ** 2) / _scale(d, s),
        ),
        Mistake(
            "divided-under-root",
            "It divides by the scale under the root, so the value depends on the unit.",
            "Take the root before dividing.",
            lambda right, d, s: (d.mean((d.y - d.p) ** 2) / _scale(d, s)).sqrt(),
        ),
    ),
)


def _history(d: Data, s: Settings) -> Bounded:
    series = training_series(d, s)
    return series[int(np.argmax(series != 0)) :] if s.get("leading_zeros") == "dropped" else series


def _of_squares_or_roots(d: Data, s: Settings) -> definitions.Step:
    """An epsilon may stand beside the naive MSE, or beside its root."""
    if not (rule := s.get("epsilon_rule", "")).endswith(" on the root"):
        return partial(guarded_ratio, s=s)
    guard = {**s, "epsilon_rule": rule.removesuffix(" on the root")}
    return lambda loss, naive: guarded_ratio(loss.sqrt(), naive.sqrt(), guard) ** 2


def _by_naive_error(d: Data, s: Settings) -> definitions.Step:
    divide = _of_squares_or_roots(d, s)
    if s.get("naive_error") != "absolute":
        return divide
    series, lag = _history(d, s), s["seasonality"]
    return lambda loss, naive: divide(loss, abs(series[lag:] - series[:-lag]).mean() ** 2)


def _late_starts(random: Random) -> Iterator[Case]:
    for zeros in (1, 2, 3, 5, 8, 13):
        yield reals.sample(random, 6).with_options({"y_train": np.r_[np.zeros(zeros), random.uniform(20, 200, 12)]})


def _over_naive_errors(spread: Callable[[Bounded, int], Bounded]) -> Callable[[Formula, Data, Settings], Bounded]:
    return lambda right, d, s: (d.mean((d.y - d.p) ** 2) / spread(training_series(d, s), s["seasonality"])).sqrt()


_LATE_START = Scenario("late-start", Trigger.ZERO, "when the training series starts with zeros", _late_starts)
_WITH_HISTORY = MASE.tasks[0]

RMSSE = replace(
    MASE,
    name="rmsse",
    title="Root mean squared scaled error",
    aliases=("root_mean_squared_scaled_error", "root_mean_square_scaled_error"),
    formula="√(mean((y - p)²) / mean((t[i] - t[i - m])²)), for training series t and season m",
    tex=r"\sqrt{\frac{\mathrm{mean}_i\,(y_i-p_i)^2}{\mathrm{mean}_j\,(t_j-t_{j-m})^2}}",
    reference=metricref.root_mean_squared_scaled_error,
    textbook=bounded(definitions.rmsse, y_train=_history, divide=_by_naive_error),
    tasks=[
        replace(
            _WITH_HISTORY,
            domain=replace(_WITH_HISTORY.domain, scenarios=(*_WITH_HISTORY.domain.scenarios, _LATE_START)),
        )
    ],
    lesson="It is MASE with squares, so the mean and not the median is the best forecast. The M5 competition used it.",
    conventions=(
        *(convention for convention in MASE.conventions if not convention.probes),
        # Hyndman and Koehler (2006) allow both scales.
        Convention("naive_error", [Choice({"naive_error": "absolute"}, "scaled by the naive MAE, as MASE is")]),
        Convention(
            "leading_zeros",
            [Choice({"leading_zeros": "dropped"}, "the training series starts at its first value that is not zero")],
            probes=[_LATE_START.id],
        ),
        epsilon(
            ("small-history", "flat-history", "near-zero"),
            *in_denominator("the naive MSE"),
            epsilon_choice("floor on the root", "denominator is max(the naive RMSE, ε)"),
            epsilon_choice("added on the root", "denominator is the naive RMSE + ε"),
        ),
    ),
    mistakes=(
        *(mistake for mistake in MASE.mistakes if mistake.id in ("scaled-by-targets", "season-ignored")),
        Mistake(
            "naive-errors-over-n",
            "The naive errors are divided by the series' length.",
            "There are n - m of them; divide by that.",
            _over_naive_errors(lambda t, m: ((t[m:] - t[:-m]) ** 2).sum() / len(t)),
        ),
        Mistake(
            "naive-errors-not-squared",
            "The naive errors are not squared, so the value depends on the unit.",
            "Divide the MSE by mean((t[m:] - t[:-m])²), then take the root.",
            _over_naive_errors(lambda t, m: abs(t[m:] - t[:-m]).mean()),
        ),
        *ROOTS,
    ),
)

RECORDS = (MDAPE, NRMSE, RMSSE)
