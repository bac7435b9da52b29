"""The shapes in which functions take text. A case is always drawn as rows of sentences."""

import numpy as np

from ...core.case import Case
from ...core.encoding import Array, ragged
from ...core.scenarios import Layout
from ..common.changes import mapped


def held_in(container: str, case: Case) -> Case:
    return case.but(containers=dict.fromkeys(case.arrays(), container))


def _words(sentence: str) -> Array:
    return np.array(sentence.split(), dtype=str)


def first_as_words(case: Case) -> Case:
    return held_in("list", mapped(case, lambda sentences: _words(sentences[0])))


def _fits_one_call(case: Case) -> bool:
    # A batch would be a slice of the sentence.
    return case.rows == 1 and "batches" not in case.stream


def _one_string(case: Case) -> Case | None:
    return held_in("only_row", case) if _fits_one_call(case) else None


def _one_token_list(case: Case) -> Case | None:
    return first_as_words(case) if _fits_one_call(case) else None


def as_token_lists(case: Case) -> Case:
    return held_in("list", mapped(case, lambda sentences: ragged(map(_words, sentences))))


STRINGS = Layout("lists of strings", lambda case: case)
ONE_STRING = Layout("one string", _one_string)
TOKEN_LISTS = Layout("lists of token lists", as_token_lists)
ONE_TOKEN_LIST = Layout("one token list", _one_token_list)


def nested(case: Case) -> Case:
    """With a list of references in each row, even if that has only one."""
    return case.but(truth=case.truth.reshape(case.stored_rows, -1))


def by_sentence(case: Case) -> Case:
    return held_in("list", nested(case))


def by_reference(case: Case) -> Case:
    return nested(case).but(containers={"truth": "columns", "prediction": "list"})


def as_nested_tokens(case: Case) -> Case:
    return nested(case).but(containers={"truth": "table_of_words", "prediction": "rows_of_words"})


def first_as_nested_words(case: Case) -> Case:
    return held_in(
        "list", case.but(truth=ragged(map(_words, nested(case).truth[0])), prediction=_words(case.prediction[0]))
    )


STRING_AND_LIST = Layout("a list of references and one string", lambda case: _one_string(nested(case)))
TOKENS_AND_LIST = Layout(
    "a list of tokenised references and one token list",
    lambda case: first_as_nested_words(case) if _fits_one_call(case) else None,
)
BY_SENTENCE = Layout("references as [sentence][reference]", by_sentence)
# A stream is cut along the first index.
BY_REFERENCE = Layout("references as [reference][sentence]", lambda case: None if case.stream else by_reference(case))
TOKENS_BY_SENTENCE = Layout("references as [sentence][reference][token]", as_nested_tokens)
