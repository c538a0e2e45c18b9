"""The four key readings of a morning, each with a sketch of the four weeks behind it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import groupby

from domains.signals import normal as ranges
from domains.training.words import hours_and_minutes
from domains.wording import hours

DAYS = 28
WIDTH, HEIGHT, _MARGIN = 200, 56, 5
_COLOURS = {"sleep": "#5560b5", "hrv": "#1b7f74", "heart": "#b8495f", "load": "#a86a1c"}


@dataclass(frozen=True)
class Gauge:
    label: str
    column: str
    unit: str
    decimals: int
    colour: str


GAUGES = (
    Gauge("Sleep", "sleep_hours", "h", 1, "sleep"),
    Gauge("HRV", "hrv_ms", "ms", 0, "hrv"),
    Gauge("Resting HR", "resting_hr", "bpm", 0, "heart"),
    Gauge("Load ratio", "acwr_ratio", "", 2, "load"),
)
COLUMNS = (
    *("date", "hrv_kind", "usual_sleep_hours", *ranges.SIGNALS_READ),
    *(gauge.column for gauge in GAUGES),
)


@dataclass(frozen=True)
class Vital:
    """`path` is an SVG path, broken at each gap. `band` is the range's top and height in it."""

    gauge: Gauge
    value: float | None
    remark: str
    path: str
    newest: tuple[float, float] | None
    band: tuple[float, float] | None

    @property
    def shown(self) -> str:
        if self.value is None:
            return "–"
        return hours(self.value) if self.is_time else f"{self.value:.{self.gauge.decimals}f}"

    @property
    def is_time(self) -> bool:
        return self.gauge.unit == "h"

    @property
    def unit(self) -> str:
        """Hours and minutes carry their own units."""
        return "" if self.value is None or self.is_time else self.gauge.unit

    @property
    def sketch(self) -> str:
        """SVG elements in the current colour. They hold numbers alone."""
        band = '<rect y="{}" width="200" height="{}" rx="3" fill="currentColor" opacity=".15"/>'
        dot = '<circle cx="{}" cy="{}" r="4.5" fill="currentColor"/>'
        return (
            (band.format(*self.band) if self.band else "")
            + f'<path d="{self.path}" fill="none" stroke="currentColor" stroke-width="2.2" '
            'stroke-linecap="round" stroke-linejoin="round"/>'
            + (dot.format(*self.newest) if self.newest else "")
        )


def vitals(days: Sequence[Mapping[str, object]]) -> list[Vital]:
    """From the snapshot's last rows, oldest first. A reading that none holds is left out."""
    days = days[-DAYS:]
    known = (gauge for gauge in GAUGES if any(day[gauge.column] is not None for day in days))
    return [_vital(gauge, days) for gauge in known]


def picture(days: Sequence[Mapping[str, object]]) -> str | None:
    """The vitals as one SVG image that needs no style sheet."""
    found = vitals(days)
    height = 12 + 124 * ((len(found) + 1) // 2)
    panels = "".join(_panel(place, vital) for place, vital in enumerate(found))
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="464" height="{height}" font-size="12" '
        'font-family="sans-serif" fill="#5c6461">'
        f'<rect width="100%" height="100%" rx="8" fill="#fff"/>{panels}</svg>'
        if found
        else None
    )


def _panel(place: int, vital: Vital) -> str:
    return (
        f'<g transform="translate({20 + 224 * (place % 2)} {48 + 124 * (place // 2)})" '
        f'color="{_COLOURS[vital.gauge.colour]}"><text y="-22" font-size="14" font-weight="bold" '
        f'fill="#1e2423">{vital.gauge.label} {vital.shown} {vital.unit}</text>'
        f'<text y="-6">{vital.remark}</text>{vital.sketch}</g>'
    )


def _vital(gauge: Gauge, days: Sequence[Mapping[str, object]]) -> Vital:
    values = [ranges.figure(day, gauge.column) for day in days]
    if gauge.column == "hrv_ms":
        # RMSSD and SDNN are different measures, and share no line.
        kind = next(day["hrv_kind"] for day in reversed(days) if day["hrv_ms"] is not None)
        values = [ranges.figure(day, "hrv_ms") if day["hrv_kind"] == kind else None for day in days]
    normal = ranges.normal_range(gauge.column, days[-1]) or ()
    drawn = [value for value in (*values, *normal) if value is not None]
    low, spread = min(drawn), max(drawn) - min(drawn)

    def y(value: float) -> float:
        share = (value - low) / spread if spread else 0.5
        return round(HEIGHT - _MARGIN - share * (HEIGHT - 2 * _MARGIN), 1)

    step = (WIDTH - 2 * _MARGIN) / (DAYS - 1)
    points = [
        None if value is None else (round(_MARGIN + place * step, 1), y(value))
        for place, value in enumerate(values, DAYS - len(values))
    ]
    runs = (filter(None, run) for known, run in groupby(points, bool) if known)
    # "h0" gives a lone reading a length, so that its round cap shows.
    path = "".join("M" + "L".join(f"{x} {y}" for x, y in run) + "h0" for run in runs)
    band = (y(normal[1]), round(y(normal[0]) - y(normal[1]), 1)) if normal else None
    return Vital(gauge, values[-1], _remark(gauge, days[-1], normal), path, points[-1], band)


def _remark(gauge: Gauge, day: Mapping[str, object], normal: Sequence[float]) -> str:
    value = ranges.figure(day, gauge.column)
    if value is None:
        return "No reading"
    if normal:
        low, high = normal
        return f"{ranges.side_of(value, low, high)} your {round(low)}–{round(high)}"
    if gauge.column in ranges.READINGS:
        return "No normal range yet"
    if gauge.column == "sleep_hours":
        usual = ranges.figure(day, "usual_sleep_hours")
        return f"Usually {hours_and_minutes(60 * usual)}" if usual else "Last night"
    return "Week against usual"
