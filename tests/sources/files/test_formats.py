from datetime import date, datetime

import pytest

from sources import readers
from sources.errors import InputError
from sources.fields import FIELDS, Field
from sources.intervals_icu import records as intervals
from sources.mappings import Item
from sources.records import Hint
from sources.sports import sport_named
from tests.support.tables import SAMPLES, member, read, rows

DAY = date(2025, 3, 13)
FEEDS = {
    "daily.csv": "daily_csv/csv",
    "wellness.csv": "intervals_icu/wellness_csv",
    "activities.csv": "intervals_icu/activities_csv",
    "garmin.csv": "garmin/activities_csv",
    "daily_summary_export.csv": "garmin/daily_summary_csv",
    "trends.csv": "oura/trends_csv",
    "sleepmodel.csv": "oura/account_export",
    "physiological_cycles.csv": "whoop/cycles_csv",
    "sleeps.csv": "whoop/sleeps_csv",
    "workouts.csv": "whoop/workouts_csv",
    "strong.csv": "strong/csv",
    "hevy.csv": "hevy/csv",
    "Nutrition-Summary.csv": "myfitnesspal/nutrition_csv",
    "Measurement-Summary.csv": "myfitnesspal/measurements_csv",
    "dailysummary.csv": "cronometer/summary_csv",
    "servings.csv": "cronometer/servings_csv",
    "FitNotes_Export.csv": "fitnotes/csv",
    "FitNotes_BodyTracker_Export.csv": "fitnotes/body_csv",
    "strava.csv": "strava/activities_csv",
    "HealthAutoExport.csv": "health_auto_export/export",
    "Workouts.csv": "health_auto_export/workouts_csv",
    "biometrics.csv": "cronometer/biometrics_csv",
}


def sample(name, **options):
    return rows(read(SAMPLES[name], **options))


def column(found, name):
    return [row.get(name) for row in found]


@pytest.mark.parametrize("name", SAMPLES)
def test_each_format_is_known_by_content_and_survives_windows(name):
    batch = read(SAMPLES[name], units="metric")
    assert f"{batch.feed.source}/{batch.feed.name}" == FEEDS[name]
    assert batch.rejections == []
    resaved = "Exported today\n\n" + SAMPLES[name].lstrip("\ufeff")
    assert rows(read(resaved.encode("utf-16"), units="metric")) == rows(batch) != []


@pytest.mark.parametrize(
    "header",
    [
        "Date,Sleep hours,Energy (kcal),Protein (g)",
        "date,sleep_score,steps",
        "Date,Weight,Steps",
        "date,sleep_hours,ctl",
        "Date,Sleep (h),HRV,RHR,Weight",
        "Date,Weight,Mood",
        "Date,Sleep,Awake time,soreness",
        "Date,Awake Time,Steps",
        "Date,Total sleep duration,Average HRV\n2025-03-13,7.5,60",
        "Date,Readiness score,RHR",
        "Day,Bedtime end,Sleep (h),RHR",
        "Date,Energy (kcal),Protein (g)",
        "Date,Energy (kcal),Completed,Sleep (h)",
        "Date,Meal,Calories,Weight (kg)",
        "Date,Activity type,Time,Distance (km),Sleep (h)",
        "Date,Exercise,Sleep (h),Weight (kg)",
    ],
)
def test_a_spreadsheet_is_not_taken_for_a_vendors_file(header):
    assert readers.reader_of(member(f"{header}\n")).label == "daily CSV"


@pytest.mark.parametrize(
    "header",
    [
        "Date,Exercise,Type,Exercise Calories,Steps",
        "Date,Exercise,Weight,Reps",
        "Date,Lift,Sets,Weight (kg)",
        "DATE,UPDATED_AT,STRESS_SCORE,SLEEP_POINTS",
        "Date,Move Minutes count,Calories (kcal),Step count",
    ],
)
def test_another_programs_table_is_no_daily_csv(header):
    assert readers.reader_of(member(f"{header}\n")) is None


