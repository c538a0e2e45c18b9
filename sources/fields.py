"""The evidence schema. Readers, intakes, checks and docs all take their ranges from here.

Free of Polars, so that an intake can check a value without paying for that import.
"""

import math
from dataclasses import dataclass
from datetime import date, datetime, time
from typing import Literal

Value = float | int | str | bool | datetime
Kind = Literal["number", "integer", "text", "boolean", "moment", "clock"]

# Older dates are placeholders or typing errors, and would stretch every daily table.
EARLIEST_DAY = date(1990, 1, 1)
LEVELS = ("low", "moderate", "high")
MAX_TEXT_CHARS = 200
# Where a night has both, the first leads.
HRV_FIELDS = ("hrv_rmssd_ms", "hrv_sdnn_ms")
# Each with its name at the start of a sentence.
SLEEP_STAGES = {
    "sleep_deep_min": "Deep sleep",
    "sleep_rem_min": "REM sleep",
    "sleep_light_min": "Light sleep",
}


@dataclass(frozen=True)
class Field:
    """A column. A `moment` is local wall time; a `clock` is HH:MM text."""

    name: str
    description: str
    low: float | None = None
    high: float | None = None
    kind: Kind = "number"
    choices: tuple[str, ...] = ()
    zero_is_unknown: bool = False

    def problem(self, value: object) -> str | None:
        """Why `value` cannot be this field's, or None if it can."""
        match self.kind:
            case "number" | "integer":
                return self._number_problem(value)
            case "boolean":
                return None if isinstance(value, bool) else "must be true or false"
            case "moment":
                return None if isinstance(value, datetime) else "must be a date and time"
            case "clock":
                return None if _is_clock(value) else "must be a time of day, as 14:30"
            case "text":
                return self._text_problem(value)

    def _number_problem(self, value: object) -> str | None:
        if isinstance(value, bool) or not isinstance(value, int | float):
            return "must be a number"
        if isinstance(value, float) and not math.isfinite(value):
            return "must be a finite number"
        low = -math.inf if self.low is None else self.low
        high = math.inf if self.high is None else self.high
        if not low <= value <= high:
            return f"must be between {low:g} and {high:g}"
        if self.kind == "integer" and value != int(value):
            return "must be a whole number"
        return None

    def _text_problem(self, value: object) -> str | None:
        if self.choices:
            return None if value in self.choices else f"must be one of {', '.join(self.choices)}"
        if not isinstance(value, str) or not value.strip():
            return "must be text"
        if len(value) > MAX_TEXT_CHARS:
            return f"must be at most {MAX_TEXT_CHARS} characters"
        return None


def _is_clock(value: object) -> bool:
    try:
        return isinstance(value, str) and time.fromisoformat(value).strftime("%H:%M") == value
    except ValueError:
        return False


def _by_name(*fields: Field) -> dict[str, Field]:
    return {field.name: field for field in fields}


READINGS = _by_name(
    Field("sleep_hours", "Time asleep in the night ending that day", 0, 20, zero_is_unknown=True),
    Field("sleep_start", "When that night began, local time", kind="moment"),
    Field("sleep_end", "When that night ended, local time", kind="moment"),
    Field("sleep_awake_min", "Time awake during that night", 0, 720),
    Field("sleep_deep_min", "Deep sleep in that night", 0, 1200),
    Field("sleep_rem_min", "REM sleep in that night", 0, 1200),
    Field("sleep_light_min", "Light sleep in that night, which Apple calls core", 0, 1200),
    Field("sleep_score", "The vendor's sleep score", 0, 100),
    Field("nap_hours", "Time asleep in that day's naps, which are no part of its night", 0, 16),
    Field("hrv_rmssd_ms", "Heart-rate variability, as RMSSD", 1, 500, zero_is_unknown=True),
    Field("hrv_sdnn_ms", "Heart-rate variability, as SDNN", 1, 500, zero_is_unknown=True),
    Field("resting_hr", "Resting heart rate, beats a minute", 20, 150, zero_is_unknown=True),
    Field("skin_temp_c", "Skin temperature in that night", 20, 43, zero_is_unknown=True),
    Field(
        "skin_temp_deviation_c",
        "Skin temperature less the vendor's baseline",
        -10,
        10,
    ),
    Field("respiratory_rate", "Breaths a minute in that night", 4, 45, zero_is_unknown=True),
    Field("spo2_pct", "Mean blood oxygen saturation in that night", 50, 100, zero_is_unknown=True),
    Field("vo2max", "The vendor's estimate of VO2max, ml/kg/min", 10, 100, zero_is_unknown=True),
    Field("body_battery", "Body battery on waking, else the day's highest", 0, 100),
    Field("training_readiness", "The vendor's readiness or recovery score on waking", 0, 100),
    Field("stress_score", "The vendor's all-day stress level", 0, 100),
    Field("steps", "Steps taken", 0, 200_000, "integer"),
    Field("weight_kg", "Body weight", 20, 400, zero_is_unknown=True),
    Field("training_load", "The day's load over all sports, on its source's scale", 0, 5000),
    Field("acute_load", "The vendor's own short-term load", 0, 10_000),
    Field("chronic_load", "The vendor's own long-term load", 0, 10_000),
    Field("run_distance_m", "Distance run", 0, 400_000),
    Field("run_duration_s", "Time spent running", 0, 172_800),
    Field("run_vigorous_min", "Running time in heart-rate zone 4 and above", 0, 1440),
    Field("strength_volume_kg", "Weight times reps, warm-ups left out", 0, 200_000),
)

