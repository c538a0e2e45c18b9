"""Every column of the snapshot, declared once. Free of Polars, so that settings can name one.

"Yesterday" is the day before the plan's: day totals end there.
"""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal

from sources.catalogue import MUSCLE_GROUPS
from sources.fields import DAILY_LOG, Field, Kind
from sources.settings import SourceSettings

if TYPE_CHECKING:
    import polars as pl


@dataclass(frozen=True)
class Signal:
    """`reads` names evidence columns. `unit` is empty for a ratio, a score or text."""

    description: str
    unit: str
    reads: tuple[str, ...]
    kind: Kind | Literal["date"] = "number"

    @property
    def is_numeric(self) -> bool:
        return self.kind in ("number", "integer")

    @property
    def dtype(self) -> "pl.DataType":
        import polars as pl

        from sources.frames import DTYPES

        return pl.Date() if self.kind == "date" else DTYPES[self.kind]


def _count(description: str, unit: str, reads: tuple[str, ...]) -> Signal:
    return Signal(description, unit, reads, "integer")


def _text(description: str, *reads: str) -> Signal:
    return Signal(description, "", reads, "text")


def _logged(fields: dict[str, Field]) -> dict[str, Signal]:
    return {
        name: Signal(field.description, "", (name,), field.kind) for name, field in fields.items()
    }


_SLEEP = ("sleep_hours",)
_HRV = ("hrv_rmssd_ms", "hrv_sdnn_ms")
_PULSE = ("resting_hr",)
_LOAD = ("training_load",)
_RATIO = (*_LOAD, "acute_load", "chronic_load")
_RUNS = ("run_distance_m", "run_duration_s")
_LIFTS = ("strength_volume_kg",)
_DIARY = ("calories_kcal", "diary_complete")

_NIGHTS = {
    "sleep_hours": Signal("Time asleep last night", "h", _SLEEP),
    "sleep_duration": Signal("Time asleep last night, as the breakers name it", "h", _SLEEP),
    "sleep_awake_min": Signal("Time awake last night", "min", ("sleep_awake_min",)),
    "sleep_score_overall": Signal("The vendor's score for last night", "", ("sleep_score",)),
    "sleep_efficiency_pct": Signal(
        "Share of last night spent asleep", "%", (*_SLEEP, "sleep_awake_min")
    ),
    "sleep_start_variance_minutes": Signal(
        "Standard deviation of bedtime over 14 nights", "min", ("sleep_start",)
    ),
    "short_nights_last_7": _count("Short nights among the last 7", "nights", _SLEEP),
    "short_sleep_streak_nights": _count("Short nights in a row", "nights", _SLEEP),
    "good_nights_streak": _count("Full nights in a row", "nights", _SLEEP),
    "rolling_7d_sleep_debt": Signal("Sleep missed over the last 7 nights", "h", _SLEEP),
    "unrepaid_sleep_debt": Signal("Sleep debt, or 0 after a run of full nights", "h", _SLEEP),
    "consecutive_poor_sleep": _count(
        "Poor nights in a row", "nights", (*_SLEEP, "sleep_awake_min", *_HRV)
    ),
    "sleep_z_30d": Signal("Last night's sleep against the 30 nights before", "SD", _SLEEP),
}

