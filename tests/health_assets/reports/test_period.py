import random
from datetime import timedelta

import pytest

from health_assets.actions.demo.athlete import write_history
from health_assets.store import raw
from sources.feeds import Feed
from sources.frames import collect
from sources.records import Day
from tests.health_assets.reports.gym import log_lifts, watched_gym
from tests.support.spreadsheet import import_days


def runner(fitter):
    rng = random.Random(3)
    return [
        {
            "sleep_hours": round(rng.gauss(7.6, 0.4), 2),
            "resting_hr": round(rng.gauss(54 - 5 * more, 1.5)),
            "training_load": (load := n % 2 * rng.randint(50, 70) * (1 + more)),
            "run_distance_m": load * 100,
        }
        for n in range(100)
        for more in [fitter and n >= 72]
    ]


def test_a_change_is_told_with_its_days_and_nothing_else_is(hai, today, tmp_path):
    days = runner(fitter=True)
    import_days(hai, tmp_path, today, days)
    found = hai("report").json
    measures = found["measures"]
    moved = {name: each["change"] for name, each in measures.items() if name != "go_days_pct"}
    assert moved == {
        "sleep_hours": "no clear change",
        "resting_hr": "down",
        **dict.fromkeys(("training_load", "fitness", "run_distance_km"), "up"),
    }
    slept = [day["sleep_hours"] for day in days[-28:]]
    assert measures["sleep_hours"]["value"] == pytest.approx(sum(slept) / 28, abs=0.01)
    assert (measures["sleep_hours"]["days"], measures["sleep_hours"]["days_before"]) == (28, 28)
    total_km = sum(day["run_distance_m"] for day in days[-28:]) / 1000
    assert measures["run_distance_km"]["total"] == pytest.approx(total_km)
    parts = hai("report", "--by", "week").json["measures"]["run_distance_km"]["parts"]
    assert sum(parts) == pytest.approx(total_km)
    assert sum(hai("report", "--by", "month").json["parts_days"]) == 28
    assert found["fitter"].startswith("You seem fitter")
    hai("config", "set", "profile.units", "imperial")
    assert f"| {total_km / 4 / 1.609344:.1f} mi |" in hai("report", "--format", "markdown").out
    assert hai("report").json["measures"] == measures


def test_steady_training_is_no_change_in_fitness_from_its_first_weeks(hai, today, tmp_path):
    import_days(hai, tmp_path, today, runner(fitter=False)[:60])
    fitness = hai("report").json["measures"]["fitness"]
    assert abs(fitness["value"] - fitness["before"]) < 1
    assert fitness["change"] == "no clear change"


def test_a_week_is_no_match_for_months_and_the_halves_are_offered(hai, today, tmp_path):
    import_days(hai, tmp_path, today, runner(fitter=True))
    found = hai("report", "--from", today - timedelta(91)).json
    assert {each["change"] for each in found["measures"].values()} == {None}
    assert found["summary"].startswith("You slept 7 h 3")
    assert f"`hai report --from {today - timedelta(49)} --to {today}`" in found["summary"]


def test_runs_that_were_not_measured_make_no_distance_of_0(hai, today, tmp_path):
    days = [
        {"run_duration_s": 1800 * (n % 2)} | ({"run_distance_m": 5000 * (n % 2)} if n < 32 else {})
        for n in range(56)
    ]
    import_days(hai, tmp_path, today - timedelta(1), days)
    measures = hai("report").json["measures"]
    assert measures["run_time_h"]["value"] > 1.7 and "run_distance_km" not in measures


def test_pulses_from_a_watch_that_missed_the_night_are_left_out(hai, today, tmp_path):
    days = [{"resting_hr": 95 if 44 <= n < 72 and n % 2 else 54 + n % 3} for n in range(100)]
    import_days(hai, tmp_path, today, days)
    pulse = hai("report").json["measures"]["resting_hr"]
    assert (round(pulse["before"]), pulse["days_before"]) == (55, 14)


def test_a_new_watch_is_no_change(hai, home, today):
    for source, backs, hrv in (("garmin", range(28, 56), 45), ("oura", range(28), 70)):
        days = [Day(today - timedelta(back), {"hrv_rmssd_ms": hrv + back % 3}) for back in backs]
        raw.add(home, collect(Feed(source, "invented"), days, today))
    hrv = hai("report").json["measures"]["hrv_rmssd_ms"]
    assert hrv["change"] is None and "same device" in hrv["needs"]


def test_too_little_gives_no_figure(hai, today, tmp_path):
    assert "hai import" in hai("report").json["summary"]
    import_days(hai, tmp_path, today - timedelta(40), runner(fitter=False))
    for flags in ((), ("--from", today - timedelta(42))):
        found = hai("report", *flags).json
        assert found["summary"].startswith("Not enough yet") and found["measures"] == {}
    assert f"--to {today - timedelta(40)}" in hai("report", "--text").out
    swapped = hai("report", "--from", today, "--to", today - timedelta(3))
    assert swapped.code == 1 and "Not enough yet" in swapped.err


def test_an_athlete_with_everything_fits_in_8_kb(hai, home, today):
    write_history(home, today, 90)
    assert len(hai("report").json["measures"]) > 12
    assert len(hai("report", "--by", "week").out.encode()) < 8000


def test_a_log_with_no_times_takes_nothing_from_the_time_that_is_known(hai, home, today):
    last = today - timedelta(1)
    watched_gym(home, last)
    flags = ("report", "--to", last)
    assert hai(*flags).json["summary"].startswith("You trained 3 h a week")
    log_lifts(home, last, (back for back in range(56) if back % 7 in (2, 4)))
    found = hai(*flags).json
    gym = found["measures"]["strength_time_h"]
    assert (gym["value"], gym["total"], gym["days"], gym["change"]) == (1, 4, 28, None)
    assert gym["at_least"] and gym["before_at_least"]
    assert "at_least" not in found["measures"]["run_time_h"]
    assert found["summary"].startswith("You trained at least 3 h a week")
    assert "| Gym time, a week | at least 1 h | 28 |" in hai(*flags, "--format", "markdown").out


def test_a_sport_that_was_never_timed_has_no_time_of_0(hai, home, today):
    last = today - timedelta(1)
    watched_gym(home, last, gym_backs=())
    log_lifts(home, last, range(2, 56, 7))
    found = hai("report", "--to", last).json
    assert "strength_time_h" not in found["measures"]
    assert found["summary"].startswith("You trained at least 2 h a week")


def test_what_was_done_is_stated_though_it_comes_in_bursts(hai, today, tmp_path):
    runs = {3: 8000, 30: 9000, 41: 12_000, 42: 7000, 54: 11_000}
    days = [{"run_duration_s": runs.get(n, 0), "sleep_hours": 8} for n in range(56)]
    import_days(hai, tmp_path, today - timedelta(1), days)
    found = hai("report", "--to", today - timedelta(1)).json
    assert found["measures"]["run_time_h"]["change"] == "up"
    assert "running time up to 2 h 42 min a week from 33 min" in found["summary"]


def test_a_wrong_weighing_is_left_out_of_the_mean_as_of_the_trend(hai, today, tmp_path):
    days = [{"weight_kg": {8: 49, 25: 84.2}.get(n, 82 + n % 2 / 5)} for n in range(28)]
    import_days(hai, tmp_path, today, days)
    found = hai("report").json
    assert found["measures"]["weight_kg"]["days"] == found["weight"]["weighings"] == 26
