"""Arithmetic that lands on a threshold when the same sum on paper does."""

import polars as pl

# Enough to drop binary noise (98 / 140 must meet 0.7), and far finer than any reading.
NOISE_DP = 9


def rounded(value: pl.Expr, decimals: int) -> pl.Expr:
    """Halves go away from zero, even where binary puts them a hair short, as it does 1.005."""
    scale = 10.0**decimals
    whole = (value * scale).round(6).round(0, mode="half_away_from_zero")
    return (whole / scale).round(decimals)
