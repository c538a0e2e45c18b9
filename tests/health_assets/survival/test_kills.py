"""Each writing command, cut off at each of its steps."""

import shutil
import signal
import sqlite3
import subprocess
import sys
from collections import Counter
from contextlib import closing, suppress
from dataclasses import replace
from datetime import timedelta

import pytest

from health_assets.ingest import forgetting
from health_assets.ledger import conflicts
from health_assets.orchestration import upkeep
from health_assets.orchestration.instance import open_instance
from health_assets.settings.load import load_settings
from health_assets.store import journal, migrations, projection, raw
from health_assets.store.database import open_store
from sources.errors import NotFoundError
from sources.feeds import Feed
from sources.frames import collect
from sources.records import Day, Habit
from tests.health_assets.survival.crashes import recording
from tests.health_assets.survival.homes import NOTE, assert_one_chain, contents, faults, held
from tests.support import reference_db
from tests.support.spreadsheet import import_days
from tests.support.timers import Phone


@pytest.fixture
def killed(hai, home, tmp_path):
    def run(*arguments):
        with recording(home, tmp_path / "remains") as remains:
            done = hai(*arguments)
        assert done.code == 0, done.err
        assert len(remains.copies) >= 4
        return remains

    return run


def assert_sound(home, acknowledged):
    """Nothing is lost, the database agrees with the journal, and each plan is whole."""
    with open_store(home) as store:
        plans = store.rows(
            "SELECT count(DISTINCT domain) AS domains, count(review_event_id) AS reviews "
            "FROM issued_plans LEFT JOIN recommendations USING (daily_plan_id) GROUP BY seq"
        )
        rows = store.value("SELECT count(*) FROM entries") + len(plans)
    written = [line.entry for line in journal.read(home)]
    assert written[: len(acknowledged)] == acknowledged
    assert None not in written and rows == len(written)
    assert all(plan == {"domains": 6, "reviews": 6} for plan in plans)
    return written


def history_schema(home):
    found = set()
    for path in home.dagster_dir.rglob("*.db"):
        with closing(sqlite3.connect(path)) as db:
            found |= {(path.name, name) for (name,) in db.execute("SELECT name FROM sqlite_master")}
    return found


def kinds(home):
    return Counter(entry.kind for entry in held(home))


def test_the_first_intake(hai, home, killed):
    for _ in killed(*NOTE).each():
        assert hai(*NOTE).code == 0
        assert len(assert_sound(home, [])) in (1, 2)


def test_a_correction(hai, lived_in, killed, today):
    before, landed = held(lived_in), set()
    for _ in killed("intake", "stress", "--score", 5).each():
        assert hai("intake", "stress", "--score", 4).code == 0
        written = assert_sound(lived_in, before)
        assert_one_chain([e for e in written if (e.kind, e.date) == ("stress", today)])
        landed.add(len(written) - len(before))
    assert landed == {1, 2}


def test_a_status(hai, lived_in, killed):
    before, seen = held(lived_in), set()
    for changed in killed("intake", "status", "unwell").each():
        landed = len(assert_sound(lived_in, before)) - len(before)
        if "journal/journal.jsonl" in changed:
            assert bool(hai("export", "evidence").json[-1]["status_unwell"]) == bool(landed)
        seen.add(landed)
    assert seen == {0, 1}


def test_a_moved_session_is_on_one_day(hai, lived_in, killed, today):
    days = [str(today + timedelta(ahead)) for ahead in (2, 3)]
    session = hai("calendar", "add", days[0], "--sport", "ride").json["session_id"]
    before, seen = held(lived_in), set()
    for changed in killed("calendar", "move", session, days[1]).each():
        assert_sound(lived_in, before)
        if "journal/journal.jsonl" in changed:
            listed = hai("export", "calendar").json
            (day,) = (row["date"] for row in listed if row["session_id"] == session)
            seen.add(day)
    assert seen == set(days)


def test_a_programme_is_accepted_with_its_race_or_not_at_all(hai, lived_in, killed):
    name = hai("coach", "draft", "--race", "10k").json["id"]
    before, seen = held(lived_in), set()
    for changed in killed("coach", "accept", name).each():
        assert_sound(lived_in, before)
        if "journal/journal.jsonl" in changed:
            shown = hai("coach", "show").json
            assert shown["id"] is None or shown["race"]["distance_m"] == 10000
            seen.add(shown["id"])
    assert name in seen


def test_a_switch_that_is_turned_off(hai, lived_in, killed):
    seen = set()
    for _ in killed("share", "set", "hrv", "off").each():
        shared = load_settings(lived_in).share.shared()
        lived_in.settings_path.unlink(missing_ok=True)
        assert load_settings(lived_in).share.shared() == shared
        seen.add("hrv" in shared)
    assert seen == {True, False}


