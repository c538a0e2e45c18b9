from datetime import timedelta

import pytest

from health_assets.pipeline.loop import run_stages
from health_assets.pipeline.model import Run
from health_assets.settings.model import Settings
from health_assets.store import raw
from sources.feeds import Feed
from sources.frames import collect
from sources.records import Day

USUAL = {"sleep_hours": 7.2, "hrv_rmssd_ms": 60, "resting_hr": 50, "respiratory_rate": 14}


def morning(home, today, *last, days=40):
    """The score and the verdict, after usual nights and then these."""
    nights = [
        {name: value * (1 + (n % 3 - 1) / 50) for name, value in USUAL.items()} for n in range(days)
    ]
    nights += [USUAL | night for night in last]
    records = [Day(today - timedelta(back), night) for back, night in enumerate(reversed(nights))]
    raw.add(home, collect(Feed("oura", "invented"), records, today))
    frames = run_stages(home, Run(Settings(), today, today), "insights", "synthesis")
    [score] = frames["insights"].filter(date=today, kind="recovery_score")["score"]
    return score, frames["synthesis"].filter(date=today)["verdict"][0]


@pytest.mark.parametrize(
    ("night", "low", "high"),
    [
        ({}, 68, 72),
        ({"sleep_hours": 8, "hrv_rmssd_ms": 70, "resting_hr": 47}, 80, 95),
        ({"hrv_rmssd_ms": 54}, 52, 64),
        ({"sleep_hours": 4.4}, 0, 30),
        ({"resting_hr": 110}, 68, 72),  # a wild reading alone is questioned
    ],
)
def test_the_score_follows_the_distance_from_usual(home, today, night, low, high):
    assert low <= morning(home, today, night)[0] <= high


@pytest.mark.parametrize("days", [3, 40])
@pytest.mark.parametrize(
    "last",
    [
        [{"sleep_hours": 5.5, "hrv_rmssd_ms": 90, "resting_hr": 44}],
        [*[{"sleep_hours": 4.2}] * 6, {"hrv_rmssd_ms": 48}],
    ],
)
def test_a_morning_whose_readings_order_rest_is_under_50(home, today, last, days):
    score, verdict = morning(home, today, *last, days=days)
    assert (verdict, score < 50) == ("rest", True)
