"""Each lift's records and trend, and each muscle's sets, from the `sets` table."""

from dataclasses import dataclass
from datetime import date, timedelta

import polars as pl

from domains.lifting.history import histories
from domains.lifting.model import Lift
from domains.lifting.progress import TREND_DAYS, Trend, is_stalled, top_sets, trend
from domains.lifting.settings import LiftingSettings
from domains.lifting.step import next_lift
from health_assets.base import clock
from health_assets.store import tables
from health_assets.store.database import Store
from sources.catalogue import MUSCLE_GROUPS
from sources.merge.lifts import sets_for
from sources.merge.sets import WORKING

_USUAL_WEEKS = 8
# After a longer silence, the export is more likely old than the lifting given up.
_LOG_LAPSES = timedelta(28)
_TOP_SET = ("date", "weight_kg", "reps", "e1rm_kg", "assistance_kg")
_E1RM, _DATE = pl.col("e1rm_kg"), pl.col("date")


@dataclass(frozen=True)
class TopSet:
    """A day's best set of a lift: by Epley's formula at any number of reps."""

    date: date
    weight_kg: float | None
    reps: int
    e1rm_kg: float | None
    assistance_kg: float | None


@dataclass(frozen=True)
class Progress:
    """`trend` is of the 12 weeks to the lift's last session. None with too few, or if long past.

    `best` is the best set at any number of reps, and so may not be that of `best_e1rm_kg`.
    """

    exercise: str
    lift: str
    muscle: str | None
    sessions: int
    best_e1rm_kg: float | None
    best_date: date | None
    best: TopSet
    last: TopSet
    trend: Trend | None
    stalled: bool
    next: Lift


@dataclass(frozen=True)
class Muscle:
    """`usual_sets_7d` is the mean week of up to 8 before this one."""

    group: str
    sets_7d: float
    usual_sets_7d: float | None
    last_trained: date | None


@dataclass(frozen=True)
class Questioned:
    date: date
    exercise: str
    weight_kg: float
    reps: int | None


def working_sets(store: Store, last: date) -> pl.DataFrame:
    return tables.read(store, "sets", last=last).filter(WORKING)


def logged_span(store: Store) -> tuple[date, date]:
    """The days on which no set means no lifting, since the person was keeping a log."""
    (log,) = store.rows(
        "SELECT min(date) AS first, max(date) AS last FROM clean WHERE strength_volume_kg >= 0"
    )
    if not log["first"]:
        return date.max, date.min
    today = clock.today(store.home)
    return log["first"], today - timedelta(1) if today - log["last"] <= _LOG_LAPSES else log["last"]


def lifts(sets: pl.DataFrame, day: date, settings: LiftingSettings) -> list[Progress]:
    """From `scored` sets, with the next step for `day`. Those trained most lately come first."""
    lately = (_DATE.max() - _DATE).dt.total_days() < TREND_DAYS
    top = pl.struct(_TOP_SET)
    rated = sets.group_by("lift").agg(
        best_kg=_E1RM.max(), best_date=_DATE.filter(_E1RM.max() == _E1RM).first()
    )
    ranked = (
        top_sets(sets)
        .with_columns(lately=lately)
        .group_by("lift")
        .agg(
            pl.col("exercise").mode().sort().first(),
            pl.col("muscle").last(),
            sessions=pl.len(),
            lately=pl.col("lately").sum(),
            best=top.get(pl.col("score").arg_max()),
            last=top.last(),
        )
        .join(rated, on="lift")
        .sort("lately", "sessions", "exercise", descending=[True, True, False])
    )
    own = histories(sets)
    return [
        Progress(
            *(name, lift, muscle, sessions, best_kg, best_date, TopSet(**best), TopSet(**last)),
            trend=trend(own[lift].scores) if recent else None,
            stalled=bool(recent) and is_stalled(own[lift].scores),
            next=next_lift(own[lift], day, settings),
        )
        for lift, name, muscle, sessions, recent, best, last, best_kg, best_date in ranked.rows()
    ]


def records(sets: pl.DataFrame) -> list[TopSet]:
    """Each of one lift's `scored` sets that beat all before it, in score or in estimated 1RM."""
    found = (
        top_sets(sets, by).filter(pl.col(by).cum_max().shift().fill_null(0) < pl.col(by))
        for by in ("e1rm_kg", "score")
    )
    return listed(pl.concat(found).unique(_TOP_SET).sort("date", "score"))


def listed(tops: pl.DataFrame) -> list[TopSet]:
    return [TopSet(*row) for row in tops.select(_TOP_SET).rows()]


def muscles(sets: pl.DataFrame, day: date) -> list[Muscle]:
    """The week is the 7 days that end on `day`."""
    if sets.is_empty():
        return []
    age = (day - _DATE).dt.total_days()
    weeks = min(_USUAL_WEEKS, ((day - sets["date"][0]).days + 1) // 7 - 1)
    recent = sets.filter(age < 7 * (max(weeks, 0) + 1))
    week, before = (
        recent.filter(days).select(sets_for(group).sum().alias(group) for group in MUSCLE_GROUPS)
        for days in (age < 7, age >= 7)
    )
    trained = dict(sets.group_by("muscle").agg(_DATE.max()).rows())
    return [
        Muscle(
            group,
            week[group].item(),
            round(before[group].item() / weeks, 1) if weeks > 0 else None,
            trained.get(group),
        )
        for group in MUSCLE_GROUPS
    ]


def questioned(sets: pl.DataFrame) -> list[Questioned]:
    rows = sets.filter("questioned").select("date", "exercise", "weight_kg", "reps")
    return [Questioned(*row) for row in rows.unique(maintain_order=True).rows()]
