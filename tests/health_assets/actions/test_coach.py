import json
from datetime import date, timedelta

import pytest

from tests.support import mcp_client
from tests.support.calendars import add, import_cyclist
from tests.support.days import set_clock
from tests.support.runners import import_done, import_runs

SUNDAY = date(2026, 3, 1)
MONDAY, RACE = SUNDAY + timedelta(1), SUNDAY + timedelta(weeks=10)
HALF = ("--race", "half", "--race-date", RACE, "--days", "tue,thu,sun")


@pytest.fixture
def runner(hai, tmp_path, monkeypatch):
    set_clock(monkeypatch, SUNDAY)
    import_runs(hai, tmp_path, SUNDAY)


@pytest.fixture
def draft(hai, runner):
    found = hai("coach", "draft", *HALF, "--goal-time", "1:55").json
    assert hai("coach", "accept", found["id"]).code == 0
    return found


def week(hai, number):
    first = MONDAY + timedelta(weeks=number - 1)
    listed = hai("calendar", "list", "--from", first, "--to", first + timedelta(6)).json
    return [each for each in listed["sessions"] if each["session_id"].startswith("coach-")]


def minutes(sessions):
    return sum(each["minutes"] for each in sessions)


def journal(home):
    return home.journal_path.read_bytes() if home.journal_path.exists() else b""


def test_a_draft_writes_nothing_and_any_process_accepts(hai, hai_process, home, today, tmp_path):
    import_runs(hai, tmp_path, today)
    before = journal(home)
    found = hai("coach", "draft", "--race", "Leeds half marathon", "--goal-time", "1:55:00").json
    assert (journal(home), found["reachable"], len(found["weeks"])) == (before, True, 12)
    assert any("fast_s_per_km" in step for step in found["sessions"][0]["steps"])
    assert hai_process("coach", "accept", found["id"]).code == 0
    after = journal(home)
    assert hai("coach", "accept", found["id"]).code == 0
    assert journal(home) == after
    days = hai("ahead", "--days", 100).json["days"]
    planned = {
        (d["date"], s["minutes"]) for d in days for s in d["sessions"] if s["source"] == "coach"
    }
    assert planned >= {(each["date"], each["minutes"]) for each in found["sessions"]}
    (race,) = (s for day in days for s in day["sessions"] if s["intensity"] == "race")
    assert (race["title"], race["distance_m"], race["goal_time_s"]) == (
        "Leeds half marathon", 21097.5, 6900,
    )  # fmt: skip


def test_it_takes_the_usual_weeks_runs_and_leaves_its_lifting(hai, runner):
    for day, text in (("tuesday", "leg day"), ("wednesday", "hard run"), ("friday", "easy swim")):
        hai("config", "set", f"week.{day}", text)
    add(hai, RACE, "run", title="Half marathon", priority="A")
    hai("coach", "accept", hai("coach", "draft", "--days", "tue,thu,sun").json["id"])

    def sports():
        days = hai("ahead", "--days", 8).json["days"][1:]
        return [sorted(each["sport"] for each in day["sessions"]) for day in days]

    assert sports() == [[], ["run", "strength"], [], ["run"], ["swim"], [], ["run"]]
    assert hai("coach", "stop").json["stopped"]
    assert sports() == [[], ["strength"], ["run"], [], ["swim"], [], []]
    assert hai("coach", "show").json["id"] is None


def test_a_missed_week_lowers_the_next_and_begun_weeks_stay(hai, draft, tmp_path, monkeypatch):
    import_week, third = week(hai, 1), week(hai, 4)
    set_clock(monkeypatch, MONDAY + timedelta(7))
    week(hai, 2)
    import_done(hai, tmp_path, import_week)  # still on its Monday, so it counts
    second = week(hai, 2)
    assert minutes(second) == draft["weeks"][1]["minutes"]
    set_clock(monkeypatch, MONDAY + timedelta(22))
    lowered, shown = week(hai, 4), hai("coach", "show").json
    assert minutes(lowered) < 0.75 * minutes(third)
    assert "hard" not in {each["intensity"] for each in lowered}
    assert "has nothing on record" in " ".join(shown["weeks"][0]["why"])
    later = week(hai, 5)
    hai("config", "set", "coach.shortest_min", "30")
    assert week(hai, 4) == lowered
    import_done(hai, tmp_path, second + week(hai, 3))
    assert [week(hai, n) for n in (1, 2)] == [import_week, second]
    assert minutes(week(hai, 4)) > minutes(lowered)  # nothing was missed after all
    assert minutes(week(hai, 5)) > minutes(later)


def test_a_cold_changes_the_week_under_way_and_its_past_days_stay(hai, draft, monkeypatch):
    tuesday, _, sunday = planned = week(hai, 1)
    set_clock(monkeypatch, MONDAY + timedelta(2))
    hai("intake", "status", "unwell")
    assert week(hai, 1) == [tuesday]
    set_clock(monkeypatch, MONDAY + timedelta(5))
    hai("intake", "status", "well")
    _, back = changed = week(hai, 1)
    assert (back["date"], back["intensity"]) == (sunday["date"], "easy")
    assert back["minutes"] < sunday["minutes"]
    set_clock(monkeypatch, MONDAY + timedelta(30))
    assert week(hai, 1) == changed != planned


def test_a_new_programme_takes_over_from_tomorrow(hai, draft, monkeypatch):
    tuesday, *_ = week(hai, 1)
    set_clock(monkeypatch, MONDAY + timedelta(1))
    hai("coach", "accept", hai("coach", "draft", "--days", "wed,sat").json["id"])
    today, *usual = week(hai, 1)
    assert (today, {each["title"] for each in usual} - {"Long run"}) == (tuesday, {"Easy run"})
    assert [each["date"] for each in week(hai, 2)] == ["2026-03-11", "2026-03-14"]


