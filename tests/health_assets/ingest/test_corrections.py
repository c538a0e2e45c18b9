"""A record that comes twice counts once, a correction lands, and no export loses another's."""

import os
import shutil
import time
from datetime import date
from itertools import count, permutations

import pytest

from health_assets.base.home import Home
from health_assets.ingest.files import import_paths
from health_assets.store import raw
from tests.support import apple_exports as apple
from tests.support.tables import SAMPLES, evidence, save

pytestmark = pytest.mark.slow

DAY = date(2025, 3, 13)


@pytest.fixture
def saved(tmp_path):
    """Each file is saved a second after the one before."""
    seconds = count(int(time.time()) - 600)

    def write(name, content):
        os.utime(path := save(tmp_path / name, content), (next(seconds),) * 2)
        return path

    return write


def strong(*starts):
    rows = (f"2025-03-{at}:00,Legs,Squat,{n},100,5\n" for at in starts for n in (1, 2, 3))
    return "Date,Workout Name,Exercise Name,Set Order,Weight,Reps\n" + "".join(rows)


def hevy(*starts):
    rows = (f"2025-03-{at},Squat,normal,100,5\n" for at in starts for _ in range(3))
    return "start_time,exercise_title,set_type,weight_kg,reps\n" + "".join(rows)


def garmin(*starts, sport="Running"):
    rows = (f"{sport},2025-03-{at}:00,5.0,00:30:00\n" for at in starts)
    return "Activity Type,Date,Distance,Time\n" + "".join(rows)


def starts_held(home):
    return sorted(
        {
            f"{day:%d} {session or format(start, '%H:%M')}"
            for day, session, start in raw.read(home).select("date", "session", "start").rows()
        }
    )


# An export, a later one, and what stands. Every workout has the same content.
EXPORTS = {
    "another hour": (["10 18:00"], ["10 17:00"], ["10 17:00"]),
    "over midnight": (["10 23:30"], ["11 00:30"], ["11 00:30"]),
    "moved on": (["03 18:00", "10 18:00"], ["03 18:00", "11 18:00"], ["03 18:00", "11 18:00"]),
    "moved back": (["10 18:00"], ["09 18:00", "12 18:00"], ["09 18:00", "12 18:00"]),
    "two a day": (["10 08:00", "10 18:00"], ["10 07:00", "10 17:00"], ["10 07:00", "10 17:00"]),
    "a second that day": (["10 08:00"], ["10 08:00", "10 18:00"], ["10 08:00", "10 18:00"]),
    "the next day's": (["10 18:00"], ["11 18:00"], ["10 18:00", "11 18:00"]),
    "a window": (
        ["03 18:00", "05 18:00"],
        ["05 18:00", "07 18:00"],
        ["03 18:00", "05 18:00", "07 18:00"],
    ),
    "one deleted": (
        ["03 18:00", "05 18:00", "07 18:00"],
        ["03 18:00", "07 18:00"],
        ["03 18:00", "07 18:00"],
    ),
    "filtered": (
        [f"0{day} 18:00" for day in range(3, 8)],
        ["03 18:00", "05 18:00", "07 18:00"],
        [f"0{day} 18:00" for day in range(3, 8)],
    ),
    "cut off in its first day": (
        ["03 08:00", "03 18:00", "05 18:00"],
        ["03 18:00", "05 18:00"],
        ["03 08:00", "03 18:00", "05 18:00"],
    ),
}


@pytest.mark.parametrize("case", EXPORTS)
@pytest.mark.parametrize("form", [strong, garmin])
def test_two_exports_in_either_order(tmp_path, saved, form, case):
    older, later, standing = EXPORTS[case]
    paths = [saved("older.csv", form(*older)), saved("later.csv", form(*later))]
    for number, order in enumerate(permutations(paths)):
        home = Home.at(tmp_path / f"home-{number}")
        import_paths(home, order, units="metric")
        assert starts_held(home) == standing
    assert not import_paths(home, paths, units="metric").changed


def test_a_session_that_moved_and_grew_counts_once(home, saved):
    grown = hevy("13 17:00") + "2025-03-13 17:00,Squat,normal,50,2\n"
    import_paths(home, [saved("a.csv", hevy("13 18:00")), saved("b.csv", grown)])
    assert evidence(home, DAY)["strength_volume_kg"] == 1600


def test_a_folder_of_many_exports_counts_a_session_once(home, saved):
    paths = [saved(f"in/{hour}.csv", hevy(f"13 {hour}:00")) for hour in range(10, 22)]
    import_paths(home, [paths[0].parent])
    assert starts_held(home) == ["13 21:00"]