_HEART = {
    "hrv_ms": Signal("This morning's HRV: RMSSD, else SDNN", "ms", _HRV),
    "hrv_kind": _text("Which HRV the baseline is of: rmssd or sdnn", *_HRV),
    "hrv_baseline": Signal("Mean HRV of the 14 days before", "ms", _HRV),
    "hrv_baseline_readings": _count("Readings in the HRV baseline", "readings", _HRV),
    "hrv_ratio_vs_baseline": Signal("HRV over its baseline", "", _HRV),
    "hrv_normal_low_ms": Signal("Low end of HRV's normal range over 28 days", "ms", _HRV),
    "hrv_normal_high_ms": Signal("High end of HRV's normal range over 28 days", "ms", _HRV),
    "hrv_red_line_ms": Signal("The RMSSD under which HRV is an alarm", "ms", ("hrv_rmssd_ms",)),
    "hrv_above_red_line_ms": Signal("RMSSD less the red line", "ms", ("hrv_rmssd_ms",)),
    "hrv_z_30d": Signal("ln HRV against the 30 days before", "SD", _HRV),
    "resting_hr": Signal("This morning's resting heart rate", "bpm", _PULSE),
    "resting_hr_baseline": Signal("Mean resting heart rate of the 14 days before", "bpm", _PULSE),
    "resting_hr_ratio_vs_baseline": Signal("Resting heart rate over its baseline", "", _PULSE),
    "resting_hr_normal_low": Signal("Low end of resting heart rate's normal range", "bpm", _PULSE),
    "resting_hr_normal_high": Signal(
        "High end of resting heart rate's normal range", "bpm", _PULSE
    ),
    "resting_hr_spike_days": _count(
        "Days in a row with resting heart rate well above baseline", "days", _PULSE
    ),
    "resting_hr_z_30d": Signal("Resting heart rate against the 30 days before", "SD", _PULSE),
    "resting_hr_trend_sd": Signal(
        "Change in resting heart rate if it moved one way three days running, else 0", "SD", _PULSE
    ),
    "hr_recovery_bpm": Signal("Fall in heart rate a minute after yesterday's workout", "bpm", ()),
    "hr_recovery_rank": Signal("That fall's place among all so far, from 0 to 1", "", ()),
    "training_readiness_pct": Signal(
        "The vendor's readiness score on waking", "%", ("training_readiness",)
    ),
}

_LOADS = {
    "trailing_7d_training_load": Signal("Load of the 7 days to yesterday", "", _LOAD),
    "training_load_baseline": Signal("Weekly load of the 3 weeks before those", "", _LOAD),
    "usual_weekly_load": Signal("Median weekly load of the 8 weeks before the last 4", "", _LOAD),
    "training_load_ratio_vs_baseline": Signal(
        "The week's load over its baseline, or over the usual week if that is more", "", _LOAD
    ),
    "load_z_30d": Signal("Yesterday's load against the 30 days before it", "SD", _LOAD),
    "load_is_estimated": Signal("Whether load is worked out from heart rate", "", _LOAD, "boolean"),
    "acwr_coupled": Signal("Mean load of 7 days over that of 28", "", _LOAD),
    "acwr_uncoupled": Signal("Mean load of 7 days over that of the 21 before", "", _LOAD),
    "acwr_ewma": Signal("Exponentially weighted load, 7 days over 28", "", _LOAD),
    "acwr_ratio": Signal("Recent load over usual load, as the rules read it", "", _RATIO),
    "load_ratio": Signal("Recent load over usual load, as the breakers name it", "", _RATIO),
}

_RUNNING = {
    "weekly_mileage_m": Signal("Distance run in the 7 days to yesterday", "m", _RUNS[:1]),
    "weekly_mileage_baseline_m": Signal("Mean weekly distance over 28 days", "m", _RUNS[:1]),
    "recent_hard_session_count_7d": _count(
        "Days of hard running among the last 7", "days", ("run_vigorous_min",)
    ),
    "activity_count_14d": _count("Runs in the last 14 days", "runs", _RUNS),
    "run_days_28d": _count("Days with a run among the last 28", "days", _RUNS),
    "running_history_days": _count("Earlier days with a run", "days", _RUNS),
    "yesterday_vigorous_intensity_min": Signal(
        "Yesterday's running in zone 4 and above", "min", ("run_vigorous_min",)
    ),
    "yesterday_total_duration_s": Signal("Yesterday's running time", "s", ("run_duration_s",)),
}

