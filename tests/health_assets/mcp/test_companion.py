import json
import re
import shutil
from datetime import timedelta

import pytest

from health_assets.base import clock
from health_assets.base.home import Home
from health_assets.settings.edit import change
from health_assets.settings.sharing import CATEGORIES
from health_assets.sharing.inbox import publish
from health_assets.store.database import locked, open_store
from health_assets.store.journal import Entry
from tests.support import sharer
from tests.support.mcp_client import connect

SECRET = "zqxsecret"


@pytest.fixture(scope="module")
def served(tmp_path_factory):
    home = Home.at(tmp_path_factory.mktemp("companion") / "home")
    with connect(home) as session:
        yield home, session


@pytest.fixture
def home(served, monkeypatch):
    """The one server's home, emptied."""
    shutil.rmtree(served[0].root, ignore_errors=True)
    monkeypatch.setenv("HAI_HOME", str(served[0].root))
    return served[0]


@pytest.fixture
def companion(served):
    return served[1]


def questions(today):
    return {
        "get_today_summary": {"proactive": True},
        "get_recovery_score": {},
        "get_hrv_baseline": {},
        "query_hrv_window": {"start": str(today - timedelta(27)), "end": str(today)},
        "get_hrr_recent": {},
    }


def answers(companion, today):
    return {name: companion.data(name, **given) for name, given in questions(today).items()}


def reach(companion, home, inbox):
    """All that a companion can get: every answer and error, and a newly written inbox."""
    today = clock.today(home)
    calls = [*questions(today).items(), ("get_hrv_baseline", {"window": 7})]
    calls += [
        ("get_hrr_recent", {"workout_id": w}) for w in ("x", f"workout_{today - timedelta(5)}")
    ]
    found = [companion.call(name, **given).model_dump_json() for name, given in calls]
    shutil.rmtree(inbox, ignore_errors=True)
    for back in (3, 2, 1, 0):
        assert publish(home, today - timedelta(back)) is None
    return [*found, *(f"{path.name} {path.read_text()}" for path in sorted(inbox.iterdir()))]


def write_private_words(home, today, word=SECRET):
    check_in = {"planned_session_type": word, "active_goal": word, "soreness": "high"}
    with open_store(home) as store:
        store.append(
            Entry(f"n{word}", "note", today, {"text": word, "tags": [word]}),
            Entry(f"r{word}", "readiness", today, {"values": check_in}),
        )


def shape(value):
    if isinstance(value, dict):
        return {key: shape(inner) for key, inner in value.items()}
    if isinstance(value, list):
        return {tuple(item) if isinstance(item, dict) else type(item) for item in value}
    return type(value)


def test_there_are_five_read_only_tools_of_one_result_type_and_none_steers(companion):
    tools = companion.tools()
    assert list(tools) == list(questions(clock.now().date()))
    assert all(tool.annotations.read_only_hint for tool in tools.values())
    assert len({json.dumps(tool.output_schema) for tool in tools.values()}) == 1
    assert tools["query_hrv_window"].input_schema["required"] == ["start", "end"]
    said = str(tools) + companion.client.instructions
    assert not re.search(r"\b(tone|gentle|brief|concise|empath\w*|should|must|respond)\b", said)


def test_a_missing_home_has_no_data_yet_and_stays_missing(companion, home, today):
    assert {answer["status"] for answer in answers(companion, today).values()} == {"no data yet"}
    assert not home.root.exists()


@pytest.mark.parametrize("category", sharer.CANARIES)
def test_nothing_changes_with_a_category_that_is_off(category, companion, home, today, tmp_path):
    inbox, canary = tmp_path / "inbox", sharer.CANARIES[category]
    others = set(sharer.CANARIES) - {category}
    switches = {name: name not in (category, "plan") for name in CATEGORIES}
    change(home, {"share": {"inbox": str(inbox), "raw": list(CATEGORIES), "categories": switches}})
    sharer.write(home, planted=others, absent=[category])
    without = reach(companion, home, inbox)
    assert all(sharer.CANARIES[other] in str(without) for other in others)
    assert "Your recovery score is" in str(without)

    sharer.write(home, planted=sharer.CANARIES)
    write_private_words(home, today)
    assert reach(companion, home, inbox) == without

    change(home, {"share": {"categories": {category: True}}})
    assert canary in str(answers(companion, today))


def test_a_status_that_is_off_keeps_no_day_out_of_a_baseline(hai, companion, home, today, tmp_path):
    inbox, switches = tmp_path / "inbox", {"habits": True}
    change(home, {"share": {"inbox": str(inbox), "categories": switches}})
    sharer.write(home, days=120, habit=True, planted=["sleep"])
    without, own = reach(companion, home, inbox), hai("insights").json

    hai("intake", "status", "unwell", "--from", today - timedelta(110), "--to", today)

    assert hai("insights").json != own
    assert reach(companion, home, inbox) == without


def test_every_category_with_data_has_a_canary():
    own_tests = {"recovery_score", "plan", "anomaly_alerts", "habits"}
    assert set(CATEGORIES) - set(sharer.CANARIES) - own_tests == {"body_composition", "location"}