def test_undoing_a_forget(hai, home, killed, today):
    def give(feed, *records):
        raw.add(home, collect(Feed("whoop", feed), records, today))

    give("nights", Day(today - timedelta(1), {"spo2_pct": 96}))
    give("journal", Habit(today, "sauna", 1))
    hai("sources", "forget", "whoop")
    give("nights", Day(today, {"spo2_pct": 97}))
    for changed in killed("sources", "forget", "whoop", "--undo").each():
        if any(name.startswith(("raw", "forgotten")) for name in changed):
            with suppress(NotFoundError):
                forgetting.bring_back(home, "whoop")
            records = raw.read(home)
            assert records["spo2_pct"].drop_nulls().to_list() == [96, 97]
            assert records["habit_name"].drop_nulls().to_list() == ["sauna"]


def test_undoing_a_removal(hai, home, killed, tmp_path, today):
    days = [{"weight_kg": kg} for kg in (70, 99, 71)]
    for copy in (days, [days[0], {}, days[2]]):
        import_days(hai, tmp_path, today, copy)
    assert raw.read(home)["weight_kg"].to_list() == [70, 71]
    with recording(home, tmp_path / "remains") as remains:
        assert hai("sources", "undo").code == 0
    for _ in remains.each():
        hai("sources", "undo")
        assert raw.read(home)["weight_kg"].to_list() == [70, 99, 71]


def test_merging_a_conflicted_copy(hai, home, killed, today):
    hai("intake", "stress", "--score", 2)
    shutil.copy(home.journal_path, copy := home.journal_dir / "journal 2.jsonl")
    (first,) = held(home)
    theirs = replace(first, id="theirs", supersedes=first.id, recorded_at="2099-01-01T00:00:00")
    with copy.open("ab") as file:
        file.write(journal.encode(theirs))
    hai("intake", "stress", "--score", 3)
    remains = killed("state", "reproject", "--mend-journal")
    merged = held(home)
    assert_one_chain(merged)
    assert [entry.id for entry in merged[::2]] == [first.id, "theirs"]
    for changed in remains.each():
        if any(name.startswith(("journal", "damaged")) for name in changed):
            conflicts.merge(home)
            assert held(home) == merged and not journal.conflicted_copies(home)


def test_a_long_journals_projection(hai, lived_in, killed, monkeypatch):
    before = held(lived_in)
    lived_in.db_path.unlink()
    monkeypatch.setattr(projection, "_BATCH_BYTES", 2000)
    for _ in killed("state", "migrate").each():
        assert held(lived_in) == before


def test_an_import(hai, lived_in, killed, tmp_path, today):
    import_days(hai, tmp_path, today, [{"weight_kg": 70}])
    (tmp_path / "days.csv").write_text(f"date,weight_kg\n{today},71\n")
    before = held(lived_in)
    remains = killed("import", tmp_path / "days.csv")
    for _ in remains.each():
        assert raw.read(lived_in)["weight_kg"].drop_nulls()[-1] in (70, 71)
        assert hai("import", tmp_path / "days.csv").code == 0
        assert hai("export", "evidence").json[-1]["weight_kg"] == 71
        assert_sound(lived_in, before)


def test_an_import_of_many_entries(hai, home, killed, tmp_path):
    hai("state", "init")
    with closing(reference_db.create(path := tmp_path / "old" / "state.db")):
        remains = killed("import", path)
        whole = held(home)
        for changed in remains.each():
            if "journal/journal.jsonl" in changed:
                assert hai("import", path).code == 0
                assert held(home) == whole


def test_an_override(hai, home, killed, tmp_path, today):
    morning = {"resting_hr": 50, "soreness": "low", "planned_session_type": "tempo"}
    import_days(hai, tmp_path, today, [morning | {"sleep_hours": h} for h in (8, 6, 6, 6, 6, 6.8)])
    assert hai("synthesize").json["verdict"] == "easy"
    before, command = held(home), ("override", "X1a", "--reason", "Race day")
    for changed in killed(*command).each():
        assert_sound(home, before)
        if "journal/journal.jsonl" in changed:
            assert hai(*command).json["verdict"] == "go"
            assert kinds(home) == {"override": 1, "plan": 2}


