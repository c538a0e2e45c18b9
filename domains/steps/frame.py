"""Steps and zones as they stand in tables."""

from collections.abc import Iterable
from dataclasses import asdict
from datetime import date, timedelta

import polars as pl

from domains.steps.zones import Band, Prediction, Zones
from domains.training.schema import STEPS
from sources.steps import Step, Steps


def steps_series(sessions: Iterable[Steps]) -> pl.Series:
    """A column `steps`, with a row for each session."""
    return pl.Series("steps", [[asdict(step) for step in steps] for steps in sessions], STEPS)


def steps_in(column: pl.Series) -> list[Steps]:
    return [tuple(Step(**step) for step in steps or ()) for steps in column.to_list()]


def zones_on(zones: pl.DataFrame, day: date) -> Zones:
    """From the `zones` table, with that day's workouts. A day ahead gets the latest row."""
    known = zones.filter(pl.col("date") <= day).sort("date").tail(1)
    if known.is_empty():
        return Zones()
    bands, predictions = known.select("zones", "predictions").row(0)
    return Zones(tuple(Band(**b) for b in bands), tuple(Prediction(**p) for p in predictions))


def morning_zones(zones: pl.DataFrame, day: date) -> Zones:
    """Without that day's workouts, so that doing a session does not change its targets."""
    eve = day - timedelta(days=1)
    return zones_on(zones, eve if (zones["date"] <= eve).any() else day)
