"""Daily training load, kept apart by source and by scale: the vendor's own, or our TRIMP."""

from dataclasses import dataclass

import polars as pl

from sources.merge.columns import sum_known
from sources.merge.order import giver, rank
from sources.merge.series import series_of
from sources.merge.workouts import is_stub
from sources.settings import Merge, Profile

LOAD = "training_load"
_ASSUMED_RESTING_HR = 60
# Banister 1991: minutes * x * factor * e^(exponent * x), x being the share of heart-rate reserve.
_TRIMP_CONSTANTS = {"male": (0.64, 1.92), "female": (0.86, 1.67)}
_MEASURES_WITHIN_DAYS = 28
_SCALES = {"own": "trimp", "trimp": "own"}
_DAY = ["date", "source"]


@dataclass(frozen=True)
class Loads:
    evidence: pl.DataFrame
    series: pl.DataFrame


def workout_loads(workouts: pl.DataFrame, resting: pl.DataFrame, profile: Profile) -> pl.DataFrame:
    """Each source's day of workouts on both scales. `resting` has each date's `baseline`."""
    minutes = pl.col("duration_s") / 60

    def or_usual(load: str, *peers: str) -> pl.Expr:
        rate = pl.when(minutes > 0).then(pl.col(load) / minutes)
        so_far = rate.rolling_median(workouts.height + 1, min_samples=1).over(peers)
        return pl.coalesce(load, minutes * so_far)

    return (
        workouts.join(resting, on="date", how="left")
        .sort("start", "kept")
        .with_columns(from_hr=minutes * _trimp_per_minute(profile))
        .with_columns(
            own=or_usual("load", "source", "sport"),
            trimp=or_usual("from_hr", "sport"),
            stub=is_stub() & pl.col("load").is_null(),
        )
        .group_by(_DAY)
        .agg(
            sum_known(pl.col("own")),
            sum_known(pl.col("trimp")).round(2),
            has_own=pl.col("load").count() > 0,
            has_hr=pl.col("from_hr").count() > 0,
            stub=pl.col("stub").any(),
        )
    )


def _trimp_per_minute(profile: Profile) -> pl.Expr:
    factor, exponent = _TRIMP_CONSTANTS[profile.sex or "male"]
    resting = pl.col("baseline").fill_null(_ASSUMED_RESTING_HR)
    reserve = profile.max_hr - resting
    share = pl.when(reserve > 0).then((pl.col("average_hr") - resting) / reserve).clip(0, 1)
    return share * factor * (share * exponent).exp()


def daily_loads(
    days: pl.DataFrame, worked: pl.DataFrame, covered: pl.DataFrame, merge: Merge
) -> Loads:
    stated = days.select(*_DAY, stated=LOAD).drop_nulls()
    loads = _on_both_scales(
        pl.concat([covered, stated.select(_DAY), worked.select(_DAY)])
        .unique()
        .join(stated, on=_DAY, how="left")
        .join(worked, on=_DAY, how="left")
        .sort("source", "date")
    )
    # A source that only lists workouts, with no load or heart rate, yields to one that measures.
    loads = loads.sort("date", ~pl.col("measures"), rank(LOAD, merge), "source").with_row_index()
    # One source's empty day does not deny another's workout.
    denied = pl.col("idle") & pl.col("active").any().over("date")
    evidence = (
        loads.filter(~denied, pl.col("value").is_not_null())
        .unique("date", keep="first")
        .select("date", pl.col("value").alias(LOAD), pl.col("source").alias(giver(LOAD)))
    )
    may_lead = pl.col("date").is_in(evidence["date"].implode())
    offers = pl.concat(
        loads.select(
            *_DAY,
            field=pl.lit(LOAD),
            key=pl.col("source") + f":{scale}",
            value=scale,
            rank=pl.when(may_lead & (pl.col("scale") == scale)).then("index"),
        )
        for scale in _SCALES
    )
    return Loads(evidence, series_of(offers.drop_nulls("value")))


def _on_both_scales(days: pl.DataFrame) -> pl.DataFrame:
    """`value` is on the scale that the source last measured in."""
    stated, worked = pl.col("stated"), pl.col("stub").is_not_null()
    # An aggregator states 0 for a day whose only workout it may not show.
    hidden = ((stated == 0) & pl.col("stub")).fill_null(False)
    scale = (
        pl.when(stated.is_not_null() | pl.col("has_own"))
        .then(pl.lit("own"))
        .when("has_hr")
        .then(pl.lit("trimp"))
    )
    measured_on = pl.when(scale.is_not_null()).then("date").forward_fill().over("source")
    return (
        days.with_columns(
            own=pl.when(~hidden).then(pl.coalesce(stated, "own")),
            active=worked | (stated > 0).fill_null(False),
            idle=~worked & stated.is_null(),
            scale=scale.forward_fill().over("source").fill_null("trimp"),
            measures=(pl.col("date") - measured_on).dt.total_days() < _MEASURES_WITHIN_DAYS,
        )
        .with_columns(
            pl.col("measures").fill_null(False),
            *(_with_rest_days(name, other) for name, other in _SCALES.items()),
        )
        .with_columns(value=pl.when(pl.col("scale") == "own").then("own").otherwise("trimp"))
    )


def _with_rest_days(scale: str, other: str) -> pl.Expr:
    """Rest is 0, unless the last workout is known only on the other scale.

    A series of rest days without their workouts would make the next workout a spike.
    """
    value, active = pl.col(scale), pl.col("active")
    either = value.is_not_null() | pl.col(other).is_not_null()
    in_use = pl.when(active & either).then(value.is_not_null()).forward_fill().over("source")
    return pl.coalesce(value, pl.when(~active & in_use.fill_null(True)).then(0.0))