@pytest.mark.parametrize(
    "command", [("daily",), ("backfill", "--days", 3)], ids=["daily", "backfill"]
)
def test_a_run(hai, lived_in, killed, command):
    if command[0] == "backfill":
        open_instance(lived_in).dispose()  # the other case has Dagster's first set-up
    hai("intake", "log", "--set", "sleep_hours=3")
    before, swept = held(lived_in), 0
    remains = killed(*command)
    plans, expected = hai("export", "plans").json, kinds(lived_in)
    schema = history_schema(lived_in)
    for step, changed in enumerate(remains.each()):
        if not all(name.startswith("dagster") for name in changed):
            assert_sound(lived_in, before)
        # Dagster's set-up has a step for each statement, and every fifth stands for the rest.
        alike = (lived_in.dagster_dir / "unfinished").exists() and step % 5
        if any(name.startswith(("dagster/run", "dagster/sched")) for name in changed) and not alike:
            with open_instance(lived_in) as instance:
                swept += len(upkeep.sweep(instance))
                assert all(run.is_finished for run in instance.get_runs())
            assert not list(lived_in.dagster_dir.glob("running/*[!k]"))
            assert history_schema(lived_in) == schema
        if step % (len(remains.copies) // 3) == 20:
            assert hai(*command).code == 0
            assert (hai("export", "plans").json, kinds(lived_in)) == (plans, expected)
    assert swept


def test_a_migration(hai, lived_in, killed, tmp_path, monkeypatch):
    before, second = held(lived_in), tmp_path / "0002_next.sql"
    second.write_text("CREATE TABLE later (n INTEGER); INSERT INTO later VALUES (1);")
    files = migrations.available() | {len(migrations.available()) + 1: second}
    monkeypatch.setattr(migrations, "available", lambda: files)
    for _ in killed("state", "migrate").each():
        assert_sound(lived_in, before)
        with open_store(lived_in) as store:
            assert migrations.applied(store.db) == list(files)
            assert store.rows("FROM later") == [{"n": 1}]


def test_a_repair(hai, lived_in, killed):
    before, mend = held(lived_in), ("state", "reproject", "--mend-journal")
    lived_in.journal_path.write_bytes(lived_in.journal_path.read_bytes()[:900])
    for _ in killed(*mend).each():
        if held(lived_in) != before:
            assert hai(*mend).code == 0
        assert held(lived_in) == before


def test_a_restore_leaves_the_old_home_or_the_new(hai, lived_in, killed, tmp_path):
    def state():
        settings = hai("config", "show").out  # first, since it takes no lock
        return settings, [e.id for e in held(lived_in)], contents(lived_in.raw_dir)

    hai("backup", tmp_path / "backup.zip")
    new = state()
    hai(*NOTE)
    hai("config", "set", "profile.timezone", "UTC")
    shutil.rmtree(lived_in.raw_dir / "hevy")
    old, journal_bytes, seen = state(), lived_in.journal_path.read_bytes(), set()
    for _ in killed("restore", tmp_path / "backup.zip", "--force").each():
        seen.add((old, new).index(state()))
        assert journal_bytes in [path.read_bytes() for path in lived_in.root.rglob("journal.jsonl")]
    assert seen == {0, 1}


def test_a_real_kill_while_the_lock_is_held(hai, lived_in):
    script = (
        "import os, sys; from health_assets.cli.main import run; "
        "os.fsync = lambda _: os.kill(os.getpid(), 9); run(sys.argv[1:])"
    )
    before = held(lived_in)
    assert subprocess.run([sys.executable, "-c", script, *NOTE]).returncode == -signal.SIGKILL
    assert faults(hai) == {}
    assert hai(*NOTE).code == 0
    assert len(assert_sound(lived_in, before)) == len(before) + 2


def test_a_scheduled_run(hai, lived_in, killed, monkeypatch):
    open_instance(lived_in).dispose()  # Dagster's first set-up has its own sweep
    hai("config", "set", "schedule", "{ hour = 0, wait_hours = 0 }")
    hai("intake", "log", "--set", "sleep_hours=3")
    before, seen = held(lived_in), set()
    with Phone() as phone:
        monkeypatch.setenv("HAI_NOTIFY_URL", phone.address)
        remains = killed("schedule", "run")
        expected, (message,) = kinds(lived_in), phone.messages
        for changed in remains.each():
            if {"journal/journal.jsonl", "logs/schedule.jsonl"} & {*changed}:
                noted = (lived_in.root / "logs" / "schedule.jsonl").exists()
                phone.messages.clear()
                assert hai("schedule", "run").code == 0
                assert phone.messages == ([] if noted else [message])
                assert_sound(lived_in, before)
                assert kinds(lived_in) == expected
                seen.add(noted)
    assert seen == {False, True}


def test_a_scheduled_run_loses_no_message(hai, lived_in, monkeypatch):
    before = held(lived_in)
    hai("config", "set", "schedule", "{ hour = 0, wait_hours = 0 }")
    hai("schedule", "run")  # the plan's own steps have their sweep
    with Phone() as phone:
        monkeypatch.setenv("HAI_NOTIFY_URL", phone.address)
        assert hai("schedule", "run").json["messaged"]
        log = lived_in.root / "logs" / "schedule.jsonl"
        log.write_bytes(log.read_bytes()[:-40])  # killed while it noted the message
        sent = [hai("schedule", "run").json["messaged"] for _ in range(3)]
    assert sent == [True, False, False]
    assert_sound(lived_in, before)
