"""A task for each shape in which a function may take a hypothesis and its references."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from ...core.case import Case
from ...core.family import Behaviour, Family
from ...core.metric import Choice, Convention, Options, Support, Task
from ...core.scenarios import Domain, Layout, Sampler, Scenario, Tier
from . import layouts, reading


class Shape(NamedTuple):
    name: str
    layout: Layout
    is_corpus: bool
    is_tokenised: bool
    takes_several_references: bool


SHAPES = (
    Shape("corpus", layouts.STRINGS, True, False, False),
    Shape("sentence", layouts.ONE_STRING, False, False, False),
    Shape("references by sentence", layouts.BY_SENTENCE, True, False, True),
    Shape("references by stream", layouts.BY_REFERENCE, True, False, True),
    Shape("sentence with references", layouts.STRING_AND_LIST, False, False, True),
    Shape("tokenised corpus", layouts.TOKEN_LISTS, True, True, False),
    Shape("tokenised sentence", layouts.ONE_TOKEN_LIST, False, True, False),
    Shape("tokenised references", layouts.TOKENS_BY_SENTENCE, True, True, True),
    Shape("tokenised sentence with references", layouts.TOKENS_AND_LIST, False, True, True),
)
OF_STRINGS = tuple(shape for shape in SHAPES if not shape.is_tokenised)
ORDER = Convention(
    "reference", [Choice({"reference": "second"}, "the reference is the second argument", if_order_unknown=True)]
)
#: Counts give few values, so a third of the plain probes may match one of many conventions by chance.
_QUORUM = 0.7


@dataclass(frozen=True)
class Cases:
    """A metric's scenarios, by what a shape needs to hold them."""

    family: Family
    of_one_sentence: Sequence[Scenario]
    of_strings: Sequence[Scenario]
    of_corpora: Sequence[Scenario]
    of_several_references: Sequence[Scenario]
    of_corpora_with_references: Sequence[Scenario]
    sentence: Sampler
    corpus: Sampler
    from_integers: Callable[[Sequence[tuple[int, ...]]], Case]
    #: What a function must show in any shape.
    signs: Sequence[Callable[[Behaviour], bool]]
    signs_of_one_reference: Sequence[Callable[[Behaviour], bool]] = ()

    def tasks(self, shapes: Sequence[Shape] = SHAPES, variations: Sequence[Options] = ()) -> list[Task]:
        """A function may take any one of the shapes, and is held to each in which it is right at first."""
        return [
            Task(
                self._domain(shape),
                Support.OPTIONAL,
                conventions=() if shape.takes_several_references else (ORDER,),
                variations=variations,
            )
            for shape in shapes
        ]

    def _domain(self, shape: Shape) -> Domain:
        scenarios, signs = [*self.of_one_sentence], [*self.signs]
        if not shape.is_tokenised:
            scenarios += self.of_strings
        if shape.is_corpus:
            scenarios += self.of_corpora
            signs.append(reading.pairs_rows)
        if shape.takes_several_references:
            scenarios += [*self.of_several_references, *(self.of_corpora_with_references if shape.is_corpus else ())]
            signs.append(reading.keeps_references_apart)
        else:
            signs += self.signs_of_one_reference

        def admits(case: Case) -> bool:
            return (shape.is_corpus or case.rows == 1) and (shape.takes_several_references or case.truth.ndim == 1)

        return Domain(
            self.family,
            shape.name,
            self.corpus if shape.is_corpus else self.sentence,
            scenarios,
            self.from_integers,
            admits,
            _tier,
            layouts=[shape.layout],
            by_row=not shape.is_corpus,
            understood_by=lambda plain: all(sign(plain) for sign in signs),
            quorum=_QUORUM,
        )


def _tier(case: Case) -> Tier:
    """Many functions refuse an empty text, or give it a value of their own."""
    texts = [*case.truth.ravel().tolist(), *case.prediction.tolist()]
    return Tier.ORDINARY if all(map(str.strip, texts)) else Tier.UNUSUAL
