"""Trends' charts of running fitness."""

from collections.abc import Iterator
from datetime import date

import polars as pl

from domains.steps.words import clock
from domains.steps.zones import RACES
from health_assets.reports.period.running import running_days
from health_assets.store.database import Store
from health_assets.web.chart import Chart, Series
from sources.units import Unit, Units, distance


def running(store: Store, units: Units, first: date, last: date) -> Iterator[Chart]:
    days, bpm = running_days(store, first, last)
    if days["pace"].count():
        yield _pace(days, bpm, distance(units))
    if days["10 km"].count():
        yield _predicted(days)


def _pace(days: pl.DataFrame, bpm: int, unit: Unit) -> Chart:
    paces = (days["pace"] * unit.size / 1000).round()
    usual = paces.rolling_median(28, min_samples=3)
    summary = f"Each level run outdoors, scaled to {bpm} bpm. Heat and wind slow it too."
    if len(known := usual.drop_nulls()):
        summary = f"From {clock(known[0])} to {clock(known[-1])}/{unit.name}. {summary}"
    return Chart(
        *("pace", f"Pace at {bpm} bpm", f"/{unit.name}", 0, "heart", summary),
        days["date"].to_list(),
        Series("dots", "Run", paces.to_list()),
        [Series("line", "Four weeks' median", usual.to_list())],
        from_zero=False,
        is_time=True,
    )


def _predicted(days: pl.DataFrame) -> Chart:
    times = {name: days[name].struct["seconds"].drop_nulls() for name in RACES.values()}
    summary = " ".join(
        f"{name.capitalize()}: from {clock(known[0])} to {clock(known[-1])}."
        for name, known in times.items()
    )
    race = days["10 km"].struct
    return Chart(
        *("predicted", "Predicted 10 km", "", 0, "load", summary),
        days["date"].to_list(),
        Series("line", "Prediction", race["seconds"].to_list()),
        [Series("band", "Four races in five", race["low_s"].to_list(), race["high_s"].to_list())],
        from_zero=False,
        is_time=True,
    )