def test_a_backup_holds_the_programme_and_its_begun_weeks(hai, draft, tmp_path, monkeypatch):
    set_clock(monkeypatch, MONDAY + timedelta(1))
    first = week(hai, 1)
    import_done(hai, tmp_path, [{"date": SUNDAY, "minutes": 120, "distance_m": 20_000}])
    shown = hai("coach", "show").json
    assert hai("backup", tmp_path / "b.zip").code == 0
    monkeypatch.setenv("HAI_HOME", str(tmp_path / "new"))
    assert hai("restore", tmp_path / "b.zip").code == 0
    assert (week(hai, 1), hai("coach", "show").json) == (first, shown)


def test_a_moved_session_still_adapts_and_goes_with_its_programme(hai, draft, monkeypatch):
    *_, long = week(hai, 4)
    saturday = str(date.fromisoformat(long["date"]) - timedelta(1))
    assert hai("calendar", "move", long["session_id"], saturday).code == 0
    assert week(hai, 4)[-1] == long | {"date": saturday}
    set_clock(monkeypatch, MONDAY + timedelta(14))
    assert week(hai, 4)[-1]["date"] == saturday
    assert week(hai, 4)[-1]["minutes"] < long["minutes"]
    hai("coach", "stop")
    assert week(hai, 4) == [] != week(hai, 1)


@pytest.mark.parametrize(
    ("flags", "said"),
    [
        (("--race", "half", "--race-date", "2026-02-01"), "not ahead of you"),
        (("--race", "half", "--race-date", "2026-03-10"), "under two weeks"),
        (("--days", "sun,sun"), "two or more"),
        (("--days", "tue,someday"), "someday"),
        (("--days", "tue,thu", "--long-day", "sun"), "one of your training days"),
        (("--sport", "swim"), "run and ride"),
        (("--weeks", "0"), "2 to 52"),
        (("--goal-time", "1:40:00"), "needs a race"),
        (("--race", "half", "--goal-time", "0:10:00"), "nobody races"),
        (("--race", "Spring classic"), "distance"),
        (("--race", "x", "--distance-km", "nan"), "distance"),
    ],
)
def test_bad_input_gets_a_plain_answer(hai, home, monkeypatch, flags, said):
    set_clock(monkeypatch, SUNDAY)
    refused = hai("coach", "draft", *flags)
    assert (refused.code, said in refused.err, journal(home)) == (1, True, b""), refused.err


def test_a_far_goal_a_race_out_of_reach_a_stale_draft_and_an_injury(hai, home, runner, monkeypatch):
    far = hai("coach", "draft", *HALF, "--goal-time", "1:15:00").json
    assert (far["goal_within_range"], "far beyond" in far["notes"][0]) == (False, True)
    rash = hai("coach", "draft", "--race", "marathon", "--weeks", 5).json
    assert (rash["reachable"], rash["shorter_race_m"]) == (False, 10000)
    set_clock(monkeypatch, MONDAY)
    for name, said in ((far["id"], "out of date"), ("run-nonsense", "No draft")):
        refused = hai("coach", "accept", name)
        assert (refused.code > 0, said in refused.err, journal(home)) == (True, True, b"")
    hai("intake", "status", "injured", "--sport", "run")
    assert "--sport ride" in hai("coach", "draft").err
    assert hai("coach", "draft", "--sport", "ride").code == 0


def test_a_beginner_a_cyclist_and_miles(hai, today, tmp_path):
    start = hai("coach", "draft").json
    assert [(s["title"], s["minutes"], s["distance_m"]) for s in start["sessions"][:3]] == [
        ("Run-walk", 20, None)
    ] * 3
    import_cyclist(hai, tmp_path, today)
    rides = hai("coach", "draft").json
    assert (rides["sport"], len(rides["weeks"])) == ("ride", 8)
    assert 0.8 * 420 <= rides["weeks"][0]["minutes"] <= 1.1 * 420
    import_runs(hai, tmp_path, today)
    hai("config", "set", "profile.units", "imperial")
    text = hai("coach", "draft", "--sport", "run", "--text").out
    assert ("/mi" in text, " km" in text) == (True, False)


def test_an_agent_drafts_in_one_small_call_and_only_the_user_accepts(hai, home, today, tmp_path):
    import_runs(hai, tmp_path, today)
    with mcp_client.connect(home, "--role", "operator") as agent:
        assert {name for name in agent.tools() if "coach" in name} == {"coach_draft", "coach_show"}
        days = "mon,tue,wed,thu,fri,sat,sun"
        found = agent.data("coach_draft", race="half", goal_time="1:40:00", days=days)
        assert len(json.dumps(found)) < 8000
        assert hai("coach", "accept", found["id"]).code == 0
        assert len(json.dumps(agent.data("coach_show"))) < 8000
    with mcp_client.connect(home) as companion:
        told = json.dumps(companion.data("get_today_summary")).lower()
    assert not [word for word in ("marathon", "race", "programme", "week 1") if word in told]


def test_ones_own_over_long_run_is_a_suggestion(hai, runner):
    add(hai, MONDAY, "run", title="Easy 8.5k")
    name = add(hai, MONDAY + timedelta(5), "run", title="long run 16k")
    (warning,) = (s for s in hai("ahead").json["suggestions"] if s["kind"] == "long_run")
    assert (warning["session_id"], "is 8.5 km" in warning["reason"]) == (name, True)
    assert hai("calendar", "accept", warning["id"]).json["distance_m"] == 9300
    assert "long_run" not in {each["kind"] for each in hai("ahead").json["suggestions"]}
