"""The names that plans are made of. Free of Polars and pydantic, so cheap commands can use them."""

from typing import Final

DOMAIN_NAMES: Final = ("recovery", "running", "sleep", "stress", "strength", "nutrition")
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

ACTIONS: Final[dict[str, tuple[str, ...]]] = {
    "recovery": (PROCEED, ZONE_2, MOBILITY, REST, DEFER, ESCALATE),
    "running": (RUN, TEMPO, EASY_AEROBIC, CROSS_TRAIN, REST, DEFER, ESCALATE),
    "sleep": (MAINTAIN_SCHEDULE, WIND_DOWN, EARLIER_BEDTIME, REPAY_SLEEP, DEFER),
    "stress": (MAINTAIN_ROUTINE, LOW_INTENSITY_RECOVERY, DECOMPRESS, DEFER, ESCALATE),
    "strength": (PROCEED, MODERATE_LOAD, TECHNIQUE, REST, DEFER, ESCALATE),
    "nutrition": (MAINTAIN_TARGETS, MORE_PROTEIN, MORE_FLUID, REDUCE_DEFICIT, DEFER, ESCALATE),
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

LIGHT_WORDS: Final = ("rest", "mobility", "easy", "recovery")
DEMANDING_WORDS: Final = ("hard", "intervals", "tempo", "long", "race", "strength")


def plan_words(plan: str | None) -> frozenset[str]:
    """The plan's lower-case words, split at anything but a letter."""
    letters = "".join(char if char.isalpha() else " " for char in (plan or "").lower())
    return frozenset(letters.split())


def is_light(plan: str | None) -> bool:
    """Whether the plan asks little. No plan is not light."""
    words = plan_words(plan)
    return not words.isdisjoint(LIGHT_WORDS) and words.isdisjoint(DEMANDING_WORDS)
