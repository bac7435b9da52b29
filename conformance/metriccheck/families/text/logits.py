"""The family of a language model's logits, and its scenarios. Each row is a sequence of tokens."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from ...core.case import Case
from ...core.encoding import Array
from ...core.family import Behaviour, Family
from ...core.probes import Draws, Form
from ...core.scenarios import Domain, Layout, Random, Scenario, Tier, Trigger
from ...core.schema import Field, Schema
from .family import shared_mistakes

PADDING = -100
#: No batch or sequence has this length, so axes in the wrong order do not fit.
_VOCABULARY = 7
_STEPS = 4


def log_softmax(logits: Array) -> Array:
    below_top = logits - logits.max(axis=-1, keepdims=True)
    return np.asarray(below_top - np.log(np.exp(below_top).sum(axis=-1, keepdims=True)))


def _end_to_end(case: Case) -> Case:
    case = case.expanded()
    return case.but(truth=case.truth.ravel(), prediction=case.prediction.reshape(-1, case.prediction.shape[-1]))


def _drawn(shaped: Callable[[Case], Case]) -> Callable[[Draws, int], Case]:
    """Whole weights make probabilities without a library's exp, whose last digit may change."""

    def draw(draws: Draws, rows: int) -> Case:
        weights = draws.whole(1, 30, rows, _STEPS, _VOCABULARY)
        return shaped(Case(draws.whole(1, _VOCABULARY - 1, rows, _STEPS), weights / weights.sum(axis=2, keepdims=True)))

    return draw


class Logits(Family):
    name = "logits"
    title = "Text"
    task = "You predict the next token: a language model."
    when_to_use = frozendict(
        perplexity="You compare models that share a tokeniser",
    )
    position = 105
    legend = "y holds the tokens, and p the probabilities that the softmax of the logits gives them."
    schema = Schema(Field("y_true"), Field("y_pred"))
    containers = ("array", "tensor", "list")
    parameters = frozendict({"ignore_index": "pad_id pad_idx pad_index pad_token_id padding_idx"})
    mistakes = shared_mistakes()
    forms = (
        Form("sequences", "sequences of tokens", "sequences", _drawn(lambda case: case), for_unknown_functions=False),
        Form("token-rows", "a row for each token", "sequences", _drawn(_end_to_end), for_unknown_functions=False),
    )

    @property
    def further_options(self) -> set[str]:
        return set()

    def posed(self, data: Case, domain: Domain) -> Case | None:
        """A table has a row for each token, and a column of logits for each word of the vocabulary."""
        tokens, logits = data.truth, data.prediction
        if (
            (tokens.ndim, logits.ndim) != (1, 2)
            or {tokens.dtype.kind, logits.dtype.kind} - set("if")
            or (tokens % 1).any()
        ):
            return None
        return data.but(truth=tokens.astype(np.int64)[None], prediction=logits.astype(np.float64)[None])


LOGITS = Logits()


def _sequences(random: Random, rows: int, steps: int = _STEPS) -> Case:
    """No token is 0, which many functions take for padding."""
    logits = np.round(random.normal(0, 1.5, (rows, steps, _VOCABULARY)), 6)
    return Case(random.integers(1, _VOCABULARY, (rows, steps)), logits)


def _scenario(
    identifier: str, trigger: Trigger, when: str, change: Callable[[Case], Case], tier: Tier = Tier.ORDINARY
) -> Scenario:
    return Scenario(
        identifier, trigger, when, lambda r: (change(_sequences(r, rows)) for rows in (1, 2, 2, 3, 3, 5)), tier
    )


def _padded(index: int) -> Callable[[Case], Case]:
    def change(case: Case) -> Case:
        is_padding = np.arange(_STEPS) >= _STEPS - 1 - np.arange(case.rows)[:, None] % 2
        return case.but(truth=np.where(is_padding, index, case.truth), options={"ignore_index": index})

    return change


