"""What a report measures, each as a value for every day. Null is unknown."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date
from typing import Literal

import polars as pl

from domains.lifting.progress import scored, top_sets
from domains.signals.days import Days
from domains.signals.energy import trusted_weights
from domains.signals.nutrition import fully_logged_kcal
from domains.signals.vitals import VITALS
from domains.training.words import ACTIVITIES
from health_assets.base import clock
from health_assets.reports.lifts.progress import logged_span
from health_assets.reports.period.running import running_days
from health_assets.reports.verdicts import verdicts
from health_assets.settings.model import Settings
from health_assets.store import tables
from health_assets.store.database import Store
from sources.fields import SLEEP_STAGES
from sources.merge.columns import TRUSTED_VOLUME, source_of, sum_known
from sources.merge.sets import WORKING
from sources.units import Unit, distance, mass

MIN_DAYS = 5
_MAIN_LIFTS = 3
_PREDICTION_MOVES = 0.02
MEASURED_SHARE = 0.75
_DATE, _VALUE, _LACKS = pl.col("date"), pl.col("value"), pl.col("lacks")
_REGULAR = """
    SELECT coalesce(max(date) FILTER (WHERE date - third_last <= 14), max(date)) AS day FROM (
        SELECT date, lag(date, 2) OVER (ORDER BY date) AS third_last
        FROM clean JOIN snapshot USING (date) WHERE date <= ? AND (last_reading_date = date
            OR coalesce(clean.strength_volume_kg, clean.run_distance_m, clean.weight_kg,
                clean.calories_kcal) IS NOT NULL OR date IN (SELECT date FROM workouts))
    )
"""


@dataclass(frozen=True)
class Measure:
    """`figure` makes one number of a period's days; a `weekly` one is the total of 7.

    `least` is the smallest change worth telling, in `unit`. `fitter` is the sign of a change that
    speaks for fitness. Values of different `sources` are on different scales. On a day that is
    `lacking` a session has no such figure, so the value is only the least that it can be.
    """

    name: str
    label: str
    unit: str
    decimals: int
    least: float
    values: pl.Series
    figure: Literal["mean", "weekly", "best", "last"] = "mean"
    min_days: int = MIN_DAYS
    fitter: int = 0
    sources: pl.Series | None = None
    drifts: bool = False
    lacking: pl.Series | None = None

    @property
    def is_time(self) -> bool:
        """A pace or a race's time, where less is faster."""
        return self.unit in ("s", "s/km")


def shown_unit(unit: str, settings: Settings) -> Unit:
    units = settings.profile.units
    long = Unit(distance(units).name, distance(units).size / 1000)
    return {"kg": mass(units), "km": long}.get(unit, Unit(unit))


def measures(
    store: Store, settings: Settings, start: date, first: date, last: date
) -> list[Measure]:
    """Each has the days from `start` through `last`. The period begins on `first`."""
    days = (
        pl.date_range(start, last, eager=True)
        .to_frame("date")
        .join(
            tables.read(store, "clean", start, last), on="date", how="left", maintain_order="left"
        )
        .with_columns(over=clock.today(store.home) > _DATE, current=first <= _DATE)
    )
    return [
        *_mornings(store, days),
        *_training(store, days),
        *_running(store, days),
        *_sports(store, days),
        *_lifting(store, days),
        *_weight_and_food(days, settings),
    ]


def last_regular_day(store: Store, last: date) -> date | None:
    """Where the readings end, leaving out a stray entry or two made long after them."""
    (row,) = store.rows(_REGULAR, last)
    day: date | None = row["day"]
    return day


def _of(days: pl.DataFrame, value: pl.Expr) -> pl.Series:
    return days.select(value.cast(pl.Float64)).to_series()


def _beside(days: pl.DataFrame, other: pl.DataFrame) -> pl.DataFrame:
    return days.join(other, on="date", how="left", maintain_order="left")


def _span(days: pl.DataFrame) -> tuple[date, date]:
    return days["date"][0], days["date"][-1]


