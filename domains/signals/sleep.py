"""Signals of last night, and of the nights before it."""

from functools import partial

from domains.signals.model import Days, Expr, Morning, Signal
from domains.signals.normal import figure
from domains.wording import counted, hours
from sources.fields import SLEEP_STAGES

_NOTABLY_SHORT_HOURS = 0.3

_night = partial(Signal, category="sleep", reads=("sleep_hours",), over="windows")
_nights = partial(_night, kind="integer")


def asleep_hours(d: Days) -> Expr:
    return d.sleep_hours.round(2)


def says_debt(debt: float, _: object) -> str:
    return f"you are {hours(debt)} short of sleep over 7 nights"


def _is_short(d: Days) -> Expr:
    return asleep_hours(d) < d.settings.policy.sleep.r_chronic_deprivation_hours


def _full_nights(d: Days) -> Expr:
    return d.streak(asleep_hours(d) >= d.settings.signals.baseline_hours)


def _debt(d: Days) -> Expr:
    lines = d.settings.signals
    missed = (lines.baseline_hours - asleep_hours(d)).clip(0, lines.max_debt_per_night_hours)
    return d.total(missed, 7).round(2)


def _efficiency_pct(d: Days) -> Expr:
    asleep_min = d.sleep_hours * 60
    in_bed_min = asleep_min + d.sleep_awake_min
    return d.only_if(in_bed_min > 0, d.rounded(100 * asleep_min / in_bed_min, 1))


def bedtime_min(d: Days) -> Expr:
    """Minutes since noon, so that midnight splits no run of nights."""
    since_noon = d.sleep_start - d.pl.duration(hours=12)
    return (since_noon - since_noon.dt.truncate("1d")).dt.total_seconds() / 60


def _says_slept(slept: float, morning: Morning) -> str:
    usual = figure(morning, "usual_sleep_hours")
    said = f"you slept {hours(slept)}"
    is_short = usual and usual - slept >= _NOTABLY_SHORT_HOURS
    return f"{said}; your usual is {hours(usual)}" if usual and is_short else said


def is_restless(d: Days) -> Expr:
    lines = d.settings.signals
    return (
        (d.sleep_awake_min > lines.poor_night_awake_min)
        & (d.hrv_ratio_vs_baseline < lines.poor_night_hrv_ratio)
        & (d.hrv_ms < d.hrv_normal_low_ms)
    )


def _poor_nights(d: Days) -> Expr:
    return d.streak((asleep_hours(d) < d.settings.signals.poor_night_hours) | is_restless(d))


def _stage_z(stage: str, d: Days) -> Expr:
    """Devices stage a night very differently, so a baseline that holds two of them is none."""
    source = d.clean.source_of(stage)
    switched = source != source.forward_fill().shift()
    return d.only_if(d.count(switched, 30) == 0, d.z_30d(d[stage]))


SLEEP = {
    "sleep_hours": _night("Time asleep last night", "h", asleep_hours, _says_slept),
    "sleep_duration": _night(
        "Time asleep last night, as the breakers name it", "h", asleep_hours, over="signals"
    ),
    "sleep_awake_min": _night(
        "Time awake last night", "min", reads=("sleep_awake_min",), over="evidence"
    ),
    "sleep_score_overall": Signal(
        "The vendor's score for last night",
        compute=lambda d: d.sleep_score,
        says="your sleep score is {}",
        category="sleep",
        reads=("sleep_score",),
    ),
    "sleep_efficiency_pct": _night(
        "Share of last night spent asleep",
        "%",
        _efficiency_pct,
        "you were asleep for {}% of the night",
        reads=("sleep_hours", "sleep_awake_min"),
        over="signals",
    ),
    "sleep_start_variance_minutes": _night(
        "Standard deviation of bedtime over 14 nights",
        "min",
        lambda d: d.deviation(bedtime_min(d), 14, 5).round(6),
        "your bedtime varies by {} min",
        reads=("sleep_start",),
    ),
    "short_nights_last_7": _nights(
        "Short nights among the last 7",
        "nights",
        lambda d: _is_short(d).cast(int).rolling_sum(7, min_samples=1),
        "{} of your last 7 nights were short",
    ),
    "short_sleep_streak_nights": _nights(
        "Short nights in a row", "nights", lambda d: d.streak(_is_short(d))
    ),
    "good_nights_streak": _nights("Full nights in a row", "nights", _full_nights),
    "rolling_7d_sleep_debt": _night(
        "Sleep missed over the last 7 nights",
        "h",
        _debt,
        says_debt,
    ),
    "unrepaid_sleep_debt": _night(
        "Sleep debt, or 0 after a run of full nights",
        "h",
        lambda d: _debt(d) * (_full_nights(d) < d.settings.signals.debt_repaid_after_nights),
    ),
    "consecutive_poor_sleep": _nights(
        "Poor nights in a row",
        "nights",
        _poor_nights,
        lambda nights, _: f"you have had {counted(nights, 'poor night')} in a row",
        reads=("sleep_hours", "sleep_awake_min", "hrv_rmssd_ms", "hrv_sdnn_ms"),
    ),
    "sleep_z_30d": _night(
        "Last night's sleep against the 30 nights before", "SD", lambda d: d.z_30d(asleep_hours(d))
    ),
    **{
        stage.replace("_min", "_z_30d"): _night(
            f"{label} last night against the 30 nights before",
            "SD",
            partial(_stage_z, stage),
            reads=(stage,),
        )
        for stage, label in SLEEP_STAGES.items()
    },
}