_STRENGTH = {
    "volume_ratio_7d_vs_28d_week_mean": Signal(
        "The week's lifting volume over the mean week of the last 4", "", _LIFTS
    ),
    "sessions_last_7d": _count("Gym sessions in the last 7 days", "sessions", _LIFTS),
    "sessions_last_28d": _count("Gym sessions in the last 28 days", "sessions", _LIFTS),
    "strength_days_28d": _count("Days with a gym session among the last 28", "days", _LIFTS),
    "strength_history_days": _count("Earlier days with a gym session", "days", _LIFTS),
    "unmatched_exercise_count": _count(
        "Yesterday's lifts that the catalogue does not know", "lifts", _LIFTS
    ),
    **{
        f"yesterday_{group}_volume": Signal(f"Yesterday's volume for {group}", "kg", _LIFTS)
        for group in MUSCLE_GROUPS
    },
    **{
        f"days_since_heavy_{group}": _count(
            f"Days from the last heavy session for {group} to yesterday", "days", _LIFTS
        )
        for group in MUSCLE_GROUPS
    },
}

_STRESS = {
    "garmin_all_day_stress": Signal("Yesterday's all-day stress level", "", ("stress_score",)),
    "high_stress_streak_days": _count("Days of high stress in a row", "days", ("stress_score",)),
    "manual_stress_score": _count(
        "Stress as rated today, else yesterday", "", ("manual_stress_score",)
    ),
    "body_battery": Signal("Body battery on waking", "", ("body_battery",)),
    "body_battery_prev_day": Signal("Body battery on waking yesterday", "", ("body_battery",)),
    "stress_history_days": _count(
        "Earlier days with a stress reading",
        "days",
        ("stress_score", "manual_stress_score", "body_battery"),
    ),
}

_NUTRITION = {
    "calories": Signal("Energy eaten yesterday", "kcal", _DIARY),
    "protein_g": Signal("Protein eaten yesterday", "g", ("protein_g", *_DIARY)),
    "carbs_g": Signal("Carbohydrate eaten yesterday", "g", ("carbs_g", *_DIARY)),
    "fat_g": Signal("Fat eaten yesterday", "g", ("fat_g", *_DIARY)),
    "hydration_l": Signal("Fluid drunk yesterday", "l", ("hydration_l", *_DIARY)),
    "meals_count": _count("Meals eaten yesterday", "meals", ("meals_count", *_DIARY)),
    "calorie_deficit_kcal": Signal("The calorie target less yesterday's energy", "kcal", _DIARY),
    "protein_ratio": Signal("Yesterday's protein over its target", "", ("protein_g", *_DIARY)),
    "hydration_ratio": Signal("Yesterday's fluid over its target", "", ("hydration_l", *_DIARY)),
    "nutrition_part_logged": Signal(
        "Whether yesterday's diary looks unfinished", "", _DIARY, "boolean"
    ),
    "nutrition_days_28d": _count("Days with food logged among the last 28", "days", _DIARY[:1]),
}

_CONTEXT = {
    "soreness_self_report": _text("Soreness at the check-in", "soreness"),
    "energy_self_report": _text("Energy at the check-in", "energy"),
    "goal_domain": _text("The goal last named at a check-in", "active_goal"),
    "planned_session_type": _text("The session planned for the day", "planned_session_type"),
    "plan_source": _text(
        "Where the plan came from: check_in, daily_csv, calendar or week", "planned_session_type"
    ),
    "last_reading_date": Signal(
        "The newest day with a sleep, HRV, resting heart rate or load reading",
        "",
        (*_SLEEP, *_HRV, *_PULSE, *_LOAD),
        "date",
    ),
    "field_sources": _text("The source of each of this morning's readings, as JSON"),
    "yesterday_field_sources": _text("The source of each of yesterday's values, as JSON"),
}

SIGNALS: dict[str, Signal] = {
    **_NIGHTS,
    **_HEART,
    **_LOADS,
    **_RUNNING,
    **_STRENGTH,
    **_STRESS,
    **_NUTRITION,
    **_CONTEXT,
    **_logged(DAILY_LOG),
}


def signals_of(settings: SourceSettings) -> dict[str, Signal]:
    """`SIGNALS`, then the metrics that the person added to the daily log."""
    own = _logged(settings.log_fields())
    return SIGNALS | {name: signal for name, signal in own.items() if name not in SIGNALS}
