import json
import math

import polars as pl
import pytest
from polars.testing import assert_frame_equal

from sources.fields import FIELDS
from sources.merge.columns import GROUP_VOLUMES, GYM_SESSIONS, RUNS, UNMATCHED_LIFTS
from sources.merge.coverage import with_coverage
from tests.support.histories import day, evidence, frame, lift, on, pulled, workout

RUN = {"duration_s": 3000, "distance_m": 10_000}


def first_day(rows, **settings):
    found = evidence(rows, 1, **settings).row(0, named=True)
    return found | {"from": json.loads(found["field_sources"])}


def test_each_field_comes_from_the_first_source_that_has_it():
    rows = [
        day(0, "intervals_icu", resting_hr=50, steps=10, weight_kg=70),
        day(0, "oura", resting_hr=48, steps=20),
        day(0, "typed", resting_hr=47),
    ]
    found = first_day(rows)
    assert (found["resting_hr"], found["steps"], found["weight_kg"]) == (47, 20, 70)
    assert found["from"] == {"resting_hr": "typed", "steps": "oura", "weight_kg": "intervals_icu"}
    reordered = first_day(rows, merge={"order": ["oura"], "fields": {"steps": ["intervals_icu"]}})
    assert (reordered["resting_hr"], reordered["steps"]) == (48, 10)


def test_within_a_source_the_better_feed_wins():
    rows = [
        day(0, "oura", feed="api", feed_rank=10, steps=1),
        day(0, "oura", steps=2, weight_kg=70),
    ]
    assert (first_day(rows)["steps"], first_day(rows)["weight_kg"]) == (1, 70)


@pytest.mark.parametrize(("watch_hours", "score"), [(7.1, 31), (2.0, None)])
def test_a_night_takes_details_only_from_a_source_that_saw_the_same_night(watch_hours, score):
    rows = [
        day(0, "typed", sleep_hours=7.5),
        day(0, "garmin", sleep_hours=watch_hours, sleep_score=31),
    ]
    assert first_day(rows)["sleep_score"] == score


def test_a_nights_details_follow_the_order_set_for_its_hours():
    rows = [day(0, s, sleep_hours=7, sleep_awake_min=m) for s, m in (("garmin", 9), ("oura", 40))]
    assert first_day(rows, merge={"fields": {"sleep_hours": ["oura"]}})["sleep_awake_min"] == 40


def test_one_diary_does_not_mark_another_incomplete():
    rows = [day(0, calories_kcal=2500), day(0, "cronometer", calories_kcal=9, diary_complete=False)]
    assert first_day(rows)["diary_complete"] is None


@pytest.mark.parametrize(("field", "line"), [("sleep_score", 20), ("training_readiness", 10)])
def test_an_aggregators_score_counts_from_the_day_that_shows_its_scale(field, line):
    rows = [day(n, "intervals_icu", **{field: v}) for n, v in enumerate((None, 8, line, 75, 8))]
    rows.append(day(0, "oura", **{field: 90}))
    assert evidence(rows, 4)[field].to_list() == [90, None, None, 75, 8]


@pytest.mark.parametrize(("feed", "repeats"), [("wellness_csv", [None] * 2), ("api", [52] * 2)])
def test_a_resting_hr_that_equals_the_14_before_it_is_a_setting(feed, repeats):
    values = [52] * 16 + [51, 52]
    rows = [day(n, "intervals_icu", feed=feed, resting_hr=hr) for n, hr in enumerate(values)]
    assert evidence(rows, 17)["resting_hr"].to_list() == [52] * 14 + repeats + [51, 52]


