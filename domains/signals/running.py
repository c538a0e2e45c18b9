"""Signals of running, through yesterday."""

from functools import partial

from domains.signals.model import Days, Expr, Morning, Signal
from domains.signals.normal import figure
from domains.training.words import hours_and_minutes
from domains.wording import distance_in, number

_run = partial(Signal, category="workouts", reads=("run_distance_m",), over="windows")
_runs = partial(_run, reads=("run_distance_m", "run_duration_s"), kind="integer")
_timed = partial(_run, reads=("run_duration_s",))
_hard = partial(_run, reads=("run_vigorous_min",))


def _ran(d: Days) -> Expr:
    return d[d.clean.RUNS] > 0


def _if_measured(d: Days, daily: Expr, days: int, window: Expr) -> Expr:
    """Unknown if most of its days with a run lack the figure, since they would count as rest."""
    measured = d.count(_ran(d) & daily.is_not_null(), days)
    return d.only_if(2 * measured >= d.count(_ran(d), days), window).shift()


def _week(column: str, d: Days) -> Expr:
    return _if_measured(d, d[column], 7, d.total(d[column], 7))


def _usual_week(column: str, d: Days) -> Expr:
    return _if_measured(d, d[column], 28, (7 * d.mean(d[column], 28, needs=7)).round(6))


def _hard_days(d: Days) -> Expr:
    hard = (d.run_vigorous_min >= d.settings.signals.hard_run_min).cast(int)
    # Rest days alone cannot say that a week of runs without heart-rate zones held no hard one.
    zoned = _ran(d) & d.run_vigorous_min.is_not_null()
    judged = (d.count(_ran(d), 7) == 0) | (d.count(zoned, 7) > 0)
    return d.only_if(judged, hard.rolling_sum(7, min_samples=1)).shift()


def _says_distance(metres: float, morning: Morning) -> str:
    unit, usual = distance_in(morning), figure(morning, "weekly_mileage_baseline_m") or 0
    if not round(unit.of(metres)):
        return "you have hardly run this week" if metres else "you have not run for 7 days"
    compared = f" (usually {number(unit.of(usual))})" if round(unit.of(usual)) else ""
    return f"you ran {unit.text(metres)} in the last 7 days{compared}"


def _says_time(seconds: float, morning: Morning) -> str:
    if not seconds:
        return "you have not run for 7 days"
    usual = figure(morning, "weekly_run_time_baseline_s")
    compared = f" (usually {hours_and_minutes(usual / 60)})" if usual else ""
    return f"you ran {hours_and_minutes(seconds / 60)} in the last 7 days{compared}"


RUNNING = {
    "weekly_mileage_m": _run(
        "Distance run in the 7 days to yesterday, unless most of their runs have none",
        "m",
        partial(_week, "run_distance_m"),
        _says_distance,
    ),
    "weekly_mileage_baseline_m": _run(
        "Mean weekly distance over 28 days",
        "m",
        partial(_usual_week, "run_distance_m"),
    ),
    "weekly_run_time_s": _timed(
        "Time run in the 7 days to yesterday", "s", partial(_week, "run_duration_s"), _says_time
    ),
    "weekly_run_time_baseline_s": _timed(
        "Mean weekly running time over 28 days", "s", partial(_usual_week, "run_duration_s")
    ),
    "recent_hard_session_count_7d": _hard(
        "Days of hard running among the last 7",
        "days",
        _hard_days,
        "you ran hard on {} of the last 7 days",
        kind="integer",
    ),
    "activity_count_14d": _runs(
        "Runs in the last 14 days",
        "runs",
        lambda d: d[d.clean.RUNS].rolling_sum(14, min_samples=1).shift(),
    ),
    "run_days_28d": _runs(
        "Days with a run among the last 28", "days", lambda d: d.days_before(_ran(d), 28)
    ),
    "running_history_days": _runs(
        "Earlier days with a run", "days", lambda d: d.days_before(_ran(d))
    ),
    "yesterday_vigorous_intensity_min": _hard(
        "Yesterday's running in zone 4 and above",
        "min",
        lambda d: d.run_vigorous_min.shift(),
        "yesterday you ran hard for {} min",
        over="evidence",
    ),
    "yesterday_total_duration_s": _run(
        "Yesterday's running time",
        "s",
        lambda d: d.run_duration_s.shift(),
        lambda seconds, _: f"yesterday you ran for {number(seconds / 60)} min",
        reads=("run_duration_s",),
        over="evidence",
    ),
}
