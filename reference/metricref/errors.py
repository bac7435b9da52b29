"""The two ways in which a metric can have no value."""


class InvalidInputError(ValueError):
    """The arguments are outside the metric's domain."""


class UndefinedMetricError(ValueError):
    """The input is valid, but the textbook formula has no value on it."""

    def __init__(self, reason: str, detail: str = "") -> None:
        super().__init__(reason, detail)
        #: The kind of input, in a few words and with no row number, such as "constant target".
        self.reason = reason
        self.detail = detail

    def __str__(self) -> str:
        return f"Undefined ({self.reason}): {self.detail}"
