"""The families whose metrics set a hypothesis against one or several references."""

import re
from collections.abc import Callable, Iterable, Sequence

import numpy as np

from ...core.case import Case
from ...core.family import Behaviour
from ...core.probes import Draws, Form
from . import layouts, reading
from .family import TEXT, Text
from .sentences import WORDS, edited

#: In the name of a function that means to score answers, and not just to compare two things.
_SPEAKS_OF_MATCHING = re.compile(r"exact|acc|(?<![a-z])em(?![a-z])", re.IGNORECASE)


def _with_references(shaped: Callable[[Case], Case]) -> Callable[[Draws, int], Case]:
    def row(draws: Draws) -> list[str]:
        """Two references and a hypothesis, which share their first five words. Each fourth hypothesis is right."""
        words = [WORDS[index] for index in draws.whole(0, len(WORDS) - 1, int(draws.whole(8, 12)))]
        tails = [edited(words[5:], draws.whole(0, 1023, len(words) - 5).tolist()) for _ in range(3)]
        texts = [" ".join([*words[:5], *tail]) for tail in tails]
        return texts if draws.whole(0, 3) else [*texts[:2], texts[1]]

    def draw(draws: Draws, rows: int) -> Case:
        table = np.array([row(draws) for _ in range(rows)])
        return shaped(Case(table[:, :2], table[:, 2]))

    return draw


def _form(name: str, words: str, task: str, shaped: Callable[[Case], Case]) -> Form:
    return Form(name, words, task, _with_references(shaped), for_unknown_functions=False)


class Overlaps(Text):
    name = "overlap"
    task = "You translate, summarise or answer, and the words may differ from the reference."
    when_to_use = frozendict(
        bleu="You compare translations over a whole corpus",
        chrf="The language has rich word forms, or the texts are short",
        rouge_l="A summary should keep the order of the reference",
        token_f1="An answer may be partly right",
    )
    position = 101
    legend = (
        "y is a reference and p its hypothesis. m counts the n-grams that they share, each at most as often as y has "
        "it. P is m over the n-grams of p, and R is m over those of y."
    )
    parameters = frozendict({"n": "N n_gram ngram max_n max_order max_ngram", "smooth": ""})
    usual_metrics = ()
    forms = (
        *TEXT.forms,
        _form("references-by-sentence", "references by sentence", "references by sentence", layouts.by_sentence),
        _form("references-by-stream", "streams of references", "references by stream", layouts.by_reference),
        _form("tokenised-references", "tokenised references", "tokenised references", layouts.as_nested_tokens),
        # Only the first row of these two is sent.
        _form(
            "references",
            "one sentence with two references",
            "sentence with references",
            lambda case: layouts.held_in("only_row", case),
        ),
        _form(
            "tokens-and-references",
            "one token list with two references",
            "tokenised sentence with references",
            layouts.first_as_nested_words,
        ),
    )

    @property
    def further_options(self) -> set[str]:
        """Here a parameter called `n` is never the number of rows."""
        return set()

    def other_input_meant(self, plain: Iterable[Behaviour]) -> str | None:
        """Each task asks that for itself."""
        return None

    def may_only_coincide(self, main: Behaviour, differing: Sequence[Behaviour]) -> bool:
        return False


class Answers(Overlaps):
    name = "answers"
    task = "You give a short answer, which is right or wrong."
    when_to_use = frozendict(
        exact_match="Only the whole answer counts",
    )
    position = 102
    legend = "Each row has an answer p, and one or several right answers y."

    def may_only_coincide(self, main: Behaviour, differing: Sequence[Behaviour]) -> bool:
        """Any test of equality gives these values, but it takes numbers too."""
        takes_numbers = reading.values(main, ([1], [1])) is not None  # type: ignore[list-item]
        return takes_numbers and not _SPEAKS_OF_MATCHING.search(main.name)


OVERLAPS, ANSWERS = Overlaps(), Answers()