@pytest.mark.parametrize(
    ("other", "runs"),
    [
        pytest.param(workout(0, "whoop", "07:03"), 1, id="a close start"),
        pytest.param(workout(0, "whoop", "07:12", duration_s=2100), 1, id="detected late"),
        pytest.param(workout(0, "garmin", feed="api", **RUN), 1, id="a second feed"),
        pytest.param(workout(0, "garmin", "07:08", **RUN), 2, id="two that one vendor lists"),
        pytest.param(workout(0, "garmin", "07:01", **RUN), 1, id="one that it lists twice"),
        pytest.param(workout(0, "garmin", "07:01", duration_s=600), 2, id="a short one inside"),
        pytest.param(workout(0, "apple_health", "12:30", **RUN), 1, id="another zone"),
        pytest.param(workout(0, "intervals_icu", sport="other"), 1, id="a stub of it"),
        pytest.param(workout(0, "garmin", "17:00", **RUN), 2, id="the same route home"),
        pytest.param(workout(0, "whoop", "17:08", **RUN), 2, id="no whole zone apart"),
        pytest.param(workout(0, "whoop", "17:00", duration_s=3000), 2, id="no distance to compare"),
        pytest.param(workout(0, "whoop", "07:51", duration_s=600), 2, id="straight after"),
    ],
)
def test_a_workout_counts_once(other, runs):
    found = first_day([workout(0, **RUN), other])
    assert found[RUNS] == runs
    assert found["run_duration_s"] == 3000 + (runs - 1) * (other.get("duration_s") or 0)


@pytest.mark.parametrize(("start", "seconds"), [("07:00:20", 1100), ("07:02:40", 2000)])
def test_in_one_list_the_longer_copy_stands_and_unlike_runs_minutes_apart_are_two(start, seconds):
    rows = [workout(0, duration_s=900), workout(0, "garmin", start, duration_s=1100)]
    assert first_day(rows)["run_duration_s"] == seconds


def test_two_apps_copies_in_apple_health_count_once():
    rows = [workout(0, "apple_health", at, **RUN) for at in ("07:00", "07:00:20")]
    assert first_day(rows)["run_distance_m"] == 10_000


def test_three_copies_fill_each_others_blanks_and_another_run_adds_its_distance():
    rows = [
        workout(0, "whoop", duration_s=3000, vigorous_min=12),
        workout(0, "intervals_icu", "07:01", load=80, **RUN),
        workout(0, "apple_health", "07:02", **RUN),
        workout(0, "apple_health", "18:00", distance_m=4000),
    ]
    found = first_day(rows)
    assert (found["run_distance_m"], found["run_vigorous_min"]) == (14_000, 12)
    assert found["training_load"] == 80


def test_a_copy_that_another_zone_puts_past_midnight_stays_on_the_earlier_day():
    rows = [workout(0, "apple_health", "22:00", **RUN), workout(1, "garmin", "01:00", **RUN)]
    assert evidence(rows, 1)["run_distance_m"].to_list() == [10_000, 0]


@pytest.mark.parametrize(
    ("profile", "resting_hr", "per_minute"),
    [
        ({}, None, 0.5 * 0.64 * math.exp(1.92 * 0.5)),
        ({"sex": "female"}, None, 0.5 * 0.86 * math.exp(1.67 * 0.5)),
        ({"max_hr": 150}, 50, 0.75 * 0.64 * math.exp(1.92 * 0.75)),
    ],
)
def test_load_from_heart_rate_is_banisters_trimp(profile, resting_hr, per_minute):
    rows = [day(n, "oura", resting_hr=resting_hr) for n in range(3)]
    rows.append(workout(3, duration_s=3600, average_hr=125))
    assert evidence(rows, 3, profile=profile)["training_load"][3] == round(60 * per_minute, 2)


@pytest.mark.parametrize(("profile", "highest"), [({}, 172), ({"max_hr": 190}, 190)])
def test_load_from_heart_rate_learns_the_own_maximum_unless_one_is_set(profile, highest):
    peaks = [*[150, 160, 172] * 15, 214, 150]
    rows = [workout(n, duration_s=3600, average_hr=130, max_hr=hr) for n, hr in enumerate(peaks)]
    found = evidence(rows, 46, profile=profile)["training_load"]
    share = 70 / (highest - 60)
    assert found[-1] == round(60 * share * 0.64 * math.exp(1.92 * share), 2)
    assert found.pct_change().abs().max() < 0.03


def test_a_sources_daily_load_wins_over_its_workouts():
    rows = [day(0, "intervals_icu", training_load=70), workout(0, "intervals_icu", load=55)]
    assert first_day(rows)["training_load"] == 70


def test_a_workout_with_no_measure_takes_that_sports_median_so_far():
    rows = [workout(n, duration_s=600, load=v) for n, v in enumerate((None, 10, 20, 90, None, 500))]
    rows.append(workout(6, sport="swim", duration_s=600))
    assert evidence(rows, 6)["training_load"].to_list() == [None, 10, 20, 90, 20, 500, None]


