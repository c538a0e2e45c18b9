"""A night's stages from each source, and its waking time when the clocks change."""

import json
from datetime import date, datetime

import pytest

from sources.fields import SLEEP_STAGES
from tests.support import apple_exports as apple
from tests.support.imported import imported
from tests.support.tables import days, read, read_export

SAMSUNG = "com.samsung.shealth.sleep,1,1\nstart_time,end_time,time_offset,datauuid\n"
SAMSUNG_STAGES = "com.samsung.health.sleep_stage,1,1\nstart_time,end_time,sleep_id,stage\n"
WHOOP = (
    "Cycle timezone,Sleep onset,Wake onset,Asleep duration (min),Nap,"
    "Deep (SWS) duration (min),REM duration (min),Light sleep duration (min)\n"
)
# From 23:00 to 06:00 in UTC: an hour of deep sleep, two of REM and four of light.
STRETCHES = [("09 23:00", "10 00:00"), ("10 00:00", "10 02:00"), ("10 02:00", "10 06:00")]


def stretches(row, stages):
    pairs = zip(STRETCHES, stages, strict=True)
    return "".join(row.format(f"2025-03-{a}:00", f"2025-03-{b}:00", s) for (a, b), s in pairs)


FILES = {
    "whoop": WHOOP
    + "UTC+01:00,2025-03-09 22:00:00,2025-03-10 01:00:00,180,false,60,0,120\n"
    + "UTC+01:00,2025-03-10 02:00:00,2025-03-10 06:00:00,240,false,0,120,120\n"
    + "UTC+01:00,2025-03-10 14:00:00,2025-03-10 15:00:00,50,true,20,0,30\n",
    "oura": "date,Total Sleep Duration,Deep Sleep Duration,REM Sleep Duration,"
    "Light Sleep Duration\n2025-03-10,25200,3600,7200,14400\n",
    "garmin": json.dumps(
        {
            "dailySleepDTO": {"calendarDate": "2025-03-10", "deepSleepSeconds": 3600}
            | {"remSleepSeconds": 7200, "lightSleepSeconds": 14400}
        }
    ),
    "intervals.icu": "date,sleepSecs,REMSleep,LightSleep,DeepSleep\n2025-03-10,25200,2,4,1\n",
    "health auto export": "Date/Time,Sleep Analysis [Core] (hr),Sleep Analysis [Deep] (hr),"
    "Sleep Analysis [REM] (hr)\n2025-03-10 00:00:00,4,1,2\n",
    "apple": apple.export(
        *(
            apple.sleep(*span, stage)
            for span, stage in zip(
                STRETCHES, ("AsleepDeep", "AsleepREM", "AsleepCore"), strict=True
            )
        ),
        apple.sleep("10 14:00", "10 14:40", "AsleepDeep"),
    ),
    "own sheet": "Date,Sleep (h),Deep sleep,REM (h),Light sleep\n2025-03-10,7,60,2,4:00\n",
}
EXPORTS = {
    "samsung": {
        "a.csv": SAMSUNG + "2025-03-09 23:00:00,2025-03-10 06:00:00,UTC+0100,n\n",
        "b.csv": SAMSUNG_STAGES + stretches("{},{},n,{}\n", (40003, 40004, 40002)),
    },
    "fitbit": {
        "sleep-1.json": json.dumps(
            [
                {"dateOfSleep": "2025-03-10", "minutesAsleep": 420, "mainSleep": True}
                | {
                    "levels": {
                        "summary": {
                            stage: {"minutes": minutes}
                            for stage, minutes in (("deep", 60), ("rem", 120), ("light", 240))
                        }
                    }
                }
            ]
        )
    },
    "fitbit's newer files": {
        "a.csv": "sleep_id,sleep_start,sleep_end,end_utc_offset,minutes_asleep\n"
        "n,2025-03-09 23:00:00+0000,2025-03-10 06:00:00+0000,+01:00,420\n",
        "b.csv": "sleep_id,sleep_stage_start,sleep_stage_end,sleep_stage_type\n"
        + stretches("n,{},{},{}\n", ("DEEP", "REM", "LIGHT")) * 2,
    },
}


def stages(batch):
    (night,) = days(batch).values()
    return tuple(map(night.get, SLEEP_STAGES))


@pytest.mark.parametrize("name", [*FILES, *EXPORTS])
def test_a_night_has_its_own_stages_and_no_naps(name):
    batch = read(FILES[name]) if name in FILES else read_export(EXPORTS[name])
    assert stages(batch) == (60, 120, 240)


@pytest.mark.parametrize(
    "content",
    [
        WHOOP + "UTC+01:00,2025-03-09 22:00:00,2025-03-10 06:00:00,420,false,0,0,0\n",
        FILES["whoop"].replace("60,0,120", ",,"),
        "Date,Sleep (h),Deep sleep,REM %\n2025-03-10,7,18,22\n",
    ],
    ids=["zeros", "half the night", "shares"],
)
def test_what_is_no_whole_nights_stages_is_unknown(content):
    assert stages(read(content)) == (None, None, None)


def test_stages_come_from_the_source_of_the_night(home, tmp_path):
    files = {"oura.csv": "date,Total Sleep Duration\n2025-03-10,25000\n", "w.csv": FILES["whoop"]}
    day = imported(home, tmp_path, files)
    assert (day["sleep_hours"], day["sleep_deep_min"]) == (6.94, None)
    assert imported(home, tmp_path, {"g.json": FILES["garmin"]})["sleep_deep_min"] == 60


@pytest.mark.parametrize(("offset", "woke"), [("+01:00", 8), ("+02:00", 8), ("-05:00", 1)])
def test_waking_when_the_clocks_go_forward_at_home(offset, woke):
    span = "2025-03-29 22:00:00,2025-03-30 06:00:00"
    reply = {"start": "2025-03-29T22:00:00Z", "end": "2025-03-30T06:00:00Z", "nap": False}
    reply |= {"timezone_offset": offset, "score_state": "SCORED"}
    samsung = days(read_export({"a.csv": f"{SAMSUNG}{span},UTC{offset.replace(':', '')},n\n"}))
    whoop = days(read_export({"a.json": json.dumps({"records": [reply]})}))
    night = date(2025, 3, 30)
    assert samsung[night]["sleep_end"] == whoop[night]["sleep_end"] == datetime(2025, 3, 30, woke)
    assert samsung[night]["sleep_hours"] == 8


def test_whoops_table_keeps_the_offset_of_the_evening():
    row = "UTC+01:00,2025-03-29 23:00:00,2025-03-30 07:00:00,450,false,,,\n"
    assert days(read(WHOOP + row))[date(2025, 3, 30)]["sleep_end"] == datetime(2025, 3, 30, 8)
