import json

import pytest

from domains.signals.declared import SIGNALS
from health_assets.settings.sharing import CATEGORIES
from sources.fields import FIELDS
from sources.status import COLUMNS
from tests.support.histories import day, evidence, lift, morning, on, signals, workout

DAILY = {"calorie_target_kcal": 2400, "protein_target_g": 140}
TARGETS = {"classify": {"nutrition": {"targets": DAILY}}}


def test_an_empty_history_has_the_declared_columns_and_no_reading():
    table = signals([], 1)
    assert dict(table.drop("date").schema) == {name: s.dtype for name, s in SIGNALS.items()}
    measured = [name for name, signal in SIGNALS.items() if signal.kind == "number"]
    assert set(table.select(measured).row(-1)) == {None}
    assert evidence([], 1).schema == evidence([workout(0), lift(0, "x", 1, 1)], 1).schema


def test_signals_read_only_evidence_columns():
    assert {name for signal in SIGNALS.values() for name in signal.reads} <= {*FIELDS, *COLUMNS}
    assert {signal.category for signal in SIGNALS.values()} <= CATEGORIES.keys()


def test_rmssd_is_never_judged_against_sdnn():
    rows = [day(n, "apple_health", hrv_sdnn_ms=70 + n % 3) for n in range(14)]
    for source in ("oura", "apple_health"):
        found = morning([*rows, day(14, source, hrv_rmssd_ms=40)], 14)
        assert (found["hrv_ms"], found["hrv_kind"]) == (40, "rmssd")
        assert found["hrv_baseline"] is found["hrv_z_30d"] is found["hrv_above_red_line_ms"] is None


def test_a_baseline_uses_the_days_on_which_its_source_was_outranked():
    rows = [day(n, "oura", resting_hr=45) for n in range(15)]
    rows += [day(n, "garmin", resting_hr=55) for n in range(14)]
    assert signals(rows, 14)["resting_hr_baseline"][13:].to_list() == [55, 45]


@pytest.mark.parametrize(
    ("first", "then", "both_read", "usual"),
    [
        ("apple_health", "health_auto_export", None, 50),
        ("apple_health", "health_auto_export", 58, 50),
        ("garmin", "intervals_icu", None, 50),
        ("garmin", "intervals_icu", 51, 50),
        ("intervals_icu", "garmin", None, 50),
        ("garmin", "daily_csv", 50, 50),
        pytest.param("garmin", "intervals_icu", 58, None, id="a relay of another device"),
        pytest.param("garmin", "apple_health", None, None, id="perhaps a new watch"),
        pytest.param("garmin", "oura", 50, None, id="a new ring"),
    ],
)
def test_a_baseline_belongs_to_the_device_and_not_the_route(first, then, both_read, usual):
    rows = [day(n, first, resting_hr=50) for n in range(30)]
    rows += [day(n, then, resting_hr=hr) for n, hr in ((29, both_read), (30, 50), (31, 64))]
    assert morning(rows, 31)["resting_hr_usual"] == usual


def test_a_relay_does_not_join_two_devices():
    rows = [day(n, "intervals_icu", resting_hr=50) for n in range(20)]
    rows += [day(20, "garmin", resting_hr=50), day(21, "oura", resting_hr=44)]
    assert signals(rows, 21)["resting_hr_baseline"][20:].to_list() == [50, None]


@pytest.mark.parametrize("device_read", [[], [day(14, "oura", hrv_rmssd_ms=12)]])
def test_a_typed_correction_is_judged_against_the_device_and_joins_its_baseline(device_read):
    rows = [day(n, "oura", hrv_rmssd_ms=60) for n in (*range(14), 15)]
    table = signals([*rows, *device_read, day(14, "typed", hrv_rmssd_ms=46)], 15)
    assert table["hrv_baseline"][14:].to_list() == [60, 59]
    assert table["hrv_ms"][14] == 46
    assert json.loads(table["field_sources"][14]) == {"hrv_rmssd_ms": "typed"}


def test_typed_readings_with_no_device_make_their_own_baseline():
    assert (
        morning([day(n, "typed", resting_hr=50) for n in range(4)], 3)["resting_hr_baseline"] == 50
    )


def test_an_unchanging_hrv_is_inside_its_own_range_and_not_under_the_red_line():
    found = morning([day(n, hrv_rmssd_ms=23.7) for n in range(31)], 30)
    assert found["hrv_normal_low_ms"] == found["hrv_normal_high_ms"] == 23.7
    assert found["hrv_z_30d"] is None
    assert found["hrv_above_red_line_ms"] == pytest.approx(23.7 / 4)


@pytest.mark.parametrize(
    ("last", "sign"), [((52, 53, 54), 1), ((49, 48, 47), -1), ((53, 52, 54), 0)]
)
def test_a_resting_hr_trend_needs_three_moves_one_way(last, sign):
    rows = [day(n, resting_hr=hr) for n, hr in enumerate([*(50, 51) * 10, *last])]
    trend = morning(rows, 22)["resting_hr_trend_sd"]
    assert trend * sign > 3 if sign else trend == 0


@pytest.mark.parametrize("weekdays", [(0, 2, 4), (0, 1, 2, 3, 4)])
def test_steady_lifting_gives_a_volume_ratio_of_1_and_none_before_a_full_window(weekdays):
    rows = [lift(n, "Back Squat", 100, 5) for n in range(60) if n % 7 in weekdays]
    assert signals(rows, 60)["volume_ratio_7d_vs_28d_week_mean"].to_list() == [None] * 28 + [1] * 33


