"""HRV and resting heart rate, each against the past of the device that measured it."""

from functools import partial

from domains.signals.model import Days, Expr, Morning, Series, Signal
from domains.signals.normal import figure, known_figure, normal_range, side_of
from domains.wording import against, counted, number
from sources.feeds import DAILY_CSV, SOURCE_LABELS, TYPED
from sources.fields import HRV_FIELDS

_BASELINE_DAYS = 14
_TREND_DAYS = 3

_hrv = partial(Signal, category="hrv", reads=HRV_FIELDS, over=Series(HRV_FIELDS))
_rmssd = partial(_hrv, reads=("hrv_rmssd_ms",))
_pulse = partial(Signal, category="resting_hr", reads=("resting_hr",), over=Series(("resting_hr",)))
_recovery = partial(Signal, category="workouts", reads=(), over="windows")


def _normal(d: Days, value: Expr, sds: int) -> Expr:
    """An end of the normal range: the mean of the 28 days before, and one SD."""
    return (d.mean(value, 28, needs=7) + sds * d.deviation(value, 28, needs=7)).shift()


def _normal_hrv(sds: int, d: Days) -> Expr:
    return _normal(d, d.value.log(), sds).exp().round(6)


def _normal_pulse(sds: int, d: Days) -> Expr:
    return _normal(d, d.value, sds).round(6)


def _over_baseline(d: Days) -> Expr:
    return d.ratio(d.value, d.baseline)


def _red_line(d: Days) -> Expr:
    lines = d.settings.signals
    lowest = d.pl.min_horizontal(
        lines.hrv_red_line_ms, lines.hrv_red_line_ratio * d.baseline, _normal_hrv(-1, d)
    )
    return d.only_if((d.field == "hrv_rmssd_ms") & d.baseline.is_not_null(), lowest.round(6))


def _spike_days(d: Days) -> Expr:
    spike_ratio = d.settings.classify.recovery.resting_hr_band.well_above_ratio
    # The baseline is the mean of 14 of these days, so they cannot all be well above it.
    not_raised = (
        d.pl.when(((d.value.shift(back) / d.baseline).round(9) < spike_ratio).fill_null(True)).then(
            d.pl.lit(back, d.pl.Int64)
        )
        for back in range(_BASELINE_DAYS + 1)
    )
    return d.pl.coalesce(*not_raised, _BASELINE_DAYS + 1)


def _trend_sd(d: Days) -> Expr:
    one_way = d.value.diff().sign().rolling_sum(_TREND_DAYS).abs() == _TREND_DAYS
    return d.ratio(d.value.diff(_TREND_DAYS) * one_way, d.sd_30d(d.value), 3)


def _says_hrv(ms: float, morning: Morning) -> str:
    """A reading that counts against the day is not called normal, though it may be in range."""
    normal = None if morning.get("hrv_counts") else normal_range("hrv_ms", morning)
    if normal and side_of(ms, *normal) == "Within":
        return f"your HRV is normal for you at {number(ms)} ms"
    if usual := figure(morning, "hrv_usual"):
        return f"your HRV is {number(ms)} ms ({against(ms / usual, 'your usual')})"
    ratio = figure(morning, "hrv_ratio_vs_baseline")
    return f"your HRV is {against(ratio, 'your usual') if ratio else f'{number(ms)} ms'}"


def _usual_pulse(morning: Morning) -> float | None:
    return figure(morning, "resting_hr_usual") or figure(morning, "resting_hr_baseline")


def _says_pulse(bpm: float, morning: Morning) -> str:
    gap = round(bpm) - round(_usual_pulse(morning) or bpm)
    side = f" ({abs(gap)} {'over' if gap > 0 else 'under'} your usual)" if abs(gap) > 1 else ""
    return f"your resting heart rate is {number(bpm)}{side}"


def _says_spike(days: int, morning: Morning) -> str:
    now, usual = number(known_figure(morning, "resting_hr")), number(_usual_pulse(morning) or 0)
    span = counted(days, "day")
    return f"your resting heart rate has been high for {span} ({now}; usually {usual})"


def _says_readiness(score: float, morning: Morning) -> str:
    sources = morning.get("field_sources")
    source = sources.get("training_readiness") if isinstance(sources, dict) else None
    vendor = (
        SOURCE_LABELS.get(source, source)
        if source and source not in (TYPED, DAILY_CSV)
        else "your watch"
    )
    return (
        f"{vendor} puts your {'recovery' if source == 'whoop' else 'readiness'} at {number(score)}"
    )


HEART = {
    "hrv_ms": _hrv("This morning's HRV: RMSSD, else SDNN", "ms", lambda d: d.value, _says_hrv),
    "hrv_kind": _hrv(
        "Which HRV the baseline is of: rmssd or sdnn",
        compute=lambda d: d.field.str.strip_prefix("hrv_").str.strip_suffix("_ms"),
        kind="text",
    ),
    "hrv_baseline": _hrv("Mean HRV of the 14 days before", "ms", lambda d: d.baseline),
    "hrv_baseline_readings": _hrv(
        "Readings in the HRV baseline",
        "readings",
        lambda d: d.days_before(d.value.is_not_null(), _BASELINE_DAYS),
        kind="integer",
    ),
    "hrv_ratio_vs_baseline": _hrv("HRV over its baseline", "", _over_baseline),
    "hrv_normal_low_ms": _hrv(
        "Low end of HRV's normal range over 28 days", "ms", partial(_normal_hrv, -1)
    ),
    "hrv_normal_high_ms": _hrv(
        "High end of HRV's normal range over 28 days", "ms", partial(_normal_hrv, 1)
    ),
    "hrv_red_line_ms": _rmssd("The RMSSD under which HRV is an alarm", "ms", _red_line),
    "hrv_above_red_line_ms": _rmssd(
        "RMSSD less the red line", "ms", lambda d: (d.value - _red_line(d)).round(5)
    ),
    "hrv_z_30d": _hrv("ln HRV against the 30 days before", "SD", lambda d: d.z_30d(d.value.log())),
    "resting_hr": _pulse(
        "This morning's resting heart rate", "bpm", says=_says_pulse, over="evidence"
    ),
    "resting_hr_baseline": _pulse(
        "Mean resting heart rate of the 14 days before", "bpm", lambda d: d.baseline
    ),
    "resting_hr_ratio_vs_baseline": _pulse(
        "Resting heart rate over its baseline", "", _over_baseline
    ),
    "resting_hr_normal_low": _pulse(
        "Low end of resting heart rate's normal range", "bpm", partial(_normal_pulse, -1)
    ),
    "resting_hr_normal_high": _pulse(
        "High end of resting heart rate's normal range", "bpm", partial(_normal_pulse, 1)
    ),
    "resting_hr_spike_days": _pulse(
        "Days in a row with resting heart rate well above baseline",
        "days",
        _spike_days,
        _says_spike,
        kind="integer",
    ),
    "resting_hr_z_30d": _pulse(
        "Resting heart rate against the 30 days before", "SD", lambda d: d.z_30d(d.value)
    ),
    "resting_hr_trend_sd": _pulse(
        "Change in resting heart rate if it moved one way three days running, else 0",
        "SD",
        _trend_sd,
    ),
    "hr_recovery_bpm": _recovery("Fall in heart rate a minute after yesterday's workout", "bpm"),
    "hr_recovery_rank": _recovery("That fall's place among all so far, from 0 to 1"),
    "training_readiness_pct": Signal(
        "The vendor's readiness score on waking",
        "%",
        lambda d: d.training_readiness,
        _says_readiness,
        category="recovery_score",
        reads=("training_readiness",),
    ),
}
