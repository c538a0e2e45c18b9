"""What was done: each workout once, whichever sources list it."""

import polars as pl

from sources.fields import VENDOR_THRESHOLDS
from sources.merge.columns import GYM_SESSIONS, RUNS, source_of
from sources.merge.workouts import deduplicate
from sources.settings import Merge

_COLUMNS = (
    *("date", "start", "sport", "duration_s", "distance_m", "load", "load_is_estimated"),
    *("average_hr", "vigorous_min", "source"),
    *("max_hr", "average_power_w", "elevation_gain_m", "indoor", *VENDOR_THRESHOLDS),
)


def workouts(records: pl.DataFrame, clean: pl.DataFrame, merge: Merge) -> pl.DataFrame:
    """Oldest first. A run or a gym session that only a day's totals show is a row with no start."""
    found = deduplicate(records, merge)
    listed = found.distinct.join(found.by_source.select("kept", "load"), on="kept", how="left")
    stated = _from_totals(clean).join(listed, on=["date", "sport"], how="anti")
    own, seconds = pl.col("load"), pl.col("duration_s")
    # One with no load of its own gets its part, by time, of what the others leave of the day's.
    left = (pl.col("training_load") - own.sum().over("date")).round(1)
    part = seconds / pl.when(own.is_null()).then(seconds).sum().over("date")
    estimate = pl.when(own.is_null() & (left > 0) & (seconds > 0)).then((left * part).round(1))
    return (
        pl.concat([listed, stated], how="diagonal")
        .join(clean.select("date", "training_load"), on="date")
        .with_columns(load=pl.coalesce(own, estimate), load_is_estimated=estimate.is_not_null())
        .join(_gym_time(records), on=["date", "source", "sport"], how="left")
        .with_columns(duration_s=pl.coalesce(seconds, "gym_s"))
        .sort("date", "start", "sport", "source", nulls_last=True)
        .select(_COLUMNS)
    )


def _gym_time(records: pl.DataFrame) -> pl.DataFrame:
    """A lifting log's sets each carry the length of their session."""
    return (
        records.select("kind", "date", "source", "session", "duration_s")
        .filter(pl.col("kind") == "set", pl.col("duration_s") > 0)
        .unique(["date", "source", "session"], keep="first")
        .group_by("date", "source")
        .agg(gym_s=pl.sum("duration_s"), sport=pl.lit("strength"))
    )


def _from_totals(clean: pl.DataFrame) -> pl.DataFrame:
    runs = clean.filter(pl.col(RUNS) > 0).select(
        "date",
        sport=pl.lit("run"),
        source=pl.coalesce(source_of("run_distance_m"), source_of("run_duration_s")),
        duration_s="run_duration_s",
        distance_m="run_distance_m",
        vigorous_min="run_vigorous_min",
    )
    lifting = clean.filter(pl.col(GYM_SESSIONS) > 0).select(
        "date", sport=pl.lit("strength"), source=source_of("strength_volume_kg")
    )
    return pl.concat([runs, lifting], how="diagonal")
