"""pandas and Polars."""

import numpy as np
import polars as pl

OUTCOME, RISK = "died", "risk"


def cost_mape(claims):
    return (claims.actual_cost - claims.predicted_cost).div(claims.predicted_cost).abs().mean()  # BUG
    # FIX return (claims.actual_cost - claims.predicted_cost).div(claims.actual_cost).abs().mean()


def rmse_per_ward(df, truth="los", estimate="los_hat"):
    squares = df.assign(sq=(df[truth] - df[estimate]) ** 2)
    return squares.groupby("ward")["sq"].apply(lambda s: np.sqrt(s).mean())  # BUG
    # FIX return squares.groupby("ward")["sq"].apply(lambda s: np.sqrt(s.mean()))


def summarise(preds: pl.DataFrame) -> pl.DataFrame:
    error = pl.col("y") - pl.col("yhat")
    return preds.select(mae=error.abs().mean(), rmse=error.pow(2).sum().sqrt())  # BUG
    # FIX return preds.select(mae=error.abs().mean(), rmse=error.pow(2).mean().sqrt())


def r2(observed: pl.Expr, fitted: pl.Expr) -> pl.Expr:
    return 1 - ((observed - fitted) ** 2).sum() / ((fitted - fitted.mean()) ** 2).sum()  # BUG
    # FIX return 1 - ((observed - fitted) ** 2).sum() / ((observed - observed.mean()) ** 2).sum()


def brier(cohort):
    return (cohort[OUTCOME] - cohort[RISK]).abs().mean()  # BUG
    # FIX return ((cohort[OUTCOME] - cohort[RISK]) ** 2).mean()


def recall_from_table(df, label_col, pred_col):
    hit = (df[label_col] == 1) & (df[pred_col] == 1)
    return hit.sum() / (df[pred_col] == 1).sum()  # BUG
    # FIX return hit.sum() / (df[label_col] == 1).sum()
