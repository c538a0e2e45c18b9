"""Workouts, with those that arrived more than once counted once."""

from dataclasses import dataclass

import polars as pl

from sources.fields import WORKOUT_FIELDS
from sources.merge.columns import HR_RECOVERIES, RUNS, sum_known
from sources.merge.order import rank
from sources.settings import Merge

RUN_TOTALS = {
    "run_distance_m": "distance_m",
    "run_duration_s": "duration_s",
    "run_vigorous_min": "vigorous_min",
}
_CLOSE_START_S = 5 * 60
# In one list, the share of the longer that the shorter must last: seconds apart, and minutes apart.
_SAME_START_S, _LEAST_SHARE, _LEAST_SHARE_LATER = 60, 0.5, 0.9
_ZONE_STEP_S = 15 * 60
_ZONE_SLACK_S = 60
_MAX_ZONE_SHIFT_S = 14 * 3600
_MEASURES_AGREE_WITHIN = 0.02
# Every app writes its own copy there. The copies may differ in sport and in length.
_HOLD_COPIES = ("apple_health", "health_auto_export")


@dataclass(frozen=True)
class Workouts:
    """`distinct` keeps one copy. `by_source` keeps each source's, as a `copy_of` that one."""

    by_source: pl.DataFrame
    distinct: pl.DataFrame


def deduplicate(records: pl.DataFrame, merge: Merge) -> Workouts:
    columns = ["date", "source", "feed_rank", "feed", "start", "sport", *WORKOUT_FIELDS]
    # The earlier date comes first, so that a copy dated later never changes a finished day.
    longest_first = pl.when(~pl.col("source").is_in(_HOLD_COPIES)).then(-pl.col("duration_s"))
    workouts = (
        records.select("kind", *columns)
        .filter(pl.col("kind") == "workout")
        .sort(
            "date",
            rank("run_distance_m", merge),
            *columns[1:4],
            longest_first.fill_null(0),
            *columns[4:],
        )
        .with_row_index("id")
    )
    pairs = _copies(workouts)
    own = pairs.filter(pl.col("source") == pl.col("source_other"))
    best = _best_copies(workouts, pairs)
    by_source = _fold(workouts, _best_copies(workouts, own))
    by_source = by_source.with_columns(copy_of=best.gather(by_source["kept"]))
    return Workouts(by_source, _fold(workouts, best).drop("load"))


def _copies(workouts: pl.DataFrame) -> pl.DataFrame:
    """Each workout beside every better-placed record of the same one."""
    seen = workouts.select("id", "date", "source", "feed", "start", "sport", *RUN_TOTALS.values())
    nearby = pl.concat([seen, seen.with_columns(pl.col("date") + pl.duration(days=1))])
    sport, other = pl.col("sport"), pl.col("sport_other")
    return (
        seen.join(nearby, on="date", suffix="_other")
        .filter(
            pl.col("id_other") < pl.col("id"),
            (sport == other) | (sport == "other") | (other == "other"),
        )
        .with_columns(lag_s=(pl.col("start") - pl.col("start_other")).dt.total_seconds())
        .filter(
            pl.when(_two_feeds())
            .then(_overlap() | _close_start() | _other_zone())
            .otherwise(
                (_overlap() & pl.col("source").is_in(_HOLD_COPIES))
                | _listed_twice()
                | _lost_its_seconds()
            )
        )
    )


def _two_feeds() -> pl.Expr:
    return (pl.col("source") != pl.col("source_other")) | (pl.col("feed") != pl.col("feed_other"))


def _listed_twice() -> pl.Expr:
    """Two devices, or two uploads. A short workout inside a long one may be a part of it."""
    mine, other = pl.col("duration_s"), pl.col("duration_s_other")
    share = pl.min_horizontal(mine, other) / pl.max_horizontal(mine, other)
    # intervals.icu counts both in the day's load that it states, so only true copies go there.
    least = (
        pl.when(pl.col("source") == "intervals_icu")
        .then(1 - _MEASURES_AGREE_WITHIN)
        .when(pl.col("lag_s").abs() <= _SAME_START_S)
        .then(_LEAST_SHARE)
        .otherwise(_LEAST_SHARE_LATER)
    )
    same_sport = pl.col("sport") == pl.col("sport_other")
    return same_sport & _close_start() & _overlap() & (share > least)