def test_a_lift_ten_days_ago_is_not_yesterdays():
    found = morning([lift(0, "Back Squat", 100, 25)], 10)
    assert (found["yesterday_quads_volume"], found["days_since_heavy_quads"]) == (None, 9)


def test_mileage_counts_rest_days_and_only_runs():
    rows = [workout(n, distance_m=14_000, duration_s=4800) for n in range(43) if n % 7 in (0, 3)]
    rows += [workout(n, at="12:00", sport="walk", distance_m=3000) for n in range(43)]
    found = morning(rows, 43)
    assert found["weekly_mileage_m"] == found["weekly_mileage_baseline_m"] == 28_000
    assert (found["yesterday_total_duration_s"], found["activity_count_14d"]) == (4800, 4)


@pytest.mark.parametrize(("minutes", "hard_days"), [(30, 2), (29, 0), (None, None)])
def test_hard_runs_are_unknown_without_heart_rate_zones(minutes, hard_days):
    rows = [workout(n, distance_m=9000, vigorous_min=minutes) for n in (0, 6)]
    assert morning(rows, 7)["recent_hard_session_count_7d"] == hard_days


def test_a_spreadsheets_totals_count_as_runs_and_gym_sessions():
    rows = [
        day(n, run_distance_m=5000 * (n % 2), strength_volume_kg=900 * (n < 3)) for n in range(8)
    ]
    found = morning(rows, 8)
    assert (found["run_days_28d"], found["activity_count_14d"]) == (4, 4)
    assert (found["sessions_last_28d"], found["sessions_last_7d"]) == (3, 2)


def test_breakfast_is_not_read_as_a_days_food():
    rows = [day(0, "typed", calories_kcal=2300), day(1, "typed", calories_kcal=400)]
    assert morning(rows, 1, **TARGETS)["calorie_deficit_kcal"] == 100


@pytest.mark.parametrize(
    ("source", "kcal", "complete", "counts"),
    [
        ("myfitnesspal", 959, None, False),
        ("myfitnesspal", 960, None, True),
        ("cronometer", 2000, False, False),
        ("cronometer", 2000, True, True),
        ("typed", 300, None, True),
    ],
)
def test_a_part_logged_diary_is_unknown_in_the_signals_alone(source, kcal, complete, counts):
    rows = [day(0, source, calories_kcal=kcal, protein_g=30, diary_complete=complete)]
    found = morning(rows, 1, **TARGETS)
    assert (found["calories"], found["protein_g"]) == ((kcal, 30) if counts else (None, None))
    assert found["nutrition_part_logged"] is not counts
    assert evidence(rows, 1, **TARGETS)["calories_kcal"][0] == kcal


def test_the_plan_is_the_check_ins_else_the_calendars_else_the_weeks():
    rows = [day(n, "intervals_icu", planned_session_type="tempo") for n in (0, 1, 2)]
    rows += [day(0, "typed", planned_session_type="long"), day(1, planned_session_type="race")]
    table = signals(rows, 4, week={"monday": "rest", "thursday": "easy_z2"})
    assert table.select("planned_session_type", "plan_source").rows() == [
        ("long", "check_in"),
        ("race", "daily_csv"),
        ("tempo", "calendar"),
        ("easy_z2", "week"),
        (None, None),
    ]


def test_manual_stress_lasts_one_more_day():
    table = signals([day(0, "typed", manual_stress_score=4)], 2)
    assert table["manual_stress_score"].to_list() == [4, 4, None]


def test_the_last_reading_is_dated_and_a_days_load_counts_from_the_next():
    table = signals([day(0, sleep_hours=7), day(2, training_load=40)], 4)
    assert table["last_reading_date"].to_list() == [on(0)] * 3 + [on(2)] * 2


def test_a_heart_rate_recovery_is_ranked_among_at_least_ten():
    rows = [workout(n, hr_recovery_bpm=20 + n) for n in range(10)]
    table = signals([*rows, workout(9, at="18:00", hr_recovery_bpm=5)], 11)
    assert table.select("hr_recovery_bpm", "hr_recovery_rank").tail(3).rows() == [
        (28, None),
        (5, 0.045),
        (None, None),
    ]


def test_the_persons_own_metrics_are_signals_of_their_day():
    own = {"daily_log": {"metrics": {"value": {}, "rank": {}}}}
    found = morning([day(0, "typed", value=2, rank=3, mental_load=7)], 0, **own)
    assert (found["value"], found["rank"], found["mental_load"]) == (2, 3, 7)


def test_the_lines_come_from_the_settings():
    rows = [day(n, sleep_hours=6.8, stress_score=50) for n in range(3)]
    policy = {
        "sleep": {"r_chronic_deprivation_hours": 7},
        "stress": {"r_sustained_stress_min_score": 50},
    }
    found = morning(rows, 2, policy=policy, signals={"baseline_hours": 8, "poor_night_hours": 7})
    assert (found["short_nights_last_7"], found["high_stress_streak_days"]) == (3, 2)
    assert (found["rolling_7d_sleep_debt"], found["consecutive_poor_sleep"]) == (3.6, 3)
