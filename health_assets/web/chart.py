"""A chart as data. static/charts.js draws it. A None is a gap."""

from dataclasses import dataclass
from datetime import date
from statistics import fmean
from typing import Literal

from domains.steps.words import clock
from health_assets.web.templating import number, short_date
from sources.sessions import monday_of

Values = list[float | None]

_DAYS_TOLD_APART = 90


@dataclass(frozen=True)
class Series:
    """A band runs from `values` to `upper`. A limit has a value for each day."""

    kind: Literal["line", "dots", "bar", "band", "limit"]
    name: str
    values: Values
    upper: Values | None = None


@dataclass(frozen=True)
class Chart:
    """`summary` says in words what the chart shows. `behind` are lines, bands and limits.

    `dates` are every day, or every Monday if it is `weekly`, or some days if it is `sparse`.
    The values of one that `is_time` are seconds, and read as "4:55".
    """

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
    sparse: bool = False
    is_time: bool = False

    def figure(self, value: float | None) -> str:
        return clock(value) if self.is_time and value else number(value, self.decimals)

    def numbers(self) -> list[tuple[str, float | None]]:
        """Its table, newest first. Many days are told as means, by the week or by the month."""
        points = list(zip(self.dates, self.readings.values, strict=True))[::-1]
        if self.weekly or self.sparse or len(points) <= _DAYS_TOLD_APART:
            return [(f"{'Week of ' * self.weekly}{short_date(day)}", v) for day, v in points]
        groups: dict[str, list[float]] = {}
        for day, value in points:
            monday = f"week of {short_date(monday_of(day))}"
            name = monday if len(points) <= 7 * _DAYS_TOLD_APART else f"{day:%B %Y}"
            groups.setdefault(f"Mean, {name}", []).extend([] if value is None else [value])
        return [(name, fmean(known)) for name, known in groups.items() if known]
