"""For libraries that take PyTorch tensors with a channel for each class, and the prediction first."""

ONE_HOT = """\
def one_hot(labels):
    return torch.nn.functional.one_hot(labels.long(), 3).movedim(-1, 1).to(labels.dtype)
"""
#: For each task, how a batch is given its channels.
_CHANNELS = {"masks": "{}[:, None]", "label maps": "one_hot({})", "colour pictures": "{}"}


def with_channels(task: str) -> str:
    """The two arguments, as source text."""
    return ", ".join(_CHANNELS[task].format(side) for side in ("{y_pred}", "{y_true}"))
