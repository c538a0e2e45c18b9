"""A home filled from a daily CSV, through the real import."""

import csv
import random
from datetime import timedelta


def import_days(hai, folder, last, days):
    """`days` are rows of evidence, the final one dated `last`."""
    path = folder / "days.csv"
    with path.open("w", newline="") as file:
        writer = csv.DictWriter(file, ["date", *dict.fromkeys(key for day in days for key in day)])
        writer.writeheader()
        for back, day in enumerate(reversed(days)):
            writer.writerow({"date": last - timedelta(back), **day})
    done = hai("import", path, "--text")
    assert done.code == 0, done.err
    return done


def short_sleeper(count=120):
    """A runner who is under the hard stop about one night in three, and often low on battery."""
    rng = random.Random(7)
    return [
        {
            "sleep_hours": round(rng.gauss(6.9, 0.8), 2),
            "hrv_rmssd_ms": round(rng.gauss(55, 8)),
            "resting_hr": round(rng.gauss(52, 2)),
            "body_battery": rng.randint(10, 50),
            "training_load": (load := rng.choice([0, 40, 70, 120])),
            "run_distance_m": load * 120,
            "mental_load": rng.randint(3, 9),
            "planned_session_type": rng.choice(["tempo", "long", "intervals_4x4", "easy_z2"]),
        }
        for _ in range(count)
    ]