def test_runs_only_keeps_the_rides_and_a_changed_sport_is_one_workout(home, saved):
    ride = garmin("12 07:00", sport="Cycling").partition("\n")[2]
    files = [garmin("11 07:00", "13 07:00") + ride, garmin("11 07:00", "13 07:00", "14 07:00")]
    files.append(garmin("14 07:00", sport="Walking"))
    import_paths(home, [saved(f"{n}.csv", text) for n, text in enumerate(files)], units="metric")
    assert raw.read(home)["sport"].to_list() == ["run", "ride", "run", "walk"]


def test_an_apple_export_read_in_another_zone_replaces_itself(hai, home, saved):
    path = saved(
        "export.xml",
        '<HealthData locale="en"><Workout workoutActivityType="HKWorkoutActivityTypeRunning" '
        'startDate="2025-03-13 22:00:00 +0000" endDate="2025-03-13 22:30:00 +0000"/></HealthData>',
    )
    for zone, start in (("UTC", "13 22:00"), ("Asia/Tokyo", "14 07:00"), ("UTC", "13 22:00")):
        hai("config", "set", "profile.timezone", zone)
        import_paths(home, [path])
        assert starts_held(home) == [start]


def test_a_correction_wins_though_its_file_is_smaller(home, saved):
    wrong = saved("a.csv", hevy("01 18:00", "13 18:00").replace(",100,", ",1000,"))
    import_paths(home, [wrong, saved("b.csv", hevy("13 18:00"))])
    assert evidence(home, DAY)["strength_volume_kg"] == 1500
    assert not import_paths(home, [saved("copy of a.csv", wrong.read_text())]).changed


@pytest.fixture
def drop(hai, tmp_path):
    (tmp_path / "drop").mkdir()
    hai("config", "set", "pull.drop_folder", tmp_path / "drop")

    def bring_in():
        from health_assets.ingest.files import import_drop_folder
        from health_assets.settings.load import load_settings

        return import_drop_folder(Home.resolve(), load_settings(Home.resolve()))

    return bring_in


def test_the_newer_sheet_wins_in_the_drop_folder_until_one_is_named(home, saved, drop):
    old = saved("log.csv", f"date,sleep_hours\n{DAY},5\n")
    saved("drop/log (1).csv", f"date,sleep_hours\n{DAY},8\n")
    drop()
    shutil.copy2(old, old.parent / "drop")
    assert "a newer file" in drop().as_text()
    assert evidence(home, DAY)["sleep_hours"] == 8
    assert import_paths(home, [old]).changed
    assert evidence(home, DAY)["sleep_hours"] == 5


@pytest.mark.parametrize("way", ["dropped", "named"])
def test_our_own_export_does_not_outrank_its_sources(hai, home, saved, drop, way):
    night = "date,sleepSecs,ctlLoad,weight\n2025-03-13,{},9,70.5\n"
    import_paths(home, [saved("a.csv", night.format(18000))])
    export = hai("export", "evidence", "--to", DAY, "--format", "csv").out.replace("70.5", "68.5")
    path = saved("drop/evidence.csv", export)
    report = drop() if way == "dropped" else import_paths(home, [path])
    assert "an export of ours" in report.as_text()
    import_paths(home, [saved("b.csv", night.format(27000))])
    assert evidence(home, DAY)["sleep_hours"] == 7.5
    assert evidence(home, DAY)["weight_kg"] == (70.5 if way == "dropped" else 68.5)


def test_a_forgotten_source_stays_away_until_the_forget_is_undone(hai, home, saved, drop):
    saved("drop/a.csv", hevy("10 18:00", "13 18:00"))
    drop()
    before = raw.read(home)
    assert hai("sources", "forget", "hevy", "--undo").code == 3
    assert "--undo" in hai("sources", "forget", "hevy", "--text").out
    saved("drop/synced again.csv", hevy("10 18:00", "13 18:00"))
    assert not drop().changed
    assert hai("sources", "forget", "hevy", "--undo").code == 0
    assert raw.read(home).equals(before)

    hai("sources", "forget", "hevy")
    import_paths(home, [saved("b.csv", hevy("13 17:00"))])
    hai("sources", "forget", "hevy", "--undo")
    assert starts_held(home) == ["10 18:00", "13 17:00"]
    assert not list(home.forgotten_dir.iterdir())


def test_a_file_is_read_again_once_its_raw_copy_is_set_aside(hai, home, saved, drop):
    saved("drop/a.csv", hevy("10 18:00"))
    saved("drop/wellness.csv", SAMPLES["wellness.csv"])
    drop()
    (home.raw_dir / "hevy/csv.parquet").write_bytes(b"spoiled")
    assert hai("state", "reproject").json["sources_to_fetch"] == ["hevy"]
    import_paths(home, [saved("b.csv", hevy("13 18:00"))])
    assert [file.source for file in drop().files] == ["hevy"]
    assert raw.read(home).filter(kind="set").height == 6
    shutil.rmtree(home.raw_dir)
    assert len(drop().files) == 2


