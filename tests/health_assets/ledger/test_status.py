from datetime import timedelta

import pytest

from health_assets.actions import agent
from health_assets.ledger.status import standing
from health_assets.store import raw
from health_assets.store.database import open_store
from sources.feeds import Feed
from sources.frames import collect
from sources.records import StatusSpan
from tests.support.vendors import Oura


@pytest.fixture
def say(hai, today):
    """Days are counted from today."""

    def invoke(status, first=None, last=None, *more):
        flags = {"--from": first, "--to": last}
        days = [f"{flag}={today + timedelta(n)}" for flag, n in flags.items() if n is not None]
        return hai("intake", "status", status, *days, *more)

    return invoke


@pytest.fixture
def column(hai, today):
    def read(name, days):
        rows = {row["date"]: row[name] for row in hai("export", "evidence").json}
        return [rows.get(str(today - timedelta(n))) for n in reversed(range(days))]

    return read


@pytest.fixture
def as_agent(home):
    def invoke(call, *arguments):
        with agent.as_agent(home):
            return call(*arguments)

    return invoke


def check_in(hai, session):
    levels = ("--soreness", "low", "--energy", "high")
    return hai("intake", "readiness", *levels, "--planned-session-type", session)


def test_a_spell_lasts_until_well_and_undo_brings_it_back(hai, say, column):
    say("unwell", -3)
    say("unwell")  # confirmed today, which begins no second spell
    assert [spell["status"] for spell in say("well", -1).json["ended"]] == ["unwell"]
    assert column("status_unwell", 5) == [None, True, True, False, None]

    hai("intake", "undo")
    assert column("status_unwell", 5) == [None, True, True, True, True]


def test_what_was_said_last_stands(say, column):
    say("well", -1)
    say("travelling", -3)
    assert column("status_travelling", 4) == [True] * 4
    say("travelling", -3, -2)
    assert column("status_travelling", 4) == [True, True, False, None]


def test_an_injury_names_its_sports_beside_one_that_names_none(say, column):
    say("injured", -3, None, "--sport", "Running")
    say("injured", -2, None, "--sport", "ride")
    say("injured", -1, -1)
    say("well", None, None, "--sport", "run")

    assert column("injured_sports", 4) == [["run"], *[["ride", "run"]] * 2, ["ride"]]
    assert column("status_injury_unnamed", 4) == [None, None, True, None]
    assert column("status_injured", 4) == [True] * 4


def test_a_vendors_spell_ages_and_well_ends_it(home, today, say, column):
    spans = [
        StatusSpan("unwell", today - timedelta(3), None),
        StatusSpan("travelling", today + timedelta(5), today + timedelta(9)),
    ]
    raw.add(home, collect(Feed("oura", "marks"), spans, today))
    assert column("status_stated_days_ago", 4) == [0, 1, 2, 3]
    say("unwell")
    assert column("status_stated_days_ago", 4) == [0, 1, 2, 0]

    say("well")

    assert column("status_unwell", 4) == [True, True, True, False]
    assert column("status_source", 4) == ["oura", "oura", "oura", None]
    with open_store(home) as store:
        [ahead] = standing(store, today)
    assert (ahead.status, ahead.last) == ("travelling", today + timedelta(9))


def test_each_status_ends_alone(say, column):
    say("unwell", -2)
    say("travelling", -2)
    say("injured", -2)
    say("injured", -2, None, "--sport", "run")

    def left(*said):
        return [(each["status"], each["sport"]) for each in say(*said, "--end").json["current"]]

    assert ("travelling", None) not in left("travelling", -1, None)
    assert column("status_travelling", 3) == [True, False, None]
    assert sorted(left("injured", None, None)) == [("injured", "run"), ("unwell", None)]
    assert left("unwell", None, None) == [("injured", "run")]
    assert column("injured_sports", 2) == [["run"], ["run"]]
    assert column("status_injury_unnamed", 2) == [True, None]
    assert left("injured", None, None) == []


def test_a_spell_ahead_is_cancelled_and_the_rest_stand(hai, say, today):
    say("injured", -1, None, "--sport", "run")
    say("injured", -1, None, "--sport", "ride")
    for first, last in ((5, 9), (3, 9), (20, 22), (30, 31)):
        say("travelling", first, last)

    assert "ride, run" in say("injured", None, None, "--end").err
    say("travelling", 20, None, "--end")
    left = say("travelling", None, None, "--end").json["current"]

    assert [(each["sport"], each["to"]) for each in left] == [
        *[("run", None), ("ride", None)],
        (None, str(today + timedelta(31))),
    ]


def test_a_period_marks_its_first_day(say, column):
    say("period", -2, 0)
    say("well", -2)
    assert column("status_period_start", 3) == [True, None, None]


def test_a_planned_session_of_sick_is_that_day_alone(hai, say, column):
    assert check_in(hai, "Sick").json["warnings"] == []
    assert column("status_unwell", 2) == [None, True]
    say("well")
    hai("intake", "stress", "--score", "2")
    assert column("status_unwell", 1) == [False]
    check_in(hai, "injury prevention")
    assert column("status_injured", 1) == [False]


@pytest.mark.parametrize(
    ("said", "cause"),
    [
        (("unwell", 0, -1), "before it begins"),
        (("travelling", 5000), "days ahead"),
        (("period", 1), "once it has begun"),
        (("unwell", None, None, "--sport", "run"), "goes with an injury"),
        (("injured", None, None, "--sport", "knee"), "one of run"),
        (("well", None, None, "--sport", "run"), "No injury"),
        (("unwell", None, None, "--end"), "Nothing to end"),
        (("period", None, None, "--end"), "can be ended"),
        (("unwell", None, 1, "--end"), "as --from"),
    ],
)
def test_a_slip_is_refused(say, hai, said, cause):
    refused = say(*said)
    assert (refused.code, cause in refused.err) == (1, True)
    assert hai("export", "intakes").json == []


def test_an_agent_can_begin_a_spell_and_never_end_one(hai, say, as_agent):
    check_in(hai, "sick")
    assert "only add caution" in as_agent(check_in, hai, "intervals_4x4").err
    assert as_agent(say, "unwell", -2).code == 0

    for refused in (
        as_agent(say, "well"),
        as_agent(say, "period"),
        as_agent(say, "unwell", None, None, "--end"),
        as_agent(say, "unwell", -2, -1),
    ):
        assert "only the user" in refused.err
    for name in ("status_unwell", "status_period_start"):
        assert as_agent(hai, "intake", "log", "--set", f"{name}=1").code == 1


def test_ouras_rest_mode_is_read_from_its_export_and_live(
    hai, home, today, column, tmp_path, monkeypatch
):
    first, last = today - timedelta(40), today - timedelta(1)
    export = tmp_path / "restmodeperiod.csv"
    export.write_text(f"id;end_day;end_time;episodes;start_day;start_time\n1;;;[];{first};\n")
    assert hai("import", export).code == 0
    assert column("status_unwell", 42) == [None, *[True] * 41]

    closed = {"start_day": str(first), "end_day": str(last), "episodes": []}
    with Oura(rest_mode_period=[closed]) as ring:
        monkeypatch.setenv("HAI_OURA_TOKEN", "access-0")
        hai("config", "set", "pull.oura.base_url", ring.url)
        assert hai("pull", "--history-days", 2).code == 0
    assert column("status_unwell", 2) == [True, None]
