"""How a breaker ends, and how far away that is. The wording belongs to the metric."""

from collections.abc import Callable
from dataclasses import dataclass

import polars as pl

from domains import lines
from domains.conditions import Compare
from domains.signals.declared import SIGNALS
from synthesis.breaker_settings import Breaker
from synthesis.limits import plain, sentence, shown
from synthesis.settings import SynthesisSettings

_GOALS = {"<": ("of", " or more"), "<=": ("over", ""), ">": ("of", " or less"), ">=": ("under", "")}
_HIGH = (">", ">=")
REPAID_BY_NIGHTS = ("unrepaid_sleep_debt", "own_unrepaid_sleep_debt_hours")
_STREAK = pl.coalesce("own_full_nights_streak", "good_nights_streak", 0)
_NUMBERS = {1: "one", 2: "two", 3: "three"}


@dataclass(frozen=True)
class Gauge:
    """A metric in words.

    `ends` replaces the worded goal of a breaker that trips on a high reading. `zero` is a signal
    that the metric is measured from, and `other_way` a second way for it to fall. With no `reads`,
    its number would mean nothing to a person.
    """

    noun: str
    reads: str | None
    unit: str = ""
    decimals: int = 2
    ends: str | None = None
    zero: str | None = None
    other_way: Callable[[SynthesisSettings], pl.Expr] | None = None


def nights_to_repay(settings: SynthesisSettings) -> pl.Expr:
    """How many more full nights in a row would clear the unrepaid sleep debt."""
    return (settings.signals.debt_repaid_after_nights - _STREAK).clip(1)


def _good_nights(settings: SynthesisSettings) -> pl.Expr:
    streak, left = _STREAK, nights_to_repay(settings)
    return sentence(
        ", or ",
        left.replace_strict(_NUMBERS, default=left.cast(pl.String)),
        pl.when(streak > 0).then(pl.lit(" more")).otherwise(pl.lit("")),
        pl.when(left == 1).then(pl.lit(" night")).otherwise(pl.lit(" nights")),
        " of ",
        shown(lines.value(lines.FULL_NIGHT, settings)),
        " h",
    )


_NIGHT = Gauge("A night", "you slept", " h")
_LOAD_RATIO = Gauge("A load ratio", "yours is", decimals=3)
GAUGES = {
    "sleep_duration": _NIGHT,
    "sleep_hours": _NIGHT,
    "rolling_7d_sleep_debt": Gauge("Sleep debt", "your debt is", " h"),
    "unrepaid_sleep_debt": Gauge("Sleep debt", "your debt is", " h", other_way=_good_nights),
    "consecutive_poor_sleep": Gauge(
        "Poor nights in a row", "poor nights in a row:", ends="One night that is not poor"
    ),
    "hrv_above_red_line_ms": Gauge("HRV", "yours is", " ms", decimals=1, zero="hrv_red_line_ms"),
    "load_ratio": _LOAD_RATIO,
    "acwr_ratio": _LOAD_RATIO,
    "hrv_sd_out": Gauge("HRV", None, ends="HRV back near your usual"),
    "resting_hr_sd_out": Gauge("Pulse", None, ends="Resting heart rate back near your usual"),
    "easy_days_back": Gauge("Easy days", "counting today, you have", " left", ends="The easy days"),
    **{
        metric: Gauge(metric.replace("_", " ").capitalize(), None)
        for metric in (
            *("status_unwell", "injury_bars_hard_sessions", "strain_sd", "vitals_out"),
            *("strain_points", "soreness_rank", "energy_rank", "load_over_big_day"),
        )
    },
    "energy_level": Gauge("Energy", "yours is"),
    "mental_load": Gauge("Mental load", "yours is"),
    "single_transaction": Gauge("A largest payment", "today's largest is", ends="The next day"),
}


def exit_text(breaker: Breaker, trips: Compare, settings: SynthesisSettings) -> pl.Expr:
    """As: Sleep debt under 5 h (your debt is 6.2 h: 1.2 h over the line)."""
    gauge = _gauge(breaker.metric)
    if not gauge.reads:
        return pl.lit(exit_goal(breaker))
    zero = pl.col(gauge.zero) if gauge.zero else pl.lit(0.0)
    # Rounded first, so that the three numbers shown add up.
    value = (zero + trips.reading(settings)).round(gauge.decimals)
    edge = (zero + trips.line(settings)).round(gauge.decimals)
    reading = sentence(f" ({gauge.reads} ", shown(value, gauge.decimals), gauge.unit)
    trips_high = breaker.operator in _HIGH
    if gauge.ends and trips_high:
        return sentence(breaker.exit or gauge.ends, reading, ")")
    line = shown(edge) if gauge.zero or trips.follows(settings) else plain(breaker.value)
    before, after = _goal(gauge, breaker)
    goal = breaker.exit or sentence(before, line, after)
    gap = (value - edge).abs().round(gauge.decimals)
    side = "over" if trips_high else "under"
    distance = (
        pl.when(gap == 0)
        .then(pl.lit("right at the line"))
        .otherwise(sentence(shown(gap, gauge.decimals), f"{gauge.unit} {side} the line"))
    )
    other_way = gauge.other_way(settings) if gauge.other_way and trips_high else ""
    return sentence(goal, reading, ": ", distance, ")", other_way)


def exit_goal(breaker: Breaker) -> str:
    """The exit alone, with no day's reading."""
    gauge = _gauge(breaker.metric)
    if breaker.exit or (gauge.ends and breaker.operator in _HIGH):
        return breaker.exit or gauge.ends or ""
    before, after = _goal(gauge, breaker)
    if gauge.zero:
        offset = f" {breaker.value:+g}{gauge.unit}" if breaker.value else ""
        return f"{before}your red line{offset}{after.removeprefix(gauge.unit)}"
    return f"{before}{plain(breaker.value)}{after}"


def _goal(gauge: Gauge, breaker: Breaker) -> tuple[str, str]:
    """The words before and after the line's value."""
    before, after = _GOALS[breaker.operator]
    return f"{gauge.noun} {before} ", f"{gauge.unit}{after}"


def _gauge(metric: str) -> Gauge:
    unit = SIGNALS[metric].unit if metric in SIGNALS else ""
    noun = metric.replace("_", " ").capitalize()
    return GAUGES.get(metric) or Gauge(noun, "yours is", f" {unit}".rstrip())
