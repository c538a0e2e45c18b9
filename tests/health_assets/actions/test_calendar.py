import json
import math
import re
from datetime import timedelta

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from health_assets.actions.issue import issue
from health_assets.ledger.agent import OVER_MCP
from tests.support import mcp_client
from tests.support.calendars import add, event, ics, import_cyclist


@pytest.fixture
def on(today):
    return lambda days: today + timedelta(days)


@pytest.fixture
def cyclist(hai, tmp_path, today):
    import_cyclist(hai, tmp_path, today)


def suggested(hai, kind):
    return [each for each in hai("ahead").json["suggestions"] if each["kind"] == kind]


def test_a_ruled_out_ride_moves_once_and_the_curve_follows(hai, cyclist, on):
    ride = add(hai, on(0), intensity="hard", load=120)
    add(hai, on(1), "rest")
    hai(
        "intake",
        "readiness",
        *("--soreness", "low", "--energy", "high"),
        "--planned-session-type",
        "4x4",
    )
    hai("intake", "log", "--set", "sleep_hours=3.5")
    [move] = suggested(hai, "move")
    told = hai("today").out
    assert told.startswith("Rest: skip the hard ride") and "run" not in told.lower()
    assert f"hai calendar accept {move['id']}" in told
    assert (move["session_id"], move["to_date"]) == (ride, str(on(2)))
    assert hai("calendar", "accept", move["id"]).json["date"] == str(on(2))
    after = hai("ahead").json
    assert after["suggestions"] == []
    before, then = (after["days"][n]["fatigue"] for n in (2, 3))
    assert then == pytest.approx(120 + (before - 120) * math.exp(-1 / 7), abs=0.02)
    assert [row["superseded"] for row in hai("export", "intakes").json if ride in row["data"]] == [
        True,
        False,
    ]


@pytest.mark.parametrize(("first", "last", "free"), [(-5, -2, 2), (0, 1, 4)])
def test_no_session_moves_into_the_easy_days_after_an_illness(hai, cyclist, on, first, last, free):
    add(hai, on(0), intensity="hard")
    hai("intake", "status", "unwell", "--from", on(first), "--to", on(last))
    assert [move["to_date"] for move in suggested(hai, "move")] == [str(on(free))]


def test_a_tempo_in_place_of_a_hard_ride_counts_until_the_ride_is_moved(hai, tmp_path, on):
    import_cyclist(hai, tmp_path, on(0), hard_days_ago=(1, 3, 5))
    add(hai, on(0), intensity="hard", minutes=90)
    answers = ("--soreness", "low", "--energy", "high", "--planned-session-type", "hard ride")
    hai("intake", "readiness", *answers)
    hai("intake", "log", "--set", "sleep_hours=7.2")
    # An easy ride would be of the usual hour, at a load of 1 a minute.
    assert hai("ahead").json["days"][0]["load"] == 90
    [move] = suggested(hai, "move")
    assert move["to_date"] == str(on(2))
    hai("calendar", "accept", move["id"])
    [left] = hai("today", "--json").json["advice"]
    assert (left["change"], left["sport"], left["load"]) == ("suggested", "rest", 0)
    assert hai("ahead").json["days"][0]["sessions"] == []


def test_a_race_with_no_length_is_told_how_it_counts(hai, on):
    race = ("calendar", "add", on(9), "--sport", "run", "--intensity", "race", "--text")
    assert "With no --distance-km" in hai(*race, "--title", "Spring classic").out
    for size in (("--minutes", 200), ("--distance-km", 30), ("--title", "Marathon")):
        assert "With no --distance-km" not in hai(*race, *size).out


def test_an_accepted_ramp_trips_nothing(hai, cyclist, on):
    for day in range(7):
        add(hai, on(day), minutes=180)
    found = hai("ahead").json
    assert (
        found["days"][1]["sessions"][0].items() >= {"load": 180, "load_is_estimated": True}.items()
    )
    assert not found["fitness_reads_low"]
    [ramp] = found["suggestions"]
    # Two days of 180 make a week of 660, against 480 a week over the four: 1.375.
    assert (ramp["kind"], ramp["date"]) == ("ramp", str(on(2)))
    shortened = hai("calendar", "accept", ramp["id"]).json["sessions"]
    assert suggested(hai, "ramp") == []
    assert {session["minutes"] for session in shortened} == {80}


