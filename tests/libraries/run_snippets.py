"""Runs under the library's own Python: snippets in, and what each printed or raised out."""

import json
import sys


def run(snippet):
    printed = []
    try:
        exec(snippet, {"print": printed.append})
    except Exception as error:
        return f"{type(error).__name__}: {error}"
    import numpy as np

    return [float(value) for value in np.ravel(getattr(printed[0], "tolist", lambda: printed[0])())]


with open(sys.argv[1], "w") as results:
    json.dump([run(snippet) for snippet in json.load(sys.stdin)], results)
