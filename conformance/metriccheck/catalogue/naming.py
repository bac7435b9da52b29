"""What a function's name claims: which metric it computes, how surely, and under which conventions."""

import re
from collections.abc import Sequence
from enum import Enum, auto
from typing import Any, NamedTuple

from ..core.metric import Metric
from ..worker.reading.syntax import runs_of, words_of
from . import find, is_loose, is_own, meanings_of, meant_by

#: Words that may stand around a metric's name without changing what it means.
_FILLER = re.compile(
    r"my|custom|calc|calculate|compute|get|eval|evaluate|metrics?|score|loss|error|err|fn|func|function|np|numpy|torch"
    r"|pytorch|tf|keras|manual|scratch|from|simple|naive|fast|safe|stable|impl|old|new|own|value|val|weighted|masked"
    r"|binary|multiclass|multi|class|macro|micro|percent|pct|loop|vectorized|coefficient|coef|index|mean|avg|v?\d+"
    r"|fixed|patched|revised|updated|improved|refactored|optimi[sz]ed|vectorised|compiled|jitted"
)
#: Words that announce another formula, which may well equal a mistaken one: `neg_mse`, `rmse_log`, `r2_fitted`.
_MODIFIER = re.compile(
    r"neg\w*|minus|inv\w*|complement|flip\w*|rev\w*|log\w*|ln|exp|root|sqrt|sq|squared?|half|double|twice|scaled?"
    r"|sum\w*|total|cum\w*|per|each|element\w*|norm\w*|rel|relative|ratio|percentage|std|var|variance|un\w+|non\w*|no"
    r"|adj\w*|corrected|modified|pseudo|oos|centered|centred|pearson|corr\w*|skill|diff\w*|delta|gain|gap|dist\w*"
    r"|clip\w*|cap\w*|bound\w*|trunc\w*|trim\w*|round\w*|abs\w*|signed|max\w*|min\w*|median|best|worst|first|last"
    r"|top\d*|at|partial|within|soft|smooth\w*|grad\w*|deriv\w*|prime|hess\w*|balanced|sorted|rank\w*|window\w*"
    r"|rolling|batch\w*|baseline|null|random|zeros?|mask|ignore\w*|without|with|and|or|plus|over|to|of|by"
    r"|\w\w+[^e]ed|fit|pos|positive|obj\w*"
)
#: Short names that other fields use for other things: ACC is also the anomaly correlation, AUC any area, and CER the
#: classification error rate.
_AMBIGUOUS = {"acc", "auc", "ap", "phi", "prec", "kappa", "evs", "cer"}
#: CRPS is also estimated from quantiles or from a fitted distribution.
_AMBIGUOUS |= {"crps", "continuousrankedprobabilityscore"}
_AMBIGUOUS |= {"mpe", "mbe", "ioa", "pcc", "ccc", "npv", "plr", "nlr", "cindex"}
#: Beside a score for which 1 is best, these mean its complement.
_LOWER_IS_BETTER = {"loss", "error", "err"}


class Certainty(Enum):
    #: A function that is not this metric is wrong.
    PLAIN = auto()
    #: It may be something else, so only its values or a confirmed mistake show that it was meant to be this metric.
    AMBIGUOUS = auto()
    #: The same, and the function may not even be a metric, as `plot_auc` is not.
    QUALIFIED = auto()


class Claim(NamedTuple):
    metric: Metric
    certainty: Certainty
    #: What some call by the whole name, as with `rmse_cv`. It holds if the values are that metric's.
    alternative: Metric | None = None
    #: Other families' metrics that go by the same name.
    others: Sequence[Metric] = ()


def claim_of(function_name: str) -> Claim | None:
    """The metric whose name is the longest run of words in the function's, unless the other words say otherwise."""
    words = words_of(function_name.rpartition(".")[2])
    alternative = None
    for length in range(len(words), 0, -1):
        for start in range(len(words) - length + 1):
            run, rest = "".join(words[start : start + length]), words[:start] + words[start + length :]
            if is_loose(run) and length == 1:
                return None
            if is_loose(run):
                alternative = find(run)
            elif meanings := meanings_of(run):
                metric, *others = meanings
                is_prefixed = start > 0 and _is_an_abbreviation(words[start - 1])
                certainty = None if is_prefixed else _certainty(metric, run, rest)
                return Claim(metric, certainty, alternative, others) if certainty else None
    return None


def _is_an_abbreviation(word: str) -> bool:
    """A letter or two before a metric's name make another one, as in nRMSE and ubRMSE."""
    return len(word) <= 2 and word.isalpha() and not _FILLER.fullmatch(word)


def _certainty(metric: Metric, run: str, rest: list[str]) -> Certainty | None:
    if metric.best == 1 and _LOWER_IS_BETTER.intersection(rest):
        return None
    qualifiers = [word for word in rest if not _FILLER.fullmatch(word)]
    if any(_MODIFIER.fullmatch(word) or meant_by(word) for word in qualifiers):
        return None
    if qualifiers:
        return Certainty.QUALIFIED
    if metric.tasks[0].domain.understood_by or metric.has_other_forms:
        return Certainty.AMBIGUOUS  # The name does not say which input it takes, or which form it has.
    return Certainty.AMBIGUOUS if run in _AMBIGUOUS and not is_own(metric) else Certainty.PLAIN


def suggested_by(function_name: str) -> Metric | None:
    claim = claim_of(function_name)
    return claim.metric if claim and claim.certainty is not Certainty.QUALIFIED else None


def resamples(function_name: str) -> bool:
    """What such a function returns under a metric's name may be a mean over resamples."""
    return any(re.fullmatch(r"bootstrap\w*|resampl\w+|jackknife\w*", word) for word in words_of(function_name))


def mentioned_in(function_name: str, metric: Metric) -> bool:
    return metric in map(meant_by, runs_of(function_name.rpartition(".")[2]))


def conventions_in(function_name: str) -> dict[str, Any]:
    """As in `macro_f1`, `f2_score`, `top5_accuracy` and `p90_loss`. A name that gives two values claims neither."""
    name = "_".join(words_of(re.split(r"[.\[]", function_name)[-1]))

    def found(pattern: str) -> list[str]:
        return re.findall(rf"(?<![a-z\d])(?:{pattern})(?![a-z\d])", name)

    claimed: dict[str, list[Any]] = {
        "average": found("macro|micro|weighted"),
        "weights": ["quadratic" if word == "qwk" else word for word in found("quadratic|qwk|linear")],
        "beta": [float(re.sub(r"^0_?", "0.", digits)) for digits in found(r"f(0_?5|[2-5])")],
        "k": [int(digits) for digits in found(r"top_?(\d)")],
        "n": [int(digit) for digit in found(r"(?:rouge|bleu)_?([1-4])")],
        "alpha": [int(digits) / 100 for digits in found(r"[pq]?(\d[05])")],
        "pos_label": [1 for _ in found("sensitivity|tpr|ppv")],
    }
    return {convention: values[0] for convention, values in claimed.items() if len(set(values)) == 1}