def test_a_taper_halves_the_usual_week_and_keeps_its_sessions(hai, home, cyclist, on):
    days = "monday tuesday wednesday thursday friday saturday sunday"
    home.settings_path.write_text(
        "[week]\n" + "".join(f'{d} = "hard ride"\n' for d in days.split())
    )
    add(hai, on(10), intensity="race", priority="B")
    assert suggested(hai, "taper") == []
    add(hai, on(14), intensity="race", priority="A")
    [taper] = suggested(hai, "taper")
    hai("calendar", "accept", taper["id"])
    found = hai("ahead").json
    planned = (s | s.get("planned", {}) for day in found["days"][7:] for s in day["sessions"])
    last_week = [session for session in planned if session["intensity"] == "hard"]
    assert len(last_week) == 6 and 0.4 <= sum(s["minutes"] for s in last_week) / 420 <= 0.59
    assert found["suggestions"] == []


def test_the_endurance_rules_hold_a_cyclist_back_and_running_stays_as_it_was(hai, tmp_path, on):
    import_cyclist(hai, tmp_path, on(0), hard_days_ago=(1, 3, 5))
    add(hai, on(0), intensity="hard")
    add(hai, on(0), "swim", intensity="easy")
    hai("intake", "log", "--set", "sleep_hours=7.2")
    plan = hai("today", "--json").json
    assert [(row["sport"], row["intensity"], row["change"]) for row in plan["advice"]] == [
        ("ride", "moderate", "eased"),
        ("swim", "easy", "as_planned"),
    ]
    assert "you rode hard on 3 of the last 7 days" in plan["reason"].lower()
    assert (
        plan["endurance"].items()
        >= {"sport": "ride", "action": "downgrade_intervals_to_tempo"}.items()
    )
    assert len(plan["sections"]) == 6
    told = hai("explain", "--text").out
    assert re.search("Riding +Tempo at most", told) and "Running" not in told
    assert hai("export", "signals", "--from", on(0)).json[0]["weekly_mileage_m"] == 0


def test_the_headline_gives_the_length_and_knows_of_tomorrows_race(hai, home, cyclist, on):
    home.settings_path.write_text(f'[week]\n{on(0):%A} = "long ride 3h"\n'.lower())
    assert hai("today").out.startswith("Go: ride 3 h, easy enough to talk.")
    add(hai, on(1), intensity="race")
    told = hai("today").out
    assert told.startswith("Go: you race tomorrow, so keep today short and easy: ride 45 min")
    hai("intake", "readiness", "--soreness=low", "--energy=low", "--planned-session-type=long")
    assert hai("today").out.startswith("Go easy: ride 1 h 30 min, easy enough to talk, in place")


def test_a_missed_session_is_offered_today(hai, cyclist, on):
    add(hai, on(-1), "swim", intensity="hard")
    assert "Yesterday's hard swim was missed. It could move to today" in hai("today").out


def test_an_injury_rules_out_its_own_sport_alone(hai, cyclist, on):
    hai("intake", "status", "injured", "--sport", "run")
    add(hai, on(0), "run", intensity="easy")
    plan = hai("today", "--json").json
    assert re.fullmatch("Go easy: ride 45 min.*; no running.", plan["headline"])
    assert plan["sections"][1]["action"] != "proceed_with_planned_run"
    add(hai, on(0), intensity="hard")
    assert hai("today").out.startswith("Go: ride 1 h with 6 × 3 min")


def test_the_review_knows_what_was_done(hai, home, cyclist, on):
    add(hai, on(-1), intensity="easy")
    add(hai, on(-1), "swim")
    issue(home, on(-1))
    reply = hai("review", "record", "--followed", "no").json
    outcomes = {
        s["sport"]: (s["outcome"], s["done_minutes"]) for s in reply["training"]["sessions"]
    }
    assert outcomes == {"ride": ("done", 60), "swim": ("missed", None)}
    assert reply["followed_recommendation"] is False
    assert "You did 1 of 2 planned" in hai("review", "weekly", "--as-of", on(-1), "--text").out


