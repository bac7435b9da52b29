"""The family of tagged sentences, and its scenarios."""

import itertools
import re
from collections.abc import Callable, Iterator, Sequence

from ...core.case import Case
from ...core.family import Behaviour, Family
from ...core.probes import Draws, Form
from ...core.scenarios import Domain, Layout, Random, Scenario, Tier, Trigger, never
from ...core.schema import Field, Holds, Schema
from ..common import scenarios as common
from . import layouts, reading
from .family import holds_text, shared_mistakes
from .inputs import each_length, unequal_lengths
from .sentences import Pair, case_of

_KINDS = ("PER", "LOC", "ORG")
#: In the name of a function that means whole entities. Without it, a score of single tags is right too.
_SPEAKS_OF_ENTITIES = re.compile(r"entit|span|chunk", re.IGNORECASE)


def _entity(kind: int, length: int) -> list[str]:
    name = _KINDS[kind % len(_KINDS)]
    return [f"B-{name}", *[f"I-{name}"] * (length - 1)]


def _tagged(rows: Sequence[Sequence[int]]) -> Pair:
    """Each row gives an entity's type, its length and what is predicted for it. The first is found."""
    truth, prediction = list[str](), list[str]()
    for index, (kind, size, fate) in enumerate(rows):
        length = 1 + size % 3
        entity, nothing = _entity(kind, length), ["O"] * length
        errors = [
            (entity, _entity(kind + 1, length)),
            (entity, [*entity[:-1], "O"]),
            (entity, nothing),
            (nothing, entity),
        ]
        wanted, given = errors[fate % 8] if index and fate % 8 < len(errors) else (entity, entity)
        truth += [*wanted, "O"]
        prediction += [*given, "O"]
    return truth, prediction


def _pair(random: Random, count: int) -> Pair:
    return _tagged(random.integers(1024, size=(count, 3)).tolist())


def _telling(random: Random, count: int) -> Pair:
    """With each kind of error, and another number of entities on each side."""
    rows = random.integers(1024, size=(count, 3))
    rows[1:6, 2], rows[2, 1], rows[6:, 2] = (0, 1, 2, 3, 2 + count % 2), 1, 4
    return _tagged(rows.tolist())


def _at_the_end(random: Random, count: int) -> Pair:
    truth, prediction = _pair(random, count)
    last = _entity(count, 2)
    return [*truth, *last], [*prediction, *last]


def _neighbours(random: Random, count: int) -> Pair:
    truth, prediction = _pair(random, count)
    both = [*_entity(count, 2), *_entity(count, 1), "O"]
    return [*both, *truth], [*(both if count % 2 else [*_entity(count, 3), "O"]), *prediction]


def _stray(random: Random, count: int) -> Pair:
    truth, prediction = _pair(random, count)
    entity = _entity(count, 2)
    return [*truth, *entity, "O"], [*prediction, entity[1], entity[1], "O"]


def _type_changes(random: Random, count: int) -> Pair:
    truth, prediction = _pair(random, count)
    entity = _entity(count, 2)
    return [*truth, *entity, "O"], [*prediction, entity[0], _entity(count + 1, 2)[1], "O"]


def _corpus(random: Random, rows: int) -> Case:
    return case_of(_pair(random, int(count)) for count in random.integers(2, 6, rows))


def _alike_in_place(random: Random) -> Iterator[Case]:
    for rows in (2, 3, 4):
        first = _pair(random, 3)
        yield case_of([first, (first[0], ["O"] * len(first[0])), *(_pair(random, 2) for _ in range(rows - 2))])


def _drawn(shaped: Callable[[Case], Case]) -> Callable[[Draws, int], Case]:
    return lambda draws, rows: shaped(case_of(_tagged(draws.whole(0, 1023, 7, 3).tolist()) for _ in range(rows)))


class Tags(Family):
    name = "tags"
    title = "Text"
    task = "You tag the words of a sentence: named-entity recognition."
    when_to_use = frozendict(
        entity_f1="An entity counts only with its type and both its ends right",
    )
    position = 103
    legend = "An entity is a run of tags such as B-PER I-PER. TP counts those whose type and both ends are right."
    schema = Schema(Field("y_true", Holds.TEXT), Field("y_pred", Holds.TEXT), items_aligned=True)
    containers = ("list",)
    mistakes = shared_mistakes()
    forms = (
        Form("tags", "lists of tags", "tagged corpus", _drawn(layouts.as_token_lists), for_unknown_functions=False),
        Form(
            "tag-list",
            "one list of tags",
            "tagged sentence",
            _drawn(layouts.first_as_words),
            for_unknown_functions=False,
        ),
    )

    def posed(self, data: Case, domain: Domain) -> Case | None:
        return data if holds_text(data) else None