def _with_a_rare_token(case: Case) -> Case:
    """Its probability is too small for float64, but the perplexity is not too large."""
    logits = case.prediction.copy()
    logits[0, 1, case.truth[0, 1]] = -760
    return case.but(prediction=logits)


def _long(random: Random) -> Iterator[Case]:
    return (_sequences(random, 1, steps) for steps in (130, 600))


def _from_integers(rows: Sequence[tuple[int, ...]]) -> Case:
    table = np.array(rows)
    logits = table[:, 1:2] * np.arange(_VOCABULARY) + table[:, 2:3]
    return Case(1 + table[None, :, 0] % (_VOCABULARY - 1), logits[None] % 17 / 4)


def _reads_logits(plain: Behaviour) -> bool:
    """It heeds the logits of the true tokens, but not their level or their numbering, and it takes a batch."""

    def better(case: Case) -> Case:
        return case.but(prediction=case.prediction + (case.truth[..., None] == np.arange(_VOCABULARY)))

    def renumbered_and_raised(case: Case) -> Case:
        return case.but(truth=_VOCABULARY - case.truth, prediction=case.prediction[..., -np.arange(_VOCABULARY)] + 1)

    few = replace(plain, answered=plain.answered[:3])
    if not few.is_unmoved_by(renumbered_and_raised):
        return False
    pairs = zip(few.answered, few.after(better), strict=True)
    heeds_tokens = all(after.finite and after.value != before.value for (_, before), after in pairs)
    return heeds_tokens and all(outcome.finite for outcome in few.after(lambda case: case.take([0, 0])))


def _layouts() -> Iterator[Layout]:
    scales: dict[str, Callable[[Array], Array]] = {
        "logits": lambda logits: logits,
        "log-probabilities": log_softmax,
        "probabilities": lambda logits: np.exp(log_softmax(logits)),
    }
    shapes: dict[str, Callable[[Case], Case]] = {
        "(batch, time, vocabulary)": lambda case: case,
        "(token, vocabulary)": _end_to_end,
        "(batch, vocabulary, time)": lambda case: case.but(
            prediction=np.ascontiguousarray(case.prediction.swapaxes(1, 2))
        ),
    }

    def convert(scale: str, shape: str, case: Case) -> Case | None:
        values = scales[scale](case.prediction)
        if scale == "probabilities" and not values.all():
            return None
        return shapes[shape](case.but(prediction=values))

    for scale in scales:
        for shape in shapes:
            yield Layout(f"{scale} as {shape}", partial(convert, scale, shape), outranks_a_wrong_value=True)


SEQUENCES = Domain(
    LOGITS,
    "sequences",
    _sequences,
    (
        Scenario(
            "agreement",
            Trigger.ORDINARY,
            "on ordinary input",
            lambda random: (_sequences(random, 1, steps) for steps in (4, 5, 6, 9) * 2),
            plain=True,
        ),
        _scenario("corpora", Trigger.ORDINARY, "on several sequences", lambda case: case),
        _scenario("padding", Trigger.ORDINARY, "on padded sequences", _padded(PADDING)),
        _scenario("padding-with-0", Trigger.ZERO, "on sequences that are padded with 0", _padded(0)),
        _scenario(
            "float32",
            Trigger.DTYPE,
            "in float32",
            lambda case: case.but(prediction=case.prediction.astype(np.float32)),
            Tier.UNUSUAL,
        ),
        _scenario(
            "large-logits",
            Trigger.OFFSET,
            "on logits near 1,000",
            lambda case: case.but(prediction=case.prediction + 1000),
            Tier.EXTREME,
        ),
        _scenario("rare-token", Trigger.SCALE, "when a token is very unlikely", _with_a_rare_token, Tier.EXTREME),
        Scenario("many-tokens", Trigger.SIZE, "on a long sequence", _long, Tier.EDGE),
    ),
    _from_integers,
    lambda case: case.prediction.ndim == 3,
    lambda case: Tier.ORDINARY,
    layouts=list(_layouts()),
    understood_by=_reads_logits,
)
