import json
from datetime import date, datetime
from zoneinfo import ZoneInfo

import pytest

from sources.errors import InputError
from sources.files.reader import Context, Member
from sources.frames import collect
from sources.garmin import export, replies
from sources.intervals_icu.calendar import session_of
from sources.mappings import Item
from tests.support.tables import evidence, save, zipped

TODAY = date(2025, 6, 1)
DATED = {"calendarDate": "2025-03-10"}


def test_garmins_export_is_read_in_its_own_units_and_offsets(tmp_path):
    night = DATED | {"deepSleepSeconds": 3600, "lightSleepSeconds": 21600}
    night |= {"sleepStartTimestampGMT": "2025-03-09T15:00:00.0"}
    night |= {"sleepEndTimestampGMT": "2025-03-09T22:30:00.0"}
    summary = DATED | {"restingHeartRate": 44, "currentDayRestingHeartRate": 47}
    summary |= {"wellnessStartTimeGmt": "2025-03-09T16:00:00.0"}
    summary |= {"wellnessStartTimeLocal": "2025-03-10T00:00:00.0"}
    run = {"activityType": "trail_running", "startTimeLocal": 1741590000000, "distance": 500000}
    files = {
        "1_sleepData.json": json.dumps([night, "junk"]),
        "UDSFile_1.json": json.dumps([summary]),
        "UDSFile_2.json": "[{",
        "1_summarizedActivities.json": json.dumps([{"summarizedActivitiesExport": [run]}]),
    }
    for name, text in files.items():
        (tmp_path / name).write_text(text, encoding="utf-16")
    members = [Member.of(tmp_path / name) for name in files]
    records, unreadable = [], []
    for member, read in export.READER.each(members):
        try:
            records += read(member, Context(ZoneInfo("UTC"), TODAY))
        except InputError:
            unreadable.append(member.file_name)
    batch = collect(export.READER.feed, records, TODAY)
    columns = ("resting_hr", "sleep_hours", "sleep_end", "distance_m", "sport")
    found = [batch.frame[name].drop_nulls().item() for name in columns]
    assert found == [47, 7, datetime(2025, 3, 10, 6, 30), 5000, "run"]
    assert [rejection.field for rejection in batch.rejections] == ["record"]
    assert unreadable == ["UDSFile_2.json"]


def test_garmins_export_gives_hrv_load_and_the_readiness_on_waking(hai, home, tmp_path):
    files = {
        "1_healthStatusData.json": [DATED | {"metrics": [{"type": "HRV", "value": 58.0}]}],
        "TrainingReadinessDTO_1.json": [
            DATED | {"score": 32, "inputContext": "AFTER_POST_EXERCISE_RESET"},
            DATED | {"score": 80, "inputContext": "AFTER_WAKEUP_RESET"},
        ],
        "MetricsAcuteTrainingLoad_1.json": [
            {"calendarDate": 1741564800000, "dailyTrainingLoadAcute": 410}
            | {"dailyTrainingLoadChronic": 380}
        ],
    }
    archive = zipped({name: json.dumps(rows) for name, rows in files.items()})
    assert hai("import", save(tmp_path / "garmin.zip", archive)).json["rejected"] == 0
    day = evidence(home, date(2025, 3, 10))
    columns = ("hrv_rmssd_ms", "training_readiness", "acute_load", "chronic_load")
    assert [day[name] for name in columns] == [58, 80, 410, 380]


@pytest.mark.parametrize(
    ("event", "session"),
    [
        ({"name": "Easy + 6x20s strides"}, "easy_z2"),
        ({"name": "6x800m"}, "intervals"),
        ({"name": "Long easy run"}, "long"),
        ({"name": "10k at race pace"}, "tempo"),
        ({"name": "Tuesday", "icu_intensity": 93}, "intervals"),
        ({"name": "Legs", "type": "WeightTraining"}, "strength_lower"),
        ({"category": "RACE_A"}, "race"),
        ({"name": "Pre-race openers"}, "easy_z2"),
        ({"name": "Club night", "sub_type": "RACE"}, "race"),
        ({"name": "Race day nutrition test", "icu_intensity": 70}, "easy_z2"),
        ({"name": "Hills, 2 min rest"}, "intervals"),
        ({"category": "NOTE", "name": "Rest day"}, "rest"),
        ({"category": "NOTE", "name": "Buy tempo shoes"}, None),
    ],
)
def test_a_planned_workout_becomes_a_session_word(event, session):
    found = session_of(Item({"category": "WORKOUT", "type": "Run"} | event, ""), TODAY)
    assert (found and found.session_type) == session


def test_broken_unicode_in_a_lift_costs_only_that_character():
    lift = {"repetitionCount": 5, "weight": 60000, "exercises": [{"name": "SQUAT\ud800"}]}
    records = replies.lifts({"exerciseSets": [lift]}, TODAY, "morning")
    frame = collect(replies.READER.feed, records, TODAY).frame
    assert frame.select("exercise", "lifted_kg").row(0) == ("squat?", 60)