def _mornings(store: Store, days: pl.DataFrame) -> Iterator[Measure]:
    def read(name: str, label: str, unit: str, decimals: int, least: float, fitter: int) -> Measure:
        sources = days.select(source_of(name)).to_series()
        values = _of(days, pl.col(name))
        if name == "resting_hr":
            values = _without_wild_pulses(store, days)
        return Measure(name, label, unit, decimals, least, values, fitter=fitter, sources=sources)

    now = days.filter("current")
    hrv = max(("hrv_rmssd_ms", "hrv_sdnn_ms"), key=lambda name: now[name].count())
    yield read("sleep_hours", "Sleep", "h", 1, 0.15, 0)
    yield from (read(name, label, "min", 0, 8, 0) for name, label in SLEEP_STAGES.items())
    yield read(hrv, "HRV", "ms", 0, 1.5, 1)
    yield read("resting_hr", "Resting heart rate", "bpm", 1, 1, -1)
    called = verdicts(store, *_span(days))
    go = [{"go": 100, "easy": 0, "rest": 0}.get(called.get(day) or "") for day in days["date"]]
    yield Measure("go_days_pct", "Days with a go", "%", 0, 10, pl.Series(go, dtype=pl.Float64))


def _without_wild_pulses(store: Store, days: pl.DataFrame) -> pl.Series:
    """A watch that missed the night gives a pulse from the day, which the plan doubts too."""
    usual = tables.read(store, "snapshot", *_span(days), columns="date, resting_hr_usual")
    wild = (pl.col("resting_hr") - pl.col("resting_hr_usual")).abs() >= VITALS["resting_hr"].wild_by
    return _of(_beside(days, usual), pl.when(wild).then(None).otherwise("resting_hr"))


def _training(store: Store, days: pl.DataFrame) -> Iterator[Measure]:
    load = pl.col("training_load")
    values = _of(days, pl.when(pl.col("over") | (load > 0)).then(load))
    sources = days.select(source_of("training_load")).to_series()
    yield Measure("training_load", "Training load", "", 0, 10, values, "weekly", sources=sources)
    fitness = tables.read(store, "snapshot", *_span(days), columns="date, fitness")
    values = _beside(days.select("date"), fitness)["fitness"]
    yield Measure("fitness", "Fitness", "", 0, 1.5, values, "last", fitter=1)
    values, sources = _of(days, pl.col("vo2max")), days.select(source_of("vo2max")).to_series()
    yield Measure("vo2max", "VO2max", "", 1, 0.8, values, "mean", 3, 1, sources, drifts=True)


def _running(store: Store, days: pl.DataFrame) -> Iterator[Measure]:
    known, bpm = running_days(store, *_span(days))
    if (paces := known["pace"]).count():
        label = f"Pace at {bpm} bpm"
        yield Measure("pace_for_hr", label, "s/km", 0, 4, paces, "mean", 3, -1, drifts=True)
    if (times := known["10 km"].struct["seconds"].cast(pl.Float64)).count():
        label, least = "Predicted 10 km", _PREDICTION_MOVES * times.drop_nulls()[-1]
        yield Measure("predicted_10k_s", label, "s", 0, least, times, "last", fitter=-1)


