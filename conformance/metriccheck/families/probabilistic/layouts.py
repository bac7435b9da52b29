"""Ways to hand over a table of forecasts, and to read a result that has a value for each row."""

from collections.abc import Callable

from ...core.case import Case
from ...core.scenarios import Layout
from ..common.columns import PER_ROW

Conversion = Callable[[Case], Case | None]


def averaged_or_not(name: str, convert: Conversion, is_first: bool = False) -> list[Layout]:
    """The layout, and the same for a function that returns each row's value."""

    def per_row(case: Case) -> Case | None:
        converted = convert(case)
        return converted and PER_ROW.convert(converted)

    return [
        Layout(name, convert, outranks_a_wrong_value=True),
        Layout(f"{name}, {PER_ROW.name}", per_row, outranks_a_wrong_value=True, reads_lists=is_first),
    ]