def test_daily_names_a_value_that_it_rejected(hai, saved, drop, today):
    saved("drop/log.csv", f"date,sleep_hours,steps\n{today},40,900\n")
    said = " ".join(hai("daily", "--text").out.split())
    assert 'log.csv: left out 1 value (line 2: sleep_hours "40" must be between' in said


ANCHOR = strong("03 18:00").replace(",100,", ",60,")
LEGS = strong("08 18:00").partition("\n")[2]
LAST = strong("12 18:00").partition("\n")[2].replace("Squat", "Row")


@pytest.mark.parametrize(
    ("edited", "start"),
    [
        (LEGS.replace("18:00", "17:00").replace(",100,", ",90,"), "08 17:00"),
        (LEGS.replace("18:00", "17:00").replace("Squat", "Kniebeuge"), "08 17:00"),
        (LEGS.replace("-08", "-09") + "2025-03-09 18:00:00,Legs,Curl,1,20,8\n", "09 18:00"),
    ],
    ids=["corrected", "renamed", "with another set"],
)
def test_a_session_that_was_moved_and_edited_counts_once(home, saved, edited, start):
    paths = [saved("a.csv", ANCHOR + LEGS + LAST), saved("b.csv", ANCHOR + edited + LAST)]
    import_paths(home, paths, units="metric")
    assert starts_held(home) == ["03 18:00", start, "12 18:00"]


def test_two_partial_files_keep_sessions_that_only_resemble_each_other(home, saved):
    evening = strong("08 18:00").replace(",100,", ",60,")
    import_paths(
        home, [saved("a.csv", strong("08 07:00")), saved("b.csv", evening)], units="metric"
    )
    assert starts_held(home) == ["08 07:00", "08 18:00"]


def test_a_trimmed_run_replaces_the_whole_one(home, saved):
    whole = garmin("13 18:00").replace("5.0,00:30", "6.0,00:55")
    import_paths(home, [saved("a.csv", whole), saved("b.csv", garmin("13 18:10"))], units="metric")
    assert raw.read(home)["distance_m"].to_list() == [5000]


def test_a_file_with_a_set_fewer_says_that_it_lost(home, saved):
    import_paths(home, [saved("a.csv", hevy("13 18:00", "13 18:00"))])
    assert "a later or fuller" in import_paths(home, [saved("b.csv", hevy("13 18:00"))]).as_text()


def test_apple_health_across_the_date_line(hai, home, saved):
    run = apple.workout("01 22:30", "01 23:00")
    meal = apple.quantity("DietaryEnergyConsumed", 800, "kcal", "01 22:00")
    first = saved("a.xml", apple.export(run, meal))
    for zone in ("America/Los_Angeles", "Pacific/Auckland"):
        hai("config", "set", "profile.timezone", zone)
        import_paths(home, [first])
    assert raw.read(home)["date"].unique().to_list() == [date(2024, 3, 2)]

    hai("config", "set", "profile.timezone", "America/Los_Angeles")
    import_paths(home, [saved("b.xml", apple.export(run, apple.steps(9, "03 12:00", None, "W")))])
    assert raw.read(home).filter(kind="workout")["date"].to_list() == [date(2024, 3, 1)]


@pytest.mark.parametrize("table", ["signals", "workouts", "calendar"])
def test_our_other_tables_are_no_evidence(hai, home, saved, table):
    import_paths(home, [saved("a.csv", SAMPLES["activities.csv"])])
    path = saved("ours.csv", hai("export", table, "--to", DAY, "--format", "csv").out)
    assert "only evidence can be imported" in import_paths(home, [path]).as_text()


def test_a_weight_that_is_corrected_to_none(home, saved):
    wrong = hevy("13 18:00")
    import_paths(home, [saved("a.csv", wrong), saved("b.csv", wrong.replace(",100,", ",0,", 1))])
    assert evidence(home, DAY)["strength_volume_kg"] == 1000


def test_a_fitnotes_run_that_moved_counts_once(home, saved):
    for day in (11, 12):
        log = "Date,Exercise,Category,Weight (kgs),Reps,Distance,Distance Unit,Time\n"
        log += f"2025-03-{day},Running (Outdoor),Cardio,,,5,km,0:30:00\n"
        log += "".join(f"2025-03-{n},Squat,Legs,100,5,,,\n" for n in (10, 11, 13))
        import_paths(home, [saved(f"{day}.csv", log)])
    held = raw.read(home)
    assert held.filter(kind="day")["date"].to_list() == [date(2025, 3, 12)]
    assert held.filter(kind="set").height == 3
