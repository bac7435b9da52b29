"""Lines that cure a fragile function of plain columns."""

from ...core.advice import Remedy
from ...core.scenarios import Trigger

_FORM = (Trigger.DTYPE, Trigger.SHAPE, Trigger.CONTAINER, Trigger.MUTATION, Trigger.SIZE)
_BOTH = ("{truth}", "{prediction}")


def on_both(line: str) -> str:
    return "\n".join(line.replace("{}", name) for name in _BOTH)


def refusal(advice: str, condition: str, message: str, *triggers: Trigger) -> Remedy:
    return Remedy(advice, f'if {condition}:\n    raise ValueError("{message}")', triggers)


def conversions(truth_type: str, prediction_type: str) -> list[Remedy]:
    """Of those that cure as much, the first is offered."""
    truth, prediction = (
        f"{{truth}} = np.array({{truth}}{truth_type})",
        f"{{prediction}} = np.array({{prediction}}{prediction_type})",
    )
    flat = f"{truth}.reshape(len({{truth}}))\n{prediction}.reshape(len({{prediction}}))"
    return [
        Remedy(
            "Copy both arguments into NumPy arrays of one shape first.",
            f"{truth}\n{prediction}.reshape({{truth}}.shape)",
            _FORM,
        ),
        Remedy("Copy both arguments into flat NumPy arrays first.", flat, _FORM),
        Remedy("Copy both arguments into NumPy arrays first.", f"{truth}\n{prediction}", _FORM),
    ]


AS_TENSORS = Remedy(
    "Copy both arguments into flat float64 tensors first.", on_both("{} = {}.double().reshape(len({})).clone()"), _FORM
)
AS_SERIES = Remedy("Pair the rows by position, not by index.", on_both("{} = {}.reset_index(drop=True)"), _FORM)
FLAT_TRUTH = Remedy("Flatten the targets first.", "{truth} = np.array({truth}).reshape(len({truth}))", _FORM)
WEIGHTS = Remedy(
    "Convert the weights to float64 first.",
    "if {weights} is not None:\n    {weights} = np.array({weights}, dtype=float)",
    (*_FORM, Trigger.WEIGHTS),
)
NO_NAN = refusal(
    "Refuse NaN.", "np.isnan({truth}).any() or np.isnan({prediction}).any()", "the input holds NaN", Trigger.INVALID
)

_LABELS = (Trigger.SIGN, Trigger.INVALID, Trigger.DTYPE, Trigger.ORDINARY)
BINARY_TRUTH = refusal(
    "Refuse labels other than 0 and 1.",
    "not np.isin({truth}, (0, 1)).all()",
    "the true labels must be 0 or 1",
    *_LABELS,
)
BINARY_LABELS = refusal(
    BINARY_TRUTH.advice, "not np.isin([{truth}, {prediction}], (0, 1)).all()", "the labels must be 0 or 1", *_LABELS
)
TWO_CLASSES = refusal(
    "Refuse input with one class.",
    "len(np.unique({truth})) < 2",
    "only one class occurs",
    Trigger.DEGENERATE,
    Trigger.SIZE,
)
