"""The calendars of Runna, TrainingPeaks, TrainerRoad, Garmin and intervals.icu."""

import json
from dataclasses import replace
from datetime import UTC, date, datetime, timedelta
from zoneinfo import ZoneInfo

import pytest

from sources import ical
from sources.errors import InputError
from sources.intervals_icu.calendar import session_of
from sources.mappings import Item
from sources.sessions import Session
from tests.support.calendars import event, ics
from tests.support.tables import evidence, save

TODAY, DAY = date(2026, 3, 14), ";VALUE=DATE:20260320"
RUNNA = "UPCOMING_PLAN_WORKOUT-x_plan_week_2_{}_0"


def read(*events, product="x"):
    text = ics(*events).replace("PRODID:x", f"PRODID:{product}")
    return ical.read(text.encode(), ZoneInfo("UTC"), TODAY)


def kinds(found):
    return [(s.sport, s.intensity, s.minutes, s.distance_m) for s in found.sessions]


@pytest.mark.parametrize(
    ("title", "kind", "session"),
    [
        ("🏃 Rolling 400s • 6km", "Tempo", ("run", "moderate", 50, 6000)),
        ("🏃 Broken Miles • 5mi", "Intervals", ("run", "hard", 50, 8046.72)),
        ("🏃 Race Practice Long Run • 18km", "Long Run", ("run", "long", 50, 18_000)),
        ("🏃 Stepping Up • 2.3km", "Walk Run", ("run", "easy", 50, 2300)),
        ("🏋️ Runner's Legs • 25m - 35m", "Legs", ("strength", None, 50, None)),
    ],
)
@pytest.mark.parametrize("described", [True, False])
def test_runna(title, kind, session, described):
    lines = [f"DESCRIPTION:{kind} • 45m - 50m"] * described
    uid = RUNNA.format(kind.upper().replace(" ", "_"))
    found = read(event(title, DAY, "X-WORKOUT-ESTIMATED-DURATION:3000", *lines, uid=uid))
    assert kinds(found) == [session]


def test_a_runna_workout_keeps_its_id_once_done():
    uid = RUNNA.format("EASY_RUN")
    before, after = (
        read(event("🏃 Easy Run", DAY, uid=name)).sessions
        for name in (uid, uid.replace("UPCOMING", "COMPLETED"))
    )
    assert before == after != []


@pytest.mark.parametrize(
    ("title", "lines", "sessions"),
    [
        (
            "Run: Threshold 10min blocks",
            r"Run\nPlanned Time: 0:55\nDistance Planned: 10.5 km",
            [("run", "hard", 55, 10_500)],
        ),
        (
            "Strength: Hips for the run",
            r"Strength\nPlanned Time: 0:30",
            [("strength", None, 30, None)],
        ),
        ("Day Off: Feet up", "Day Off", [("rest", None, None, None)]),
        ("Custom: Heat block", r"Custom\nPlanned Time: 1:00", [(None, None, 60, None)]),
        ("Bike: Commute", r"Bike\nActual Time: 0:40", []),
        (
            "Bike: Call it",
            r"Bike\nPlanned Time: 1:00\nActual Time: 0:40",
            [("ride", None, 60, None)],
        ),
    ],
)
def test_trainingpeaks(title, lines, sessions):
    assert kinds(read(event(title, DAY, f"DESCRIPTION:Workout type: {lines}"))) == sessions


@pytest.mark.parametrize(
    ("factor", "intensity"), [(0.64, "easy"), (0.84, "moderate"), (0.91, "hard")]
)
def test_trainerroad(factor, intensity):
    found = read(event("1:15 - Bald Knob +2", DAY, rf"DESCRIPTION:TSS 81\, IF {factor}\, kJ 700"))
    assert (kinds(found), found.sessions[0].load) == ([("ride", intensity, 75, None)], 81)


def test_an_hour_in_front_of_a_persons_own_title_is_no_length():
    assert kinds(read(event("7:00 - Easy run", DAY))) == [("run", "easy", None, None)]


