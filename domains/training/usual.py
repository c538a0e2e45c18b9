"""What a session usually takes and costs this person. Each share is a product default."""

import polars as pl

_RECENT = "120d"
_MIN_WORKOUTS = 3
# A workout does not say how hard it was meant to be. So an intensity stands for a quantile of the
# person's lengths, and for one of their loads a minute.
_QUANTILES = {
    "easy": (0.35, 0.25),
    "moderate": (0.5, 0.6),
    "hard": (0.6, 0.85),
    "long": (0.9, 0.4),
    "race": (0.75, 0.95),
}
# Where no length is known, a load is taken for that of an hour.
UNTIMED_MINUTES = 60


def with_history(
    sessions: pl.DataFrame, workouts: pl.DataFrame, clean: pl.DataFrame
) -> pl.DataFrame:
    """Adds what `usual_minutes` and `usual_rate` read, from the days before each session.

    Lengths come from the sport's own workouts. Loads a minute come from those too, else from the
    workouts of any sport, else from whole days. The sessions must be in the order of their dates.
    """
    timed = workouts.lazy().filter(pl.col("duration_s") > 0)
    timed = timed.select(
        "date",
        "sport",
        minutes=pl.col("duration_s") / 60,
        rate=pl.col("load") * 60 / pl.col("duration_s"),
    )
    days = clean.lazy().select("date", rate=pl.col("training_load") / UNTIMED_MINUTES)
    own = _recent(timed, "sport", _minutes="minutes", _own_rates="rate")
    found = (
        sessions.lazy()
        .join_asof(own, on="date", by="sport", allow_exact_matches=False, check_sortedness=False)
        .join_asof(_recent(timed, None, _any_rates="rate"), on="date", allow_exact_matches=False)
        .join_asof(
            _recent(days.filter(pl.col("rate") > 0), None, _day_rates="rate"),
            on="date",
            allow_exact_matches=False,
        )
    )
    rates = ("_own_rates", "_any_rates", "_day_rates")
    return found.with_columns(_rates=pl.coalesce(rates)).drop(rates).collect()


def usual_minutes(intensity: pl.Expr) -> pl.Expr:
    return ((_quantile("_minutes", intensity, 0) / 5).round().clip(1) * 5).cast(pl.Int64)


def usual_rate(intensity: pl.Expr) -> pl.Expr:
    """The load of a minute."""
    return _quantile("_rates", intensity, 1)


def _quantile(column: str, intensity: pl.Expr, place: int) -> pl.Expr:
    shares = {name: pair[place] for name, pair in _QUANTILES.items()}
    share = intensity.replace_strict(shares, default=0.5, return_dtype=pl.Float64)
    values = pl.col(column)
    nearest = ((values.list.len() - 1) * share + 0.5).floor().cast(pl.Int64)
    return values.list.get(nearest, null_on_oob=True)


def _recent(rows: pl.LazyFrame, by: str | None, **lists: str) -> pl.LazyFrame:
    """For each day that has a row: the sorted values of the 120 days to it, if there are enough."""
    windows = rows.sort("date").rolling("date", period=_RECENT, group_by=by)
    return (
        windows.agg(**{name: pl.col(column).drop_nulls().sort() for name, column in lists.items()})
        .with_columns(pl.when(pl.col(n).list.len() >= _MIN_WORKOUTS).then(n) for n in lists)
        .sort("date")
    )
