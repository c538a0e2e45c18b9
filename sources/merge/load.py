"""Daily training load. Every workout counts once on each scale, and one scale leads the windows.

A scale is a source's own load, or our TRIMP. It runs from the day on which that source began.
"""

from dataclasses import dataclass

import polars as pl

from sources.feeds import DAILY_CSV, TYPED
from sources.merge.columns import sum_known
from sources.merge.order import giver, rank
from sources.merge.series import series_of
from sources.merge.trimp import trimp
from sources.merge.workouts import Workouts, is_stub
from sources.settings import Merge, Profile

LOAD = "training_load"
_MEASURES_WITHIN_DAYS = 28
_JUDGED_OVER_DAYS = 56
# A minute of these is taken to be like a minute of the person's other training.
_STEADY_SPORTS = ("run", "ride", "swim", "row")
_SCALE, _DAY = ["source", "scale"], ["date", "source"]
_IS_OWN = pl.col("scale") == "own"
_STATED, _VALUE = pl.col("stated"), pl.col("value")


@dataclass(frozen=True)
class Loads:
    evidence: pl.DataFrame
    series: pl.DataFrame


def loads(
    days: pl.DataFrame,
    workouts: Workouts,
    covered: pl.DataFrame,
    resting: pl.DataFrame,
    profile: Profile,
    merge: Merge,
) -> Loads:
    """`resting` has each date's `baseline` of resting heart rate."""
    grid = _grid(days, workouts.by_source, covered)
    done = (
        workouts.distinct.join(resting, on="date", how="left")
        .sort("date", "start", "kept")
        .select("date", "kept", "sport", minutes=pl.col("duration_s") / 60, trimp=trimp(profile))
        .with_row_index("order")
    )
    worked = _worked(grid, done, workouts.by_source)
    totals = _with_rest_days(_with_others_totals(grid.join(worked, ["date", *_SCALE], "left")))
    evidence = _evidence(totals, merge)
    return Loads(evidence, _series(totals, evidence, merge))


def _grid(days: pl.DataFrame, copies: pl.DataFrame, covered: pl.DataFrame) -> pl.DataFrame:
    """A row for each scale and date. A source is `present` on the days that it speaks for."""
    stated = days.select(*_DAY, stated=LOAD).drop_nulls()
    listed = copies.group_by(_DAY).agg(
        lists=True,
        has_own=pl.col("load").count() > 0,
        has_hr=(pl.col("average_hr") * pl.col("duration_s")).count() > 0,
        stub=(is_stub() & pl.col("load").is_null()).any(),
    )
    present = pl.concat([covered, stated.select(_DAY), listed.select(_DAY)]).unique()
    own = _STATED.is_not_null() | pl.col("has_own")
    measured_on = pl.when("measured").then("date")
    return (
        present.select(pl.col("date").unique())
        .join(present.group_by("source").agg(began=pl.min("date")), how="cross")
        .filter(pl.col("date") >= pl.col("began"))
        .join(present.with_columns(present=True), on=_DAY, how="left")
        .join(stated, on=_DAY, how="left")
        .join(listed, on=_DAY, how="left")
        .with_columns(pl.col("present", "lists", "has_own", "has_hr", "stub").fill_null(False))
        .join(pl.DataFrame({"scale": ["own", "trimp"]}), how="cross")
        .sort(*_SCALE, "date")
        .with_columns(
            # An aggregator states 0 for a day whose only workout it may not show.
            stated=pl.when((_STATED > 0) | ~pl.col("stub")).then(_STATED),
            measured=pl.when(_IS_OWN).then(own).otherwise("has_hr"),
        )
        .with_columns(unused_days=_days_since(measured_on.forward_fill().over(_SCALE)))
    )


def _days_since(day: pl.Expr) -> pl.Expr:
    return (pl.col("date") - day).dt.total_days()


def _median_so_far(value: pl.Expr, rows: pl.DataFrame, *peers: str) -> pl.Expr:
    finite = pl.when(value.is_finite()).then(value)
    return finite.rolling_median(rows.height + 1, min_samples=1).over(*_SCALE, *peers)


def _worked(grid: pl.DataFrame, done: pl.DataFrame, copies: pl.DataFrame) -> pl.DataFrame:
    """Each day's workouts on each scale, less those that the source's stated total holds."""
    copies = copies.select(*_DAY, "load", kept="copy_of").unique(["kept", *_DAY], keep="first")
    anothers = copies.drop_nulls().sort("source").unique(["date", "kept"], keep="first")
    rows = (
        grid.join(done, on="date")
        .join(copies.with_columns(listed=True), on=["kept", *_DAY], how="left")
        .join(anothers.select("date", "kept", anothers="load"), on=["date", "kept"], how="left")
        .sort("order")
        .with_columns(measure=pl.when(_IS_OWN).then("load").otherwise("trimp"))
    )
    measure, minutes, hr_load = pl.col("measure"), pl.col("minutes"), pl.col("trimp")
    unlisted = pl.col("listed").is_null()
    load = pl.coalesce(
        measure,
        hr_load * _median_so_far(measure / hr_load, rows),
        minutes * _median_so_far(measure / minutes, rows, "sport"),
        pl.when(unlisted, pl.col("sport").is_in(_STEADY_SPORTS)).then(
            minutes * _median_so_far(measure / minutes, rows)
        ),
        pl.when(unlisted, _takes_face_value()).then(pl.coalesce("anothers", hr_load)),
    )
    # A total that comes with no list of workouts, or that the person gave, is the whole day's.
    is_whole = pl.col("source").is_in([TYPED, DAILY_CSV]) | (~pl.col("lists") & (_STATED > 0))
    is_stated = _IS_OWN & _STATED.is_not_null() & (~unlisted | is_whole)
    return (
        rows.with_columns(worked=pl.when(~is_stated).then(load))
        .group_by("date", *_SCALE)
        .agg(sum_known(pl.col("worked")))
    )


