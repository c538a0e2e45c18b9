from datetime import date, datetime

import pytest

from tests.support.tables import days, read_export, rows

DAY = date(2025, 3, 13)


def table(kind, header, *lines):
    body = "".join(f"{line},\n".replace("@", "2025-03-") for line in lines)
    return {f"{kind}.csv": f"\ufeffcom.samsung.shealth.{kind},6307003,1\n{header}\n{body}"}


SPAN = "start_time,end_time,time_offset"
SLEEP = table(
    "sleep",
    f"com.samsung.health.sleep.{SPAN},datauuid,combined_id,sleep_score,efficiency",
    "@12 17:30:00.000,@12 20:30:00.000,UTC+0530,a,both,50,90",
    "@12 21:00:00.000,@13 00:00:00.000,UTC+0530,b,both,40,90",
    "@13 08:00:00.000,@13 11:30:00.000,UTC+0530,c,,60,0",
)
STAGES = table(
    "sleep_stage",
    f"{SPAN},sleep_id,stage",
    "@12 17:30:00.000,@12 18:00:00.000,UTC+0530,a,40001",
    "@12 18:00:00.000,@12 20:30:00.000,UTC+0530,a,40002",
    "@12 21:00:00.000,@13 00:00:00.000,UTC+0530,b,40004",
)
OXYGEN = table(
    "tracker.oxygen_saturation",
    f"{SPAN},spo2",
    "@12 17:30:00.000,@12 20:30:00.000,UTC+0530,95",
    "@12 21:00:00.000,@13 00:00:00.000,UTC+0530,97",
    "@13 08:00:00.000,@13 11:30:00.000,UTC+0530,90",
    "@13 13:00:00.000,@13 13:00:20.000,UTC+0530,88",
)


def test_a_broken_night_is_joined_before_a_longer_nap_can_take_its_place():
    scores = table("sleep_combined", "datauuid,sleep_score", "both,72")
    assert days(read_export(SLEEP | STAGES | OXYGEN | scores)) == {
        DAY: {
            "sleep_hours": 5.5,
            "sleep_start": datetime(2025, 3, 12, 23),
            "sleep_end": datetime(2025, 3, 13, 5, 30),
            "sleep_awake_min": 30,
            "sleep_deep_min": 0,
            "sleep_rem_min": 180,
            "sleep_light_min": 150,
            "sleep_score": 72,
            "nap_hours": 3.5,
            "spo2_pct": 96,
        }
    }


def test_without_stages_sleep_is_estimated_and_a_pieces_score_is_not_the_nights():
    batch = read_export(SLEEP)
    assert (days(batch)[DAY]["sleep_hours"], days(batch)[DAY].get("sleep_score")) == (5.4, None)
    assert "estimated" in batch.hints[0]


@pytest.mark.parametrize("day", ["1741824000000", "1.74182E+12", "2025-03-13 00:00:00.000"])
def test_steps_are_the_merged_rows(day):
    trend = table("step_daily_trend", "source_type,count,day_time", f"-2,900,{day}", f"0,700,{day}")
    assert days(read_export(trend)) == {DAY: {"steps": 900}}


def test_weights_and_workouts_are_dated_by_their_own_offset():
    weight = table("weight", "start_time,time_offset,weight", "@14 01:00:00.000,UTC-0300,70.5")
    header = "start_time,time_offset,exercise_type,duration,distance,vo2_max"
    run = table("exercise", header, "@14 02:00:00.000,UTC-0300,1002,1800000,5000.5,47")
    pulse = table("tracker.heart_rate", "start_time,heart_rate", "@13 02:00:00.000,60")
    batch = read_export(weight | run | pulse)
    assert days(batch) == {DAY: {"weight_kg": 70.5, "vo2max": 47}}
    assert rows(batch)[-1] == {
        "date": DAY,
        "start": datetime(2025, 3, 13, 23),
        "sport": "run",
        "duration_s": 1800,
        "distance_m": 5000.5,
    }
