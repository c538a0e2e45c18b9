"""A rule's reading and line in words."""

from dataclasses import dataclass

from domains.signals.declared import SIGNALS
from domains.wording import counted, hours, number, times_usual
from health_assets.plans.document import Plan
from sources.units import Units, shown_for
from synthesis.morning.gauges import Measured, measure
from synthesis.morning.subjects import subject

ORIGIN_WORDS = {"default": "the default", "personal": "from your own history", "set": "set by you"}
_NOUNS = {
    "sleep_hours": "a night",
    "rolling_7d_sleep_debt": "sleep debt",
    "hrv_ms": "HRV",
    "resting_hr": "a resting heart rate",
    "acwr_ratio": "a week's load",
    "volume_ratio_7d_vs_28d_week_mean": "a week's lifting",
    "body_battery": "a body battery",
    "energy_level": "energy",
    "protein_ratio": "protein",
}
_TIMES_USUAL = ("acwr_ratio", "load_ratio", "volume_ratio_7d_vs_28d_week_mean")


@dataclass(frozen=True)
class Gauge:
    """`goal` is the reading that would have been on the good side, as "HRV of 48 ms or more"."""

    signal: str
    reading: str | None
    line: str
    origin: str | None
    goal: str | None
    from_usual: bool

    @property
    def origin_words(self) -> str | None:
        if self.from_usual and self.origin != "personal":
            margin = "the margin that you set" if self.origin == "set" else "the default margin"
            return self.origin and f"{margin} from your usual"
        return ORIGIN_WORDS.get(self.origin or "")

    @property
    def line_and_origin(self) -> str:
        return f"{self.line} ({self.origin_words})" if self.origin_words else self.line


def gauge(plan: Plan, metric: str | None, line: float | None, origin: str | None) -> Gauge | None:
    """None where there is no line to show."""
    return worded(measure(plan, metric, line, origin), plan.units)


def worded(measured: Measured | None, units: Units) -> Gauge | None:
    if measured is None:
        return None
    metric, signal = measured.metric, measured.signal
    line, reading, goal = amount(signal, measured.line, units), None, None
    if measured.reading is not None:
        reading = amount(signal, measured.reading, units)
        noun = _NOUNS.get(subject(metric)) if metric != "resting_hr_spike_days" else None
        if metric not in SIGNALS or SIGNALS[metric].category == "daily_log":
            noun = noun or metric.replace("_", " ")
        goal = noun and (
            f"{noun} of {line} or more" if measured.is_under else f"{noun} under {line}"
        )
    return Gauge(signal, reading, line, measured.origin, goal, measured.from_usual)


def amount(signal: str, value: float, units: Units) -> str:
    """A signal's value with its unit, to as many places as its clause gives."""
    unit = SIGNALS[signal].unit if signal in SIGNALS else ""
    if signal in _TIMES_USUAL:
        return times_usual(value)
    if signal == "calorie_deficit_kcal":
        return f"{number(abs(value))} kcal {'under' if value > 0 else 'over'} your target"
    if signal in ("protein_ratio", "hydration_ratio"):
        return f"{number(value * 100)}% of your target"
    if signal == "trailing_7d_training_load":
        return f"{number(value)} points"
    if unit in ("nights", "days"):
        return counted(value, unit[:-1])
    if unit == "h":
        return hours(value)
    whole = unit in ("ms", "bpm", "kg", "kcal", "min", "s")
    return shown_for(unit, units).text(value, 0 if whole else 2)
