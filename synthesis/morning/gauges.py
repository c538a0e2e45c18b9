"""A rule's reading and line in the units that people know: ms for HRV, never a ratio or an SD."""

import math
from dataclasses import dataclass

from domains.signals.declared import SIGNALS
from synthesis.morning.records import Decided

# A ratio, and the reading that it is a ratio of.
_RATIOS = {
    **dict.fromkeys(("hrv_ratio_vs_usual", "hrv_ratio_vs_baseline"), "hrv_ms"),
    **dict.fromkeys(("resting_hr_ratio_vs_usual", "resting_hr_ratio_vs_baseline"), "resting_hr"),
    "training_load_ratio_vs_baseline": "trailing_7d_training_load",
}
_FROM_USUAL = (*_RATIOS, "hrv_sd_out", "resting_hr_sd_out", "hrv_above_red_line_ms")
# These stand for an answer, and their numbers mean nothing to a person.
_ANSWERS = ("soreness_rank", "energy_rank", "easy_days_back")


@dataclass(frozen=True)
class Measured:
    """The rule read `metric`. `reading` and `line` are in the unit of `signal`."""

    metric: str
    signal: str
    reading: float | None
    line: float
    origin: str | None

    @property
    def from_usual(self) -> bool:
        return self.metric in _FROM_USUAL

    @property
    def distance(self) -> float:
        return 0 if self.reading is None else abs(self.reading - self.line)

    @property
    def is_under(self) -> bool:
        if self.reading == self.line:
            return self.signal == "hrv_ms"
        return self.reading is not None and self.reading < self.line


def measure(
    day: Decided, metric: str | None, line: float | None, origin: str | None
) -> Measured | None:
    """None where there is no line to show."""
    is_flag = metric in SIGNALS and SIGNALS[metric].kind == "boolean"
    if metric is None or line is None or is_flag or metric in _ANSWERS:
        return None
    value = day.signals.get(metric)
    signal, edge = _natural(day, metric, line)
    reading = None if value is None else _natural(day, metric, value)[1]
    return Measured(metric, signal, reading, edge, origin)


def _natural(day: Decided, metric: str, value: float) -> tuple[str, float]:
    """The signal that a person reads, and what it would be with the metric at `value`."""
    s, now = day.signals, day.signals.get(metric)
    if now is None:
        return metric, value
    if metric in _RATIOS and now and s.get(_RATIOS[metric]):
        return _RATIOS[metric], s[_RATIOS[metric]] * value / now
    if metric == "hrv_above_red_line_ms":
        return "hrv_ms", s["hrv_ms"] + value - now
    if metric == "hrv_sd_out":
        return "hrv_ms", s["hrv_ms"] * math.exp((now - value) * s["hrv_sd"])
    if metric == "resting_hr_sd_out" and s.get("resting_hr"):
        return "resting_hr", s["resting_hr"] + (value - now) * s["resting_hr_sd"]
    return metric, value
