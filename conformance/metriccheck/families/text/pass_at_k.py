"""pass@k. Each row is a problem: the truth counts its samples, and the prediction those that are correct."""

import math
import re
from collections.abc import Callable, Iterator, Sequence
from functools import partial

import numpy as np

import metricref
from metricref.generation import pass_chance

from ...core.bounded import Bounded
from ...core.case import Case, Settings
from ...core.data import Data
from ...core.family import Behaviour, Family
from ...core.metric import Choice, Claim, Convention, Law, Metric, Support, Task
from ...core.probes import Draws, Form
from ...core.scenarios import Domain, Layout, Random, Scenario, Tier, Trigger
from ...core.schema import Field, Schema
from ..common import claims
from ..common.columns import whole_columns
from ..common.conventions import PERCENT, parameter
from . import layouts, scoring
from .family import shared_mistakes
from .scoring import mistake

#: Plain problems have at least this many samples, so that every k that is tried fits them.
_FEWEST_SAMPLES = 11


def _drawn(draws: Draws, rows: int) -> Case:
    samples = draws.whole(_FEWEST_SAMPLES, 40, rows)
    return Case(samples, draws.whole(1, 7, rows))


class Samples(Family):
    name = "samples"
    title = "Text"
    task = "You draw several solutions to each problem, and test them: code generation."
    when_to_use = frozendict(
        pass_at_k="One right solution among k is enough",
    )
    position = 104
    legend = "A problem has n samples, of which c are correct. C(n, k) counts the ways to choose k of n."
    schema = Schema(Field("n"), Field("c"))
    containers = ("array", "list")
    mistakes = shared_mistakes()
    forms = (
        Form("problems", "counts of samples", "problems", _drawn, for_unknown_functions=False),
        Form(
            "one-problem",
            "one problem's counts",
            "one problem",
            lambda draws, rows: layouts.held_in("only_row", _drawn(draws, rows)),
            for_unknown_functions=False,
        ),
    )

    @property
    def further_options(self) -> set[str]:
        return set()

    def posed(self, data: Case, domain: Domain) -> Case | None:
        case = data.but(**whole_columns(data))
        is_counts = all(column.dtype.kind == "i" and column.ndim == 1 for column in (case.truth, case.prediction))
        return case if is_counts else None

    def may_only_coincide(self, main: Behaviour, differing: Sequence[Behaviour]) -> bool:
        """pass@1 is a plain quotient."""
        return "k" not in main.options and not re.search("pass", main.name, re.IGNORECASE)


SAMPLES = Samples()


def textbook(d: Data, s: Settings) -> Bounded:
    case, chance = d.case.expanded(), s.get("chance", pass_chance)
    problems = list(zip(case.truth.tolist(), case.prediction.tolist(), strict=True))
    values = np.array([float(chance(n, c, s["k"])) if n >= s["k"] else np.nan for n, c in problems], np.longdouble)
    # It is 1 minus a product of up to n factors, or minus the exp of four logarithms of factorials, each up to n log n.
    roundings = 8 + 4 * case.truth * np.log(np.maximum(case.truth, 1))
    return scoring.averaged(Bounded(values, (abs(1 - values) * roundings + 4) * d.u, d.u), d, s)


def _problems(random: Random, rows: int) -> Case:
    return Case(random.integers(_FEWEST_SAMPLES, 40, rows), random.integers(2, 8, rows))


def _listed(*problems: tuple[int, int, int]) -> Callable[[Random], Iterator[Case]]:
    return lambda random: (Case(np.array([n]), np.array([c]), options={"k": k}) for n, c, k in problems)


def _edges(random: Random) -> Iterator[Case]:
    for n in random.integers(_FEWEST_SAMPLES, 20, 2).tolist():
        yield from (Case(np.array([n]), np.array([c])) for c in (0, 1, n - 4, n - 3, n - 2, n - 1, n))


def _reads_counts(plain: Behaviour, rows: int) -> bool:
    """With the two counts in the other order, a right function gives 1 or fails."""
    none, some = plain.run([Case(np.full(rows, 20), np.full(rows, correct)) for correct in (0, 7)])
    return none.finite and some.finite and bool(np.all(np.less(none.value or 0.0, some.value or 0.0)))


def _swapped(layout: Layout) -> Layout:
    """Names such as `num_correct` do not say which count a worker takes for the truth."""

    def convert(case: Case) -> Case | None:
        return layout.convert(case.but(truth=case.prediction, prediction=case.truth))

    return Layout("the two counts, in the other order", convert, outranks_a_wrong_value=True)