TAGS = Tags()


def _reads_tags(plain: Behaviour) -> bool:
    """A function of spans takes the tags for a set, and one of labels gives credit for an O."""
    truth = ["B-PER I-PER O B-LOC O O O"]
    right, moved, cut = truth, ["B-PER I-PER O O O B-LOC O"], ["B-PER O O B-LOC O O O"]
    if not reading.all_differ(plain, (truth, right), (truth, moved)):
        return False
    if _SPEAKS_OF_ENTITIES.search(plain.name):
        return True
    elsewhere = ["O O O B-LOC O B-PER O"]
    return len(set(reading.values(plain, (truth, cut), (truth, elsewhere)) or ())) == 1


def _is_tagged(case: Case) -> bool:
    """With a B-, I- or O tag for each token, on both sides."""
    rows = zip(case.truth.tolist(), case.prediction.tolist(), strict=False)
    return all(len(truth.split()) == len(prediction.split()) > 0 for truth, prediction in rows) and all(
        re.fullmatch(r"(\s*(O|[BI]-\S+))*\s*", row) for row in [*case.truth.tolist(), *case.prediction.tolist()]
    )


def _tier(case: Case) -> Tier:
    """An I- tag that continues nothing is ill-formed, and each script mends it in its own way."""
    pairs = (
        pair
        for row in (*case.truth.tolist(), *case.prediction.tolist())
        for pair in itertools.pairwise(["O", *row.split()])
    )
    return Tier.UNUSUAL if any(tag[0] == "I" and tag[1:] != before[1:] for before, tag in pairs) else Tier.ORDINARY


_COUNTS = (2, 3, 4, 5, 2, 3)
STRAY = Scenario(
    "stray-tag", Trigger.ORDINARY, "on an I- tag that continues nothing", each_length(_stray, _COUNTS), Tier.UNUSUAL
)
_OF_ONE_SENTENCE = (
    Scenario(
        "agreement", Trigger.ORDINARY, "on ordinary input", each_length(_telling, range(8, 16)), plain=True, varied=4
    ),
    Scenario("ordinary", Trigger.ORDINARY, "on ordinary input", each_length(_pair, _COUNTS * 3), plain=True),
    Scenario("at-the-end", Trigger.ORDINARY, "when an entity ends the sentence", each_length(_at_the_end, _COUNTS)),
    Scenario("neighbours", Trigger.TIES, "when two entities of one type meet", each_length(_neighbours, _COUNTS)),
    STRAY,
    Scenario(
        "type-changes",
        Trigger.ORDINARY,
        "on an I- tag of another type than its entity",
        each_length(_type_changes, _COUNTS),
        Tier.UNUSUAL,
        realistic=never,
    ),
    Scenario(
        "nothing-found",
        Trigger.DEGENERATE,
        "when no entity is predicted",
        each_length(lambda random, length: ([*_entity(0, length), "O"], ["O"] * (length + 1)), (1, 2, 3)),
        Tier.EDGE,
    ),
    Scenario(
        "no-entity", Trigger.DEGENERATE, "when there is no entity", each_length(lambda r, n: (["O"] * n,) * 2, (2, 3))
    ),
)
_OF_SEVERAL = (
    Scenario(
        "corpora", Trigger.ORDINARY, "on several sentences", lambda r: (_corpus(r, n) for n in (2, 2, 3, 4, 5, 9))
    ),
    Scenario("same-places", Trigger.TIES, "when two sentences have entities in the same places", _alike_in_place),
    Scenario(
        "many-sentences",
        Trigger.SIZE,
        "on many sentences",
        lambda random: (common.in_runs(_corpus, random, rows) for rows in (33, 65, 129, 300)),
        grows=True,
    ),
    unequal_lengths(_corpus),
)


def _domain(name: str, layout: Layout, is_corpus: bool) -> Domain:
    return Domain(
        TAGS,
        name,
        _corpus if is_corpus else lambda random, count: case_of([_pair(random, count)]),
        (*_OF_ONE_SENTENCE, *(_OF_SEVERAL if is_corpus else ())),
        lambda rows: case_of([_tagged(rows)]),
        lambda case: (is_corpus or case.rows == 1) and _is_tagged(case),
        _tier,
        layouts=[layout],
        by_row=not is_corpus,
        understood_by=_reads_tags,
        quorum=0.7,
    )


DOMAINS = (
    _domain("tagged corpus", layouts.TOKEN_LISTS, True),
    _domain("tagged sentence", layouts.ONE_TOKEN_LIST, False),
)
