"""Perplexity: the exp of the mean loss of the tokens."""

import math

import numpy as np

import metricref

from ...core.bounded import Bounded
from ...core.case import Case, Settings
from ...core.data import Data
from ...core.encoding import Array
from ...core.metric import Formula, Law, Metric, Mistake, Task
from ...core.scenarios import Trigger
from ..common import claims, laws
from ..common.conventions import UNPLACED
from ..common.mistakes import on_result
from .logits import PADDING, SEQUENCES
from .scoring import convention, mistake


def _losses(d: Data, s: Settings) -> tuple[Bounded, Array]:
    """Each token's, and whether it counts."""
    case = d.case.expanded()
    tokens, given = case.truth, case.prediction
    if s.get("sequences") == "joined":
        tokens, given = tokens.reshape(1, -1), given.reshape(1, -1, given.shape[-1])
    if s.get("shift") == "inside":
        tokens, given = tokens[:, 1:], given[:, :-1]
    counted = tokens != s.get("ignore_index")
    logits = d.real(given)
    # The largest logit is subtracted first, or a sum of exponentials could overflow.
    logits = logits - logits.value.max(axis=2, keepdims=True)
    rows, steps = np.indices(tokens.shape)
    losses = logits.exp().sum(axis=2).log() - logits[rows, steps, np.where(counted, tokens, 0)]
    if s.get("epsilon_rule") == "unplaced":
        # An epsilon beside a probability p moves its logarithm by ε / p.
        losses = Bounded(losses.value, losses.radius + s["epsilon"] * np.exp(losses.value), losses.u)
    return losses.where(counted, 0), counted


def textbook(d: Data, s: Settings) -> Bounded:
    losses, counted = _losses(d, s)
    if s.get("padding") == "in the count":
        counted = np.ones_like(counted)
    if s.get("average", "micro") == "micro":
        return (losses.sum(axis=None) / int(counted.sum())).exp()
    if s["average"] == "tokens":
        return losses.exp().where(counted, 0).sum(axis=None) / int(counted.sum())
    each = losses.sum(axis=1) / counted.sum(axis=1)
    if s["average"] == "mean loss":
        return each.mean().exp()
    return each.exp() if s["average"] == "none" else each.exp().mean()


def _padding_scored(right: Formula, d: Data, s: Settings) -> Bounded:
    if s["ignore_index"] < 0:
        raise ValueError("no logit belongs to a negative token")
    return right(d, {**s, "ignore_index": None})


def _uniform(case: Case) -> Case:
    return case.but(prediction=np.zeros_like(case.prediction))


_LAWS = (
    laws.AGREEMENT,
    laws.ROW_ORDER,
    laws.DUPLICATION,
    laws.bounds(1, math.inf),
    laws.invariance(
        "logit-shift",
        "Adding one constant to all logits changes nothing.",
        lambda c: c.but(prediction=c.prediction + 2),
    ),
    Law(
        "uniform",
        "Equal logits give the size of the vocabulary.",
        Trigger.ORDINARY,
        lambda case, _: (_uniform(case),) * 2,
        lambda _, case, amount: (case.prediction.shape[-1],) * 2,
    ),
)
_ONE_BASE = "Use one base for both: exp with natural logarithms."

PERPLEXITY = Metric(
    name="perplexity",
    title="Perplexity",
    aliases=("ppl",),
    formula="exp(mean(-log p))",
    tex=r"\exp\left(-\frac{1}{N}\sum_t \log p_t(y_t)\right)",
    reference=metricref.perplexity,
    textbook=textbook,
    tasks=[Task(SEQUENCES, offered={"ignore_index": PADDING})],
    unit="a number of equally likely tokens",
    low=1.0,
    best=1.0,
    undefined="where a token has probability 0, or every token is padding",
    lesson="It is counted for each token, so figures compare only under one tokeniser.",
    conventions=(
        convention("shift", {"inside": "it shifts the tokens by one step against the logits"}),
        convention(
            "average",
            {
                "macro": "the mean of the sequences' perplexities",
                "none": "one perplexity for each sequence",
                "mean loss": "each sequence weighs the same, whatever its length",
            },
            "corpora",
            "padding",
            "padding-with-0",
        ),
        convention("sequences", {"joined": "it takes one sequence, and shifts all of it"}, "corpora", departs=False),
        UNPLACED,
    ),
    laws=_LAWS,
    claims=(
        claims.mean_of_batches(
            claims.case([[0], [0]], [[[0.0, 0.0]], [[0.0, 2.0]]]),
            1,
            "The whole is their geometric mean, which is lower.",
        ),
    ),
    mistakes=(
        Mistake("no-exp", "It returns the mean loss.", "Take exp of it.", on_result(Bounded.log)),
        Mistake(
            "power-of-2",
            "It raises 2 to a loss in natural logarithms.",
            _ONE_BASE,
            on_result(lambda v: (v.log() * math.log(2)).exp()),
        ),
        Mistake(
            "loss-in-bits",
            "It takes exp of a loss in bits.",
            _ONE_BASE,
            on_result(lambda v: (v.log() / math.log(2)).exp()),
        ),
        Mistake(
            "sign-lost", "The minus sign is missing in the exponent.", "Negate the mean.", on_result(lambda v: 1 / v)
        ),
        mistake(
            "mean-of-tokens",
            "It averages each token's perplexity.",
            "Average the losses, and take exp once.",
            {"average": "tokens"},
        ),
        mistake(
            "padding-in-the-count",
            "Padding adds no loss, but counts among the tokens.",
            "Divide by the number of tokens that are not padding.",
            {"padding": "in the count"},
        ),
        Mistake("padding-scored", "Padding is scored like any token.", "Leave it out of both sums.", _padding_scored),
    ),
)
