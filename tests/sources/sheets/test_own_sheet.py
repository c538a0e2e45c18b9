from datetime import date, datetime

import pytest

from sources import readers
from sources.errors import InputError
from tests.support.tables import days, member, read, rows


def sheet(header, *lines, **options):
    dated = [f"2025-03-{13 + n},{line}" for n, line in enumerate(lines)]
    return read("\n".join([f"Date,{header}", *dated, ""]), **options)


def values(batch, name):
    return batch.frame[name].to_list()


def test_everyday_headings_and_how_each_was_read():
    batch = sheet("Sleep (h),HRV,RHR,Weight (lb),Awake time,Mood", "7h 30m,61,48,165,20,fine")
    assert rows(batch) == [
        {
            "date": date(2025, 3, 13),
            "sleep_hours": 7.5,
            "sleep_awake_min": 20,
            "hrv_rmssd_ms": 61,
            "resting_hr": 48,
            "weight_kg": 74.843,
        }
    ]
    assert '"Weight (lb)" was read as weight_kg, in lb.' in batch.hints
    assert '"Awake time" was read as sleep_awake_min, in minutes.' in batch.hints
    assert batch.columns.unread == ("Mood",)


@pytest.mark.parametrize(
    ("header", "cell", "field", "value"),
    [
        ("Hours slept", "7.5", "sleep_hours", 7.5),
        ("Sleep (min)", "450", "sleep_hours", 7.5),
        ("Sleep (hh:mm)", "7:30", "sleep_hours", 7.5),
        ("Sleep", "450", "sleep_hours", 7.5),
        ("Sleep", "0.333", "sleep_hours", 7.99),
        ("sleep_hours", "0.3125", "sleep_hours", 7.5),
        ("HRV (SDNN)", "70", "hrv_sdnn_ms", 70),
        ("Resting HR (bpm)", "48 bpm", "resting_hr", 48),
        ("Weight in kg", "165 lb", "weight_kg", 74.843),
        ("Body weight", "68", "weight_kg", 68),
        ("weight_kg", "230", "weight_kg", 230),
        ("Run (mi)", "5", "run_distance_m", 8046.72),
        ("run_distance_m", "10.2", "run_distance_m", 10_200),
        ("Run time", "1:05:00", "run_duration_s", 3900),
        ("Run (min)", "45", "run_duration_s", 2700),
        ("run_duration_s", "0.03125", "run_duration_s", 2700),
        ("Energy intake (kJ)", "8368", "calories_kcal", 2000),
        ("Water", "2500", "hydration_l", 2.5),
        ("SpO2 %", "0.96", "spo2_pct", 96),
        ("Skin temp (°F)", "95", "skin_temp_c", 35),
        ("Stress (1-5)", "4", "manual_stress_score", 4),
        ("Last coffee", "0.625", "caffeine_cutoff", "15:00"),
    ],
)
def test_units(header, cell, field, value):
    batch = sheet(header, cell)
    assert (values(batch, field), batch.rejections) == ([value], [])
    assert any(f"as {field}" in hint for hint in batch.hints) or cell == "230"


@pytest.mark.parametrize(
    ("header", "cell", "advice"),
    [
        ("Weight", "165", "--units"),
        ("Run distance", "5.2", "km or miles"),
        ("Sleep", "4", "rating"),
        ("Sleep", "82", "no unit"),
        ("Readiness", "7", "rating"),
    ],
)
def test_a_column_that_reads_two_ways_is_asked_about_and_costs_no_other(header, cell, advice):
    batch = sheet(f"RHR,{header}", f"48,{cell}")
    assert rows(batch) == [{"date": date(2025, 3, 13), "resting_hr": 48}]
    assert advice in batch.rejections[0].reason
    with pytest.raises(InputError, match=advice):
        sheet(f"{header},Notes", f"{cell},x")


def test_the_flag_or_an_answer_settles_a_unit():
    assert values(sheet("RHR,Weight", "48,165", units="imperial"), "weight_kg") == [74.843]
    batch = sheet("Distance", "5.2", ask_units=lambda _: "metric")
    assert values(batch, "run_distance_m") == [5200]


