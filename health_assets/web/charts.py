"""The charts of the Trends page."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from datetime import date
from statistics import fmean

from domains import lines
from domains.signals import normal
from domains.training.words import hours_and_minutes
from domains.wording import counted
from health_assets.reports import vitals
from health_assets.reports.period.report import Report
from health_assets.settings.model import Settings
from health_assets.store.database import Store
from health_assets.web.chart import Chart, Series, Values
from health_assets.web.running_charts import running
from health_assets.web.templating import number
from health_assets.web.training_charts import fitness, load, weekly
from sources.fields import SLEEP_STAGES
from sources.units import Unit, mass
from synthesis.rulebook import rules

_SIGNALS = (
    *(name for name in vitals.COLUMNS if name != "date"),
    *("rolling_7d_sleep_debt", "own_sleep_debt_hours"),
    *("weight_trend_kg", "expenditure_kcal", "expenditure_margin_kcal"),
)
_EVIDENCE = ("weight_kg", "calories_kcal", *SLEEP_STAGES)
_DEBTS = ("rolling_7d_sleep_debt", "own_sleep_debt_hours")
_DEBT_NEEDS_NIGHTS = 6
# The rules whose lines are drawn, and what crossing each means.
_LINES = {
    "sleep_critical": "Hard stop",
    "sleep_debt_level_2": "Training is capped",
    "X3a": "Hard sessions are softened",
}


def charts(store: Store, settings: Settings, first: date, report: Report) -> list[Chart]:
    """From `first` to the report's last day. A chart with nothing in it is left out."""
    last = report.period.last
    columns = (*(f"snapshot.{name}" for name in _SIGNALS), *(f"clean.{name}" for name in _EVIDENCE))
    days = store.rows(
        f"SELECT thresholds.*, {', '.join(columns)}, count(snapshot.sleep_hours) OVER "
        "(ORDER BY date ROWS 6 PRECEDING) AS nights "
        "FROM snapshot JOIN clean USING (date) JOIN thresholds USING (date) "
        "QUALIFY date BETWEEN ? AND ? ORDER BY date",
        first,
        last,
    )
    for row in days:
        # A night that was not recorded adds no debt, and must not look like one that repaid it.
        if row["sleep_hours"] is None or row["nights"] < _DEBT_NEEDS_NIGHTS:
            row["rolling_7d_sleep_debt"] = row["own_sleep_debt_hours"] = None
    found = [
        *_heart(days),
        *_sleep_and_load(days, settings, load(store, first, last)),
        fitness(store, first, last),
        *running(store, settings.profile.units, first, last),
        *weekly(report, settings, first),
        _weight(days, mass(settings.profile.units)),
        _energy(days),
    ]
    return [
        chart
        for chart in found
        if (any if chart.readings.kind == "bar" else len)(_known(chart.readings.values))
    ]


def _heart(days: Sequence[Mapping[str, object]]) -> Iterator[Chart]:
    # RMSSD and SDNN are different measures, and share no chart.
    newest_first = (day["hrv_kind"] for day in reversed(days) if day["hrv_ms"] is not None)
    for place, kind in enumerate(dict.fromkeys(newest_first)):
        own = [day if day["hrv_kind"] == kind else {"date": day["date"]} for day in days]
        name = f"hrv-{kind}" if place else "hrv"
        yield _in_range(own, name, f"HRV ({str(kind).upper()})", "ms", "hrv", "hrv_ms")
    yield _in_range(days, "heart", "Resting heart rate", "bpm", "heart", "resting_hr")


def _in_range(
    days: Sequence[Mapping[str, object]],
    name: str,
    title: str,
    unit: str,
    colour: str,
    reading: str,
) -> Chart:
    """Each day's band is the range that Today gives on that day."""
    values, ranges = _column(days, reading), [normal.normal_range(reading, day) for day in days]
    low, high = ([round(each[end], 3) if each else None for each in ranges] for end in (0, 1))
    judged = [
        normal.side_of(value, *each)
        for value, each in zip(values, ranges, strict=True)
        if value and each
    ]
    below, above = judged.count("Below"), judged.count("Above")
    summary = _lately(values, Unit(unit).text)
    if judged:
        mornings = counted(len(judged), "morning")
        summary += f" Below your range on {below:,} of {mornings}, and above it on {above:,}."
    band = [Series("band", "Your normal range", low, high)] if judged else []
    line = Series("line", title, values)
    return Chart(name, title, unit, 0, colour, summary, _dates(days), line, band, from_zero=False)


