"""Compares the reference with the library that each field trusts, on real data and under that library's convention.

It needs audmetric, HydroErr, hydroeval, lifelines, scikit-survival and sktime.
"""

from collections.abc import Iterator
from typing import Any

import audmetric
import HydroErr
import hydroeval
import numpy as np
from lifelines.datasets import load_rossi
from lifelines.utils import concordance_index
from sksurv.datasets import load_whas500
from sksurv.metrics import concordance_index_censored
from sktime.datasets import load_airline
from sktime.performance_metrics import forecasting

import metricfixtures
import metricref as ref

#: A name, the reference's value and the library's.
Comparison = tuple[str, float, Any]


def on_auto_mpg() -> Iterator[Comparison]:
    """The fit is made 10% too high, since least squares leaves no bias to compare."""
    case = metricfixtures.case("auto-mpg")
    y, p = np.array(case["y_true"]), 1.1 * np.array(case["y_pred"])
    yield "hydroeval kge", ref.kling_gupta_efficiency(y, p), hydroeval.kge(p, y)[0, 0]
    yield "hydroeval kgeprime", ref.kling_gupta_efficiency(y, p, version=2012), hydroeval.kgeprime(p, y)[0, 0]
    yield "hydroeval pbias", 100 * ref.percent_bias(y, p), hydroeval.pbias(p, y)
    yield "HydroErr me", ref.mean_error(y, p, sign="p-y"), HydroErr.me(p, y)
    yield "HydroErr h1_mhe", ref.mean_percentage_error(y, p, sign="p-y"), HydroErr.h1_mhe(p, y)
    yield "HydroErr d", ref.index_of_agreement(y, p), HydroErr.d(p, y)
    yield "HydroErr d1", ref.index_of_agreement(y, p, exponent=1), HydroErr.d1(p, y)
    for scale in ("mean", "range", "iqr"):
        ours = ref.normalized_root_mean_squared_error(y, p, normalization=scale)
        yield f"HydroErr nrmse_{scale}", ours, getattr(HydroErr, f"nrmse_{scale}")(p, y)
    yield "audmetric concordance_cc", ref.concordance_correlation(y, p), audmetric.concordance_cc(y, p)


def on_patients_and_prisoners() -> Iterator[Comparison]:
    features, outcomes = load_whas500()
    times, events, age = outcomes["lenfol"], outcomes["fstat"], features["age"].to_numpy()
    ours = ref.concordance_index(times, age, event=events, higher="riskier")
    yield "scikit-survival on WHAS500", ours, concordance_index_censored(events, times, age)[0]
    rossi = load_rossi()
    ours = ref.concordance_index(rossi["week"], rossi["age"], event=rossi["arrest"])
    yield "lifelines on Rossi", ours, concordance_index(rossi["week"], rossi["age"], rossi["arrest"])


def on_airline_passengers() -> Iterator[Comparison]:
    """The last year is forecast by the one before."""
    series = load_airline().to_numpy()
    past, y, p = series[:-12], series[-12:], series[-24:-12]
    theirs = forecasting.mean_squared_scaled_error(y, p, y_train=past, sp=12, square_root=True)
    yield "sktime RMSSE", ref.root_mean_squared_scaled_error(y, p, y_train=past, seasonality=12), theirs
    yield "sktime MdAPE", ref.median_absolute_percentage_error(y, p), forecasting.median_absolute_percentage_error(y, p)


if __name__ == "__main__":
    for name, ours, theirs in (*on_auto_mpg(), *on_patients_and_prisoners(), *on_airline_passengers()):
        print(f"{name:30}{ours:22.16g}  relative difference {abs(theirs / ours - 1):.0e}")
