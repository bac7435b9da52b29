"""A notebook's code cells as plain Python. This runs here, since the target's environment may lack IPython."""

import ast
import contextlib
import re
from typing import Any

lazy from IPython.core.inputtransformer2 import TransformerManager

from ..files import read_json

#: These magics run the Python that follows them, in the notebook's own namespace. Any other defines nothing.
_WRAPPERS = ("time", "capture", "prun")
_MAGIC_CALL = re.compile(r"(?m)^([ \t]*)get_ipython\(\)\.run_(?:line|cell)_magic(\(.*\))$")


def code_cells(path: str) -> list[str]:
    def sources(notebook: Any) -> list[str]:
        return ["".join(cell["source"]) for cell in notebook["cells"] if cell["cell_type"] == "code"]

    advice = "Open it in Jupyter and save it again."
    return [_as_python(cell) for cell in read_json(path, sources, "Jupyter notebook in format 4", advice)]


def _as_python(cell: str) -> str:
    with contextlib.suppress(SyntaxError):
        cell = TransformerManager().transform_cell(cell)  # type: ignore[no-untyped-call]
    return _MAGIC_CALL.sub(_unwrapped, cell)


def _unwrapped(call: re.Match[str]) -> str:
    with contextlib.suppress(SyntaxError, ValueError):
        magic, *_, code = ast.literal_eval(call[2])
        if magic in _WRAPPERS and code.strip():
            return call[1] + _as_python(code)
    return call[0]