def test_one_slip_in_a_column_is_asked_about_but_our_export_is_taken_at_its_word():
    batch = sheet("sleep_hours,run_distance_m", "7.5,8000", "0.333,10.2", "7,5000")
    assert (values(batch, "sleep_hours"), len(batch.rejections)) == ([7.5, 7], 2)
    assert values(sheet("run_distance_m,field_sources", "58,{}"), "run_distance_m") == [58]


def test_a_plain_distance_is_no_run_beside_steps_or_another_sport():
    assert "run_distance_m" not in rows(sheet("Steps,Distance (km)", "9000,6.5"))[0]
    batch = sheet("Sport,Distance (km),Duration", "Bike,40,90", "Run,8,45")
    assert rows(batch) == [
        {"date": date(2025, 3, 14), "run_distance_m": 8000, "run_duration_s": 2700}
    ]


@pytest.mark.parametrize(
    ("cells", "start"),
    [
        ("11:15,6:45,", datetime(2025, 3, 12, 23, 15)),
        ("12:30,6:45,", datetime(2025, 3, 13, 0, 30)),
        ("1:30,8:00,", datetime(2025, 3, 13, 1, 30)),
        ("9:30,10:00,11.5", datetime(2025, 3, 12, 21, 30)),
        ("9:00,16:00,6.5", datetime(2025, 3, 13, 9)),
        ("13:00,20:00,", datetime(2025, 3, 13, 13)),
        ("11:15,,", datetime(2025, 3, 12, 23, 15)),
        ("0.96875,0.28125,", datetime(2025, 3, 12, 23, 15)),
        ("14:00,7:00,6", None),
    ],
)
def test_bedtimes(cells, start):
    batch = sheet("Bedtime,Wake time,Sleep (h)", cells)
    assert values(batch, "sleep_start") == [start]
    assert len(batch.rejections) == (start is None)


def test_among_an_exports_files_only_what_is_plainly_a_sheet_is_one():
    foreign = member("Date,Calories,Floors,Elevation,Active minutes\n")
    assert readers.reader_of(foreign, named=False) is None
    assert readers.reader_of(member("Date,Sleep (h),RHR,Notes\n"), named=False)


def test_body_fat_is_not_food_and_a_lifts_weight_is_not_the_bodys():
    assert sheet("Weight (kg),Fat", "70,18").columns.unread == ("Fat",)
    assert values(sheet("Protein,Fat", "120,70"), "fat_g") == [70]
    advice = readers.why_unknown(member("Date,Exercise,Weight,Reps\n"))
    assert "lifting log" in advice
    assert "weight_kg" not in advice


@pytest.mark.parametrize("header", ["Workout,Weight (kg),Repetitions", "Übung,Gewicht,Wdh"])
def test_a_lifting_log_under_other_headings_gives_no_body_weight(header):
    log = member(f"Date,{header}\n2025-03-13,Squat,100,5\n")
    assert readers.reader_of(log) is None
    assert "lifting log" in readers.why_unknown(log)


def test_a_training_log_gives_only_its_runs_and_no_food():
    lines = ("Easy,5,30,400", "Yoga,,45,100", "Ski,15,90,800", ",8,40,600")
    batch = sheet("Activity,Distance (km),Time (min),Calories", *lines)
    assert values(batch, "run_duration_s") == [1800, 2400]
    assert batch.frame["calories_kcal"].count() == 0
    assert "These did not count as running: Yoga, Ski." in batch.hints


def test_a_log_of_meals_keeps_its_macros():
    batch = sheet("Meal,Calories,Protein,Carbs", "Lunch,700,40,80\n2025-03-13,Dinner,900,50,70")
    assert (values(batch, "protein_g"), values(batch, "carbs_g")) == ([90], [150])


def test_headings_in_german():
    batch = read("Datum;Schlaf (h);Ruhepuls;Gewicht (kg)\n13.03.2025;7,5;50;72,5\n")
    assert list(rows(batch)[0].values())[1:] == [7.5, 50, 72.5]


def test_hrv_near_eight_may_be_an_apps_score():
    batch = sheet("HRV,RHR", "8.2,50", "7.9,52")
    assert batch.frame["hrv_rmssd_ms"].count() == 0
    assert "may be a rating" in batch.rejections[0].reason