@pytest.mark.parametrize(
    "content",
    [
        "date,Total Sleep Duration\n2025-03-13,27000",
        "DATE,LOWEST RESTING HEART RATE\n2025-03-13,48",
        "date,Average HRV,Steps\n2025-03-13,60,9000",
    ],
)
def test_a_few_of_ouras_columns_are_still_ouras(content):
    assert readers.reader_of(member(content)).label == "Oura trends CSV"


def test_daily_csv_reads_guarded_text_own_metrics_and_names_unknown_columns():
    fields = FIELDS | {"drinks": Field("drinks", "Drinks", 0, 30)}
    batch = read(
        "date,planned_session_type,soreness,drinks,slep_hours,field_sources\n"
        "2025-03-13,'=easy,High,2,7,{}\n",
        fields=fields,
    )
    assert rows(batch) == [
        {"date": DAY, "planned_session_type": "=easy", "soreness": "high", "drinks": 2}
    ]
    assert batch.hints == ["Columns not read: slep_hours (did you mean sleep_hours?)."]
    assert rows(read("date,drinks\n2025-03-13,2\n", fields=fields)) == [{"date": DAY, "drinks": 2}]


@pytest.mark.parametrize("name", ["trends.csv", "Nutrition-Summary.csv", "strava.csv", "daily.csv"])
def test_a_column_left_unread_is_named(name):
    header, rest = SAMPLES[name].split("\n", 1)
    columns = read(f"{header},Mood\n{rest}").columns
    assert (columns.unread[-1], "date" in columns.read[0].lower()) == ("Mood", True)


def test_daily_csv_reports_a_day_given_two_values():
    (rejection,) = read("date,steps\n2025-03-13,1\n2025-03-13,2\n").rejections
    assert (rejection.where, rejection.value) == ("line 2", "1")


def test_intervals_wellness():
    assert sample("wellness.csv")[0] == {
        "date": DAY,
        "sleep_hours": 7.5,
        "hrv_rmssd_ms": 62.5,
        "hrv_sdnn_ms": 80.25,
        "resting_hr": 48,
        "training_readiness": 7.5,
        "steps": 9000,
        "weight_kg": 70.5,
        "training_load": 55,
        "acute_load": 44.5,
        "chronic_load": 40.5,
    }


def test_intervals_activities():
    run, ride = sample("activities.csv")
    assert run == {
        "date": DAY,
        "start": datetime(2025, 3, 13, 7, 10),
        "sport": "run",
        "load": 66,
        "duration_s": 3000,
        "distance_m": 9500.5,
        "average_hr": 151,
        "vigorous_min": 12,
        "hr_recovery_bpm": 31,
    }
    assert (ride["sport"], ride.get("vigorous_min")) == ("ride", None)


def test_intervals_carried_values_and_strava_stubs():
    (day,) = intervals.wellness(Item({"id": "2025-03-13", "restingHR": 50, "tempRestingHR": True}))
    assert day.values["resting_hr"] is None
    stub = {"source": "STRAVA", "start_date_local": "2025-03-13T19:00:00"}
    hint, workout = intervals.activity(Item(stub))
    assert isinstance(hint, Hint)
    assert (workout.load, workout.duration_s) == (None, None)


def test_garmin_activities_need_units_except_in_pools_and_on_tracks():
    with pytest.raises(InputError, match="--units"):
        sample("garmin.csv")
    found = sample("garmin.csv", units="imperial")
    assert column(found, "distance_m") == [8046.7, 1000, 4800]
    assert column(found, "sport") == ["run", "swim", "run"]
    assert column(found, "duration_s") == [2730.5, 1500, 1440]
    assert column(found, "average_hr") == [150, None, 160]