def test_garmins_events_are_all_workouts_and_a_plans_name_is_no_race():
    titles = ("Base", "Speed Repeats", "Sub 4 Marathon - 8km", "Easy Run - 5km", "10K Plan - Rest")
    assert kinds(read(*(event(title, DAY) for title in titles), product="-//Garmin Connect//")) == [
        (None, "easy", None, None),
        (None, "hard", None, None),
        ("run", None, None, 8000),
        ("run", "easy", None, 5000),
        ("rest", None, None, None),
    ]


def test_what_is_left_out_is_named():
    titles = ("Race condition postmortem", "Race relations seminar", "W3 · Easy 45–55 min")
    found = read(*(event(title, DAY) for title in titles))
    assert (found.left_out, kinds(found)) == ([*titles[:2]], [(None, "easy", 55, None)])


@pytest.mark.parametrize(
    ("events", "cause"),
    [
        ([event("Run", DAY, *["RRULE:FREQ=DAILY"] * 300)], "repeat rules"),
        ([event("Run", ":19900101", "RRULE:FREQ=DAILY", uid="a")] * 300, "too often"),
        (
            [event("Run", DAY, "RRULE:FREQ=DAILY;BYMONTH=2;BYMONTHDAY=29", uid="a")] * 300,
            "too often",
        ),
        ([event("Run", DAY, "RDATE;VALUE=DATE:" + ",".join(["20260321"] * 4000))], "too often"),
        ([event("Run", ":19900101", "DURATION:P9999D", "RRULE:FREQ=DAILY")], "too long"),
    ],
    ids=["rules", "events", "rare days", "dates", "length"],
)
def test_endless_repeating_is_refused(events, cause):
    with pytest.raises(InputError, match=cause):
        read(*events)


@pytest.mark.parametrize(
    ("rule", "unknown"), [("YEARLY;BYMONTH=3;BYDAY=-1SU", set()), ("SECONDLY", {"Mine SECO"})]
)
def test_a_zone_of_the_files_own_is_used_unless_it_changes_endlessly(rule, unknown):
    name = f"Mine {rule[:4]}"
    zone = (
        f"BEGIN:VTIMEZONE\r\nTZID:{name}\r\nBEGIN:STANDARD\r\nDTSTART:16010101T030000\r\n"
        f"TZOFFSETFROM:+1000\r\nTZOFFSETTO:+1000\r\nRRULE:FREQ={rule}\r\nEND:STANDARD\r\nEND:VTIMEZONE"
    )
    found = read(zone, event("Run", f";TZID={name}:20260320T060000"))
    assert (found.unknown_zones, found.sessions[0].date.day) == (unknown, 20 if unknown else 19)


@pytest.mark.parametrize(
    ("name", "percent", "intensity"),
    [("Endurance", 94, "hard"), ("Threshold", 70, "hard"), ("Easy", 84, "moderate")],
)
def test_the_more_demanding_of_title_and_measure(name, percent, intensity):
    planned = {"category": "WORKOUT", "type": "Ride", "name": name, "icu_intensity": percent}
    assert session_of(Item(planned, ""), TODAY).intensity == intensity


def test_intervals_icus_title_distance_and_allowed_sports(hai, home, today, tmp_path):
    day = {"start_date_local": f"{today}T00:00:00", "end_date_local": f"{today + timedelta(1)}"}
    allowed = ["Ride", "Swim", "Walk", "Yoga", "WeightTraining"]
    events = [
        day | {"category": "WORKOUT", "type": "Run", "name": "Harbour loop", "distance": 9000},
        day | {"category": "INJURED", "can_train_sports": allowed},
    ]
    hai("import", save(tmp_path / "events.json", json.dumps(events)))
    row = hai("export", "calendar").json[0]
    assert (row["title"], row["distance_m"]) == ("Harbour loop", 9000)
    assert evidence(home, today)["injured_sports"] == ["row", "run"]


def test_our_own_export_keeps_a_races_distance_and_goal():
    race = Session(TODAY, "run", "race", 95, title="Spring half", priority="A", session_id="ses-1")
    race = replace(race, distance_m=21_097.5, goal_time_s=5700)
    content = ical.write([race], str, datetime(2026, 3, 1, tzinfo=UTC))
    assert ical.read(content, ZoneInfo("UTC"), TODAY).sessions == [race]
