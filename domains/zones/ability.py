"""What a person could hold in a race today, from their workouts. A row for each day."""

from math import log

import polars as pl

from domains.steps.zones import MARATHON_M, RACES
from domains.zone_settings import ZoneSettings
from sources import rolling

# Riegel: time grows as distance to this power. Every run is first made into a 10 km by it.
RIEGEL, BASE_M = 1.06, 10_000.0
RECENT_DAYS, RUNS_NEEDED = 56, 6
_YEAR_DAYS = 365
# An effort counts for less each day, and for much less once two weeks pass with no workout.
_FADE, _IDLE_FADE, _IDLE_DAYS = 0.0002, 0.002, 14
# Oxygen use rises in step with heart rate from this share of the maximum, and speed as its power.
_IDLE_HR_SHARE, _SPEED_EXPONENT = 0.37, 0.8
# A workout this much better or worse than the others is a faulty GPS, strap or meter.
_FAULT = 1.25
_SHORTEST_RUN_M, _SHORTEST_RIDE_S, _STEEPEST_CLIMB = 2000, 1200, 0.025
_FASTEST_M_S, _MOST_WATTS = 6.4, 520
# On this weekly distance, Riegel's formula holds for the marathon too.
_AMPLE_WEEK_M = 120_000


def slowing(distance_m: pl.Expr, settings: ZoneSettings) -> pl.Expr:
    """Time over Riegel's. It is slight up to the half marathon (Vickers and Vertosick 2016)."""
    along = ((distance_m / BASE_M).log() / log(MARATHON_M / BASE_M)).clip(0, 1)
    lacking = (1 - pl.col("weekly_run_m") / _AMPLE_WEEK_M).clip(0, 1)
    return 1 + settings.marathon_slowing * along**2 * lacking


def running(days: pl.DataFrame, runs: pl.DataFrame, settings: ZoneSettings) -> pl.DataFrame:
    """`days` has `max_hr_now`. Race N is predicted from `level_N`, a speed over 10 km.

    They differ because a long run proves endurance, which says nothing of a shorter race.
    """
    metres, speed = pl.col("distance_m"), pl.col("distance_m") / pl.col("duration_s")
    runs = runs.filter(metres > 0, pl.col("duration_s") > 0, speed <= _FASTEST_M_S)
    is_level = (pl.col("elevation_gain_m") / metres).fill_null(0) <= _STEEPEST_CLIMB
    outdoors = runs.filter(~pl.col("indoor").fill_null(False), is_level, metres >= _SHORTEST_RUN_M)
    efforts = _sound(
        days,
        outdoors.join(days, on="date").with_columns(
            effort=speed * (metres / BASE_M) ** (RIEGEL - 1),
            implied=speed * _headroom(settings, pl.col("average_hr")) ** _SPEED_EXPONENT,
            per_beat=speed * 60 / pl.col("average_hr"),
            speed=speed,
        ),
    )
    totals = runs.group_by("date").agg(count=pl.len(), metres=metres.sum())
    days = _with(days, totals).select(
        "date",
        fade=_faded(),
        recent_runs=rolling.total(pl.col("count").fill_null(0), RECENT_DAYS).cast(pl.Int64),
        weekly_run_m=(rolling.total(pl.col("metres").fill_null(0), RECENT_DAYS) / 8).round(),
    )
    proven = {
        f"level_{place}": pl.col("effort") * slowing(metres.clip(upper_bound=race), settings)
        for place, race in enumerate(RACES)
    }
    by_day = (
        efforts.join(days, on="date")
        .group_by("date")
        .agg(
            pl.mean("implied", "per_beat", "speed"), **{name: v.max() for name, v in proven.items()}
        )
    )
    return _with(days, by_day).select(
        "recent_runs",
        "weekly_run_m",
        metres_per_beat=pl.col("per_beat").round(3),
        usual_speed=_recently("speed"),
        implied_speed=_recently("implied"),
        **{name: _ability(name) for name in proven},
    )


def riding(days: pl.DataFrame, rides: pl.DataFrame, settings: ZoneSettings) -> pl.Series:
    """The power that could be held for an hour."""
    watts, seconds = pl.col("average_power_w"), pl.col("duration_s")
    measured = rides.filter(watts <= _MOST_WATTS, seconds >= _SHORTEST_RIDE_S)
    efforts = measured.join(days, on="date").with_columns(
        effort=watts * (seconds / 3600) ** (RIEGEL - 1),
        implied=watts * _headroom(settings, pl.col("average_hr")),
    )
    by_day = _sound(days, efforts).group_by("date").agg(pl.mean("implied"), pl.max("effort"))
    counted = _with(days, rides.group_by("date").agg(count=pl.len())).with_columns(fade=_faded())
    return _with(counted, by_day).select(_ability("effort")).to_series()


def speed_at(heart_rate: pl.Expr, settings: ZoneSettings) -> pl.Expr:
    """The speed at which recent runs had this heart rate."""
    return pl.col("implied_speed") / _headroom(settings, heart_rate) ** _SPEED_EXPONENT


def _headroom(settings: ZoneSettings, heart_rate: pl.Expr) -> pl.Expr:
    """How many times harder than at this heart rate the person could go for an hour."""
    share = heart_rate / pl.col("max_hr_now")
    ratio = (settings.threshold_hr_share - _IDLE_HR_SHARE) / (share - _IDLE_HR_SHARE)
    return pl.when(share.is_between(0.55, 1)).then(ratio)


def _sound(days: pl.DataFrame, efforts: pl.DataFrame) -> pl.DataFrame:
    """Leaves out a workout that is too good for its heart rate or, with none, for the others."""
    by_day = efforts.group_by("date").agg(pl.mean("implied"), pl.max("effort"))
    before = _with(days, by_day).select(
        "date",
        usual=_recently("implied"),
        best=pl.col("effort").rolling_max(_YEAR_DAYS, min_samples=1).shift(1),
    )
    against = pl.col("implied") / pl.col("usual")
    fits_heart = against.is_between(1 / _FAULT, _FAULT)
    fits_others = pl.col("effort") <= pl.max_horizontal("best", "usual") * _FAULT
    return (
        efforts.join(before, on="date")
        .filter(pl.coalesce(against <= _FAULT, fits_others))
        .with_columns(
            pl.when(fits_heart.fill_null(True)).then(pl.col("^(implied|per_beat|speed)$"))
        )
    )


def _faded() -> pl.Expr:
    """The running total of each day's fading, as a logarithm."""
    is_idle = rolling.known(pl.col("count"), _IDLE_DAYS) == 0
    idle_days = is_idle.cum_sum()
    return idle_days * _IDLE_FADE + (pl.int_range(pl.len()) - idle_days) * _FADE


def _ability(effort: str) -> pl.Expr:
    """The year's best effort, faded; or more, if recent workouts' heart rates show more."""
    fade = pl.col("fade")
    best = ((pl.col(effort).log() + fade).rolling_max(_YEAR_DAYS, min_samples=3) - fade).exp()
    return pl.max_horizontal(best, _recently("implied"))


def _recently(name: str) -> pl.Expr:
    return pl.col(name).rolling_median(RECENT_DAYS, min_samples=3)


def _with(days: pl.DataFrame, values: pl.DataFrame) -> pl.DataFrame:
    return days.join(values, on="date", how="left", maintain_order="left")