NUTRITION = _by_name(
    Field("calories_kcal", "Energy eaten", 0, 20_000),
    Field("protein_g", "Protein eaten", 0, 1000),
    Field("carbs_g", "Carbohydrate eaten", 0, 3000),
    Field("fat_g", "Fat eaten", 0, 1000),
    Field("hydration_l", "Fluid drunk", 0, 25),
    Field("meals_count", "Meals eaten", 0, 30, "integer"),
    Field("diary_complete", "Whether the food diary's day is marked complete", kind="boolean"),
)

CHECK_IN = _by_name(
    Field("soreness", "Soreness at the check-in", kind="text", choices=LEVELS),
    Field("energy", "Energy at the check-in", kind="text", choices=LEVELS),
    Field("planned_session_type", "The session planned for the day", kind="text"),
    Field("active_goal", "The goal named at the check-in", kind="text"),
    Field("manual_stress_score", "Stress as the person rates it", 1, 5, "integer"),
)

DAILY_LOG = _by_name(
    Field("energy_level", "Energy, as the person rates it", 1, 10),
    Field("mental_load", "Mental load, as the person rates it", 1, 10),
    Field("deep_work_hours", "Time in focused work", 0, 24),
    Field("spend", "Money spent, in the person's currency", 0, 1e9),
    Field("single_transaction", "The day's largest payment", 0, 1e9),
    Field("caffeine_cutoff", "When the day's last caffeine was taken", kind="clock"),
)

FIELDS = READINGS | NUTRITION | CHECK_IN | DAILY_LOG

WORKOUT_FIELDS = _by_name(
    Field("duration_s", "A workout's moving time", 0, 604_800),
    Field("distance_m", "A workout's distance", 0, 2_000_000),
    Field("average_hr", "A workout's mean heart rate", 30, 240, zero_is_unknown=True),
    Field("max_hr", "A workout's highest heart rate", 30, 255, zero_is_unknown=True),
    Field("average_power_w", "A workout's mean power", 0, 2500, zero_is_unknown=True),
    Field("elevation_gain_m", "The height climbed in a workout", 0, 50_000),
    Field("indoor", "True for a treadmill, a trainer or a hall; else unknown", kind="boolean"),
    Field("vendor_threshold_hr", "The vendor's threshold heart rate for that sport", 80, 230),
    Field("vendor_threshold_m_s", "The vendor's threshold speed for running", 1, 7),
    Field("vendor_ftp_w", "The vendor's threshold power for riding", 30, 700),
    Field("load", "A workout's load, on its source's scale", 0, 5000),
    Field("vigorous_min", "A workout's time in heart-rate zone 4 and above", 0, 1440),
    Field("hr_recovery_bpm", "The fall in heart rate a minute after a workout", 0, 150),
)

VENDOR_THRESHOLDS = tuple(name for name in WORKOUT_FIELDS if name.startswith("vendor_"))

SET_FIELDS = _by_name(
    Field("exercise", "A lift's name, as it was logged", kind="text"),
    Field("lifted_kg", "The weight of a set", 0, 1500),
    Field("reps", "The repetitions of a set", 0, 1000, "integer"),
)

HABIT_FIELDS = _by_name(
    Field("habit_name", "A habit's name, as its app has it", kind="text"),
    Field("habit_amount", "How much of it; 1 or 0 for a yes or a no", 0, 1e9),
)
HABIT_KINDS = ("habit", "tag")


def date_problem(day: date, today: date) -> str | None:
    """Why no evidence can be dated `day`, or None if it can."""
    if day > today:
        return f"is in the future (today is {today})"
    if day < EARLIEST_DAY:
        return f"is before {EARLIEST_DAY}"
    return None
