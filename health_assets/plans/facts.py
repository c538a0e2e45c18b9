"""A plan's readings in the person's words, as clauses: "you slept 6.6 h"."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass

from health_assets.plans.document import Plan
from health_assets.wording import counted, number

_SAME_AS = {
    "sleep_duration": "sleep_hours",
    "load_ratio": "acwr_ratio",
    "unrepaid_sleep_debt": "rolling_7d_sleep_debt",
    "hrv_above_red_line_ms": "hrv_ms",
}


def sentence(clauses: Iterable[str | None]) -> str:
    """The clauses that are known, once each, joined by commas and a last "and"."""
    *first, last = list(dict.fromkeys(clause for clause in clauses if clause)) or [""]
    text = f"{', '.join(first)}, and {last}" if first else last
    return f"{text[:1].upper()}{text[1:]}." if text else ""


def _hours(value: float) -> str:
    # 6.48 h must not read as the 6.5 h line that it is under.
    on_a_line = round(value, 1) > value and round(value, 1) * 2 % 1 == 0
    return f"{number(value, 2 if on_a_line else 1)} h"


def _against(ratio: float, what: str) -> str:
    percent = round(abs(ratio - 1) * 100)
    return (
        f"{percent}% {'under' if ratio < 1 else 'over'} {what}" if percent else f"level with {what}"
    )


def _hrv(value: float, plan: Plan) -> str:
    ratio, low, high = (
        plan.signals.get(name)
        for name in ("hrv_ratio_vs_baseline", "hrv_normal_low_ms", "hrv_normal_high_ms")
    )
    if low and high and low <= value <= high:
        return f"your HRV is normal for you at {number(value)} ms"
    if ratio is None:
        return f"your HRV is {number(value)} ms"
    return f"your HRV is {_against(ratio, 'your baseline')}"


def _resting_hr(value: float, plan: Plan) -> str:
    baseline = plan.signals.get("resting_hr_baseline")
    gap = round(value - baseline) if baseline else 0
    side = f" ({abs(gap)} {'over' if gap > 0 else 'under'} your baseline)" if gap else ""
    return f"your resting heart rate is {number(value)}{side}"


def _spike(days: float, plan: Plan) -> str:
    now, baseline = (number(plan.signals[name]) for name in ("resting_hr", "resting_hr_baseline"))
    span = counted(days, "day")
    return f"your resting heart rate has been high for {span} ({now}; usually {baseline})"


def _deficit(value: float, _: Plan) -> str:
    side = "under" if value > 0 else "over"
    return f"yesterday you ate {number(abs(value))} kcal {side} your target"


def _times(ratio: float) -> str:
    shown = number(ratio, 2)
    return {"0": "zero", "1": "as usual"}.get(shown, f"{shown} times your usual")


def _weekly_distance(value: float, plan: Plan) -> str:
    usual = plan.signals.get("weekly_mileage_baseline_m")
    compared = f" (usually {number(usual / 1000)})" if usual else ""
    return f"you ran {number(value / 1000)} km in the last 7 days{compared}"


@dataclass(frozen=True)
class _Says:
    """A clause with one number in it."""

    template: str
    decimals: int = 0
    scale: float = 1

    def __call__(self, value: float, _: Plan) -> str:
        return self.template.format(number(value * self.scale, self.decimals))


_CLAUSES: dict[str, Callable[[float, Plan], str]] = {
    "sleep_hours": lambda hours, _: f"you slept {_hours(hours)}",
    "sleep_score_overall": _Says("your sleep score is {}"),
    "sleep_efficiency_pct": _Says("you were asleep for {}% of the night"),
    "sleep_start_variance_minutes": _Says("your bedtime varies by {} min"),
    "rolling_7d_sleep_debt": _Says("you are {} h short of sleep over 7 nights", 1),
    "consecutive_poor_sleep": lambda n, _: f"you have had {counted(n, 'poor night')} in a row",
    "short_nights_last_7": _Says("{} of your last 7 nights were short"),
    "hrv_ms": _hrv,
    "resting_hr": _resting_hr,
    "resting_hr_spike_days": _spike,
    "soreness_self_report": lambda level, _: f"your soreness is {level}",
    "training_readiness_pct": _Says("your watch puts your readiness at {}"),
    "acwr_ratio": lambda ratio, _: f"your week's load is {_times(ratio)}",
    "training_load_ratio_vs_baseline": lambda ratio, _: (
        f"your week's load is {_against(ratio, 'the weeks before')}"
    ),
    "trailing_7d_training_load": _Says("your week's load is {} (no baseline yet)"),
    "weekly_mileage_m": _weekly_distance,
    "recent_hard_session_count_7d": _Says("you ran hard on {} of the last 7 days"),
    "yesterday_vigorous_intensity_min": _Says("yesterday you ran hard for {} min"),
    "yesterday_total_duration_s": _Says("yesterday you ran for {} min", scale=1 / 60),
    "volume_ratio_7d_vs_28d_week_mean": lambda ratio, _: f"your week's lifting is {_times(ratio)}",
    "body_battery": _Says("your body battery is {}"),
    "garmin_all_day_stress": _Says("yesterday's stress level was {}"),
    "high_stress_streak_days": _Says("your stress has been high for {} days"),
    "manual_stress_score": _Says("you rated your stress {} of 5"),
    "calorie_deficit_kcal": _deficit,
    "protein_ratio": _Says("yesterday's protein was {}% of your target", scale=100),
    "hydration_ratio": _Says("you drank {}% of your target", scale=100),
    "energy_level": _Says("you rated your energy {} of 10", 1),
    "mental_load": _Says("you rated your mental load {} of 10", 1),
    "single_transaction": _Says("your largest payment was {}", 2),
}


def clause(plan: Plan, signal: str | None) -> str | None:
    """None if the signal is unknown that day."""
    signal = _SAME_AS.get(signal or "", signal)
    value = plan.signals.get(signal or "")
    if signal is None or value is None:
        return None
    if signal in _CLAUSES:
        return _CLAUSES[signal](value, plan)
    words = signal.replace("_", " ")
    if words.startswith("yesterday ") and words.endswith(" volume"):
        return f"yesterday you lifted {number(value)} kg with your {words.split()[1]}"
    return f"your {words} is {number(value, 2)}"
