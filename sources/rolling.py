"""Windows over a frame that has a row for every calendar day. Nulls are skipped.

Sums are taken in whole billionths. A sliding float sum keeps a residue of the days that have
left it, and then an empty week is not quite 0.
"""

from collections.abc import Callable

import polars as pl

_SCALE = 1e9


def _exact(value: pl.Expr) -> pl.Expr:
    return (value * _SCALE).round().cast(pl.Int128)


def count(happened: pl.Expr, days: int) -> pl.Expr:
    """On how many of the `days` that end on each row it happened."""
    return happened.fill_null(False).cast(pl.Int64).rolling_sum(days, min_samples=1)


def known(value: pl.Expr, days: int) -> pl.Expr:
    return count(value.is_not_null(), days)


def total(value: pl.Expr, days: int, needs: int = 1) -> pl.Expr:
    """Null with fewer than `needs` values."""
    return _exact(value).rolling_sum(days, min_samples=needs).cast(pl.Float64) / _SCALE


def mean(value: pl.Expr, days: int, needs: int = 1) -> pl.Expr:
    return total(value, days, needs) / known(value, days)


def deviation(value: pl.Expr, days: int, needs: int) -> pl.Expr:
    """The sample standard deviation; exactly 0 for equal values."""
    exact, n = _exact(value), known(value, days)
    sums = exact.rolling_sum(days, min_samples=needs)
    squares = (exact * exact).rolling_sum(days, min_samples=needs)
    return ((squares * n - sums * sums).cast(pl.Float64) / (n * (n - 1))).sqrt() / _SCALE


def streak(happened: pl.Expr) -> pl.Expr:
    """Unbroken days back from each row. An unknown day ends it."""
    row = pl.int_range(1, pl.len() + 1)
    return row - (row * ~happened.fill_null(False)).cum_max()


def ratio(above: pl.Expr, below: pl.Expr, decimals: int = 9) -> pl.Expr:
    """Null if a side is null or the divisor is 0. Rounded, so that 98 / 140 meets 0.7."""
    return pl.when(below != 0).then(above / below).round(decimals)


def baseline(value: pl.Expr) -> pl.Expr:
    """The mean of the 14 days before, given 3 values."""
    return mean(value, 14, needs=3).shift(1).round(9)


def before(window: Callable[[pl.Expr], pl.Expr], value: pl.Expr, skipped: pl.Expr) -> pl.Expr:
    """The window as it ended before each row. `skipped` days take no room in it, so it stands."""
    counted = (~skipped).cum_sum().shift().cast(pl.Int64)
    return window(value.filter(~skipped)).gather(pl.when(counted > 0).then(counted - 1))
