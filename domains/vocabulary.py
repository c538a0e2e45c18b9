"""The names that plans are made of. Free of Polars and pydantic, so cheap commands can use them."""

from typing import Final, Literal

Operator = Literal["<", "<=", ">", ">="]

# Each is a folder here, with its terms.py, settings.py and rules.py.
DOMAIN_NAMES: Final = ("recovery", "running", "sleep", "stress", "strength", "nutrition")
TRAINING_DOMAINS: Final = ("recovery", "running", "strength")
# The sports that have a domain of their own.
SPORT_DOMAINS: Final = {"run": "running", "strength": "strength"}
CONFIDENCES: Final = ("low", "moderate", "high")
UNKNOWN: Final = "unknown"

DEFER: Final = "defer_decision_insufficient_signal"
ESCALATE: Final = "escalate_for_user_review"
PROCEED: Final = "proceed_with_planned_session"
RUN: Final = "proceed_with_planned_run"
REST: Final = "rest_day_recommended"
ZONE_2: Final = "downgrade_hard_session_to_zone_2"
MOBILITY: Final = "downgrade_session_to_mobility_only"
TEMPO: Final = "downgrade_intervals_to_tempo"
EASY_AEROBIC: Final = "downgrade_to_easy_aerobic"
CROSS_TRAIN: Final = "cross_train_instead"
MODERATE_LOAD: Final = "downgrade_to_moderate_load"
TECHNIQUE: Final = "downgrade_to_technique_or_accessory"
MAINTAIN_SCHEDULE: Final = "maintain_schedule"
WIND_DOWN: Final = "prioritize_wind_down"
EARLIER_BEDTIME: Final = "earlier_bedtime_target"
REPAY_SLEEP: Final = "sleep_debt_repayment_day"
MAINTAIN_ROUTINE: Final = "maintain_routine"
LOW_INTENSITY_RECOVERY: Final = "add_low_intensity_recovery"
DECOMPRESS: Final = "schedule_decompression_time"
MAINTAIN_TARGETS: Final = "maintain_targets"
MORE_PROTEIN: Final = "increase_protein_intake"
MORE_FLUID: Final = "increase_hydration"
REDUCE_DEFICIT: Final = "reduce_calorie_deficit"

# The caveat that makes a session that goes ahead an easy one.
CONVERSATIONAL: Final = "keep_effort_conversational"

# Recovery's bands that make running's view of recovery "compromised", whatever the watch says.
COMPROMISING_BANDS: Final = {
    "sleep_debt_band": ("moderate", "elevated"),
    "resting_hr_band": ("well_above",),
}

# Above the hard stop, alarms of these causes ease no race that stands in a calendar.
RACE_DAY_CAUSES: Final = ("sleep", "load", "sequencing")
BY_RACE_DAY: Final = "race day"
# The cause that an override names, for each band that can count against a day.
BAND_CAUSES: Final = {
    "sleep_debt_band": "sleep",
    "soreness_band": "soreness",
    **dict.fromkeys(("resting_hr_band", "hrv_band"), "recovery"),
    **dict.fromkeys(("training_load_band", "freshness_band", "hard_session_load_band"), "load"),
}

SESSION_TYPES: Final = {
    "rest": "No training",
    "mobility": "Stretching or mobility work",
    "easy_z2": "An easy aerobic session in heart-rate zone 2",
    "recovery_run": "A short, very easy run",
    "tempo": "A sustained, comfortably hard effort",
    "intervals_4x4": "Hard intervals, such as four of four minutes",
    "long": "The week's long endurance session",
    "race": "A race or a time trial",
    "cross_train": "Endurance work without impact, such as cycling or swimming",
    "strength_sbd": "Squat, bench press and deadlift",
    "strength_lower": "Lower-body lifting",
    "strength_upper": "Upper-body lifting",
    "strength_back_biceps": "Lifting for the back and biceps",
    "strength_push": "Lifting for the chest, shoulders and triceps",
    "strength_accessory": "Light accessory lifting",
}