def test_no_change_touches_evidence_or_an_issued_plan_or_counts_as_done(hai, home, cyclist, on):
    ids = [add(hai, on(-1), intensity="hard")]
    issue(home, on(-1))

    def settled():
        tables = [hai("export", name).json for name in ("evidence", "workouts")]
        means = [(row["fitness"], row["fatigue"]) for row in hai("export", "signals").json]
        return tables, means, hai("export", "plans", "--from", on(-1), "--to", on(-1)).json

    before = settled()

    @settings(max_examples=3)
    @given(
        st.lists(
            st.tuples(st.sampled_from(["add", "move", "remove"]), st.integers(-3, 2)),
            min_size=4,
            max_size=6,
        )
    )
    def holds(steps):
        for step, day in steps:
            if step == "add" or not ids:
                ids.append(add(hai, on(day), "run", intensity="long", load=300))
            else:
                done = hai(
                    "calendar", step, *((ids[0], on(day)) if step == "move" else [ids.pop(0)])
                )
                assert done.code == 0
        assert settled() == before
        done = hai("review", "weekly", "--json").json["training"]["sessions"]
        assert all(each["outcome"] != "done" for each in done if each["sport"] == "run")

    holds()


def test_bad_input_writes_nothing(hai, home, on, tmp_path):
    add(hai, on(1))
    journal = home.journal_path.read_bytes()
    (huge := tmp_path / "huge.ics").write_text(ics("X-PAD:" + "x" * 11_000_000))
    for words, named in [
        (("calendar", "add", on(1), "--sport", "quidditch"), "quidditch"),
        (("calendar", "add", on(1), "--sport", "run", "--minutes=-5"), "minutes"),
        (("calendar", "add", on(1), "--sport", "run", "--load", "nan"), "load"),
        (("calendar", "add", on(900), "--sport", "run"), "Check the year"),
        (
            ("calendar", "add", on(1), "--sport", "run", "--intensity", "easy", "--priority", "A"),
            "race",
        ),
        (("calendar", "move", "nothing", on(1)), "No session"),
        (("calendar", "accept", "nothing"), "No open suggestion"),
        (("import", huge), "10 MB"),
    ]:
        refused = hai(*words)
        assert refused.code in (1, 3) and named in refused.err
    assert home.journal_path.read_bytes() == journal


def test_a_second_import_updates_and_keeps_the_users_own_changes(hai, on, tmp_path):
    def imported(*events):
        (tmp_path / "plan.ics").write_text(ics(*events))
        report = hai("import", tmp_path / "plan.ics").json
        return report, {s["title"]: s for s in hai("calendar", "list").json["sessions"]}

    def at(title, day, *lines):
        return event(title, f";VALUE=DATE:{on(day):%Y%m%d}", *lines)

    report, first = imported(at("Long ride", 2), at("Swim", 3), at("Easy run", 4), at("Dentist", 3))
    assert report["files"][0].items() >= {"sessions": 3, "other_events": 1}.items()
    hai("calendar", "move", first["Swim"]["session_id"], on(6))
    _, second = imported(at("Long ride", 5), at("Swim", 3), at("Easy run", 4, "STATUS:CANCELLED"))
    assert {t: s["date"] for t, s in second.items()} == {
        "Long ride": str(on(5)),
        "Swim": str(on(6)),
    }


def test_an_export_comes_back_whole_and_titles_stay_text(hai, on, tmp_path, monkeypatch):
    add(
        hai,
        on(1),
        intensity="race",
        priority="A",
        minutes=90,
        load=88.5,
        title="=1+1; é,\\ END:VEVENT",
    )
    add(hai, on(2), "strength", title="Leg day")
    add(hai, on(3), "other", intensity="moderate")
    add(hai, on(4), "rest")
    held, file = hai("export", "calendar").json, tmp_path / "out.ics"
    assert "'=1+1" in hai("export", "calendar", "--format", "csv").out
    hai("calendar", "export", file)
    assert hai("import", file).json["changed"] is False
    monkeypatch.setenv("HAI_HOME", str(tmp_path / "other"))
    hai("import", file)
    assert hai("export", "calendar").json == held


def test_an_agents_import_only_suggests(hai, on, tmp_path):
    (tmp_path / "plan.ics").write_text(ics(event("Swim", f";VALUE=DATE:{on(1):%Y%m%d}")))
    token = OVER_MCP.set(True)
    try:
        for _ in range(2):
            assert hai("import", tmp_path / "plan.ics").code == 0
    finally:
        OVER_MCP.reset(token)
    listed = hai("calendar", "list").json
    assert (listed["sessions"], len(listed["suggestions"])) == ([], 1)


