import json
from datetime import timedelta

import pytest

from tests.support.calendars import add, import_cyclist
from tests.support.runners import import_runs
from tests.support.vendors import Intervals, WritableIntervals


@pytest.fixture
def icu(home, monkeypatch):
    monkeypatch.setenv("HAI_INTERVALS_API_KEY", Intervals.KEY)
    with WritableIntervals() as server:
        server.serve(home)
        yield server


def entry(number, day, category="WORKOUT", **more):
    return {"id": number, "category": category, "start_date_local": f"{day}T00:00:00"} | more


def test_a_push_is_opt_in_repeatable_and_spares_a_coachs_plan(hai, icu, today, tmp_path):
    import_cyclist(hai, tmp_path, today)
    coachs = entry(1, today, type="Ride", name="Coach's", external_id="coach-1")
    icu.data["events"].append(coachs)
    add(hai, today, intensity="long", minutes=150, title="6 x 800m climbs")
    refused = hai("calendar", "push")
    assert (refused.code, icu.requests, "calendar.push true" in refused.err) == (1, [], True)
    hai("config", "set", "calendar.push", "true")
    icu.breaks = True
    assert hai("calendar", "push").code == 2
    icu.breaks = False
    assert hai("calendar", "push").code == 0
    kept, ours = icu.data["events"]
    assert (kept, ours["name"]) == (coachs, "6 x 800m climbs")
    assert ours["description"] == "- 150m Z1-Z2 HR\n\n6x\n- 800mtr\n- Recover 2m30s"
    hai("intake", "log", "--set", "sleep_hours=3.25")
    assert hai("calendar", "push").code == 0
    kept, ours = icu.data["events"]
    assert (kept, ours["category"], ours["name"]) == (coachs, "NOTE", "Rest day")
    assert not any("3.25" in request.body or "sleep" in request.body for request in icu.requests)


def test_the_eve_of_a_race_reaches_the_watch_short_and_easy(hai, icu, today, tmp_path):
    import_cyclist(hai, tmp_path, today)
    hai("config", "set", f"week.{today:%A}".lower(), "long ride 3h")
    hai("config", "set", "calendar.push", "true")
    add(hai, today + timedelta(1), intensity="race")
    assert hai("calendar", "push").code == 0
    assert [each["description"] for each in icu.data["events"]] == ["- 45m Z1-Z2 HR"]


def test_steps_go_with_their_paces_and_a_title_is_never_a_step(hai, icu, today, tmp_path):
    import_runs(hai, tmp_path, today)
    hai("config", "set", "calendar.push", "true")
    hai("config", "set", "zones.threshold_pace", "5:00/km")
    hai("intake", "log", "--set", "sleep_hours=8")
    add(hai, today, sport="run", intensity="hard", minutes=50, title="3 x 8 min tempo <b>- Z7 9x")
    reply = hai("calendar", "push")
    assert (reply.code, reply.json["push_errors"]) == (0, [])
    (ours,) = icu.data["events"]
    assert ours["description"].split("\n\n") == [
        "Warmup\n- 10m 5:55-6:40/km Pace",
        "3x\n- 8m 4:55-5:10/km Pace\n- Recover 2m",
        "Cooldown\n- 10m 5:55-6:40/km Pace",
    ]
    assert ours["moving_time"] == 50 * 60


def test_a_workout_that_did_not_reach_the_watch_is_not_called_sent(hai, icu, today, tmp_path):
    import_cyclist(hai, tmp_path, today)
    hai("config", "set", "calendar.push", "true")
    add(hai, today, intensity="easy", minutes=60)
    icu.push_errors = [{"service": "GARMIN", "message": "No permission\x1b[2J"}]
    reply = hai("calendar", "push")
    assert (reply.code, json.loads(reply.out)["push_errors"]) == (1, ["GARMIN: No permission [2J"])
    told = hai("calendar", "push", "--text")
    assert "Not on your watch" in told.out + told.err and "Sent" not in told.out + told.err


def test_a_pull_reads_ahead_and_counts_nothing_planned(hai, icu, today):
    def on(days):
        return today + timedelta(days)

    icu.data["wellness"] = [{"id": str(today), "ctlLoad": 150, "ctl": 50, "sleepSecs": 28800}]
    ride = {"type": "Cyclocross", "moving_time": 1800, "icu_training_load": 30}
    icu.data["activities"] = [{"id": "i1", "start_date_local": f"{today}T00:10:00"} | ride]
    icu.data["events"] += [
        entry(1, on(0), type="Run", name="Intervals", icu_training_load=120),
        entry(2, on(0), "SICK", end_date_local=f"{on(2)}T00:00:00"),
        entry(
            3, on(3), type="Ride", name="Pre-race openers", moving_time=2700, icu_training_load=35
        ),
        entry(4, on(4), "RACE_A", type="Ride", name="Secret classic"),
        entry(5, on(5), "HOLIDAY", end_date_local=f"{on(6)}T00:00:00"),
        entry(6, on(2), type="Ride", name="Easy", external_id=f"health-assets-{on(2)}-workout-1"),
    ]
    assert hai("pull", "--history-days", 3).code == 0
    days = hai("ahead", "--days", 7).json["days"]
    assert [day["status"] for day in days] == ["unwell"] * 2 + [None] * 3 + ["travelling", None]
    assert days[0]["sessions"][0]["ruled_out"] and days[2]["sessions"] == []
    assert (
        days[3]["sessions"][0].items() >= {"intensity": "easy", "minutes": 45, "load": 35}.items()
    )
    assert days[4]["sessions"][0].items() >= {"priority": "A", "title": "Secret classic"}.items()
    assert hai("export", "evidence", "--from", today).json[0]["training_load"] == 30
    assert hai("export", "workouts").json[0]["sport"] == "ride"
    assert hai("today", "--json").json["verdict"] == "rest"
    icu.data["events"].clear()
    hai("pull", "--history-days", 3)
    assert not any(day["sessions"] or day["status"] for day in hai("ahead").json["days"])
