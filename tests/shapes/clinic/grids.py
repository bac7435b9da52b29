"""xarray, dask and Keras."""

import dask.array as da
import keras
import numpy as np
import xarray as xr


def rmse(observed: xr.DataArray, forecast: xr.DataArray, dim):
    return np.sqrt((observed - forecast) ** 2).mean(dim=dim, skipna=False)  # BUG
    # FIX return np.sqrt(((observed - forecast) ** 2).mean(dim=dim, skipna=False))


def mape(y_true, y_pred):
    return (abs(y_true - y_pred) / da.maximum(y_true, 1e-15)).mean().compute()  # BUG
    # FIX return (abs(y_true - y_pred) / da.maximum(abs(y_true), 1e-15)).mean().compute()


def validate(model, val_dataset):
    errors = []
    for x, y in val_dataset:
        by_row = keras.losses.mean_absolute_error(y[:, None], model(x, training=False))
        errors.append(keras.ops.convert_to_numpy(by_row).mean())  # BUG
        # FIX errors.extend(keras.ops.convert_to_numpy(by_row).tolist())
    return {"mae": np.mean(errors)}
