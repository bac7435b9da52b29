"""Precision, recall or F-score: which of them a function may give, by its name or by the key of its result."""

from ...core.metric import Choice, Convention
from .scoring import mistake

#: A function with no name, or a place in a tuple, may be any of the three.
_UNNAMED = r"^$|\[\d\]$"
#: In the last key of a result, or in the name of a function that has one result.
_SAYS = r"({})[^\[]*$"
_SAYS_PRECISION, _SAYS_RECALL = _SAYS.format(r"prec|[\W_]p\b"), _SAYS.format(r"recall|[\W_]r\b")
#: Not ROUGE-N-F, whose weight may be set to give the recall alone.
_SAYS_F = _SAYS.format(r"f1|f_?measure|f_?score|['_]f\b")


def _measure(may_be_recall: str) -> Convention:
    precision = Choice({"measure": "precision"}, "the precision", if_named=f"{_UNNAMED}|{_SAYS_PRECISION}")
    recall = Choice({"measure": "recall"}, "the recall", if_named=f"{_UNNAMED}|{may_be_recall}")
    return Convention("measure", [precision, recall], departs=False)


IF_NAMED = _measure(_SAYS_RECALL)
#: ROUGE was defined as a recall.
OR_RECALL = _measure(f"^(?!.*({_SAYS_F}|{_SAYS_PRECISION}))|{_SAYS_RECALL}")
BETA = Convention(
    "beta",
    [
        *(Choice({"beta": beta}, f"recall weighs {beta} times as much as precision") for beta in (1.2, 2.0)),
        Choice({"beta": "P/R"}, "β is precision over recall", beyond_reference=True),
    ],
)

_COMBINE = "Return 2·P·R / (P + R)."
MISTAKES = (
    mistake(
        "other-measure",
        "It returns the {measure}.",
        "Precision divides by the count of the hypothesis, recall by that of the reference, and F1 combines the two.",
        {"measure": "precision"},
        {"measure": "recall"},
    ),
    mistake(
        "mean-of-both",
        "It is the plain mean of precision and recall.",
        _COMBINE,
        {"combined": lambda p, r: (p + r) / 2},
    ),
    mistake("halved", "The factor 2 is missing.", _COMBINE, {"combined": lambda p, r: p * r / (p + r or 1)}),
)