@pytest.mark.parametrize(
    ("header", "name"),
    [
        ("Aktivitetstyp,Datum,Favorit,Namn,Distans,Kalorier,Tid,Medelpuls", "Löpband"),
        ("Aktivitätstyp,Datum,Favorit,Titel,Distanz,Kalorien,Zeit,Ø Herzfrequenz", "Laufen"),
        ("Type d'activité,Date,Favori,Titre,Distance,Calories,Durée,FC moy.", "Course à pied"),
    ],
)
def test_garmin_activities_in_other_languages(header, name):
    content = f'{header}\n{name},2025-03-13 07:00:00,false,x,"5,25",400,"00:30:00,5",150\n'
    (run,) = rows(read(content, units="metric"))
    assert (run["sport"], run["distance_m"], run["duration_s"]) == ("run", 5250, 1800.5)
    assert run["average_hr"] == 150


def test_garmin_in_an_unknown_language_takes_no_column_on_trust():
    content = "a,b,c,d,e,f,g,h\nKimbia,2025-03-13 07:00:00,false,x,5.0,400,00:30:00,170\n"
    batch = read(content, units="metric")
    assert column(rows(batch), "average_hr") == [None]
    assert "Kimbia" in batch.hints[0]


@pytest.mark.parametrize(
    ("km", "time", "s"), [(16, "1:33", 5580), (5, "25:10", 1510), (0, "1:33", None)]
)
def test_garmin_times_that_a_spreadsheet_shortened(km, time, s):
    header = "Activity Type,Date,Distance,Time"
    batch = read(f"{header}\nRunning,2025-03-13 07:00,{km},{time}\n", units="metric")
    assert column(rows(batch), "duration_s") == [s]
    assert len(batch.rejections) == (s is None)


@pytest.mark.parametrize(
    ("sport", "names"),
    [
        ("run", ["Trail Running", "Ultra Run", "Hardlopen", "Løb", "Laufband", "トレイルラン"]),
        ("run", ["Outdoor Ausführen", "Exterior Ejecutar", "Extérieur Course", "달리기"]),
        ("strength", ["Entraînement aux poids", "Treinamento com peso", "Weights"]),
        ("other", ["Patinage", "Rollschuhlaufen"]),
        ("ride", ["Mountain Biking", "Radfahren", "Cykling"]),
        ("walk", ["Hiking/Rucking", "Gång", "Marche sur tapis"]),
        ("strength", ["Styrketräning", "Weightlifting"]),
        ("other", ["Skilanglauf", "Motorcycling", "Obstacle Course", "Yoga", "Crunches"]),
    ],
)
def test_sports_by_name(sport, names):
    assert [sport_named(name) for name in names] == [sport] * len(names)


def test_the_references_summary_gives_no_battery_and_no_running():
    assert sample("daily_summary_export.csv") == [
        {
            "date": DAY,
            "sleep_hours": 7,
            "sleep_awake_min": 10,
            "sleep_deep_min": 60,
            "sleep_rem_min": 90,
            "sleep_light_min": 270,
            "sleep_score": 81,
            "hrv_rmssd_ms": 66,
            "resting_hr": 50,
            "stress_score": 31,
            "steps": 9000,
            "acute_load": 410,
            "chronic_load": 380,
        },
        {"date": date(2025, 3, 14), "steps": 500},
    ]


def test_oura_trends():
    night, scores = sample("trends.csv")
    assert night | scores == {
        "date": DAY,
        "sleep_hours": 7.5,
        "sleep_awake_min": 30,
        "sleep_score": 84,
        "sleep_start": datetime(2025, 3, 12, 23, 30),
        "sleep_end": datetime(2025, 3, 13, 7, 30),
        "hrv_rmssd_ms": 71,
        "resting_hr": 49,
    }


def test_oura_joins_a_broken_night_counts_naps_apart_and_keeps_a_very_short_night():
    found = sample("sleepmodel.csv")
    assert column(found, "sleep_hours") == [8, 2.5, None]
    assert column(found, "nap_hours") == [1.25, None, 1.25]
    assert column(found, "hrv_rmssd_ms") == [60, 35, None]


