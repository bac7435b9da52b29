import json
import textwrap


def write(folder, files):
    """A list stands for a notebook's code cells."""
    for name, content in files.items():
        (path := folder / name).parent.mkdir(parents=True, exist_ok=True)
        if isinstance(content, list):
            cells = [{"cell_type": "code", "source": textwrap.dedent(cell).splitlines(True)} for cell in content]
            path.write_text(json.dumps({"nbformat": 4, "cells": cells}))
        else:
            path.write_text(textwrap.dedent(content))


def state(folder):
    """Every name below it, with each file's bytes, mode and time of change."""
    return {
        str(path.relative_to(folder)): path.is_dir()
        or (path.read_bytes(), path.stat().st_mode, path.stat().st_mtime_ns)
        for path in folder.rglob("*")
    }
