"""The cases of the advice, as a person meets them."""

import json
from datetime import timedelta

import pytest

from health_assets.actions.issue import issue
from health_assets.plans.document import Plan
from tests.support.calendars import add
from tests.support.days import GOOD, check_in, set_clock, steady
from tests.support.spreadsheet import import_days

pytestmark = pytest.mark.slow

RUN = {"run_duration_s": 2700}


@pytest.fixture
def runner(hai, tmp_path, today):
    """Forty days of 8 h nights and 45 min runs. The arguments change this morning."""

    def lives(**morning):
        days = [day | RUN for day in steady()[:-1]]
        night = {name: GOOD[name] for name in ("sleep_hours", "hrv_rmssd_ms", "resting_hr")}
        import_days(hai, tmp_path, today, [*days, night | morning])

    return lives


def told(hai, *words):
    return hai("today", "--json", *words).json


def rows(hai, *names):
    return [tuple(row[name] for name in names) for row in told(hai)["advice"]]


@pytest.mark.parametrize(
    ("morning", "verdict", "change", "repeats"),
    [
        ({"sleep_hours": 7.02}, "go", "as_planned", 6),
        ({"sleep_hours": 6.8}, "easy", "shortened", 4),
        ({"sleep_hours": 6.7}, "easy", "eased", 1),
        ({"sleep_hours": 6.8, "hrv_rmssd_ms": 54}, "easy", "eased", 1),
        ({"sleep_hours": 6.8, "resting_hr": None}, "easy", "eased", 1),
        ({"sleep_hours": 6.8, "energy": "low"}, "easy", "eased", 1),
    ],
)
def test_a_near_miss_keeps_two_thirds_of_the_work(
    hai, runner, today, morning, verdict, change, repeats
):
    runner(**morning)
    add(hai, today, "run", title="6x3 min hard")
    plan = told(hai)
    [row] = plan["advice"]
    [work] = (step for step in row["steps"] if step["kind"] == "work")
    assert (plan["verdict"], row["change"], work["repeats"]) == (verdict, change, repeats)
    assert row["title"] == "6x3 min hard"
    if change == "shortened":
        text = hai("today").out
        assert "It was close" in text and "rule" not in text.replace("Every rule", "")


def test_a_short_night_eases_no_race_in_the_calendar_but_the_hard_stop_stands(hai, runner, today):
    runner(sleep_hours=6.6)
    check_in(hai, "race")
    assert rows(hai, "change") == [("eased",)]
    add(hai, today, "run", intensity="race", title="Town 10k")
    plan = told(hai)
    assert (plan["verdict"], plan["alarms"], plan["advice"][0]["distance_m"]) == ("go", [], 10_000)
    assert "6 h 36 min" in plan["reason"] and "Start gently" in plan["notices"][0]
    hai("intake", "log", "--set", "sleep_hours=4")
    assert told(hai)["headline"].endswith("Whether you start is your own decision.")
    hai("intake", "log", "--set", "sleep_hours=8")
    hai("intake", "status", "unwell")
    assert rows(hai, "sport", "change", "because") == [("rest", "dropped", "status_unwell")]


def test_a_walk_is_never_skipped_and_a_rest_day_has_one_row(hai, runner, today):
    runner(sleep_hours=4)
    add(hai, today, "run", intensity="hard")
    add(hai, today, "swim")
    assert rows(hai, "sport", "minutes", "load") == [("rest", 0, 0)]
    add(hai, today, "walk", minutes=40)
    assert rows(hai, "sport", "change")[0] == ("walk", "as_planned")
    assert told(hai)["headline"] == "Rest: skip the hard run and the swim; a 40 min walk at most."


@pytest.mark.parametrize("alarm", ["check_in_sore", "injured_running"])
def test_an_alarm_that_is_set_aside_gives_the_session_back(hai, runner, today, alarm):
    runner()
    add(hai, today, "run", intensity="hard")
    if alarm == "check_in_sore":
        check_in(hai, soreness="high")
    else:
        hai("intake", "status", "injured", "--sport", "run")
    assert told(hai)["verdict"] == "easy"
    assert hai("override", alarm, "--reason", "It is nothing").code == 0
    assert rows(hai, "sport", "intensity", "change") == [("run", "hard", "as_planned")]
    assert "ruled out" not in hai("today").out and told(hai)["verdict"] == "go"


def test_a_check_in_follows_its_session_unless_it_names_it_afterwards(hai, runner, today):
    runner()
    session = add(hai, today, "run", intensity="hard")
    check_in(hai, "intervals")
    hai("calendar", "move", session, today + timedelta(2))
    assert rows(hai, "sport", "change") == [("rest", "suggested")]
    check_in(hai, "5x1k at 4:25/km")
    plan = told(hai)
    assert "5 × 1 km at 4:25/km" in plan["headline"]
    assert plan["advice"][0]["title"] == "5x1k at 4:25/km"


