"""Random lives: every outlet gives the same sessions, lengths and loads, also a day later."""

import random
from datetime import timedelta

import pytest
from dagster import AssetKey

from domains.training.words import hours_and_minutes
from health_assets.orchestration.instance import open_instance
from tests.support.calendars import add
from tests.support.days import set_clock
from tests.support.spreadsheet import import_days
from tests.support.vendors import Intervals, WritableIntervals

SESSIONS = (
    {"sport": "run", "intensity": "long", "minutes": 180},
    {"sport": "run", "title": "6x3 min hard, 2 min jog"},
    {"sport": "ride", "intensity": "hard", "minutes": 90, "load": 120},
    {"sport": "swim", "intensity": "moderate"},
    {"sport": "walk", "minutes": 40},
    {"sport": "run", "intensity": "race", "minutes": 50},
)
NIGHTS = (8, 6.9, 6.6, 4, 8, 6.6)
SIZE = ("sport", "intensity", "minutes", "load")


def live(hai, tmp_path, today, seed):
    rng = random.Random(seed)
    days = [
        {"sleep_hours": round(rng.gauss(8, 0.2), 2), "hrv_rmssd_ms": rng.randint(58, 63)}
        | {"resting_hr": 50, "run_duration_s": (minutes := rng.choice([0, 40, 50, 60])) * 60}
        | {"training_load": minutes}
        for _ in range(45)
    ]
    night = {"sleep_hours": NIGHTS[seed % len(NIGHTS)], "hrv_rmssd_ms": 60, "resting_hr": 50}
    import_days(hai, tmp_path, today, [*days, night])
    hai("config", "set", f"week.{today:%A}".lower(), rng.choice(["intervals_4x4", "long ride 3h"]))
    for session in rng.sample(SESSIONS, rng.choice([0, 1, 2, 2])):
        add(hai, today, **session)
    if rng.random() < 0.4:
        add(hai, today + timedelta(1), "run", intensity="race", priority="A")
    if rng.random() < 0.4:
        hai("intake", "status", "injured", "--sport", rng.choice(["run", "ride"]))
    if rng.random() < 0.6:
        hai("intake", "readiness", "--soreness", rng.choice(["low", "high"]), "--energy", "high")
    alarms = [each for each in hai("today", "--json").json["alarms"] if each["label"] == "Alarm"]
    if alarms and rng.random() < 0.4:
        assert hai("override", alarms[0]["rule_id"], "--reason", "I feel fine").code == 0


def to_do(rows):
    kept = (row for row in rows if row["sport"] != "rest" and row.get("change") != "dropped")
    return sorted(tuple(row[name] for name in SIZE) for row in kept)


def in_dagster(home, asset):
    with open_instance(home) as instance:
        [record] = instance.fetch_materializations(asset, limit=1).records
    return record.asset_materialization.metadata["sessions"].value


@pytest.mark.parametrize("seed", range(8))
def test_every_outlet_tells_the_stored_advice(hai, home, today, tmp_path, monkeypatch, seed):
    live(hai, tmp_path, today, seed)
    assert hai("daily", "--skip-pull").code == 0
    plan = hai("today", "--json").json
    advised = to_do(plan["advice"])
    assert all(hours_and_minutes(minutes) in plan["headline"] for *_, minutes, _ in advised)
    assert sorted(tuple(each.values()) for each in plan["sessions"] if each["sport"] != "rest") == [
        row[:3] for row in advised
    ]
    assert to_do(hai("export", "advice", "--from", today).json) == advised
    projected = hai("ahead").json["days"][0]
    assert to_do(projected["sessions"]) == advised
    assert projected["load"] == sum(load for *_, load in advised)
    for asset in ("advice", "synthesis", "issued_plan"):
        assert to_do(in_dagster(home, AssetKey(asset))) == advised

    monkeypatch.setenv("HAI_INTERVALS_API_KEY", Intervals.KEY)
    with WritableIntervals() as icu:
        icu.serve(home)
        hai("config", "set", "calendar.push", "true")
        assert hai("calendar", "push").code == 0
    pushed = (each for each in icu.data["events"] if each["category"] == "WORKOUT")
    assert sorted(
        (each["type"].lower(), each["moving_time"] // 60, each["icu_training_load"])
        for each in pushed
    ) == sorted((sport, minutes, round(load)) for sport, _, minutes, load in advised)

    hai("intake", "log", "--set", "training_load=95")
    set_clock(monkeypatch, today + timedelta(1))
    later = hai("today", "--json", "--as-of", today).json
    assert (later["headline"], later["advice"]) == (plan["headline"], plan["advice"])
    assert to_do(hai("export", "advice", "--from", today, "--to", today).json) == advised
