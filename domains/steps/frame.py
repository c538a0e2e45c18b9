"""Steps and zones as they stand in tables."""

import json
from collections.abc import Iterable
from dataclasses import fields
from datetime import date
from typing import Any

import polars as pl

from domains.steps.zones import Band, Prediction, Zones
from domains.training.schema import STEPS
from sources.steps import Step, Steps


def steps_series(sessions: Iterable[Steps]) -> pl.Series:
    """A column `steps`, with a row for each session."""
    # Polars parses nested JSON many times sooner than it converts Python's lists of dicts.
    names = [field.name for field in fields(Step)]
    rows = ([{name: getattr(step, name) for name in names} for step in each] for each in sessions)
    return pl.Series("steps", [json.dumps(row) for row in rows], pl.String).str.json_decode(STEPS)


def zones_on(zones: pl.DataFrame, day: date) -> Zones:
    """Reads a day's zones, which count that day's workouts. A day ahead gets the latest row."""
    known = zones.filter(pl.col("date") <= day).sort("date").tail(1)
    if known.is_empty():
        return Zones()
    return zones_of(*known.select("zones", "predictions").row(0))


def zones_of(bands: list[Any] | None, predictions: list[Any] | None) -> Zones:
    """Builds the zones from the two lists in a row of the `zones` table."""
    return Zones(
        tuple(Band(**band) for band in bands or ()),
        tuple(Prediction(**each) for each in predictions or ()),
    )
