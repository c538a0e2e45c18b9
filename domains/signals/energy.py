"""The trend of body weight, and the energy that it takes to explain it.

Each morning has a straight line of its own, through the weighings of the 28 days that end on it.
"""

import polars as pl

from domains.signals.weight import KCAL_PER_KG, plausible_gap_kg
from sources import rolling

WINDOW_DAYS = 28
MIN_FOOD_DAYS, MIN_WEIGHINGS = 14, 8
RATE_MIN_WEIGHINGS, RATE_MIN_SPAN_DAYS = 4, 7

_HALF_LIFE_DAYS = 7
_ODD_SD, _ODD_KG, _ODD_MIN_WEIGHINGS = 3.5, 1.0, 6
_MAX_CARRY = 0.7

_KG, _T, _N = pl.col("kg"), pl.col("t"), pl.col("weighings")


def energy(days: pl.DataFrame) -> pl.DataFrame:
    """From `date`, `weight_kg` and `eaten_kcal`, a row for every calendar day.

    `eaten_kcal` is null unless the day was fully logged. A morning's weight answers for the food
    of the days before it. The margins are half of a 95% interval.
    """
    eaten = pl.col("eaten_kcal").shift()
    food_days, slope, error = pl.col("food_days"), pl.col("slope"), pl.col("slope_error")
    # The mean of the logged days stands in for the others.
    unlogged = rolling.deviation(eaten, WINDOW_DAYS, 2) ** 2 * (1 / food_days - 1 / WINDOW_DAYS)
    enough = (food_days >= MIN_FOOD_DAYS) & (_N >= MIN_WEIGHINGS)
    reach = _t_95(_N - 2)
    return (
        days.lazy()
        .join(_lines(_kept(_windows(days))), on="date", how="left", maintain_order="left")
        .with_columns(_N.fill_null(0), food_days=rolling.known(eaten, WINDOW_DAYS))
        .select(
            "date",
            weight_trend_kg=pl.col("trend").round(2),
            weight_change_kg_per_week=(7 * slope).round(3),
            weight_change_margin_kg=(7 * error * reach).round(3),
            weighings_28d=_N,
            full_food_days_28d=food_days,
            expenditure_kcal=pl.when(enough)
            .then(rolling.mean(eaten, WINDOW_DAYS) - KCAL_PER_KG * slope)
            .round(),
            expenditure_margin_kcal=pl.when(enough)
            .then(((KCAL_PER_KG * error) ** 2 + unlogged).sqrt() * reach)
            .round(),
        )
        .collect(engine="in-memory")
    )


def trusted_weights(days: pl.DataFrame) -> pl.Series:
    """`weight_kg` without the wrong weighings, as the trend judges them two weeks later."""
    day = pl.col("date")
    weighed_on = day + pl.duration(days=_T)
    windows = _windows(days).filter(day <= days["date"][-1])
    judged = (_T == -WINDOW_DAYS // 2) | ((day == days["date"][-1]) & (_T > -WINDOW_DAYS // 2))
    kept = _kept(windows).filter(judged).select(weighed_on).collect()["date"]
    return days.select(pl.when(day.is_in(kept.implode())).then("weight_kg")).to_series()


def _windows(days: pl.DataFrame) -> pl.LazyFrame:
    """Each weighing, once for each morning that sees it. `t` is its day; that morning is 0."""
    lags = pl.LazyFrame({"t": range(1 - WINDOW_DAYS, 1)})
    weighed = days.lazy().select("date", kg="weight_kg").drop_nulls()
    return (
        lags.join(weighed, how="cross", maintain_order="left_right")
        .with_columns(pl.col("date") - pl.duration(days=_T))
        .sort("date", maintain_order=True)
    )


def _kept(windows: pl.LazyFrame) -> pl.LazyFrame:
    """Without a weighing that is far from the median, or from the line through the others."""
    middle_kg, middle_t = _KG.median().over("date"), _T.median().over("date")
    allowed = plausible_gap_kg(middle_kg, _T - middle_t)
    miss, own_pull = pl.col("miss"), pl.col("own_pull")
    others_variance = ((miss**2).sum().over("date") - miss**2 / (1 - own_pull)) / (_N - 3)
    odd = (
        (_N >= _ODD_MIN_WEIGHINGS)
        & (miss**2 > _ODD_SD**2 * others_variance * (1 - own_pull))
        & (miss.abs() > _ODD_KG * (1 - own_pull))
    )
    return _fitted(windows.filter((_KG - middle_kg).abs() <= allowed)).filter(~odd)


def _fitted(windows: pl.LazyFrame) -> pl.LazyFrame:
    """Least squares. `own_pull` is a weighing's leverage."""
    x, y, spread = pl.col("x"), pl.col("y"), pl.col("spread")
    return (
        windows.with_columns(
            x=_T - _T.mean().over("date"),
            y=_KG - _KG.mean().over("date"),
            weighings=pl.len().over("date").cast(pl.Int64),
        )
        .with_columns(spread=(x**2).sum().over("date"), slope=(x * y).sum().over("date"))
        .with_columns(slope=pl.col("slope") / spread, own_pull=1 / _N + x**2 / spread)
        .with_columns(miss=y - pl.col("slope") * x)
    )


def _lines(kept: pl.LazyFrame) -> pl.LazyFrame:
    miss, recency = pl.col("miss"), pl.col("recency")
    misfit, newest = pl.col("misfit"), pl.col("newest")
    # Water is held for days, so misses come in runs and tell less than their number suggests.
    # A fitted line hides part of that correlation.
    seen = pl.col("lagged") / (misfit + 1e-9)
    carry = (seen + (3 + 6 * seen) / _N).clip(0, _MAX_CARRY)
    variance = misfit / (_N - 2) / pl.col("spread") * (1 + carry) / (1 - carry)
    has_rate = (_N >= RATE_MIN_WEIGHINGS) & (newest - pl.col("oldest") >= RATE_MIN_SPAN_DAYS)
    sums = {"r_kg": _KG, "r_t": _T, "r_tt": _T * _T, "r_tkg": _T * _KG}
    level, at, squares, products = (pl.col(name) / recency for name in sums)
    recent_slope = pl.when(has_rate).then((products - at * level) / (squares - at**2)).otherwise(0)
    return (
        _fitted(kept)
        .with_columns(recency=0.5 ** (-_T / _HALF_LIFE_DAYS))
        .with_columns(
            **{name: recency * each for name, each in sums.items()},
            misfit=miss**2,
            lagged=_lagged(miss),
        )
        .group_by("date")
        .agg(
            pl.col("weighings", "slope", "spread").first(),
            pl.col("recency", *sums, "misfit", "lagged").sum(),
            newest=_T.max(),
            oldest=_T.min(),
        )
        .with_columns(pl.when(has_rate).then("slope"))
        .select(
            "date",
            "weighings",
            "slope",
            slope_error=pl.when(has_rate).then(variance.sqrt()),
            # A mean of recent weighings lags, so their own slope carries it to the newest of them.
            trend=level + recent_slope * (newest - at),
        )
    )


def _lagged(miss: pl.Expr) -> pl.Expr:
    return pl.when(pl.col("date") == pl.col("date").shift()).then(miss * miss.shift())


def _t_95(freedom: pl.Expr) -> pl.Expr:
    """Student's t, by the Cornish-Fisher series."""
    return 1.96 + 2.37 / freedom + 2.82 / freedom**2 + 2.56 / freedom**3
