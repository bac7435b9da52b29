"""The metrics again, in fractions and mpmath, straight from their definitions. It shares no code with metricref.

`value(name, ...)` takes a reference function's name and its arguments as plain lists. Where the metric is
undefined, it raises ZeroDivisionError.
"""

import mpmath

from . import clustering, correlation, forecasts, images, labels, language, ranking, regression, scores, text
from .arithmetic import BITS, fractions, nearest

FORMULAS = regression.FORMULAS | labels.FORMULAS | scores.FORMULAS | ranking.FORMULAS | text.FORMULAS
FORMULAS |= clustering.FORMULAS | correlation.FORMULAS | forecasts.FORMULAS
FORMULAS |= language.FORMULAS | images.FORMULAS


def value(name, y_true, y_pred, sample_weight=None, **options):
    weights = fractions([1] * len(y_true) if sample_weight is None else sample_weight)
    with mpmath.workprec(BITS):
        result = FORMULAS[name](y_true, y_pred, weights, **options)
    return list(map(nearest, result)) if isinstance(result, list) else nearest(result)