def test_an_agent_suggests_and_reads_a_fortnight_in_one_small_call(hai, home, cyclist, on):
    days = "monday tuesday wednesday thursday friday saturday sunday"
    week = "".join(f'{day} = "easy ride 45 min + easy swim 20 min"\n' for day in days.split())
    home.settings_path.write_text(f"[week]\n{week}")
    with mcp_client.connect(home, "--role", "operator") as agent:
        assert not {"calendar_accept", "calendar_push"} & agent.tools().keys()
        reply = agent.call("ahead")
        assert len(reply.content[0].text.encode()) < 8000
        assert len(json.loads(reply.content[0].text)["days"]) == 14
        asked = agent.data("calendar_add", date=str(on(2)), sport="run", intensity="hard")
    assert hai("export", "calendar").json == []
    hai("calendar", "accept", asked["suggestion_id"])
    assert [row["session_id"] for row in hai("export", "calendar").json] == [asked["session_id"]]


def test_a_companion_learns_of_the_race_only_through_its_own_switch(hai, home, on):
    add(hai, on(9), intensity="race", title="Secret classic")
    home.settings_path.write_text('[share]\nraw = ["calendar", "workouts"]\n')
    assert "days_to_race" not in hai("share", "preview").out
    hai("share", "set", "calendar", "on")
    shown = hai("share", "preview").out
    assert "days_to_race" in shown and "Secret" not in shown


def test_an_update_to_one_occurrence_leaves_the_rest_of_its_series(hai, on, tmp_path):
    def at(days):
        return f":{on(days):%Y%m%d}T070000"

    def imported(text):
        (tmp_path / "plan.ics").write_text(text)
        assert hai("import", tmp_path / "plan.ics").code == 0
        return [row["date"] for row in hai("export", "calendar").json]

    def twice(*days):
        return [str(on(day)) for day in days for _ in range(2)]

    title = "Swim + run"
    assert imported(ics(event(title, at(1), "RRULE:FREQ=WEEKLY;COUNT=3"))) == twice(1, 8, 15)
    assert imported(ics(event(title, at(9), f"RECURRENCE-ID{at(8)}"))) == twice(1, 9, 15)
    cancelled = event(title, at(15), f"RECURRENCE-ID{at(15)}", "STATUS:CANCELLED")
    assert imported(ics(cancelled)) == twice(1, 9)
    assert imported(ics("METHOD:CANCEL", event(title, at(1)))) == []


def test_an_unknown_time_zone_is_named(hai, on, tmp_path):
    (tmp_path / "plan.ics").write_text(ics(event("Run", f";TZID=Mars:{on(1):%Y%m%d}T070000")))
    assert "Read times in 'Mars' as your own" in hai("import", tmp_path / "plan.ics", "--text").out


@pytest.mark.parametrize("usual", ["long ride 3h", "easy ride 3h"])
def test_the_projection_eases_a_races_eve_as_the_morning_does(hai, cyclist, on, usual):
    hai("config", "set", f"week.{on(0):%A}".lower(), usual)
    add(hai, on(1), intensity="race")
    add(hai, on(8), intensity="race", priority="C")
    assert "you race tomorrow, so keep today short and easy" in hai("today").out
    days = hai("ahead").json["days"]
    assert (days[0]["load"], days[7]["load"]) == (45, 180)
    hai("intake", "log", "--set", "sleep_hours=3.25")
    assert suggested(hai, "move") == []


def test_a_days_sessions_leave_out_what_the_check_in_replaced(hai, cyclist, on):
    add(hai, on(0), intensity="hard")
    levels = ("--soreness", "low", "--energy", "high")
    hai("intake", "readiness", *levels, "--planned-session-type", "Leg day")
    [day] = hai("ahead", "--days", 1).json["days"]
    sports = [[each["sport"] for each in day[key]] for key in ("sessions", "replaced")]
    assert sports == [["strength"], ["ride"]]
    said = hai("intake", "readiness", *levels, "--planned-session-type", "padel", "--text")
    assert "Read as session, in another sport." in said.out


def test_a_triathlon_is_not_done_as_planned_on_a_run_injury(hai, cyclist, on):
    hai("intake", "status", "injured", "--sport", "run")
    add(hai, on(0), "other", title="Triathlon")
    assert hai("today").out.startswith("Go: race today, only if you can without running.")


def test_a_sport_is_a_whole_word(hai, on):
    replies = (hai("calendar", "add", on(1), "--sport", s) for s in ("gym", "TrailRun", "spinach"))
    assert [reply.code or reply.json["sport"] for reply in replies] == ["strength", "run", 1]


def test_a_ramp_gives_no_length_to_a_session_planned_by_load(hai, cyclist, on):
    add(hai, on(1), intensity="hard", load=600)
    [session] = hai("calendar", "accept", suggested(hai, "ramp")[0]["id"]).json["sessions"]
    assert session["minutes"] is None
    assert 0 < session["load"] < 600