def _lost_its_seconds() -> pl.Expr:
    """The same export, imported again after a spreadsheet saved it."""
    mine, other = pl.col("start"), pl.col("start_other")
    same_length = pl.col("duration_s") == pl.col("duration_s_other")
    return same_length & (mine.dt.truncate("1m") == other)


def _close_start() -> pl.Expr:
    return pl.col("lag_s").abs() <= _CLOSE_START_S


def _overlap() -> pl.Expr:
    """Over half of the shorter one."""
    lag, mine, other = pl.col("lag_s"), pl.col("duration_s"), pl.col("duration_s_other")
    shared = pl.min_horizontal(lag + mine, other) - pl.max_horizontal(lag, 0)
    return mine.is_not_null() & other.is_not_null() & (shared > pl.min_horizontal(mine, other) / 2)


def _other_zone() -> pl.Expr:
    def agree(name: str) -> pl.Expr:
        mine = pl.col(name)
        return (mine > 0) & (
            (mine - pl.col(f"{name}_other")).abs() <= mine * _MEASURES_AGREE_WITHIN
        )

    lag = pl.col("lag_s").abs()
    whole_zones = (lag + _ZONE_SLACK_S) % _ZONE_STEP_S <= 2 * _ZONE_SLACK_S
    return whole_zones & (lag <= _MAX_ZONE_SHIFT_S) & agree("duration_s") & agree("distance_m")


def _best_copies(workouts: pl.DataFrame, pairs: pl.DataFrame) -> pl.Series:
    """For each record, the id of the one that is `kept` in its place."""
    best = pairs.group_by("id").agg(kept=pl.col("id_other").min())
    kept = workouts.join(best, on="id", how="left", maintain_order="left").select(
        pl.coalesce("kept", "id")
    )["kept"]
    while not (further := kept.gather(kept)).equals(kept):  # a copy of a copy
        kept = further
    return kept


def _fold(workouts: pl.DataFrame, kept: pl.Series) -> pl.DataFrame:
    """Keep the best copy, and fill its blanks from the others of its date."""
    return (
        workouts.with_columns(kept, sport=pl.when(pl.col("sport") != "other").then("sport"))
        .filter(pl.col("date") == pl.col("date").gather("kept"))
        .group_by("kept", maintain_order=True)
        .agg(pl.col("date", "source", "start", "sport", *WORKOUT_FIELDS).first(ignore_nulls=True))
        .with_columns(pl.col("sport").fill_null("other"))
    )


def is_stub() -> pl.Expr:
    """A workout of which nothing is known but its start."""
    return pl.all_horizontal(pl.col(*WORKOUT_FIELDS.keys() - {"load"}).is_null())


def run_totals(distinct: pl.DataFrame, covered: pl.DataFrame, merge: Merge) -> pl.DataFrame:
    """A row for each day on which the running is known, under its best-placed source."""
    run = pl.col("sport") == "run"
    maybe_run = run | ((pl.col("sport") == "other") & is_stub())
    ran = (
        distinct.filter(run)
        .group_by("date")
        .agg(
            pl.col("source").first(),
            *(sum_known(pl.col(part)).alias(total) for total, part in RUN_TOTALS.items()),
            pl.len().cast(pl.Int64).alias(RUNS),
        )
    )
    rested = (
        covered.join(distinct.filter(maybe_run), on="date", how="anti")
        .sort(rank("run_distance_m", merge), "source")
        .unique("date", keep="first")
        .with_columns(**dict.fromkeys(RUN_TOTALS, 0.0), **{RUNS: pl.lit(0, pl.Int64)})
    )
    return pl.concat([ran, rested])


def hr_recoveries(distinct: pl.DataFrame) -> pl.DataFrame:
    return (
        distinct.select("date", "start", "hr_recovery_bpm")
        .drop_nulls()
        .sort("start", "hr_recovery_bpm")
        .group_by("date")
        .agg(pl.col("hr_recovery_bpm").alias(HR_RECOVERIES))
    )
