"""A day's sets, with a lift that was logged in two places counted once."""

import polars as pl

from sources.catalogue import Catalogue
from sources.merge.columns import GROUP_VOLUMES, GYM_SESSIONS, UNMATCHED_LIFTS
from sources.merge.order import rank
from sources.settings import Merge

VOLUME = "strength_volume_kg"
# A watch guesses the lift from the wrist, so its names cannot be matched with a logbook's.
_WATCH = pl.col("source") == "garmin"


def lift_totals(records: pl.DataFrame, catalogue: Catalogue, merge: Merge) -> pl.DataFrame:
    """A row for each day with sets, under its best-placed source."""
    volume = pl.col("volume")
    return (
        _counted_once(_lifts(records, catalogue), merge)
        .with_columns(
            pl.col("sessions").list.len().cast(pl.Int64),
            *(
                (volume * pl.col("group").eq_missing(group)).alias(column)
                for group, column in GROUP_VOLUMES.items()
            ),
        )
        .group_by("date")
        .agg(
            pl.col("source").first(),
            volume.sum().round(6).alias(VOLUME),
            pl.col(GROUP_VOLUMES.values()).sum().round(6),
            pl.col("sessions").max().alias(GYM_SESSIONS),
            pl.col("unmatched").sum().cast(pl.Int64).alias(UNMATCHED_LIFTS),
        )
    )


def _lifts(records: pl.DataFrame, catalogue: Catalogue) -> pl.DataFrame:
    """A row for each lift of each feed's day, with all the sessions of that feed's day."""
    log = ["date", "source", "feed_rank", "feed"]
    sets = records.select(
        *log, "kind", "session", "exercise", "lifted_kg", "reps", "warmup"
    ).filter(pl.col("kind") == "set")
    working_reps = pl.col("reps") * ~pl.col("warmup").fill_null(False)
    lifts = (
        sets.join(_matches(sets["exercise"], catalogue), on="exercise", how="left")
        .with_columns(reps=working_reps, volume=pl.col("lifted_kg") * working_reps)
        .group_by(*log, "lift", "group")
        .agg(pl.col("volume").sum().round(6), pl.col("reps").sum())
        .with_columns(unmatched=pl.col("lift").is_not_null() & pl.col("group").is_null())
    )
    return lifts.join(sets.group_by(log).agg(sessions=pl.col("session").unique()), on=log)


def _matches(names: pl.Series, catalogue: Catalogue) -> pl.DataFrame:
    rows = [
        (name, found.exercise_id, found.primary_muscle_group)
        if (found := catalogue.match(name))
        else (name, " ".join(name.casefold().split()), None)
        for name in names.drop_nulls().unique()
    ]
    schema = dict.fromkeys(("exercise", "lift", "group"), pl.String)
    return pl.DataFrame(rows, schema=schema, orient="row")


def _counted_once(lifts: pl.DataFrame, merge: Merge) -> pl.DataFrame:
    """The same lift has the same name, or under another name the same volume and reps."""
    if VOLUME not in merge.fields:
        lifts = lifts.filter(~_WATCH | ~(~_WATCH & (pl.col("volume") > 0)).any().over("date"))
    place = pl.col("place")
    return (
        lifts.sort("date", rank(VOLUME, merge), "source", "feed_rank", "feed", "lift")
        .with_columns(place=pl.struct("date", "source", "feed").rle_id())
        .filter(
            place == place.min().over("date", "lift"),
            (place == place.min().over("date", "volume", "reps")) | (pl.col("volume") == 0),
        )
    )
