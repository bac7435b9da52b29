"""The shapes in which a function may take rankings. Each is a task, and a function needs only one."""

from collections.abc import Callable, Sequence
from functools import partial

import numpy as np

from ...core.case import Case
from ...core.encoding import Array
from ...core.family import Behaviour
from ...core.metric import Choice, Convention, Support, Task
from ...core.scenarios import Domain, Layout, Random, Scenario, Tier
from ..common.order import in_the_other_order
from . import keyed, reading, scenarios
from .changes import each_query, holds_ids
from .family import RANKINGS, ids, numbers_of
from .scenarios import USUAL_K, Shape

#: Scores are multiples of its inverse, which float32 holds exactly.
_SCORE_STEPS = 1024
#: A ranking has few possible values, so a mistaken formula gets a third of the probes right by chance.
_QUORUM = 0.75


def _as_scores(random: Random, grades: Array, missing: int) -> tuple[Array, Array]:
    scores = np.sort(1 + random.choice(_SCORE_STEPS - 1, len(grades), replace=False))[::-1] / _SCORE_STEPS
    order = random.permutation(len(grades) + missing)
    return np.r_[grades, np.ones(missing, np.int64)][order], np.r_[scores, np.full(missing, -np.inf)][order]


def _as_ids(random: Random, grades: Array, missing: int) -> tuple[Array, Array]:
    names = ids(1 + random.permutation(len(grades) + missing))
    return random.permutation(names[np.r_[grades > 0, np.ones(missing, bool)]]), names[: len(grades)]


def _admits(shape: Shape, case: Case) -> bool:
    if shape.one_query and (case.rows != 1 or case.sample_weight is not None):
        return False
    if holds_ids(case) != (shape.write is _as_ids):
        return False
    lengths = list(map(len, case.truth))
    is_aligned = lengths == list(map(len, case.prediction))
    return holds_ids(case) or (is_aligned and (not shape.same_length or len(set(lengths)) == 1))


def _tier(case: Case) -> Tier:
    """Shrinking must not turn an ordinary failure into one that a convention may explain."""
    relevant = [len(row) if holds_ids(case) else np.count_nonzero(row) for row in case.truth]
    is_bare = not all(relevant) or min(map(len, case.prediction)) < 2
    return Tier.EDGE if is_bare else Tier.ORDINARY


def _domain(
    name: str,
    shape: Shape,
    more: Sequence[Scenario],
    layouts: Sequence[Layout],
    understood_by: Callable[[Behaviour], bool] = reading.reads_ids,
    scored: bool = False,
) -> Domain:
    return Domain(
        RANKINGS,
        name,
        shape.sample,
        [*scenarios.of_any_ranking(shape), *more],
        shape.from_integers,
        partial(_admits, shape),
        _tier,
        scored=scored,
        understood_by=understood_by,
        quorum=_QUORUM,
        layouts=layouts,
    )


def _in_either_order(name: str, convert: Callable[[Case], Case | None]) -> list[Layout]:
    """For parameters whose names do not say which is which."""

    def swapped(case: Case) -> Case | None:
        converted = convert(case)
        return converted and in_the_other_order(converted)

    return [Layout(name, convert), Layout(f"{name}, in the other order", swapped)]


def _unwrapped(case: Case) -> Case:
    return case.but(truth=case.truth[0], prediction=case.prediction[0])


def _stacked(case: Case) -> Case:
    return case.but(truth=np.stack(list(case.truth)), prediction=np.stack(list(case.prediction)))


def _of_scored(shape: Shape) -> list[Scenario]:
    return [*scenarios.of_grades(shape), *scenarios.of_scores(shape)]


def _scored(
    name: str,
    shape: Shape,
    convert: Callable[[Case], Case | None],
    understood_by: Callable[[Behaviour], bool] = reading.reads_scores,
) -> Domain:
    layouts = _in_either_order("grades and scores", convert)
    return _domain(name, shape, _of_scored(shape), layouts, understood_by, scored=True)


def _id_layouts(shape: Shape) -> list[Layout]:
    def convert(relevant_in: str, ranked_in: str, case: Case) -> Case:
        if ranked_in == "array":
            case = each_query(case, lambda relevant, ranked: (numbers_of(relevant), numbers_of(ranked)))
        case = case.but(containers={"truth": relevant_in, "prediction": ranked_in})
        return _unwrapped(case) if shape.one_query else case

    return [
        *_in_either_order("two lists of ids", partial(convert, "list", "list")),
        *_in_either_order("a set and a list of ids", partial(convert, "set", "list")),
        *_in_either_order("two arrays of numbered ids", partial(convert, "array", "array")),
    ]


