"""The error that the command line turns into exit status 2."""


class UsageError(Exception):
    """The call was wrong, or nothing could be checked. The message gives the cause and the next step."""


class BrokenTarget(UsageError):
    """The target exists, but cannot be loaded."""

    def __init__(self, target: str, reason: str) -> None:
        super().__init__(f"Could not load {target}: {reason}")
        self.reason = reason