@pytest.mark.parametrize(
    ("name", "content", "field", "value"),
    [
        ("a.csv", 'contributors;day;score\n{"restfulness": 5};2025-03-13;80', "sleep_score", 80),
        ("dailyreadiness.csv", "day;score\n2025-03-13;70", "training_readiness", 70),
        ("dailyactivity.csv", "day;score;steps\n2025-03-13;90;7000", "steps", 7000),
        (
            "a.csv",
            "activity;start_datetime;end_datetime\nrunning;2025-03-13T07:00Z;2025-03-13T07:30Z",
            "duration_s",
            1800,
        ),
    ],
)
def test_oura_account_tables(name, content, field, value):
    assert column(rows(read(content, name)), field) == [value]


def test_whoop_nights_are_dated_by_waking_without_naps():
    (cycle,) = sample("physiological_cycles.csv")
    assert (cycle["date"], cycle["training_readiness"], cycle["hrv_rmssd_ms"]) == (DAY, 66, 70)
    assert "training_load" not in cycle
    sleeps = sample("sleeps.csv")
    assert column(sleeps, "sleep_hours") == [7, 7.5]
    assert column(sleeps, "sleep_score") == [70, 91]


def test_whoop_in_german():
    content = "Erholungswert %,Beginn des Aufwachens,Schlafdauer (Min.)\n66,2025-03-13 07:00,450\n"
    (night,) = rows(read(content))
    assert (night["training_readiness"], night["sleep_hours"]) == (66, 7.5)


def test_whoop_zones_are_shares_and_strain_is_no_load():
    (run,) = sample("workouts.csv")
    assert (run["vigorous_min"], run["distance_m"], run.get("load")) == (20, 7000.5, None)


def test_strong_asks_once_for_its_unit():
    asked = []
    found = sample("strong.csv", ask_units=lambda what: asked.append(what) or "imperial")
    assert column(found, "lifted_kg") == pytest.approx([22.68, 45.36], abs=0.01)
    assert column(found, "warmup") == [True, False]
    assert asked == ["its weights"]


@pytest.mark.parametrize(
    ("content", "kg"),
    [
        ("Date;Exercise Name;Weight (kg);Reps\n2025-03-13 18:00;Squat;82,5;5", 82.5),
        ("Date;Exercise Name;Weight;Weight Unit;Reps\n2025-03-13;Squat;100;lbs;5", 45.359237),
        ("Datum,Name der Übung,Gewicht (kg),Wiederh.\n2025-03-13 18:00,Kniebeuge,80,5", 80),
    ],
)
def test_a_unit_in_the_file_wins_over_the_flag(content, kg):
    assert column(rows(read(content, units="imperial")), "lifted_kg") == [kg]


def test_hevy():
    found = sample("hevy.csv")
    assert column(found, "lifted_kg") == [45.359237, 90.718474, None]
    assert column(found, "warmup") == [True, False, False]
    assert set(column(found, "session")) == {"16:50"}


def test_meals_and_servings_are_summed_without_an_impossible_one():
    batch = read(SAMPLES["Nutrition-Summary.csv"] + "2025-03-13,Snacks,-300,,,,\n")
    assert rows(batch) == [
        {"date": DAY, "calories_kcal": 2000.5, "protein_g": 110.5, "carbs_g": 220, "fat_g": 70}
    ]
    assert [rejection.where for rejection in batch.rejections] == ["line 4"]
    assert sample("servings.csv")[0] == sample("dailysummary.csv")[0]


def test_cronometer_takes_the_total_row():
    content = "Date,Group,Energy (kcal)\n2025-03-13,Lunch,900\n2025-03-13,Total,2000\n"
    assert column(rows(read(content)), "calories_kcal") == [2000]


def test_cronometers_mark_counts_only_if_the_person_uses_it():
    assert column(sample("dailysummary.csv"), "diary_complete")[2:] == [True, False]
    week = "".join(f"2025-03-1{n},2000,false\n" for n in range(7))
    assert read(f"Date,Energy (kcal),Completed\n{week}").frame["diary_complete"].count() == 0


def test_body_weights():
    assert sample("biometrics.csv") == [{"date": DAY, "weight_kg": 68.039}]
    assert sample("Measurement-Summary.csv", units="imperial") == sample("biometrics.csv")
    with pytest.raises(InputError, match="--units"):
        sample("Measurement-Summary.csv")