def _as_grades_by_id(case: Case) -> Case:
    grades, scores = case.truth[0], case.prediction[0]
    judged = np.flatnonzero(grades)
    ranked = np.argsort(-scores)[: np.isfinite(scores).sum()]
    pairs = np.column_stack([judged + 1, grades[judged]])
    return case.but(truth=pairs, prediction=ranked + 1, containers={"truth": "dict", "prediction": "list"})


def _as_ranked_grades(case: Case) -> Case:
    grades = case.truth[0][np.argsort(-case.prediction[0])]
    containers = {"truth": case.containers.get("truth", "array"), "prediction": "only_row"}
    return case.but(truth=grades, prediction=np.array([USUAL_K]), containers=containers)


_QUERIES = Shape(_as_scores)
_ONE_QUERY = Shape(_as_scores, one_query=True)
_ONE_RANKING = Shape(_as_ids, one_query=True, leaves_some_out=True)
_RANKINGS = Shape(_as_ids, leaves_some_out=True)
_GRADED = Shape(_as_scores, one_query=True, leaves_some_out=True)
_SCORED = (
    _scored("queries", _QUERIES, lambda case: case),
    _scored("one query", _ONE_QUERY, _unwrapped),
    _scored("query table", Shape(_as_scores, same_length=True), _stacked),
    _scored("a value per query", _ONE_QUERY, _stacked, reading.scores_each_query),
    _domain("groups", _QUERIES, _of_scored(_QUERIES), keyed.GROUPED, reading.reads_groups, scored=True),
    _scored("nested dictionaries", Shape(_as_scores, leaves_some_out=True), keyed.as_nested_dictionaries),
)
_LISTED = (
    _domain("ranked ids", _ONE_RANKING, scenarios.of_ids(_ONE_RANKING), _id_layouts(_ONE_RANKING)),
    _domain("rankings", _RANKINGS, scenarios.of_ids(_RANKINGS), _id_layouts(_RANKINGS)),
    _domain(
        "ids by query",
        _RANKINGS,
        scenarios.of_ids(_RANKINGS),
        [
            *_in_either_order("two dictionaries of lists", partial(keyed.as_ids_by_query, "list")),
            *_in_either_order("dictionaries of sets and of lists", partial(keyed.as_ids_by_query, "set")),
        ],
    ),
    _domain(
        "graded ids",
        _GRADED,
        scenarios.of_grades(_GRADED),
        _in_either_order("a dictionary of grades and a list of ids", _as_grades_by_id),
    ),
)
#: The grades in ranked order, with k as the other argument.
_RANKED_GRADES = _domain(
    "ranked grades",
    _ONE_QUERY,
    scenarios.of_grades(_ONE_QUERY),
    _in_either_order("ranked grades and k", _as_ranked_grades),
    reading.reads_grades_and_k,
)

_TIES = {
    "first": "ties go to the earlier item",
    "last": "ties go to the later item",
    "average": "tied items share their ranks",
    "together": "tied items all take their last rank",
    "best": "ties go to the more relevant item",
    "worst": "ties go to the less relevant item",
}
_REPEATS = Convention(
    "drop_repeats", [Choice({"drop_repeats": True}, "a repeated id is dropped")], ["repeated-ids"], departs=False
)


def tasks(tie_rules: Sequence[str], takes_k: bool = True) -> list[Task]:
    """`tie_rules` are those beside the metric's default. Any order is allowed, so the rule is only recorded."""
    choices = [Choice({"ties": rule}, _TIES[rule]) for rule in (*tie_rules, "last", "best", "worst")]
    ties = Convention("ties", choices, tie_breakers=["ties"], departs=False)
    task = partial(
        Task,
        support=Support.OPTIONAL,
        offered={"k": USUAL_K} if takes_k else {},
        variations=[{"k": k} for k in (1, 2, 7, 40)] if takes_k else [],
    )
    return [
        *(task(domain, conventions=[ties]) for domain in _SCORED),
        *(task(domain, conventions=[_REPEATS]) for domain in _LISTED),
        *([Task(_RANKED_GRADES, Support.OPTIONAL, defaults={"k": USUAL_K})] if takes_k else []),
    ]
