"""The F1 of named entities. Each row is a sentence's tags, with spaces between them."""

from collections.abc import Callable, Sequence
from functools import partial

import numpy as np

import metricref
from metricref.entities import Entity, averaged, entities, overlap_by_kind
from metricref.ngrams import Overlap

from ...core.bounded import Bounded
from ...core.case import Settings
from ...core.data import Data
from ...core.metric import Metric, Mistake, Support, Task
from ..common import claims, laws
from ..common.conventions import PERCENT, UNPLACED
from . import measures, scoring, tags
from .scoring import convention, mistake
from .shapes import ORDER

type _Sentences = Sequence[Sequence[str]]


def textbook(d: Data, s: Settings) -> Bounded:
    rows = scoring.in_runs(scoring.rows_of(d.case, s), d.case)
    truth, prediction = [wanted.split() for (wanted,), _ in rows], [given.split() for _, given in rows]
    read = s.get("reading", entities)
    kinds = overlap_by_kind(read(truth, s["strict"]), read(prediction, s["strict"]))
    if not kinds:
        return Bounded.given(np.nan, d.u)
    if "combined" in s:
        whole = Overlap.pooled(kinds)
        score = s["combined"](whole.precision, whole.recall)
    else:
        score = averaged(kinds, s["measure"], s["average"])
    return scoring.averaged(scoring.from_counts([score], d), d, {**s, "average": "micro"})


def _changed(change: Callable[[Entity], Entity]) -> Settings:
    return {"reading": lambda sentences, strict: set(map(change, entities(sentences, strict)))}


def _retagged(change: Callable[[_Sentences], _Sentences]) -> Settings:
    return {"reading": lambda sentences, strict: entities(change(sentences))}


def _tokens(sentences: _Sentences, strict: bool, skipped: str, first: int) -> set[Entity]:
    """Each token stands for an entity, whose type is its tag from the letter `first` on."""
    places = ((row, place, tag) for row, own in enumerate(sentences) for place, tag in enumerate(own))
    return {Entity(row, place, place + 1, tag[first:]) for row, place, tag in places if tag != skipped}


def _closed(sentences: _Sentences, strict: bool) -> set[Entity]:
    return {entity for entity in entities(sentences, strict) if entity.stop < len(sentences[entity.row])}


def _mean_of_sentences(right: Callable[[Data, Settings], Bounded], d: Data, s: Settings) -> Bounded:
    case = d.case.expanded()
    scores = [right(Data(case.take([row]), d.roundoff), s).or_zero() for row in range(case.rows)]
    return sum(scores[1:], scores[0]) / len(scores)


_MISTAKES = (
    mistake(
        "by-token",
        "It scores tokens, so part of an entity earns credit.",
        "Collect each entity's type, start and end, and compare those.",
        *({"reading": partial(_tokens, skipped=tag, first=first)} for tag, first in (("O", 0), ("O", 2), ("", 0))),
    ),
    mistake(
        "type-ignored",
        "An entity of the wrong type counts as found.",
        "Compare the types too.",
        _changed(lambda entity: entity._replace(kind="")),
    ),
    mistake(
        "end-ignored",
        "An entity counts as found wherever it ends.",
        "Compare both ends.",
        _changed(lambda entity: entity._replace(stop=0)),
    ),
    mistake(
        "sentences-confused",
        "Entities of different sentences are taken for one if they stand in the same place.",
        "Keep the sentence's number with each entity.",
        _changed(lambda entity: entity._replace(row=0)),
    ),
    mistake(
        "last-entity-dropped",
        "An entity at the end of a sentence is never closed, and is lost.",
        "Close the open entity after the loop.",
        {"reading": _closed},
    ),
    mistake(
        "neighbours-merged",
        "Two entities of one type that follow each other are read as one.",
        "Start a new entity at every B- tag.",
        _retagged(lambda sentences: [[tag.replace("B-", "I-") for tag in own] for own in sentences]),
    ),
    Mistake(
        "mean-of-sentences",
        "It averages the sentences' scores.",
        "Add up the counts over the corpus, and compute the score once.",
        _mean_of_sentences,
    ),
    *measures.MISTAKES,
)

ENTITY_F1 = Metric(
    name="entity_f1",
    title="Entity F1",
    aliases=("ner_f1", "span_f1", "chunk_f1", "entity_level_f1"),
    borrowed_names=("f1", "precision", "recall"),
    formula="2·TP / (2·TP + FP + FN), in whole entities",
    tex=r"\mathrm{\frac{2\,TP}{2\,TP+FP+FN}}",
    reference=metricref.entity_f1_score,
    textbook=textbook,
    tasks=[Task(domain, Support.OPTIONAL, variations=[{"average": "macro"}]) for domain in tags.DOMAINS],
    unit="a share, often given in percent",
    high=1.0,
    best=1.0,
    undefined="where neither side has an entity",
    lesson="An entity with one wrong end counts twice: as a miss, and as a false alarm.",
    defaults={"measure": "f", "average": "micro", "strict": False},
    conventions=(
        PERCENT,
        ORDER,
        measures.IF_NAMED,
        convention("average", {"macro": "the mean over the types", "weighted": "the types weigh by their entities"}),
        convention("strict", {True: "an I- tag that continues nothing is no entity"}, tags.STRAY.id),
        UNPLACED,
    ),
    laws=scoring.laws_with(laws.SYMMETRY),
    claims=(
        claims.equal(
            "partial-credit",
            "Half of an entity earns half the credit.",
            (claims.case(["B-PER I-PER"], ["B-PER O"]), claims.case(["B-PER O B-LOC"], ["B-PER O B-ORG"])),
            "Both ends must be right, so the first scores 0. One of two entities does score 1/2.",
        ),
    ),
    mistakes=_MISTAKES,
)