def test_a_dated_bedtime_on_the_twelve_hour_clock():
    batch = sheet("Sleep,Bedtime,Wake time", "7,2025-03-12 11:15,2025-03-13 06:45")
    assert values(batch, "sleep_start") == [datetime(2025, 3, 12, 23, 15)]


@pytest.mark.parametrize(
    ("header", "cells", "read_as", "named"),
    [
        ("steps,distance,calories", "9000,6500,260", {"steps"}, ["distance", "calories"]),
        ("Steps,Calories(kcal)", "9000,2260", {"steps"}, ["Calories(kcal)"]),
        (
            "Steps,Distance (km),Duration",
            "9000,6,1:20:00",
            {"steps"},
            ["Distance (km)", "Duration"],
        ),
        ("Weight (kg),Fat,Calories", "70,18,1650", {"weight_kg"}, ["Fat", "Calories"]),
        ("Weight (kg),Muscle,Protein", "70,50,19", {"weight_kg"}, ["Protein"]),
        ("Weight (kg),Fat (kg)", "70,0.9", {"weight_kg"}, []),
        ("Weight (kg),Calories", "70,2100", {"weight_kg", "calories_kcal"}, []),
        ("Steps,Calories,Protein", "9000,2100,120", {"steps", "calories_kcal", "protein_g"}, []),
        ("Steps,Calories eaten", "9000,2100", {"steps", "calories_kcal"}, []),
    ],
)
def test_a_heading_with_two_meanings_needs_evidence(header, cells, read_as, named):
    batch = sheet(header, cells)
    assert rows(batch)[0].keys() - {"date"} == read_as
    assert [hint.split('"')[1] for hint in batch.hints if "left out" in hint] == named


@pytest.mark.parametrize("header", ["Calories", "Calories Burned", "fat_kg", "calories_out"])
def test_a_refusal_invites_no_misread(header):
    table = member(f"Date,{header}\n2025-03-13,260\n")
    assert readers.reader_of(table) is None
    advice = readers.why_unknown(table)
    assert "did you mean" not in advice
    assert ("may be energy burned" in advice) == (header == "Calories")


def test_a_sleep_report_with_a_column_of_placeholders():
    header = "Score,Body Battery,Quality,Duration,Bedtime,Wake Time"
    (night,) = rows(sheet(header, "77,0,Fair,7h 15min,10:45 PM,6:35 AM"))
    assert (night["sleep_hours"], night["sleep_score"]) == (7.25, 77)
    assert "body_battery" not in night
    assert values(sheet("body_battery,run_distance_m", "0,0", "40,0"), "body_battery") == [0, 40]


@pytest.mark.parametrize(
    ("written", "found"),
    [
        ("02-03 05-03 14-03", "03-02 03-05 03-14"),
        ("13-03 02-04 14-05", "03-13 04-02 05-14"),
        ("03-02 03-05 14-03", "03-02 03-05"),
        ("03-20 03-21 14-03 15-03", "03-20 03-21"),
    ],
)
def test_year_day_month_but_not_a_typing_error(written, found):
    batch = read("Date,RHR\n" + "".join(f"2025-{day},50\n" for day in written.split()))
    assert [f"{day:%m-%d}" for day in values(batch, "date")] == found.split()


@pytest.mark.parametrize(
    ("stamp", "day"), [("T23:30:00Z", 14), ("T23:30:00-05:00", 13), ("T00:00:00.000Z", 13)]
)
def test_an_instant_in_utc_has_its_local_date(stamp, day):
    assert values(read(f"Date,RHR\n2025-03-13{stamp},50\n"), "date") == [date(2025, 3, day)]


@pytest.mark.parametrize(
    ("lines", "metres"),
    [
        (("4,", "4,"), 8000),
        (("4,7", "3,", "2,"), 9000),
        (("4,7", "3,7"), 7000),
        (("4,7", "4,7"), 4000),
        (("4,7", "5,7.5"), 5000),
    ],
)
def test_a_days_runs_add_up_unless_the_row_repeats_or_corrects_the_day(lines, metres):
    batch = read("Date,Run (km),Sleep (h)\n" + "".join(f"2025-03-13,{line}\n" for line in lines))
    assert days(batch)[date(2025, 3, 13)]["run_distance_m"] == metres
    assert bool(batch.rejections) == ("5,7.5" in lines)
