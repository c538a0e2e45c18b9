"""What each signal is about, so that a plan gives one figure for a quantity, and gives it once."""

from domains.signals.declared import SIGNALS
from domains.signals.vitals import VITALS, out_of_range
from domains.wording import number
from synthesis.morning.records import Decided

_LOAD = ("acwr_ratio", "training_load_ratio_vs_baseline", "trailing_7d_training_load")
_HRV = ("hrv_above_red_line_ms", "hrv_ratio_vs_baseline", "hrv_ratio_vs_usual", "hrv_sd_out")
_PULSE = ("resting_hr_ratio_vs_baseline", "resting_hr_ratio_vs_usual", "resting_hr_sd_out")
# What a rule read, and the signals that tell it: the first of them that is known.
_TOLD_AS = {
    "sleep_duration": ("sleep_hours",),
    "unrepaid_sleep_debt": ("rolling_7d_sleep_debt",),
    "own_unrepaid_sleep_debt_hours": ("own_sleep_debt_hours",),
    "weekly_mileage_m": ("weekly_mileage_m", "weekly_run_time_s"),
    **dict.fromkeys(_HRV, ("hrv_ms",)),
    **dict.fromkeys(_PULSE, ("resting_hr",)),
    **dict.fromkeys(("load_ratio", *_LOAD), _LOAD),
}
# Signals that are so near another that to say both would be to say it twice.
_SAME_SUBJECT = {
    "own_sleep_debt_hours": "rolling_7d_sleep_debt",
    "own_poor_nights": "consecutive_poor_sleep",
    "own_short_nights_last_7": "short_nights_last_7",
    "resting_hr_spike_days": "resting_hr",
    **dict.fromkeys(("strain_sd", "strain_points"), "vitals_out"),
    **{
        f"injury_bars_{what}": "injury_bars_hard_sessions"
        for what in ("session", "running", "lifting")
    },
    "soreness_rank": "soreness_self_report",
    "energy_rank": "energy_self_report",
    **dict.fromkeys(_LOAD, "acwr_ratio"),
}


def subject(metric: str | None) -> str:
    signal = _TOLD_AS.get(metric or "", (metric or "",))[0]
    return _SAME_SUBJECT.get(signal, signal)


def clause(day: Decided, metric: str | None) -> str | None:
    """The signal's own words for its value, as "you slept 6 h 34 min". None if it is unknown."""
    concerns = {subject(c.metric) for item in day.recommendations for c in item.proposal.concerns}
    hrv_counts = day.verdict != "go" and "hrv_ms" in concerns
    morning = {**day.signals, "units": day.units, "hrv_counts": hrv_counts}
    for signal in _TOLD_AS.get(metric or "", (metric or "",)):
        if (value := day.signals.get(signal)) is not None:
            said = SIGNALS[signal].clause(value, morning) if signal in SIGNALS else None
            return said or f"your {signal.replace('_', ' ')} is {number(value, 2)}"
    return None


def vitals_out(day: Decided) -> list[str]:
    """The readings that the strain alarm lists."""
    return [VITALS[name].reading for name in out_of_range(day.signals)]
