"""For libraries that take PyTorch tensors with a channel for each class, and the prediction first."""

from __future__ import annotations

ONE_HOT = """\
def one_hot(labels):
    return torch.nn.functional.one_hot(labels.long(), 3).movedim(-1, 1).to(labels.dtype)
"""
#: For each task, how a batch is given its channels.
_CHANNELS = {"masks": "{}[:, None]", "label maps": "one_hot({})", "colour pictures": "{}"}


def tasks_like(task: str) -> tuple[str, ...]:
    """A call that takes colour pictures takes grey ones, which have one channel."""
    return (task, "grey pictures") if task == "colour pictures" else (task,)


def with_channels(task: str) -> str:
    """The two arguments, as source text."""
    return ", ".join(_CHANNELS[task].format(side) for side in ("{y_pred}", "{y_true}"))