def test_nothing_changes_with_habits_until_they_are_on(companion, home, today, tmp_path):
    inbox, switches = tmp_path / "inbox", {name: name != "habits" for name in CATEGORIES}
    change(home, {"share": {"inbox": str(inbox), "raw": list(CATEGORIES), "categories": switches}})
    sharer.write(home, days=120)
    without = reach(companion, home, inbox)
    sharer.write(home, days=120, habit=True)
    assert reach(companion, home, inbox) == without

    change(home, {"share": {"categories": {"habits": True}}})
    assert sharer.HABIT in str(answers(companion, today))
    change(home, {"share": {"categories": {"resting_hr": False}}})
    assert sharer.HABIT not in str(reach(companion, home, inbox))


def test_with_all_switches_on_no_reading_or_private_word_appears(hai, companion, home, today):
    sharer.write(home, planted=sharer.CANARIES)
    write_private_words(home, today)
    assert hai("memory", "set", "--category", "goal", "--value", SECRET).code == 0
    assert hai("intake", "stress", "--score", "5", "--tags", SECRET).code == 0
    assert hai("calendar", "add", today, "--sport", "run", "--title", SECRET).code == 0
    inbox = home.root / "inbox"
    for switches in ({}, dict.fromkeys(CATEGORIES, True)):
        change(home, {"share": {"inbox": str(inbox), "categories": switches}})
        everything = str(reach(companion, home, inbox))
        assert "hrv_drop" in everything
        assert not any(text in everything for text in (SECRET, *sharer.CANARIES.values()))
        assert not re.search(r"\d ?(ms|bpm|kg|kcal|h)\b", everything)
        verdict = companion.data("get_today_summary")["verdict"]
        assert verdict in (("rest", "easy") if switches else (None,))


def test_the_best_and_the_worst_day_have_one_shape(companion, home, today):
    sharer.write(home)
    best = answers(companion, today)
    sharer.write(home, planted=sharer.CANARIES)
    worst = answers(companion, today)
    scores = [day["get_recovery_score"]["insights"][0]["score"] for day in (worst, best)]
    assert scores[0] < 50 < scores[1]
    assert shape(best) == shape(worst)
    assert all(i["citation"] for answer in worst.values() for i in answer["insights"])
    assert [name for name, answer in worst.items() if answer["caveat"]] == ["get_today_summary"]
    assert companion.data("get_today_summary")["caveat"] is None


def test_answers_match_the_preview_give_their_age_and_change_nothing(hai, companion, home, today):
    sharer.write(home, last=today - timedelta(9))
    assert hai("insights").code == 0
    files = {path: path.read_bytes() for path in home.root.rglob("*") if path.is_file()}
    found = answers(companion, today)
    assert files == {path: path.read_bytes() for path in files}
    assert found == hai("share", "preview").json
    assert (found["get_hrv_baseline"]["age_days"], found["get_hrr_recent"]["age_days"]) == (9, 9)
    assert sum(week["nights"] for week in found["query_hrv_window"]["weeks"]) == 28 - 9
    log = hai("share", "log").json["served"]
    assert [entry["request"] for entry in reversed(log)] == list(found)
    assert log[0]["insights"] == [f"workout_{today - timedelta(9)}"]

    hai("share", "set", "hrv", "off")
    with locked(home):
        assert companion.data("get_hrv_baseline")["status"] == "not shared"
        [score] = companion.data("get_recovery_score")["insights"]
    assert score["categories"] == ["recovery_score", "sleep", "resting_hr"]
    assert "from sleep and resting heart rate." in score["what"]


def test_bad_questions_get_short_errors_and_the_server_lives_on(companion, home, today):
    sharer.write(home)
    for name, given, cause in [
        ("query_hrv_window", {"start": "2026-03-02", "end": "2026-03-01"}, "Swap"),
        ("query_hrv_window", {"start": "0001-01-01", "end": "9999-12-31"}, "366 days"),
        ("query_hrv_window", {"start": "soon"}, "end: Field required"),
        ("get_hrv_baseline", {"window": 10**30}, "366"),
        ("get_hrv_baseline", {"window": True}, "integer"),
        ("get_today_summary", {"proactive": "yes"}, "boolean"),
        ("get_hrr_recent", {"workout_id": "nope"}, "No workout has that id"),
    ]:
        message = companion.error(name, **given)
        assert cause in message and len(message) < 200
    assert companion.data("get_hrr_recent")["workout_ids"][0] == f"workout_{today}"


@pytest.mark.parametrize("text", [f"{SECRET} = [", f"[share]\n{SECRET} = 1", None])
def test_unreadable_settings_share_nothing_and_name_nothing(text, companion, home, today):
    home.create()
    if text is None:
        home.settings_path.symlink_to(home.root / SECRET)
    else:
        home.settings_path.write_text(text)
    for name, given in questions(today).items():
        message = companion.error(name, **given)
        assert message.startswith("Nothing is shared") and SECRET not in message


def test_a_damaged_file_is_not_named(companion, home):
    (home.raw_dir / SECRET).mkdir(parents=True)
    (home.raw_dir / SECRET / "feed.parquet").write_text(SECRET)
    assert SECRET not in companion.error("get_today_summary")