def test_a_covered_day_without_a_workout_is_0_and_an_uncovered_one_unknown():
    rows = [day(1, "garmin", steps=1), workout(3, load=50, **RUN), day(4, "garmin", steps=1)]
    rows += [*pulled([7, 8], "intervals_icu"), day(10, "oura", steps=1)]
    rows.append(day(6, "garmin", feed="calendar", planned_session_type="long"))
    table = evidence(rows, 10)
    assert table["training_load"].to_list() == [None, 0, 0, 50, 0, None, None, 0, 0, None, None]
    assert table["run_distance_m"].is_null().equals(table["training_load"].is_null())


def test_cutting_records_at_a_date_does_not_shorten_what_a_file_covers():
    marked = with_coverage(frame([workout(0, load=50), workout(5, load=50)]))
    cut = marked.filter(pl.col("date") <= on(2)).to_dicts()
    assert evidence(cut, 2)["training_load"].to_list() == [50, 0, 0]


@pytest.mark.parametrize("stated", [None, 0])
def test_a_stub_is_not_a_rest_day(stated):
    rows = [*pulled([0], "intervals_icu"), *pulled([0], "garmin")]
    rows += [
        workout(0, "intervals_icu", sport="other"),
        day(0, "intervals_icu", training_load=stated),
    ]
    found = first_day(rows)
    assert found["training_load"] is found["run_distance_m"] is None


def test_one_sources_empty_day_does_not_deny_anothers_run():
    rows = [*pulled([0], "garmin"), day(0, "reference", training_load=60, run_distance_m=8000)]
    found = first_day(rows)
    assert (found["training_load"], found["run_distance_m"], found[RUNS]) == (60, 8000, 1)


def test_a_typed_total_corrects_the_watch():
    rows = [
        workout(0, load=90, **RUN),
        day(0, "typed", training_load=0, run_distance_m=0, run_duration_s=0),
    ]
    found = first_day(rows)
    assert (found["training_load"], found["run_distance_m"], found[RUNS]) == (0, 0, 0)


def test_possible_workouts_that_add_up_to_an_impossible_day_leave_it_unknown():
    rows = [workout(0, at=at, distance_m=300_000, load=4000) for at in ("07:00", "19:00")]
    assert first_day(rows)["run_distance_m"] is first_day(rows)["training_load"] is None


def test_a_lift_logged_in_several_places_counts_once():
    rows = [
        lift(0, "back squat", 100, 5, "typed"),
        lift(0, "Squat (Barbell)", 100, 6, "strong"),
        lift(0, "Bench Press", 60, 10, "strong"),
        lift(0, "Bench Press", 20, 10, "strong", warmup=True),
        lift(0, "Bankdrücken", 60, 10, "reference"),
        lift(0, "unknown", 55, 9, "garmin"),
        lift(0, "Odd  Lift", 10, 10, "strong"),
        lift(0, "odd lift", 10, 10, "strong"),
    ]
    found = first_day(rows)
    assert (found["strength_volume_kg"], found[GYM_SESSIONS], found[UNMATCHED_LIFTS]) == (
        1300,
        1,
        1,
    )
    assert (found[GROUP_VOLUMES["quads"]], found[GROUP_VOLUMES["chest"]]) == (500, 600)


def test_two_visits_are_two_sessions_even_with_no_weight():
    found = first_day([lift(0, "Pull-Up", None, 8, session=name) for name in ("am", "pm")])
    assert (found["strength_volume_kg"], found[GYM_SESSIONS]) == (0, 2)


def test_the_evidence_read_back_as_a_daily_csv_is_the_same():
    rows = [day(n, "oura", sleep_hours=7.3, sleep_score=80, hrv_rmssd_ms=50) for n in range(6)]
    rows += [workout(0, average_hr=150, **RUN), workout(2, sport="other"), workout(4, **RUN)]
    rows += [
        lift(1, "Back Squat", 80, 5),
        day(3, "cronometer", calories_kcal=9, diary_complete=False),
    ]
    exported = evidence(rows, 6).select(*FIELDS)
    again = [day(n, **values) for n, values in enumerate(exported.iter_rows(named=True))]
    for records in (again, again + rows):
        assert_frame_equal(evidence(records, 6).select(*FIELDS), exported)
