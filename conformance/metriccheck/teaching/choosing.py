"""From a task to a metric, and from an unknown name to the nearest ones. The families say what they are for."""

import difflib
import re
from dataclasses import dataclass

from .. import catalogue
from ..core.family import Family
from ..core.metric import Metric
from ..worker.reading.syntax import runs_of, words_of

_MOST_SUGGESTIONS = 5
#: Two spellings that are less alike than this, as difflib measures it, are two names and no slip.
_ALIKE = 0.75
#: Words are compared by their first letters, so that "outlier" finds "outliers", and "forecasting" "forecast".
_STEM = 6
#: They would match nearly any metric.
_EMPTY_WORDS = re.compile("an?|and|are|for|from|how|in|is|it|metrics?|my|of|or|scores?|the|to|what|with")


@dataclass(frozen=True)
class Guide:
    title: str
    task: str
    #: The metrics to start from, each with when to use it.
    choices: dict[str, str]
    others: list[str]


def _metrics_of(family: Family) -> list[Metric]:
    return [metric for metric in catalogue.METRICS.values() if metric.family is family]


def guide_to(family: Family) -> Guide:
    """A family that gives no advice is introduced by its usual metrics, or else by its first."""
    titles = {metric.name: metric.title for metric in _metrics_of(family)}
    choices = dict(family.when_to_use) or {name: titles[name] for name in family.usual_metrics or list(titles)[:1]}
    return Guide(family.title, family.task, choices, [name for name in titles if name not in choices])


def _families() -> list[Family]:
    return list(dict.fromkeys(metric.family for metric in catalogue.METRICS.values()))


def guides() -> list[Guide]:
    return list(map(guide_to, _families()))


def guide_named(name: str) -> Guide | None:
    named = (family for family in _families() if words_of(name) in (words_of(family.name), words_of(family.title)))
    return next(map(guide_to, named), None)


def _stems(text: str) -> set[str]:
    return {word.removesuffix("s")[:_STEM] for word in words_of(text) if not _EMPTY_WORDS.fullmatch(word)}


def _named_within(name: str) -> list[Metric]:
    """As mse is within neg_mean_squared_error, and ndcg within ndcg@10. The longest names come first."""
    runs = sorted(runs_of(name.replace("@", " at k ")), key=len, reverse=True)
    found = {
        run: metric for run in runs if (metric := catalogue.named(run) or catalogue.named(run.rstrip("0123456789")))
    }
    return [metric for run, metric in found.items() if not any(run in other and run != other for other in found)]


def _spelt_alike(name: str) -> list[Metric]:
    keys = difflib.get_close_matches(re.sub(r"\W|_", "", name.lower()), catalogue.name_keys(), cutoff=_ALIKE)
    return list(map(catalogue.find, keys))


def _described_by(name: str) -> list[Metric]:
    """Those whose title, use or task has the most of its words, and more than half. Its own words decide a tie."""
    asked, counts = _stems(name), {}
    for family in _families():
        guide = guide_to(family)
        for metric in _metrics_of(family):
            own = _stems(f"{metric.title} {guide.choices.get(metric.name, '')}")
            shared = _stems(f"{guide.title} {guide.task}") if metric.name in guide.choices else set()
            if 2 * len(asked & (own | shared)) > len(asked):
                counts[metric] = len(asked & (own | shared)), len(asked & own)
    return [metric for metric, count in counts.items() if count == max(counts.values())]


def answer_to_unknown(name: str) -> str:
    within, described = _named_within(name), _described_by(name)
    found = list(dict.fromkeys(within or described or _spelt_alike(name)))[:_MOST_SUGGESTIONS]
    lines = [f"There is no metric called {name!r}."]
    if found:
        is_a_guess_at_the_name = bool(within) or not described
        lines[0] += f" Did you mean {found[0].name}?" if is_a_guess_at_the_name else " These may be what you need:"
        width = max(len(metric.name) for metric in found)
        for metric in found:
            use = metric.family.when_to_use.get(metric.name)
            lines.append(f"  {metric.name:{width}}  {metric.title}" + (f". {use}" if use else ""))
    lines.append("To go from a task to a metric, run: metriccheck explain")
    lines.append("To explain a NumPy formula of your own, run: metriccheck explain FILE.py:NAME")
    return "\n".join(lines)
