import json
import os
import time
from datetime import date, datetime

import pytest

from health_assets.ingest.files import import_drop_folder
from sources.errors import InputError
from sources.settings import Pull, SourceSettings
from tests.support.imported import imported
from tests.support.tables import SAMPLES, days, evidence, read, rows, save, zipped

DAY = date(2025, 3, 13)


def at(day, clock="00:00"):
    return f"2025-03-{day} {clock}:00 +0100"


def export(workouts=(), **metrics):
    listed = [{"data": data, "units": unit, "name": n} for n, (unit, *data) in metrics.items()]
    return json.dumps({"data": {"workouts": workouts, "metrics": listed}})


def point(qty, day=13, clock="00:00", **more):
    return {"date": at(day, clock), "qty": qty, **more}


def summary(day=13, start="23:00", end="07:00", **hours):
    return {"date": at(day), "sleepStart": at(day - 1, start), "sleepEnd": at(day, end), **hours}


def stretch(start, end, value="Core", source="Watch"):
    return {"startDate": at(*start), "endDate": at(*end), "value": value, "source": source}


def test_daily_points_keep_their_date_and_obey_their_units():
    batch = read(
        export(
            heart_rate_variability=("ms", point(50) | {"date": "2025-03-13 00:00:00 +1300"}),
            weight_body_mass=("lb", point(150)),
            apple_sleeping_wrist_temperature=("degF", point(95)),
            blood_oxygen_saturation=("%", point(96.5)),
            respiratory_rate=("count/min", point(14)),
            dietary_energy=("kJ", point(8368)),
            mindful_minutes=("min", point(5)),
        )
    )
    vitals = {"hrv_sdnn_ms": 50, "skin_temp_c": 35, "spo2_pct": 96.5, "respiratory_rate": 14}
    assert days(batch) == {DAY: vitals | {"weight_kg": 68.039, "calories_kcal": 2000}}
    assert batch.columns.unread == ("mindful_minutes",)


@pytest.mark.parametrize(
    ("night", "hours"),
    [
        (summary(totalSleep=7, asleep=1, core=4, deep=1, rem=1), 7),
        (summary(asleep=7, core=4, deep=1, rem=2), 7),
        (summary(asleep=0, core=4, deep=1, rem=2) | {"date": at(12, "23:00")}, 7),
        (summary(end="17:00", totalSleep=8), 8),
        (summary(asleep=0, core=0, inBed=8), None),
        (summary(totalSleep=15), None),
        (
            summary(totalSleep=3.2) | {"sleepStart": at(12, "18:00"), "sleepEnd": at(12, "21:30")},
            None,
        ),
    ],
)
def test_summaries_of_sleep(night, hours):
    found = days(read(export(sleep_analysis=("hr", night))))
    slept = {day: values["sleep_hours"] for day, values in found.items() if "sleep_hours" in values}
    assert slept == ({DAY: hours} if hours else {})


def test_single_samples_take_one_writer_and_the_nights_hrv():
    content = export(
        sleep_analysis=(
            "hr",
            stretch((12, "22:00"), (13, "07:00"), "Asleep", "Mattress"),
            stretch((12, "23:00"), (13, "03:00")),
            stretch((13, "03:00"), (13, "03:30"), "Awake"),
            stretch((13, "03:30"), (13, "07:00"), "REM"),
        ),
        heart_rate_variability=(
            "ms",
            point(60, 12, "23:30"),
            point(40, 13, "05:00"),
            point(9, 13, "15:00"),
        ),
        step_count=(
            "count",
            point(1000, 13, "10:00", source="iPhone"),
            point(1050, 13, "10:02", source="Watch"),
            point(200, 13, "18:00", source="iPhone"),
        ),
    )
    day = days(read(content))[DAY]
    assert (day["sleep_hours"], day["sleep_awake_min"]) == (7.5, 30)
    assert (day["hrv_sdnn_ms"], day["steps"]) == (50, 1250)


def test_workouts_of_both_versions():
    run = {"name": "Outdoor Run", "start": at(13, "07:00"), "end": at(13, "07:40")}
    run["distance"] = {"qty": 5, "units": "mi"}
    first, second = rows(read(export([run, run | {"duration": 2100, "stepCount": []}])))
    assert (first["sport"], first["distance_m"], first["duration_s"]) == ("run", 8046.72, 2400)
    assert second["duration_s"] == 2100
    (row,) = rows(read(SAMPLES["Workouts.csv"]))
    assert (row["start"], row["duration_s"]) == (datetime(2025, 3, 13, 7), 2730)


def test_the_csv():
    values = {"sleep_hours": 7.25, "sleep_awake_min": 30, "hrv_sdnn_ms": 48.5, "steps": 8000}
    assert days(read(SAMPLES["HealthAutoExport.csv"])) == {DAY: values | {"weight_kg": 68.039}}
    resaved = "Date,Heart Rate Variability (ms)\n3/13/2025 0:00,50\n"
    assert days(read(resaved)) == {DAY: {"hrv_sdnn_ms": 50}}


def test_what_would_be_misread_is_refused():
    with pytest.raises(InputError, match="weeks"):
        read(export(step_count=("count", *(point(60_000, day) for day in (10, 17, 24)))))
    with pytest.raises(InputError, match="translated"):
        read("Fecha,Pasos (pasos)\n2025-03-13,1\n", "HealthAutoExport-2025-03-13.csv")