def _sleep_and_load(
    days: Sequence[Mapping[str, object]], settings: Settings, loads: Chart
) -> Iterator[Chart]:
    dates, limits = _dates(days), {rule.rule_id: rule.limits for rule in rules(settings)}

    def line(setting: str) -> Values:
        """Each day's, since it may follow the person."""
        own = lines.value_column(setting)
        return [normal.figure(day, own) if own in day else settings.at(setting) for day in days]

    def limit(rule_id: str, *metrics: str, told: Callable[[float], str] = _hours) -> list[Series]:
        """Nothing, if the rule is switched off or has been set to read something else."""
        return [
            Series("limit", f"{_LINES[rule_id]}: {told(drawn[-1] or 0)}", drawn)
            for each in limits.get(rule_id, ())
            if each.metric in metrics
            for drawn in [line(each.setting)]
        ]

    sleep, full = _column(days, "sleep_hours"), line(lines.FULL_NIGHT)[-1] or 0
    short = [hours < full for hours in _known(sleep)]
    summary = (
        f"{_lately(sleep, _hours)} Under your full night, now {_hours(full)}, on "
        f"{sum(short):,} of {counted(len(short), 'night')}."
    )
    stop = limit("sleep_critical", "sleep_duration", "sleep_hours")
    yield Chart(
        "sleep", "Sleep", "h", 1, "sleep", summary, dates, Series("bar", "Slept", sleep), stop
    )
    for name, label in SLEEP_STAGES.items():
        minutes = Series("bar", label, _column(days, name))
        summary = _lately(minutes.values, hours_and_minutes)
        yield Chart(label.split()[0].lower(), label, "min", 0, "sleep", summary, dates, minutes, [])

    cap = limit("sleep_debt_level_2", *_DEBTS)
    read = {each.metric for each in limits.get("sleep_debt_level_2", ())}
    owed = _column(days, next((name for name in _DEBTS if name in read), _DEBTS[0]))
    debt = Series("line", "Short over 7 nights", owed)
    yield Chart("debt", "Sleep debt", "h", 1, "sleep", _newest(debt, _hours), dates, debt, cap)

    yield loads

    ratio = Series("line", "Recent load over usual load", _column(days, "acwr_ratio"))
    summary = _newest(ratio, lambda times: f"{number(times, 2)}× your usual")
    spike = limit("X3a", "acwr_ratio", told=lambda line: number(line, 2))
    # The line of someone who seldom trains can be so high that it would flatten the readings.
    top = 2 * max([2, *_known(ratio.values)])
    spike = [replace(s, values=[v if v and v <= top else None for v in s.values]) for s in spike]
    yield Chart("load", "Load ratio (ACWR)", "", 2, "load", summary, dates, ratio, spike)


def _weight(days: Sequence[Mapping[str, object]], unit: Unit) -> Chart:
    weighed, trend = (_column(days, name, unit) for name in ("weight_kg", "weight_trend_kg"))
    at_weighings = _known([kg for kg, seen in zip(trend, weighed, strict=True) if seen])
    summary = ""
    if len(at_weighings) > 1:
        start, end = (number(at_weighings[at], 1) for at in (0, -1))
        summary = f"The trend went from {start} to {end} {unit.name}."
    dots, line = Series("dots", "Weighed", weighed), [Series("line", "Trend", trend)]
    return Chart(
        "weight", "Weight", unit.name, 1, "hrv", summary, _dates(days), dots, line, from_zero=False
    )


def _energy(days: Sequence[Mapping[str, object]]) -> Chart:
    eaten, spent = _column(days, "calories_kcal"), _column(days, "expenditure_kcal")
    low, high = (
        [
            kcal and kcal + side * (normal.figure(day, "expenditure_margin_kcal") or 0)
            for kcal, day in zip(spent, days, strict=True)
        ]
        for side in (-1, 1)
    )
    behind = [Series("band", "95% interval", low, high), Series("line", "Spent, estimated", spent)]
    summary = f"Food is logged on {counted(len(_known(eaten)), 'day')}."
    dots, behind = Series("dots", "Eaten", eaten), behind if _known(spent) else []
    return Chart(
        "energy", "Energy", "kcal", 0, "load", summary, _dates(days), dots, behind, from_zero=False
    )


def _hours(value: float) -> str:
    return hours_and_minutes(60 * value)


def _lately(values: Values, told: Callable[[float], str]) -> str:
    week, before = _known(values[-7:]), _known(values[:-7])
    if week and before:
        return f"{told(fmean(week))} in the last 7 days, against {told(fmean(before))} before."
    return f"{told(fmean(week + before))} on average." if week or before else ""


def _newest(series: Series, told: Callable[[float], str]) -> str:
    known = _known(series.values)
    return f"Newest: {told(known[-1])}. Highest: {told(max(known))}." if known else ""


def _column(days: Sequence[Mapping[str, object]], name: str, unit: Unit | None = None) -> Values:
    size = unit.size if unit else 1
    return [
        None if (value := normal.figure(day, name)) is None else round(value / size, 3)
        for day in days
    ]


def _dates(days: Sequence[Mapping[str, object]]) -> list[date]:
    return [when for day in days if isinstance(when := day["date"], date)]


def _known(values: Sequence[float | None]) -> list[float]:
    return [value for value in values if value is not None]
