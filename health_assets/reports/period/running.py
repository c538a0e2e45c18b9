"""A runner's two direct signs of fitness: pace for heart rate, and the predicted race."""

from datetime import date

import polars as pl

from domains.steps.zones import RACES
from health_assets.store import tables
from health_assets.store.database import Store

# Of the newest runs, whatever the period, so that a report and its chart name the same figure.
_USUAL_HR = """
SELECT median(average_hr) AS bpm FROM (
    SELECT average_hr FROM workouts WHERE sport = 'run' AND average_hr > 0 AND date <= ?
    ORDER BY date DESC, average_hr LIMIT 30
)"""


def running_days(store: Store, first: date, last: date) -> tuple[pl.DataFrame, int]:
    """Each day's `pace` in seconds a km at the usual heart rate, and that heart rate.

    Each race's prediction is a struct column, under the race's name.
    """
    bpm = 5 * round((store.rows(_USUAL_HR, last)[0]["bpm"] or 0) / 5)
    zones = tables.read(store, "zones", first, last, columns="date, metres_per_beat, predictions")
    races = {
        name: pl.col("predictions").list.get(place, null_on_oob=True)
        for place, name in enumerate(RACES.values())
    }
    days = pl.date_range(first, last, eager=True).to_frame("date")
    known = days.join(zones, on="date", how="left", maintain_order="left")
    return known.select("date", pace=60_000 / (pl.col("metres_per_beat") * bpm), **races), bpm
