"""A week through the real commands, and then all of it again from the journal."""

from datetime import date, timedelta

import pytest

from health_assets.reports.exports import TABLES
from tests.support.days import check_in, proposal, saved, set_clock, steady
from tests.support.spreadsheet import import_days

pytestmark = pytest.mark.slow

MONDAY = date(2025, 3, 10)
FOOD = ("--calories", 2500, "--protein-g", 140, "--carbs-g", 300, "--fat-g", 70)
LIFT = ("--session-id", "pm", "--exercise", "Bench Press", "--set-number", 1)


def test_a_week(hai, home, tmp_path, monkeypatch):
    verdicts = []
    set_clock(monkeypatch, MONDAY)
    assert hai("calendar", "add", MONDAY + timedelta(5), "--sport", "ride").code == 0
    assert hai("config", "set", "profile.max_hr", 185).code == 0
    for ahead, sleep_hours in enumerate([8, 8, 5.5, 8, 8, 8, 8]):
        day = MONDAY + timedelta(ahead)
        set_clock(monkeypatch, day)
        import_days(hai, tmp_path, day, steady(1 if ahead else 40, sleep_hours=sleep_hours))
        if ahead:
            assert hai("review", "record", "--followed", "yes", "--improved", "yes").code == 0
        check_in(hai)
        issued = hai("synthesize").json if ahead else hai("daily").json["stages"]["synthesize"]
        verdicts.append(issued["verdict"])
        assert hai("intake", "nutrition", *FOOD).code == 0
        assert hai("intake", "gym", *LIFT, "--weight-kg", 60, "--reps", 8).code == 0
    assert verdicts[:3] == ["go", "go", "rest"]
    assert verdicts[-1] == "go"

    def propose(content):
        return hai("propose", "--domain", "running", "--proposal-json", saved(tmp_path, content))

    assert propose(proposal(day, rationale=["Looks like an infection."])).code == 1
    assert propose(proposal(day, action="cross_train_instead")).code == 0
    morning = hai("synthesize").json
    [run] = [r for r in hai("export", "plans", "--from", day).json if r["domain"] == "running"]
    assert run["action"] == "cross_train_instead"

    check_in(hai, "intervals_4x4", "high")
    assert "Newer data" in hai("today").out
    after_lunch = hai("daily").json["stages"]["synthesize"]
    assert after_lunch["superseded_prior"] == morning["daily_plan_id"]

    set_clock(monkeypatch, day + timedelta(1))
    outcome = {key: run[key] for key in ("recommendation_id", "review_event_id", "domain")}
    outcome |= {"user_id": "u_local_1", "followed_recommendation": True}
    recorded = hai("review", "record", "--outcome-json", saved(tmp_path, outcome)).json
    assert recorded["re_linked_from_recommendation_id"] == run["recommendation_id"]
    assert recorded["recommendation_id"] in after_lunch["recommendation_ids"]

    def everything():
        explained = hai("explain", "--for-date", day, "--plan-version", "all").json
        return explained, {table: hai("export", table).json for table in TABLES}

    before = everything()
    current = hai("explain", "--for-date", day).json
    assert current["plan"]["daily_plan_id"] == after_lunch["daily_plan_id"]
    assert [
        r["outcomes"][0]["followed_recommendation"] for r in current["reviews"] if r["outcomes"]
    ] == [True]
    assert all(before[1].values())
    home.db_path.unlink()
    assert hai("state", "reproject").code == 0
    assert everything() == before
