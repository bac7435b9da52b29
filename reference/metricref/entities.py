"""The F1 of named entities, which are read from tags such as B-PER, I-PER and O."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

from . import inputs
from .errors import InvalidInputError, UndefinedMetricError
from .exact import Rational, rounded
from .ngrams import Overlap, mean, share
from .overlap import MEASURES
from .text import Text, tokenised

_TAG = re.compile(r"O|[BIESLU](-.+)?")
#: BILOU's L and U are BIOES's E and S.
_CONTINUES, _ENDS = "IEL", "ESLU"


class Entity(NamedTuple):
    row: int
    start: int
    stop: int
    kind: str


def entity_f1_score(
    y_true: Text, y_pred: Text, *, measure: str = "f", average: str = "micro", strict: bool = False
) -> float:
    """An entity is found only if its type and both its ends are right. A row is a list of tags, or a string of them.

    An I- tag that continues nothing starts an entity, as in CoNLL's script; `strict` drops that entity.
    "macro" and "weighted" average over the types of entity.
    """
    inputs.choice("measure", measure, *MEASURES)
    inputs.choice("average", average, "micro", "macro", "weighted")
    inputs.choice("strict", strict, False, True)
    truth, prediction = _tags("y_true", y_true), _tags("y_pred", y_pred)
    if len(truth) != len(prediction):
        raise InvalidInputError(f"y_true has {len(truth)} sentences and y_pred has {len(prediction)}. Give as many.")
    for row, (wanted, given) in enumerate(zip(truth, prediction, strict=True)):
        if len(wanted) != len(given):
            raise InvalidInputError(
                f"y_true has {len(wanted)} tags in row {row} and y_pred has {len(given)}. Give one for each token."
            )
    if not (kinds := overlap_by_kind(entities(truth, strict), entities(prediction, strict))):
        raise UndefinedMetricError("no entity", "neither y_true nor y_pred has an entity.")
    return rounded(averaged(kinds, measure, average))


def entities(sentences: Iterable[Sequence[str]], strict: bool = False) -> set[Entity]:
    found = set()
    for row, tags in enumerate(sentences):
        start = None
        for place, tag in enumerate([*tags, "O"]):
            if start is not None and not _continues(tags[place - 1], tag):
                if not (strict and tags[start][0] in _CONTINUES):
                    found.add(Entity(row, start, place, tags[start][2:]))
                start = None
            if start is None and tag != "O":
                start = place
    return found


def _continues(before: str, tag: str) -> bool:
    return tag[0] in _CONTINUES and before[0] not in _ENDS and tag[2:] == before[2:]


def overlap_by_kind(wanted: set[Entity], given: set[Entity]) -> list[Overlap]:
    counts = [Counter(entity.kind for entity in group) for group in (wanted & given, given, wanted)]
    return [Overlap(*(count[kind] for count in counts)) for kind in {*counts[1], *counts[2]}]


def averaged(kinds: Sequence[Overlap], measure: str, average: str) -> Rational:
    if average == "macro":
        return mean([kind.score(measure) for kind in kinds])
    whole = Overlap.pooled(kinds)
    if average == "micro":
        return whole.score(measure)
    return share(sum(kind.score(measure) * kind.in_reference for kind in kinds), whole.in_reference)


def _tags(name: str, text: Text) -> list[Any]:
    sentences = tokenised(name, text, str.split)
    for row, tags in enumerate(sentences):
        for tag in tags:
            if not (isinstance(tag, str) and _TAG.fullmatch(tag)):
                raise InvalidInputError(f"{name} has {tag!r} in row {row}. Give tags such as B-PER, I-PER and O.")
    return sentences