def summarised(day):
    return summary(day - 1, totalSleep=7.5), summary(day, totalSleep=7.5)


def cut_at_midnight(day):
    """The file opens at midnight, within the first of its two nights."""
    parts = [(day - 1, "00:00", "06:30"), (day - 1, "23:00", None), (day, "00:00", "06:30")]
    return [stretch((d, start), (d, end) if end else (d + 1,)) for d, start, end in parts]


@pytest.mark.parametrize("nights", [summarised, cut_at_midnight])
def test_a_run_of_overlapping_morning_files(home, tmp_path, nights):
    settings = SourceSettings(pull=Pull(drop_folder=str(tmp_path / "drop")))
    for day in (12, 13, 14):
        steps = ("count", point(9000 + day - 1, day - 1), point(150, day))
        content = export(sleep_analysis=("hr", *nights(day)), step_count=steps)
        path = save(tmp_path / "drop" / "phone" / f"HealthAutoExport-2025-03-{day}.json", content)
        os.utime(path, (time.time() - 100 + day,) * 2)
        assert len(import_drop_folder(home, settings).files) == 1
    found = [evidence(home, date(2025, 3, day)) for day in (12, 13, 14)]
    assert [day["sleep_hours"] for day in found] == [7.5] * 3
    assert [day["steps"] for day in found] == [9012, 9013, 150]


def test_of_two_apps_daily_hrv_the_watchs_stands_and_rmssd_is_kept_apart():
    both = [point(40, source="José’s Watch"), point(90, source="Ring")]
    content = export(
        heart_rate_variability=("ms", *both), heart_rate_variability_rmssd=("ms", point(33))
    )
    saved_on_windows = json.dumps(json.loads(content), ensure_ascii=False).encode("cp1252")
    assert days(read(saved_on_windows)) == {DAY: {"hrv_sdnn_ms": 40, "hrv_rmssd_ms": 33}}


def test_a_lone_night_that_begins_with_its_file_is_read_with_a_warning():
    batch = read(export(sleep_analysis=("hr", stretch((13, "00:00"), (13, "05:00")))))
    assert days(batch)[DAY]["sleep_hours"] == 5
    assert "may have begun before this file" in batch.hints[0]


@pytest.mark.parametrize(
    "table",
    [
        "Datum/Uhrzeit;Ruhepuls (Anzahl/min);Schlafanalyse [Kern] (Std.);"
        "Schlafanalyse [Tief] (Std.);Schlafanalyse [REM] (Std.)\n{};52;4,5;1;1,5",
        "Fecha/Hora,Frecuencia Cardiaca en Reposo (bpm),Análisis del Sueño [Total] (hr)\n{},52,7",
    ],
)
def test_translated_headings(table):
    stages = {"sleep_deep_min": 60, "sleep_rem_min": 90, "sleep_light_min": 270}
    assert days(read(table.format("2025-03-13 00:00:00"))) == {
        DAY: {"resting_hr": 52, "sleep_hours": 7} | (stages if "[Tief]" in table else {})
    }


def test_sleeps_own_file_has_its_times():
    night = days(
        read(
            "Date/Time,Start,End,Total Sleep (hr),Asleep (Unspecified) (hr),Core (hr),Sources\n"
            "2025-03-13 00:00:00,2025-03-12 23:00:00,2025-03-13 07:00:00,7.5,0.5,4,Watch\n"
        )
    )[DAY]
    assert (night["sleep_hours"], night["sleep_start"]) == (7.5, datetime(2025, 3, 12, 23))


@pytest.mark.parametrize(("core", "hours"), [("Kern", 8), ("Lent", None)])
def test_a_night_with_an_unknown_stage_is_unknown_and_not_short(core, hours):
    stages = [
        stretch((12, "23:00"), (13, "05:00"), core),
        stretch((13, "05:00"), (13, "07:00"), "REM"),
    ]
    found = days(read(export(sleep_analysis=("hr", *stages))))
    assert found.get(DAY, {}).get("sleep_hours") == hours


def test_a_temperature_under_the_ordinal_sign():
    table = "Date,Apple Sleeping Wrist Temperature (ºF)\n2025-03-13 00:00:00,95\n"
    assert days(read(table)) == {DAY: {"skin_temp_c": 35}}


def test_the_automations_workouts_and_a_swims_metres():
    run, swim = rows(
        read(
            "Type,Start,End,Duration,Active Energy (kJ),Avg Heart Rate (bpm),Distance (km)\n"
            "Running,2025-03-13 07:00,2025-03-13 07:30,00:30:00,1500,150,5.5\n"
            "Pool Swim,2025-03-13 17:00,2025-03-13 17:40,40:00,1200,130,1500\n"
        )
    )
    assert (run["distance_m"], run["average_hr"], swim["distance_m"]) == (5500, 150, 1500)
    assert swim["duration_s"] == 2400


def test_one_workouts_steps_are_not_the_days(home, tmp_path):
    table = "Date/Time,Step Count (count)\n2025-03-10 {}\n"
    files = {
        "HealthAutoExport-2025-03-10-2025-03-10.csv": table.format("00:00:00,9000"),
        "Outdoor Run-Step Count-20250310_070000.csv": table.format("07:01:00,170\n2025-03-11,9"),
    }
    assert imported(home, tmp_path, {"a.zip": zipped(files)})["steps"] == 9000
