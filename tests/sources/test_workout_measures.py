"""The highest heart rate, power, climb and place of a workout, and a gym session's length."""

import json
from datetime import date

import pytest

from health_assets.ingest.files import import_paths
from health_assets.pipeline.loop import run_stages
from health_assets.pipeline.model import Run
from health_assets.settings.load import load_settings
from tests.support import apple_exports as apple
from tests.support.fit_files import START, fit_file, message
from tests.support.tables import SAMPLES, read, rows, save

MEASURES = ("max_hr", "average_power_w", "elevation_gain_m", "indoor")
WHEN = "2025-03-13 07:00:00"
INTERVALS = (
    "start_date_local,type,moving_time,max_heartrate,icu_average_watts,total_elevation_gain,"
    f"trainer,icu_ignore_power\n{WHEN},Ride,3600,181,250,120,true,"
)
FILES = {
    "intervals": (INTERVALS + "false\n", (181, 250, 120, True)),
    "ignored power": (INTERVALS + "true\n", (181, None, 120, True)),
    "garmin csv, in feet": (
        "Activity Type,Date,Favorite,Title,Distance,Calories,Time,Avg HR,Max HR,Total Ascent,"
        f'Avg Power\nTrail Running,{WHEN},false,x,5.0,400,00:45:00,150,181,"1,000",250\n',
        (181, 250, 304.8, None),
    ),
    "garmin reply": (
        json.dumps(
            [
                {"startTimeLocal": WHEN, "activityType": {"typeKey": "treadmill_running"}}
                | {"maxHR": 181, "avgPower": 250, "elevationGain": 120}
            ]
        ),
        (181, 250, 120, True),
    ),
    "fit": (
        fit_file(
            message(
                18, (2, "I", START), (6, "B", 1), (17, "B", 181), (20, "H", 250), (22, "H", 120)
            )
        ),
        (181, 250, 120, True),
    ),
    "whoop": (
        "Workout start time,Duration (min),Activity name,Max HR (bpm),Altitude gain (meters)\n"
        f"{WHEN},40,Running,181,120\n",
        (181, None, 120, None),
    ),
    "health auto export": (
        json.dumps(
            {
                "data": {
                    "workouts": [
                        {"name": "Run", "start": f"{WHEN} +0100", "isIndoor": True}
                        | {"maxHeartRate": {"qty": 181}}
                        | {"elevationUp": {"qty": 1000, "units": "ft"}}
                    ]
                }
            }
        ),
        (181, None, 304.8, True),
    ),
    "apple": (
        apple.export(
            apple.workout(
                "13 07:00",
                "13 08:00",
                inside='<MetadataEntry key="HKElevationAscended" value="12000 cm"/>'
                '<MetadataEntry key="HKIndoorWorkout" value="1"/>'
                + apple.statistic("HeartRate", 'average="150" maximum="181" unit="count/min"')
                + apple.statistic("RunningPower", 'average="250" unit="W"'),
            )
        ),
        (181, 250, 120, True),
    ),
}


def workouts(home, *paths):
    import_paths(home, paths)
    day = date(2025, 3, 13)
    return run_stages(home, Run(load_settings(home), day, day), "workouts")["workouts"]


@pytest.mark.parametrize("name", FILES)
def test_measures(name):
    content, expected = FILES[name]
    (workout,) = rows(read(content, units="imperial"))
    assert tuple(map(workout.get, MEASURES)) == expected


def test_they_reach_the_table_from_whichever_copy_has_them(home, tmp_path):
    paths = [save(tmp_path / f"{name}.csv", FILES[name][0]) for name in ("whoop", "intervals")]
    paths[0].write_text(paths[0].read_text().replace("Running", "Cycling"))
    assert workouts(home, *paths).select(MEASURES).rows() == [(181, 250, 120, True)]


@pytest.mark.parametrize(
    ("end", "seconds"), [("13 Mar 2025, 17:35", 2700), ("14 Mar 2025, 09:00", None)]
)
def test_hevys_session_has_its_length_unless_it_was_left_running(home, tmp_path, end, seconds):
    row = f'"13 Mar 2025, 16:50","{end}",Squat,100,5\n'
    path = save(tmp_path / "h.csv", f"start_time,end_time,exercise_title,weight_kg,reps\n{row * 3}")
    assert workouts(home, path).select("sport", "duration_s").rows() == [("strength", seconds)]


def test_strongs_length():
    assert {row["duration_s"] for row in rows(read(SAMPLES["strong.csv"], units="metric"))} == {
        3720
    }