def _takes_face_value() -> pl.Expr:
    """With nothing to convert by, a scale still in use takes another's load as it stands."""
    return pl.col("present") & pl.col("unused_days").is_not_null()


def _with_others_totals(grid: pl.DataFrame) -> pl.DataFrame:
    """Adds `value`. A total that only another source states is converted by the days both gave."""
    parts = (pl.when(_IS_OWN).then(_STATED), pl.col("worked").round(2))
    value = pl.when(pl.coalesce(parts).is_not_null()).then(pl.sum_horizontal(parts))
    grid = grid.with_columns(value=value)
    others = grid.filter(_IS_OWN, _STATED > 0, pl.col("source") != TYPED)
    pairs = grid.join(others.select("date", other="source", theirs="stated"), on="date")
    pairs = pairs.filter(pl.col("other") != pl.col("source")).sort("date", "other")
    rate = _median_so_far(pl.when(_VALUE > 0).then(_VALUE / pl.col("theirs")), pairs, "other")
    converted = pl.col("theirs") * rate.fill_null(pl.when(_takes_face_value()).then(1))
    lent = (
        pairs.with_columns(lent=converted.round(2))
        .group_by("date", *_SCALE)
        .agg(pl.col("lent").first(ignore_nulls=True))
    )
    by_hand = _STATED.is_not_null() & pl.col("source").is_in([TYPED, DAILY_CSV])
    saw_nothing = (_VALUE.fill_null(0) == 0) & ~pl.col("lists") & ~by_hand
    return (
        grid.join(lent, on=["date", *_SCALE], how="left")
        .with_columns(value=pl.coalesce(pl.when(saw_nothing).then("lent"), _VALUE))
        .sort(*_SCALE, "date")
    )


def _with_rest_days(grid: pl.DataFrame) -> pl.DataFrame:
    """Rest is 0, unless the last workout is known only on another scale.

    A series of rest days without their workouts would make the next workout a spike.
    """
    present, active = pl.col("present"), pl.col("active")
    trained = (_VALUE > 0).any().over("date")
    in_use = pl.when(trained).then(_VALUE.is_not_null() | (present & ~active))
    # A ring that lists only walks, with no measure, cannot say that there was no training.
    trusted = pl.col("unused_days").is_not_null() | ~pl.col("lists").cum_max().over(_SCALE)
    watched = pl.col("watches").any().over("date")
    rested = ~active & (present | (watched & ~active.any().over("date")))
    return (
        grid.with_columns(active=pl.col("lists") | (_STATED > 0).fill_null(False))
        .with_columns(watches=present & trusted)
        .with_columns(in_use=in_use, rested=rested)
        .with_columns(pl.col("in_use").forward_fill().over(_SCALE).fill_null(True))
        .with_columns(value=_VALUE.fill_null(pl.when("rested", "in_use").then(0.0)))
    )


def _evidence(totals: pl.DataFrame, merge: Merge) -> pl.DataFrame:
    """The first source in the order gives the day's load, on the scale that it last measured in."""
    unused, active = pl.col("unused_days"), pl.col("active")
    # A source that only lists workouts, with no load or heart rate, yields to one that measures.
    yields = (unused >= _MEASURES_WITHIN_DAYS).fill_null(True)
    # One source's empty day does not deny another's workout.
    denied = ~active & _STATED.is_null() & active.any().over("date")
    return (
        totals.filter("present")
        .sort(unused, "scale", nulls_last=True)
        .unique(_DAY, keep="first")
        .filter(~denied, _VALUE.is_not_null())
        .sort(yields, rank(LOAD, merge), "source")
        .unique("date", keep="first")
        .select("date", _VALUE.alias(LOAD), pl.col("source").alias(giver(LOAD)))
    )


def _series(totals: pl.DataFrame, evidence: pl.DataFrame, merge: Merge) -> pl.DataFrame:
    """The first scale in the order leads, of those that are established.

    That takes four weeks, and measuring half as many days lately as the scale that measured most.
    So a few rows from a second source never take over the windows.
    """
    is_typed, count = pl.col("source") == TYPED, pl.col("count")
    measured = pl.col("measured") & pl.col("active") & ~is_typed
    chosen = pl.col("source").is_in(merge.fields.get(LOAD, []))
    age = _days_since(pl.when("measured").then("date").min().over(_SCALE))
    order = (
        ~is_typed,
        pl.col("unused_days").clip(_JUDGED_OVER_DAYS),
        ~(chosen | (age >= _MEASURES_WITHIN_DAYS).fill_null(False)),
        ~(chosen | (2 * count >= count.max().over("date"))),
        rank(LOAD, merge),
    )
    lately = measured.cast(pl.Int64).rolling_sum_by("date", f"{_JUDGED_OVER_DAYS}d")
    giving = pl.col(giver(LOAD))
    offers = (
        totals.with_columns(count=lately.over(_SCALE))
        .sort(*order, *_SCALE, nulls_last=True)
        .with_row_index("place")
        .join(evidence, on="date", how="left")
        .filter(_VALUE.is_not_null(), ~is_typed | (_IS_OWN & (giving == TYPED)))
        .select(
            *_DAY,
            "value",
            field=pl.lit(LOAD),
            key=pl.concat_str(_SCALE, separator=":"),
            rank=pl.when(giving.is_not_null()).then("place"),
        )
    )
    return series_of(offers)