def test_the_usual_week_holds_from_the_day_that_it_was_set(hai, runner, today, monkeypatch):
    runner()
    key = f"week.{today:%A}".lower()
    hai("config", "set", key, "tempo")
    set_clock(monkeypatch, today + timedelta(14))
    hai("config", "set", key, "long")
    planned = {
        row["date"]: row["planned_intensity"]
        for row in hai("export", "advice").json
        if row["change"] != "suggested"
    }
    weeks = {str(today + timedelta(7 * n)): kind for n, kind in enumerate(["moderate"] * 2)}
    assert planned == weeks | {str(today + timedelta(14)): "long"}


def test_a_persons_own_advice_is_told_whole(hai, runner):
    runner(mental_load=9)
    hai("config", "set", "circuit_breakers.mental_overload.advice", "Walk only. Ice it.")
    assert "Walk only. Ice it." in hai("today").out


def test_explain_lists_no_hard_session_on_an_easy_day(hai, runner, today):
    runner(hrv_rmssd_ms=45, planned_session_type="intervals_4x4")
    text = hai("explain", "--text").out
    assert "goes ahead" not in text and "days of data" not in text


def test_habits_give_the_week_its_sessions_and_its_days_off(hai, tmp_path, today):
    sunday = today - timedelta(today.isoweekday())
    minutes = [0, 45, 0, 45, 0, 0, 100]
    week = [{"sleep_hours": 8, "run_duration_s": 60 * m, "training_load": m} for m in minutes]
    import_days(hai, tmp_path, sunday, [day | {"resting_hr": 50} for day in week * 9])
    found = hai("export", "advice", "--from", sunday - timedelta(6), "--to", sunday).json
    off = ("rest", None, 0)
    assert [(row["sport"], row["intensity"], row["minutes"]) for row in found] == [
        *(off, ("run", "hard", 45), off, ("run", "easy", 45), off, off, ("run", "long", 100))
    ]
    assert {row["change"] for row in found} == {"suggested"}


def test_somebody_who_does_not_train_gets_a_walk_and_a_few_more_steps(hai, tmp_path, today):
    import_days(hai, tmp_path, today, [{"sleep_hours": 8, "resting_hr": 60, "steps": 6200}] * 30)
    text = hai("today").out
    assert text.startswith("Go: a 30 min walk, and 7,000 steps in all.")
    assert "run" not in text.lower() and "lift" not in text.lower()


def test_a_lifting_day_lists_its_lifts_and_an_easy_one_takes_weight_off(hai, runner, today):
    runner()
    for back in (7, 3):
        bench = ("--exercise", "Bench Press", "--weight-kg", 100, "--reps", 5, "--set-number", 1)
        hai("intake", "gym", "--session-id", back, *bench, "--as-of", today - timedelta(back))
    check_in(hai, "bench")
    [[full]] = [row["lifts"] for row in told(hai)["advice"]]
    check_in(hai, "bench", "high")
    [[light]] = [row["lifts"] for row in told(hai)["advice"]]
    assert (full["weight_kg"] >= 100, light["weight_kg"]) == (True, 70)
    assert "Bench Press: 1 × 5 at 70 kg" in hai("today").out


def test_a_plan_with_no_advice_rows_is_upgraded_and_keeps_its_actions(hai, home, runner, today):
    runner(sleep_hours=6.6, planned_session_type="long run 2h")
    issued = issue(home, today).plan
    document = {k: v for k, v in issued.as_json().items() if k not in ("advice", "allows")}
    older = Plan.from_json(json.dumps(document))
    assert older.recommendations == issued.recommendations
    sizes = [
        [(r.sport, r.intensity, r.minutes, r.change) for r in p.advice] for p in (older, issued)
    ]
    assert sizes == [[("run", "easy", 60, "shortened")]] * 2


def test_replay_shows_what_a_setting_of_the_advice_would_change(hai, runner, today):
    runner(sleep_hours=6.8, planned_session_type="6x3 min hard")
    tried = ("--set", "advice.near_miss.within_min=5", "--set", "advice.tonight.short_by_hours=1")
    [changed] = hai("replay", *tried).json["advice_changed"]
    assert changed["date"] == str(today) and "4 × 3 min" in changed["before"]
    assert "×" not in changed["after"]


def test_a_second_injury_with_no_sport_lifts_no_ban_on_the_first(hai, runner, today):
    runner()
    add(hai, today, "run", intensity="easy")
    add(hai, today, "ride", intensity="hard")
    hai("intake", "status", "injured", "--sport", "run")
    hai("intake", "status", "injured")
    assert rows(hai, "sport", "change") == [("ride", "eased"), ("run", "dropped")]