def _sports(store: Store, days: pl.DataFrame) -> Iterator[Measure]:
    done = tables.read(store, "workouts", *_span(days))
    query = "SELECT DISTINCT date FROM pull WHERE kind = 'pulled' AND date BETWEEN ? AND ?"
    listed = _DATE.is_in(store.frame(query, *_span(days))["date"].implode())
    ran = pl.coalesce("run_distance_m", "run_duration_s")
    # A sheet that never says 0 leaves its rest days empty.
    logged = ran.forward_fill().is_not_null() & ran.backward_fill().is_not_null()
    runs_listed = listed | ran.is_not_null() | (logged & ~(ran == 0).any())
    known = {"run": runs_listed, "strength": listed | _DATE.is_between(*logged_span(store))}
    for sport, activity in ACTIVITIES.items():
        label = "Gym" if sport == "strength" else activity.capitalize()
        own = done.filter(pl.col("sport") == sport)
        covered = known.get(sport, listed) & pl.col("over")
        if own.is_empty():
            continue
        hours = _of_sessions(days, own, pl.col("duration_s") / 3600, covered)
        period = (_DATE.max() - _DATE).dt.total_days() // pl.col("current").sum()
        # Known time always counts. Where no session was timed, the days off alone would make a 0.
        timed = ((_VALUE.sum() > 0) | ~_LACKS.any()).over(period)
        values, name = _of(hours, pl.when(timed).then(_VALUE)), f"{sport}_time_h"
        yield Measure(name, f"{label} time", "h", 1, 0.25, values, "weekly", lacking=hours["lacks"])
        if own["distance_m"].sum():
            km = _of_sessions(days, own, pl.col("distance_m") / 1000, covered)
            # A week whose sessions mostly have no distance is unknown, with its days off.
            measured = _LACKS.sum() <= (1 - MEASURED_SHARE) * pl.col("done").sum()
            values = _of(km, pl.when(measured.over(_DATE.dt.truncate("1w"))).then(_VALUE))
            name, label = f"{sport}_distance_km", f"{label} distance"
            yield Measure(name, label, "km", 1, 2, values, "weekly", lacking=km["lacks"])


def _of_sessions(
    days: pl.DataFrame, sessions: pl.DataFrame, size: pl.Expr, covered: pl.Expr
) -> pl.DataFrame:
    """Each day's known total as `value`, and whether a session `lacks` its size."""
    totals = sessions.group_by("date").agg(value=sum_known(size), lacks=size.has_nulls(), done=True)
    return _beside(days, totals).select(
        *("date", "current", "done"),
        value=pl.coalesce(_VALUE, pl.when(covered).then(0)),
        lacks=_LACKS.fill_null(False),
    )


def _lifting(store: Store, days: pl.DataFrame) -> Iterator[Measure]:
    sets = tables.read(store, "sets", *_span(days)).filter(WORKING)
    none = pl.when(_DATE.is_between(*logged_span(store))).then(0)
    if not sets.is_empty():
        counts = _beside(days, sets.group_by("date").len("sets"))
        values = _of(counts, pl.coalesce("sets", none))
        yield Measure("working_sets", "Working sets", "", 0, 3, values, "weekly")
    volume = _of(days, pl.coalesce(TRUSTED_VOLUME, "strength_volume_kg", none))
    yield Measure("strength_volume_kg", "Lifted", "kg", 0, 100, volume, "weekly")
    first = days.filter("current")["date"][0]
    main = (
        sets.filter(first <= _DATE, pl.col("e1rm_kg").is_not_null())
        .group_by("lift")
        .agg(pl.col("exercise").last(), pl.col("compound").any(), sessions=_DATE.n_unique())
        .sort("compound", "sessions", "exercise", descending=[True, True, False])
        .head(_MAIN_LIFTS)
    )
    for lift, name in main.select("lift", "exercise").rows():
        tops = top_sets(scored(sets.filter(lift=lift)), "e1rm_kg").select("date", "e1rm_kg")
        values, label = _beside(days, tops)["e1rm_kg"], f"{name:.40}, best est. 1RM"
        yield Measure(f"e1rm_kg: {name:.40}", label, "kg", 1, 1, values, "best", 3, 1, drifts=True)


def _weight_and_food(days: pl.DataFrame, settings: Settings) -> Iterator[Measure]:
    if days["weight_kg"].count():
        values = trusted_weights(days)
        yield Measure("weight_kg", "Mean weight", "kg", 1, 0.3, values, min_days=3, drifts=True)
    eaten = pl.when("over").then(fully_logged_kcal(Days(settings)))
    yield Measure("calories_kcal", "Energy eaten", "kcal", 0, 75, _of(days, eaten))
    protein = _of(days, pl.when(eaten.is_not_null()).then("protein_g"))
    yield Measure("protein_g", "Protein", "g", 0, 8, protein)
