"""The conversion that the right functions share."""

import numpy as np


def floats(*columns):
    return [np.asarray(column, dtype=float).ravel() for column in columns]
