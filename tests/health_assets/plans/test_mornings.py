"""One person's morning after another, read as they would read it."""

import json
from datetime import timedelta

import pytest

from tests.support.spreadsheet import import_days

USUAL = {"sleep_hours": 7.6, "hrv_rmssd_ms": 60, "resting_hr": 52, "skin_temp_c": 33.5}
FEVER = {"hrv_rmssd_ms": 40, "resting_hr": 62, "skin_temp_c": 35.0}


@pytest.fixture
def morning(hai, today, tmp_path):
    """`hai today`, after 30 usual days and then those that differ from them as given."""

    def read(*latest, usual=USUAL):
        import_days(hai, tmp_path, today, [usual | day for day in (*[{}] * 30, *latest)])
        return hai("today").out

    return read


def as_json(hai, *words):
    return json.loads(hai(*words, "--json").out)


def test_a_short_sleeper_owes_nothing_to_the_default_once_the_lines_are_learnt(
    hai, today, tmp_path
):
    import_days(hai, tmp_path, today, [USUAL | {"sleep_hours": 5.8}] * 15)
    plan = as_json(hai, "today")
    assert (plan["verdict"], plan["alarms"]) == ("go", [])


@pytest.mark.parametrize(("hours", "is_said"), [(5.8, False), (4.8, True)])
def test_the_insight_on_short_nights_follows_the_person(hai, morning, hours, is_said):
    morning(*[{"sleep_hours": hours}] * 3, usual=USUAL | {"sleep_hours": 5.8})
    kinds = {each["kind"] for each in as_json(hai, "insights")["insights"]}
    assert ("short_sleep_streak" in kinds) == is_said


def test_a_planned_rest_does_not_hide_the_hard_stop_or_pass_on_a_clock_time(hai, morning):
    morning({"sleep_hours": 2.5, "planned_session_type": "rest"})
    explained = as_json(hai, "explain")
    assert explained["why"]["causes"][0]["line"].startswith("6 h 30 min")
    assert not explained["why"]["would_change"]
    assert [each["advice"] for each in explained["breakers"]] == [None]


def test_an_alarm_ends_at_the_furthest_of_its_lines(morning):
    assert "This clears with HRV of 53 ms or more" in morning({"hrv_rmssd_ms": 25})


def test_runs_with_no_distance_are_told_and_judged_by_their_time(hai, morning, today):
    rest = {"run_distance_m": 0, "run_duration_s": 0}
    week = [{"run_duration_s": 3600}, rest, {"run_duration_s": 1800}, *[rest] * 4]
    longer = [{"run_duration_s": 7200, "run_distance_m": 20_000}, *week[1:3], *week[2:6]]
    told = morning(*week * 3, *longer, {})
    assert "You ran 3 h in the last 7 days (usually 1 h 52 min)".lower() in told.lower()
    [signals] = as_json(hai, "export", "signals", "--from", today)
    assert signals["weekly_mileage_m"] is signals["weekly_mileage_baseline_m"] is None
    running = as_json(hai, "state", "snapshot", "--as-of", today)["running"]
    assert running["classified_state"]["weekly_mileage_trend_band"] == "very_high"


def test_small_rises_that_add_up_are_not_called_out_of_range(morning):
    usual = [
        {"resting_hr": 52 + swing, "skin_temp_c": 33.5 + swing / 5} for swing in (-4, 0, 4) * 20
    ]
    told = morning(*usual, {"resting_hr": 58, "skin_temp_c": 34.6})
    assert told.startswith("Rest") and "Several of your vitals are raised at once" in told
    assert "are out of range at once" in morning(FEVER | {"resting_hr": 70, "skin_temp_c": 36.5})


def test_an_override_that_meets_the_hard_stop_is_told_so(hai, morning):
    morning({"sleep_hours": 6.6, "planned_session_type": "intervals_4x4"})
    assert hai("override", "X1a", "--reason", "Feel fine").code == 0
    hai("intake", "log", "--set", "sleep_hours=3.9")
    assert "no override lifts the hard stop" in " ".join(hai("today").out.split())


def test_a_new_normal_names_every_vital_that_moved(morning):
    assert "Your HRV, resting heart rate and skin temperature have been" in morning(*[FEVER] * 8)


def test_a_vital_that_is_back_is_no_new_normal(morning):
    assert "new normal" not in morning(*[FEVER] * 8, {})


def test_a_raised_temperature_alone_is_said(morning):
    told = morning({"skin_temp_c": 35.0})
    assert told.startswith("Go:")
    assert "Your skin temperature is 1.5 °C over your usual" in told


def test_one_fever_and_an_injury_cost_the_week_one_penalty(hai, morning):
    hai("intake", "status", "injured", "--sport", "run")
    assert "injury" not in morning(FEVER).splitlines()[1]
    week = as_json(hai, "review", "weekly")
    assert (week["breakers"], week["penalties"]) == (["body_under_strain"], 3)


def test_an_easy_day_still_rules_out_the_injured_sport(hai, morning):
    hai("intake", "status", "injured", "--sport", "run")
    headline = morning({"sleep_hours": 6.7}).splitlines()[0]
    assert headline.startswith("Go easy")
    assert "no running" in headline


def test_a_long_night_that_counts_as_poor_says_why(morning):
    assert "awake for 90 min" in morning(*[{"sleep_awake_min": 90, "hrv_rmssd_ms": 42}] * 2)


def test_a_traveller_is_given_no_bedtime_by_the_clock_at_home(hai, today, tmp_path):
    starts = (f"{today - timedelta(back)}T00:30:00+00:00" for back in range(30, -1, -1))
    days = [USUAL | {"sleep_start": start} for start in starts]
    days[-1]["sleep_hours"] = 6.7
    hai("intake", "status", "travelling")
    import_days(hai, tmp_path, today, days)
    assert "Allow 30 min more for sleep tonight" in hai("today").out


def test_yesterdays_workout_is_not_old_data_for_one_who_has_nothing_else(morning):
    check_in = {"training_load": None, "soreness": "low", "energy": "high"}
    assert "old" not in morning(check_in, usual={"training_load": 60})


@pytest.mark.parametrize(
    ("load", "hrv_ms", "verdict"), [(87, 75, "go"), (87, 60, "easy"), (130, 75, "easy")]
)
def test_a_clearly_good_morning_outvotes_a_modest_rise_in_load(hai, morning, load, hrv_ms, verdict):
    week = [{"training_load": load}] * 7
    morning(*week, {"hrv_rmssd_ms": hrv_ms}, usual=USUAL | {"training_load": 60})
    assert as_json(hai, "today")["verdict"] == verdict
