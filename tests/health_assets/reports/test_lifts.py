import csv
import random
from collections import Counter
from datetime import datetime, timedelta

import pytest

from health_assets.ledger.exercises import bundled
from tests.support.days import check_in, steady
from tests.support.spreadsheet import import_days

BENCH, PULL_UP = "Bench Press (Barbell)", "Pull Up"


def import_sets(hai, folder, today, sets):
    """Each is days ago, a lift, kg, reps, and how many times; then "warmup", if it was one."""
    path = folder / "hevy.csv"
    with path.open("w", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(["start_time", "exercise_title", "set_type", "weight_kg", "reps"])
        for back, name, kg, reps, count, *kind in sets:
            start = f"{today - timedelta(back):%d %b %Y}, 18:00"
            writer.writerows([[start, name, *(kind or ["normal"]), kg, reps]] * count)
    return hai("import", path).json


def weeks(name, kg, count, backs=range(5, 40, 4)):
    return [(back, name, kg, 8, count) for back in backs]


def freshness(hai):
    return hai("state", "snapshot").json["strength"]["classified_state"]["freshness_band_by_group"]


@pytest.mark.parametrize("folder", ["hevy", "strong"])
def test_real_logs_give_what_a_plain_loop_does(folder, shared, hai):
    logged = []
    for path in (shared / "samples" / folder).iterdir():
        hai("import", path, "--units", "metric")
        lines = path.read_text(encoding="utf-8-sig").splitlines()
        for row in csv.DictReader(lines, delimiter=";" if ";" in lines[0] else ","):
            if row.get("set_type") == "warmup" or not (reps := row.get("reps", row.get("Reps"))):
                continue
            if folder == "hevy":
                when = datetime.strptime(row["start_time"], "%d %b %Y, %H:%M")
                name, kg = row["exercise_title"], float(row["weight_lbs"] or 0) * 0.45359237
            else:
                when, name = datetime.fromisoformat(row["Date"]), row["Exercise Name"]
                kg = float(row.get("Weight", row.get("Weight (kg)")) or 0)
            logged += [(when.date(), name, kg, int(reps))] * (int(reps) > 0)
    last, best, week = max(logged)[0], {}, Counter()
    for day, name, kg, reps in logged:
        if kg and reps <= 10:
            best[name] = max(best.get(name, 0), kg if reps == 1 else kg * (1 + reps / 30))
        if (last - day).days < 7 and (lift := bundled().match(name)):
            week[lift.primary_muscle_group] += 1
            week.update(dict.fromkeys(lift.secondary_muscle_groups, 0.5))
    found = hai("lifts", "--as-of", last).json
    ours = {lift["exercise"]: lift["best_e1rm_kg"] for lift in found["lifts"]}
    assert {name: kg for name, kg in ours.items() if kg} == pytest.approx(best, abs=0.01)
    assert {m["group"]: m["sets_7d"] for m in found["muscles"] if m["sets_7d"]} == week


def test_which_sets_count(hai, today, tmp_path):
    sets = [(1, BENCH, 90, 10, 1), (1, BENCH, 118, 1, 1), (1, BENCH, 95, 11, 1)]
    sets += [(1, BENCH, 130, 3, 1, "warmup"), (7, "bench", 60, 5, 4), (2, PULL_UP, "", 9, 3)]
    sets += [(2, "Dominada (Asistida)", 40, 8, 1), (3, "Sentadilla Asistida", 50, 10, 1)]
    import_sets(hai, tmp_path, today, sets)
    found = hai("lifts").json
    best = {lift["lift"]: lift["best_e1rm_kg"] for lift in found["lifts"]}
    assert (best["bench_press"], best["pull_up"], best["asistida dominada"]) == (120, None, None)
    week = {muscle["group"]: muscle["sets_7d"] for muscle in found["muscles"]}
    assert (week["chest"], week["triceps"], week["back"], week["quads"]) == (3, 1.5, 3, 0)
    volumes = [day["strength_volume_kg"] for day in hai("export", "evidence").json]
    assert volumes[-4:-2] == [500, 0]
    (day,) = hai("state", "read", "--domain", "gym", "--since", today - timedelta(1)).json["rows"]
    assert [item["reps"] for item in day["sets"]] == [10, 1, 11, 3]


def test_a_trend_a_stall_and_a_name_with_no_match(hai, today, tmp_path):
    rng, backs = random.Random(0), range(1, 84, 4)
    sets = [(back, BENCH, round(100 - back / 5 + rng.gauss(0, 1.5)), 5, 1) for back in backs]
    sets += [(back, "Squat (Barbell)", 140 - 5 * (back % 3), 5, 1) for back in backs]
    import_sets(hai, tmp_path, today, [*sets, (3, "Deadlift", 180, 3, 1)])
    assert "is rising" in hai("lifts", "bench").json["summary"]
    assert hai("lifts", "bench", "press").json == hai("lifts", "bench press").json
    assert "has stalled" in hai("lifts", "squats").json["summary"]
    assert "not enough yet" in hai("lifts", "deadlift").json["summary"]
    refused = hai("lifts", "benhc")
    assert refused.code == 1 and f"Nearest: {BENCH}" in refused.err
    hai("config", "set", "profile.units", "imperial")
    assert "396.8 lb × 3" in hai("lifts", "--text").out
    assert hai("lifts", "deadlift").json["lifts"][0]["best_e1rm_kg"] == 198


def test_no_sets_is_not_enough(hai):
    found = hai("lifts", "bench").json
    assert found["lifts"] == found["muscles"] == [] and "Not enough yet" in found["summary"]


def test_a_weight_far_beyond_the_persons_own_is_questioned(hai, today, tmp_path):
    said = import_sets(hai, tmp_path, today, [*weeks(BENCH, 60, 3), (1, BENCH, 600, 8, 3)])
    assert ["600 kg" in text for text in said["warnings"]] == [True]

    def typed(number, lift, kg):
        flags = ("--exercise", lift, "--set-number", number, "--weight-kg", kg, "--reps", 1)
        return hai("intake", "gym", "--session-id", "a", *flags).json["warnings"]

    assert typed(1, "bench", 600) and not typed(2, "bench", 75) and not typed(3, "leg press", 200)
    found = hai("lifts", "bench").json
    assert (found["lifts"][0]["best_e1rm_kg"], len(found["questioned"])) == (76, 2)
    assert hai("export", "signals").json[-1]["volume_ratio_7d_vs_28d_week_mean"] < 1


def test_a_muscle_is_judged_by_its_own_usual_sets(hai, today, tmp_path):
    done = [*weeks(PULL_UP, "", 4), *weeks(BENCH, 20, 10), *weeks("Calf Raise", 90, 14)]
    done += [(1, PULL_UP, "", 8, 4), (2, BENCH, 20, 8, 10), (1, "Calf Raise", 90, 8, 4)]
    import_sets(hai, tmp_path, today, done)
    groups = ("back", "chest", "calves", "quads")
    assert list(map(freshness(hai).get, groups)) == ["fatigued", "recent", "fresh", "fresh"]
    hai("config", "set", "calibration.personal", "false")
    assert list(map(freshness(hai).get, groups)) == ["unknown", "unknown", "fatigued", "unknown"]


def test_a_lifting_days_plan_names_the_fresh_muscles_and_the_last_top_set(hai, today, tmp_path):
    import_days(hai, tmp_path, today, steady())
    done = [*weeks(BENCH, 80, 4), (5, BENCH, 85, 3, 1), *weeks(PULL_UP, "", 4, range(1, 40, 4))]
    import_sets(hai, tmp_path, today, done)
    check_in(hai, "strength_push")
    told = " ".join(hai("today").out.split())
    assert "Fresh: chest, shoulders and triceps." in told and f"{BENCH} was 85 kg × 3" in told
    check_in(hai, "strength_back_biceps")
    told = " ".join(hai("today").out.split())
    assert "worked your back hard yesterday" in told and "top set" not in told


def test_a_muscle_that_the_plan_lets_train_is_not_called_unready(hai, today, tmp_path):
    import_days(hai, tmp_path, today, steady())
    import_sets(hai, tmp_path, today, weeks(BENCH, 80, 4, range(2, 40, 4)))
    check_in(hai, "strength_push")
    told = " ".join(hai("today").out.split())
    assert (
        told.startswith("Go: lift. Bench Press (Barbell): 4 × 8 at 82.5 kg")
        and "Not yet" not in told
    )
    assert "Worked lately, but rested enough: chest" in told


def test_what_was_lifted_for_yesterday_is_not_suggested(hai, today, tmp_path):
    import_days(hai, tmp_path, today, [{"sleep_hours": 8, "hrv_rmssd_ms": 60}] * 40)
    done = [*weeks(BENCH, 80, 8), (1, BENCH, 95, 1, 2), (9, PULL_UP, "", 8, 3)]
    import_sets(hai, tmp_path, today, done)
    check_in(hai, "gym")
    told = " ".join(hai("today").out.split())
    assert PULL_UP in told and BENCH not in told


def test_a_muscles_name_finds_its_main_lift_and_a_pull_up_has_a_best_set(hai, today, tmp_path):
    done = [*weeks(BENCH, 80, 4), (3, "Chest Fly", 20, 8, 1), (9, PULL_UP, "", 12, 1)]
    import_sets(hai, tmp_path, today, [*done, (2, PULL_UP, "", 7, 1)])
    assert hai("lifts", "chest").json["lifts"][0]["exercise"] == BENCH
    assert "Your best set is 12 reps" in hai("lifts", "pull up").json["summary"]


def test_a_set_typed_in_pounds_is_stored_in_kilograms(hai):
    typed = ("intake", "gym", "--session-id", "a", "--exercise", "bench", "--set-number", 1)
    hai(*typed, "--weight-lb", 225, "--reps", 1)
    assert round(hai("export", "sets").json[0]["weight_kg"], 2) == 102.06
    assert "not both" in hai(*typed, "--weight-lb", 225, "--weight-kg", 100).err


def test_a_lifter_is_asked_for_no_runs(hai, today, tmp_path):
    import_days(hai, tmp_path, today, [{"sleep_hours": 8, "resting_hr": 50}] * 30)
    import_sets(hai, tmp_path, today, weeks(BENCH, 60, 3))
    assert "running" not in hai("today").out


def test_a_set_of_over_ten_reps_can_be_the_top_set_and_shows_progress(hai, today, tmp_path):
    done = [(back, "Leg Press", 170 - back // 7 * 5, 12, 3) for back in range(1, 70, 7)]
    import_sets(hai, tmp_path, today, [*done, (1, "Leg Press", 150, 8, 1)])
    found = hai("lifts").json
    (lift,) = found["lifts"]
    assert (lift["last"]["weight_kg"], lift["last"]["reps"], lift["trend"]) == (170, 12, "rising")
    assert (lift["next"]["weight_kg"], lift["next"]["reps"], lift["next"]["sets"]) == (175, 12, 3)
    assert found["routine"]["lifts"] == [lift["next"]]
    assert "Next: 3 × 12 at 175 kg. Add weight" in hai("lifts", "leg press", "--text").out
