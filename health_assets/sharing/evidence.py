"""Which evidence belongs to each sharing category. What is not listed here is never shared."""

from datetime import date

from health_assets.base.home import Home
from health_assets.settings.model import Settings
from sources.fields import HABIT_KINDS, SLEEP_STAGES
from sources.status import STATUSES

# What `share.raw` passes. A vendor's scores and loads blend several categories, and are left out.
READINGS = {
    "hrv": ("hrv_rmssd_ms", "hrv_sdnn_ms"),
    "resting_hr": ("resting_hr",),
    "sleep": ("sleep_hours", *SLEEP_STAGES),
    "temperature": ("skin_temp_c", "skin_temp_deviation_c"),
    "breathing": ("respiratory_rate",),
    "spo2": ("spo2_pct",),
    "naps": ("nap_hours",),
    "vo2max": ("vo2max",),
    "workouts": ("run_distance_m", "run_duration_s", "strength_volume_kg"),
    "weight": ("weight_kg",),
    "nutrition": ("calories_kcal", "protein_g", "carbs_g", "fat_g", "hydration_l"),
    "stress": ("stress_score", "manual_stress_score"),
    "status": ("status_unwell", "status_injured", "status_travelling", "status_period_start"),
    "daily_log": ("energy_level", "mental_load", "deep_work_hours", "spend", "single_transaction"),
}
# The fields of a day's record that insights and readings are made from, and the other records.
FIELDS = READINGS | {
    "sleep": (*READINGS["sleep"], "sleep_start", "sleep_end", "sleep_awake_min", "sleep_score"),
    "workouts": (*READINGS["workouts"], "training_load", "acute_load", "chronic_load"),
    "daily_log": (*READINGS["daily_log"], "caffeine_cutoff"),
    "status": (),
}
KINDS = {"workouts": ("workout", "set", "pulled"), "status": STATUSES, "habits": HABIT_KINDS}


def input_state(home: Home, settings: Settings, day: date) -> object:
    """Changes when the evidence or the rules' settings do. It takes no lock."""
    files = [home.journal_path, *sorted(home.raw_dir.glob("*/*.parquet"))]
    states = [(path, path.stat()) for path in files if path.exists()]
    return (
        day,
        [(path, state.st_size, state.st_mtime_ns, state.st_ino) for path, state in states],
        settings.model_dump_json(exclude={"share"}),
        {key for key in settings.written if not key.startswith("share.")},
    )
