import re
import zipfile
from datetime import date, timedelta

import pytest

from health_assets.actions.schedule.timer import NETWORK_WAIT
from health_assets.orchestration import scheduled
from health_assets.orchestration.instance import open_instance
from tests.support.calendars import add
from tests.support.days import set_clock
from tests.support.keyrings import use_memory_keyring
from tests.support.timers import Phone
from tests.support.vendors import Intervals, WritableIntervals

DAY = date(2026, 3, 10)


def night(ago, hours=8):
    day = DAY - timedelta(ago)
    return {
        "id": str(day),
        "sleepSecs": hours * 3600,
        "restingHR": 50 + ago % 2,
        "hrv": 61 + ago % 3,
    }


@pytest.fixture
def icu(hai, home, monkeypatch):
    monkeypatch.setenv("HAI_INTERVALS_API_KEY", Intervals.KEY)
    with Intervals([night(ago) for ago in range(30, 0, -1)]) as server:
        server.serve(home)
        hai("config", "set", "profile.timezone", "UTC")
        yield server


@pytest.fixture
def phone(monkeypatch):
    with Phone() as server:
        monkeypatch.setenv("HAI_NOTIFY_URL", server.address)
        yield server


@pytest.fixture
def run_at(hai, monkeypatch):
    def run(time, days_on=0):
        set_clock(monkeypatch, f"{DAY + timedelta(days_on)}T{time}:00+00:00")
        return hai("schedule", "run").json

    return run


def test_a_morning_waits_for_the_night_and_says_each_decision_once(hai, home, icu, phone, run_at):
    assert run_at("07:00")["waiting"] and run_at("07:30")["outcome"] == "nothing_new"
    with open_instance(home) as instance:
        assert (instance.get_runs_count(), phone.messages) == (1, [])

    icu.data["wellness"].append(night(0, hours=3.75))
    phone.script.append((500, {"error": phone.address}))
    assert "HTTP 500" in run_at("08:00")["failures"][0]
    assert "HTTP 500" in hai("doctor").out
    assert [run_at(time)["messaged"] for time in ("08:30", "09:00")] == [True, False]
    (message,) = phone.messages
    assert message.startswith("Rest") and not re.search(r"\d h|3\.75|sle|night|HRV", message)

    hai("config", "set", "notify.reasons", "true")
    icu.data["wellness"][-1] = night(0, hours=8)
    run_at("09:30")
    assert phone.messages[1].startswith("Go") and "8 h" in phone.messages[1]
    assert hai("schedule", "status").json["faults"] == []


def test_the_message_gives_away_no_status(hai, icu, phone, run_at, monkeypatch):
    set_clock(monkeypatch, DAY)
    icu.data["wellness"].append(night(0))
    hai("intake", "status", "unwell")
    run_at("12:30")
    assert phone.messages[0].startswith("Rest") and "well" not in phone.messages[0]


def test_without_the_night_it_speaks_at_the_windows_end_and_an_outage_once(icu, phone, run_at):
    run_at("11:30")
    assert phone.messages == []
    run_at("12:00")
    assert "has not arrived" in phone.messages[0]
    icu.script += [(401, {})] * 20
    for days_on in (1, 2, 3):
        run_at("07:00", days_on)
    assert phone.messages[1:] == ["intervals.icu has failed for two days. Run `hai doctor`."]


def test_a_person_who_wears_nothing_at_night_is_not_kept_waiting(hai, phone, run_at, monkeypatch):
    hai("config", "set", "profile.timezone", "UTC")
    set_clock(monkeypatch, DAY)
    hai(
        "intake",
        "readiness",
        "--soreness",
        "low",
        "--energy",
        "high",
        "--planned-session-type",
        "tempo",
    )
    assert run_at("07:00")["messaged"]


def test_a_run_on_waking_waits_for_the_network(icu, phone, run_at, monkeypatch):
    icu.data["wellness"].append(night(0))
    icu.script += [(503, {})] * 20
    monkeypatch.setenv(NETWORK_WAIT, "45")
    monkeypatch.setattr(scheduled, "sleep", lambda _: icu.script.clear())
    assert run_at("14:00")["failures"] == [] and phone.messages[0].startswith("Go")


def test_a_daily_push_is_made_once_a_decision_and_tried_again(hai, home, run_at, monkeypatch):
    monkeypatch.setenv("HAI_INTERVALS_API_KEY", Intervals.KEY)
    set_clock(monkeypatch, DAY)
    add(hai, DAY, intensity="long", minutes=150)
    with WritableIntervals() as icu:
        icu.serve(home)
        icu.data["wellness"] = [night(ago) for ago in range(30)]
        hai("config", "set", "calendar.push", "true")
        run_at("09:00")
        assert icu.data["events"] == []
        hai("config", "set", "calendar.push", "daily")
        icu.breaks = True
        assert "push to your calendar failed" in run_at("09:30")["failures"][0]
        icu.breaks = False
        assert run_at("10:00")["failures"] == []
        writes = len(icu.asked("/bulk"))
        run_at("10:30")
        assert (len(icu.asked("/bulk")), len(icu.data["events"])) == (writes, 1)


def test_a_plan_that_fails_is_said_once(hai, home, phone):
    home.create()
    home.settings_path.write_text("[schedule]\nhour = 99\n")
    assert [hai("schedule", "run").code for _ in range(2)] == [1, 1]
    assert len(phone.messages) == 1 and "No plan" in phone.messages[0]
    home.settings_path.unlink()
    assert hai("schedule", "status").json["last_outcome"] == "failed"


def test_the_address_is_left_nowhere(hai, home, icu, run_at, tmp_path, monkeypatch, caplog):
    monkeypatch.setenv("HAI_DEBUG", "1")
    caplog.set_level("INFO")
    with Phone() as phone:
        results = [hai("notify", "test"), hai("notify", "add", phone.address)]
        assert ["HAI_NOTIFY_URL" in each.err for each in results] == [True, True]
        use_memory_keyring(monkeypatch)
        results += [hai("notify", "add", f"nosuch://{phone.SECRET}")]
        results += [hai("notify", "add", phone.address)]
        assert ([each.code for each in results], phone.requests) == ([1, 1, 1, 0], [])
        phone.script += [(403, {"error": phone.address})] * 2
        run_at("13:00")
        results += [hai("notify", "test"), hai("doctor"), hai("schedule", "status")]
        assert hai("notify", "remove").json["removed"] and not run_at("13:30")["messaged"]
        assert len(phone.requests) == 2
    hai("backup", tmp_path / "health.zip")
    left = [path.read_bytes() for path in home.root.rglob("*") if path.is_file()]
    with zipfile.ZipFile(tmp_path / "health.zip") as packed:
        left += map(packed.read, packed.namelist())
    left += [text.encode() for each in results for text in (each.out, each.err, caplog.text)]
    assert not any(phone.SECRET.encode() in content for content in left)