_OF_ONE_PROBLEM = (
    Scenario(
        "agreement",
        Trigger.ORDINARY,
        "on ordinary input",
        lambda r: (_problems(r, 1) for _ in range(12)),
        plain=True,
        varied=6,
    ),
    Scenario("few-or-all", Trigger.ZERO, "when nearly all samples pass, or nearly none", _edges),
    Scenario("all-drawn", Trigger.SIZE, "when k is n", _listed((5, 0, 5), (5, 1, 5), (1, 0, 1), (1, 1, 1))),
    Scenario("many-samples", Trigger.SIZE, "on 200 samples", _listed((200, 2, 100), (200, 30, 10), (200, 3, 50))),
    Scenario("huge-counts", Trigger.SIZE, "on 2,000 samples", _listed((2000, 2, 1000), (2000, 3, 500)), Tier.EXTREME),
    Scenario(
        "k-above-n", Trigger.INVALID, "when k is above n", _listed((3, 0, 5), (4, 0, 10), (2, 1, 5)), Tier.INVALID
    ),
)
_CORPORA = Scenario(
    "corpora", Trigger.ORDINARY, "on several problems", lambda r: (_problems(r, n) for n in (2, 3, 3, 5, 9, 40))
)


def _task(name: str, layout: Layout, is_corpus: bool) -> Task:
    def admits(case: Case) -> bool:
        return (is_corpus or case.rows == 1) and bool((case.prediction <= case.truth).all())

    domain = Domain(
        SAMPLES,
        name,
        _problems if is_corpus else lambda random, rows: _problems(random, 1),
        (*_OF_ONE_PROBLEM, *([_CORPORA] if is_corpus else [])),
        lambda rows: Case(np.array([_FEWEST_SAMPLES + rows[0][0] % 30]), np.array([rows[0][1] % _FEWEST_SAMPLES])),
        admits,
        lambda case: Tier.ORDINARY,
        layouts=[layout, _swapped(layout)],
        by_row=not is_corpus,
        understood_by=partial(_reads_counts, rows=3 if is_corpus else 1),
    )
    return Task(domain, Support.OPTIONAL, offered={"k": 3}, variations=[{"k": k} for k in (1, 2, 10)])


_USE_THE_ESTIMATOR = "Return 1 - C(n - c, k) / C(n, k)."
_MORE_CORRECT = Law(
    "more-correct",
    "One more correct sample never lowers it.",
    Trigger.ORDINARY,
    lambda case, _: (case, case.but(prediction=case.prediction + 1)),
    lambda before, *_: (before, 1.0),
)

PASS_AT_K = Metric(
    name="pass_at_k",
    title="pass@k",
    aliases=("estimate_pass_at_k",),
    formula="mean(1 - C(n - c, k) / C(n, k))",
    tex=r"\operatorname{mean}\left(1-\binom{n-c}{k}\,/\,\binom{n}{k}\right)",
    reference=metricref.pass_at_k,
    textbook=textbook,
    tasks=[
        _task("problems", Layout("counts", lambda case: case), True),
        _task("one problem", layouts.ONE_STRING._replace(name="two numbers"), False),
    ],
    unit="a probability",
    high=1.0,
    best=1.0,
    fixed_scale=True,
    lesson="It estimates, without bias, the chance that k new samples hold a correct one. It needs n ≥ k.",
    defaults={"k": 1},
    conventions=(
        PERCENT,
        parameter("k", (5, 10)),
        Convention("average", [Choice({"average": "none"}, "one value for each problem")], ["corpora"], departs=False),
    ),
    laws=scoring.laws_with(_MORE_CORRECT),
    claims=(
        Claim(
            "with-replacement",
            "It equals 1 - (1 - c/n)^k.",
            (claims.case([5], [2], k=2),),
            lambda value: math.isclose(value, 1 - (1 - 2 / 5) ** 2),
            "That draws with replacement, and gives 0.64.",
        ),
    ),
    mistakes=(
        mistake(
            "with-replacement",
            "It computes 1 - (1 - c/n)^k, which is too low.",
            _USE_THE_ESTIMATOR,
            {"chance": lambda n, c, k: 1 - (1 - c / n) ** k},
        ),
        mistake("k-ignored", "It returns c/n whatever k is.", _USE_THE_ESTIMATOR, {"chance": lambda n, c, k: c / n}),
        mistake(
            "linear-in-k",
            "It multiplies c/n by k, or divides c by k.",
            _USE_THE_ESTIMATOR,
            {"chance": lambda n, c, k: min(1, c * k / n)},
            {"chance": lambda n, c, k: min(1, c / k)},
        ),
        mistake(
            "product-off-by-one",
            "The product runs over the wrong range.",
            "Multiply 1 - k/i for i from n - c + 1 to n.",
            *(
                {
                    "chance": lambda n, c, k, low=low, high=high: (
                        1 - math.prod(1 - k / i for i in range(n - c + low, n + high))
                    )
                }
                for low, high in ((0, 1), (1, 0), (0, 0))
            ),
        ),
        mistake(
            "shortcut-off-by-one",
            "It returns 1 when exactly k samples fail, although all k may be drawn.",
            "Return 1 only if n - c < k.",
            {"chance": lambda n, c, k: 1 if n - c <= k else pass_chance(n, c, k)},
        ),
    ),
)
