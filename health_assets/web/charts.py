"""The charts of the Trends page, as data. static/charts.js draws them. A None is a gap."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import date, timedelta
from statistics import fmean
from typing import Literal

from health_assets.settings.model import Settings
from health_assets.store.database import Row, Store
from health_assets.web.templating import number
from health_assets.wording import counted
from synthesis.rulebook import rules

Values = list[float | None]

_SIGNALS = (
    *("hrv_ms", "hrv_kind", "hrv_normal_low_ms", "hrv_normal_high_ms"),
    *("resting_hr", "resting_hr_normal_low", "resting_hr_normal_high"),
    *("sleep_hours", "rolling_7d_sleep_debt", "acwr_ratio"),
)
_EVIDENCE = ("training_load", "run_distance_m", "strength_volume_kg")
# The rules whose lines are drawn, and what crossing each means.
_LINES = {
    "sleep_critical": "Hard stop",
    "sleep_debt_level_2": "Training is capped",
    "X3a": "Hard sessions are softened",
}


@dataclass(frozen=True)
class Series:
    """A band runs from `values` to `upper`. A limit has one value."""

    kind: Literal["line", "bar", "band", "limit"]
    name: str
    values: Values
    upper: Values | None = None


@dataclass(frozen=True)
class Chart:
    """`summary` says in words what the chart shows. `behind` are bands and limits."""

    name: str
    title: str
    unit: str
    decimals: int
    colour: str
    summary: str
    dates: list[date]
    readings: Series
    behind: list[Series]
    weekly: bool = False
    from_zero: bool = True


def charts(store: Store, settings: Settings, first: date, last: date) -> list[Chart]:
    """A chart with nothing in it is left out. Weekly ones start on the Monday before `first`."""
    columns = (*(f"snapshot.{name}" for name in _SIGNALS), *(f"clean.{name}" for name in _EVIDENCE))
    rows = store.rows(
        f"SELECT date, {', '.join(columns)} FROM snapshot JOIN clean USING (date) "
        "WHERE date BETWEEN ? AND ? ORDER BY date",
        first - timedelta(first.weekday()),
        last,
    )
    days = [row for row in rows if row["date"] >= first]
    found = [
        *_heart(days),
        *_sleep_and_load(days, settings),
        _weekly(rows, "distance", "Weekly running", "run_distance_m", "km", 1000, 1),
        _weekly(rows, "lifting", "Weekly lifting", "strength_volume_kg", "kg", 1, 0),
    ]
    return [
        chart
        for chart in found
        if (any if chart.readings.kind == "bar" else len)(_known(chart.readings.values))
    ]


def _heart(days: Sequence[Row]) -> Iterator[Chart]:
    # RMSSD and SDNN are different measures, and share no chart.
    newest_first = (day["hrv_kind"] for day in reversed(days) if day["hrv_ms"] is not None)
    for place, kind in enumerate(dict.fromkeys(newest_first)):
        own = [day if day["hrv_kind"] == kind else {"date": day["date"]} for day in days]
        columns = ("hrv_ms", "hrv_normal_low_ms", "hrv_normal_high_ms")
        name = f"hrv-{kind}" if place else "hrv"
        yield _in_range(own, name, f"HRV ({kind.upper()})", "ms", "hrv", columns)
    columns = ("resting_hr", "resting_hr_normal_low", "resting_hr_normal_high")
    yield _in_range(days, "heart", "Resting heart rate", "bpm", "heart", columns)


def _in_range(
    days: Sequence[Row], name: str, title: str, unit: str, colour: str, columns: Sequence[str]
) -> Chart:
    values, low, high = (_column(days, column) for column in columns)
    judged = [
        known for day in zip(low, values, high, strict=True) if len(known := _known(day)) == 3
    ]
    below, above = sum(v < lo for lo, v, _ in judged), sum(v > hi for _, v, hi in judged)
    summary = _lately(values, unit, 0)
    if judged:
        mornings = counted(len(judged), "morning")
        summary += f" Of {mornings}, {below:,} were below your range and {above:,} above."
    band = [Series("band", "Your normal range", low, high)] if judged else []
    line = Series("line", title, values)
    return Chart(name, title, unit, 0, colour, summary, _dates(days), line, band, from_zero=False)


def _sleep_and_load(days: Sequence[Row], settings: Settings) -> Iterator[Chart]:
    dates, limits = _dates(days), {rule.rule_id: rule.limits for rule in rules(settings)}

    def limit(rule_id: str, *metrics: str, unit: str = "") -> list[Series]:
        """Nothing, if the rule is switched off or has been set to read something else."""
        return [
            Series("limit", f"{_LINES[rule_id]}: {number(line, 2)} {unit}".rstrip(), [line])
            for each in limits.get(rule_id, ())
            if each.metric in metrics
            for line in [settings.at(each.setting)]
        ]

    sleep, need = _column(days, "sleep_hours"), settings.signals.baseline_hours
    nights = _known(sleep)
    summary = (
        f"{_lately(sleep, 'h', 1)} Under your {number(need, 2)} h on "
        f"{sum(hours < need for hours in nights):,} of {counted(len(nights), 'night')}."
    )
    stop = limit("sleep_critical", "sleep_duration", "sleep_hours", unit="h")
    yield Chart(
        "sleep", "Sleep", "h", 1, "sleep", summary, dates, Series("bar", "Slept", sleep), stop
    )

    debt = Series("line", "Short over 7 nights", _column(days, "rolling_7d_sleep_debt"))
    cap = limit("sleep_debt_level_2", "rolling_7d_sleep_debt", unit="h")
    yield Chart("debt", "Sleep debt", "h", 1, "sleep", _newest(debt, " h", 1), dates, debt, cap)

    load = Series("bar", "Load", _column(days, "training_load"))
    trained = sum(map(bool, load.values))
    summary = f"You trained on {trained:,} of {counted(len(_known(load.values)), 'recorded day')}."
    yield Chart("training", "Training load", "", 0, "load", summary, dates, load, [])

    ratio = Series("line", "Recent load over usual load", _column(days, "acwr_ratio"))
    summary, spike = _newest(ratio, "× your usual", 2), limit("X3a", "acwr_ratio")
    yield Chart("load", "Load ratio (ACWR)", "", 2, "load", summary, dates, ratio, spike)


def _weekly(
    days: Sequence[Row], name: str, title: str, column: str, unit: str, per: int, decimals: int
) -> Chart:
    weeks: dict[date, Values] = {}
    for day in days:
        weeks.setdefault(day["date"] - timedelta(day["date"].weekday()), []).append(day[column])
    totals = [
        round(sum(known) / per, 2) if (known := _known(week)) else None for week in weeks.values()
    ]
    whole = [total for total, week in zip(totals, weeks.values(), strict=True) if len(week) == 7]
    summary = _average(whole, f"{unit} a week", decimals)
    if totals and totals[-1] is not None:
        so_far = " so far" * (days[-1]["date"].weekday() < 6)
        summary += f" {number(totals[-1], decimals)} {unit}{so_far} in the newest."
    bars = Series("bar", "Total, from Monday", totals)
    return Chart(name, title, unit, decimals, "load", summary, list(weeks), bars, [], weekly=True)


def _average(values: Values, unit: str, decimals: int) -> str:
    known = _known(values)
    return f"{number(fmean(known), decimals)} {unit} on average." if known else ""


def _lately(values: Values, unit: str, decimals: int) -> str:
    week = _known(values[-7:])
    if not week or not _known(values[:-7]):
        return _average(values, unit, decimals)
    now, before = (number(fmean(known), decimals) for known in (week, _known(values[:-7])))
    return f"{now} {unit} in the last 7 days, against {before} before."


def _newest(series: Series, unit: str, decimals: int) -> str:
    if not (known := _known(series.values)):
        return ""
    newest, most = (number(value, decimals) for value in (known[-1], max(known)))
    return f"Newest: {newest}{unit}. Highest: {most}{unit}."


def _column(days: Sequence[Row], name: str) -> Values:
    return [None if (value := day.get(name)) is None else round(value, 3) for day in days]


def _dates(days: Sequence[Row]) -> list[date]:
    return [day["date"] for day in days]


def _known(values: Sequence[float | None]) -> list[float]:
    return [value for value in values if value is not None]
