"""Trends' charts of training. The weekly ones draw the report's own measures."""

from collections.abc import Iterator
from datetime import date, timedelta
from functools import partial

import polars as pl

from domains.training import words
from domains.wording import counted
from health_assets.plans.ahead import fitness_reads_low
from health_assets.plans.ahead_text import READS_LOW
from health_assets.reports.period.measures import Measure, shown_unit
from health_assets.reports.period.report import Report
from health_assets.settings.model import Settings
from health_assets.store.database import Store
from health_assets.web.chart import Chart, Series
from health_assets.web.templating import number
from sources.merge.columns import sum_known
from sources.units import Unit

_VALUE, _LACKS = pl.col("value"), pl.col("lacks")
_TOTALS = {
    "run_distance_km": ("distance", "Weekly running"),
    "strength_volume_kg": ("lifting", "Weekly lifting"),
}
_LOADS = """
    SELECT date, training_load, date IN (SELECT date FROM workouts) OR training_load > 0 AS trained
    FROM clean WHERE date BETWEEN ? AND ? ORDER BY date
"""


def load(store: Store, first: date, last: date) -> Chart:
    """A day whose only workouts have no load is a gap, and not a 0."""
    days = store.frame(_LOADS, first, last)
    trained = days["trained"].fill_null(False)
    loads = days["training_load"].set(trained & (days["training_load"] == 0), None)
    recorded = int((trained | loads.is_not_null()).sum())
    summary = f"You trained on {trained.sum():,} of {counted(recorded, 'recorded day')}."
    if unmeasured := (trained & loads.is_null()).sum():
        summary += f" The load of {unmeasured:,} of them is unknown."
    bars = Series("bar", "Load", loads.round(3).to_list())
    return Chart(
        "training", "Training load", "", 0, "load", summary, days["date"].to_list(), bars, []
    )


def fitness(store: Store, first: date, last: date) -> Chart:
    query = "SELECT date, fitness, fatigue, form FROM snapshot WHERE date BETWEEN ? AND ?"
    days = store.rows(f"{query} ORDER BY date", first, last)
    summary = ""
    if known := [day for day in days if day["fitness"] is not None]:
        newest = known[-1]
        summary = (
            f"Fitness went from {number(known[0]['fitness'])} to {number(newest['fitness'])}. "
            f"Newest fatigue: {number(newest['fatigue'])}, so form is {number(newest['form'])}."
        )
        if fitness_reads_low(store, newest["date"]):
            summary += f" {READS_LOW}"
    line = Series("line", "Fitness", [day["fitness"] for day in days])
    behind = [Series("dots", "Fatigue", [day["fatigue"] for day in days])]
    dates = [day["date"] for day in days]
    return Chart("fitness", "Fitness and fatigue", "", 0, "load", summary, dates, line, behind)


def weekly(report: Report, settings: Settings, first: date) -> Iterator[Chart]:
    """Each sport's time with the largest first, then running's distance and the weight lifted."""
    chart, days = partial(_weekly, report, first), (report.period.last - first).days + 1
    measures = {measure.name: measure for measure in report.measures}
    timed = (sport for sport in words.ACTIVITIES if f"{sport}_time_h" in measures)
    hours = {sport: measures[f"{sport}_time_h"] for sport in timed}
    for sport in sorted(
        hours, key=lambda s: (s in ("walk", "other"), -hours[s].values.tail(days).sum())
    ):
        title = f"Weekly time: {words.ACTIVITIES[sport]}"
        yield chart(hours[sport], f"time-{sport}", title, Unit("h"))
    for name, named in _TOTALS.items():
        if measure := measures.get(name):
            yield chart(measure, *named, shown_unit(measure.unit, settings))


def _weekly(
    report: Report, first: date, measure: Measure, name: str, title: str, unit: Unit
) -> Chart:
    """It holds no day before `first`, so its first and last weeks may be short."""
    period, day = report.period, pl.col("date")
    start = period.last - timedelta(len(measure.values) - 1)
    days = pl.DataFrame(
        {"date": pl.date_range(start, period.last, eager=True), "value": measure.values}
    ).with_columns(lacks=False if measure.lacking is None else measure.lacking)
    days = days.filter(day >= first)

    def a_week(some: pl.DataFrame) -> str:
        mean, lacks = some.select(7 * _VALUE.mean(), (_LACKS & _VALUE.is_not_null()).any()).row(0)
        if mean is None or (lacks and not mean):
            return ""
        is_time = unit.name == "h"
        size = words.hours_and_minutes(60 * mean) if is_time else unit.text(mean, measure.decimals)
        return f"at least {size}" if lacks else size

    mean = a_week(days)
    summary = f"{mean[:1].upper()}{mean[1:]} a week on average." * bool(mean)
    if (lately := a_week(days.filter(day >= period.first))) not in ("", mean):
        summary = f"{summary[:-1]}, and {lately} in the last {period.days:,} days."
    weeks = days.group_by(day.dt.truncate("1w"), maintain_order=True).agg(
        sum_known(_VALUE) / unit.size, _LACKS.any()
    )
    weeks = weeks.with_columns(pl.when((_VALUE > 0) | ~_LACKS).then(_VALUE.round(2)))
    if unknown := weeks.filter(_LACKS, _VALUE.is_null()).height:
        summary += f" Not measured: {counted(unknown, 'week')}."
    ends = {"first": first.weekday() > 0, "last": period.last.weekday() < 6}
    if short := [end for end, is_short in ends.items() if is_short]:
        summary += (
            f" The {' and '.join(short)} {'bars are' if short[1:] else 'bar is'} part of a week."
        )
    bars = Series("bar", "Total, from Monday", weeks["value"].to_list())
    dates = weeks["date"].to_list()
    return Chart(
        name, title, unit.name, measure.decimals, "load", summary, dates, bars, [], weekly=True
    )
