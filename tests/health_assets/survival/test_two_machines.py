"""A home in a synced folder, and a machine that lost its clock."""

import shutil
import sys
from datetime import UTC, datetime, timedelta
from itertools import count

import pytest

from health_assets.base import clock
from tests.health_assets.survival.homes import NOTE, assert_one_chain, contents, faults, held

MEND = ("state", "reproject", "--mend-journal")


def lift(number):
    return (
        *("intake", "gym", "--session-id", "evening", "--exercise", "Back Squat"),
        *("--set-number", number, "--weight-kg", 100, "--reps", 5),
    )


@pytest.fixture
def apart(hai, home, tmp_path, monkeypatch):
    """Runs commands in turn here and on a copy of the home, and gives the copy's journal."""
    start, ticks = clock.now().replace(minute=0, second=0), count()
    monkeypatch.setattr(clock, "now", lambda: start + timedelta(milliseconds=250 * next(ticks)))

    def run(*turns):
        shutil.copytree(home.root, tmp_path / "other")
        for where, *words in turns:
            monkeypatch.setenv("HAI_HOME", str(home.root if where == "here" else tmp_path / where))
            assert hai(*words).code == 0
        monkeypatch.setenv("HAI_HOME", str(home.root))
        return tmp_path / "other/journal/journal.jsonl"

    return run


@pytest.mark.parametrize("loser", ["other", "here"])
def test_a_conflicted_copy_is_found_and_merged(hai, home, apart, loser):
    hai(*lift(1))
    theirs = apart(
        ("other", "intake", "stress", "--score", 2),
        ("here", "intake", "stress", "--score", 3),
        ("other", "intake", "stress", "--score", 4),
        ("other", "intake", "log", "--set", "spend=12"),
        ("here", "intake", "log", "--set", "mental_load=6"),
        ("here", *lift(2)),
        ("other", *lift(3)),
        ("other", *NOTE),
    )
    copy = home.journal_dir / "journal (Kim's conflicted copy 2026-03-14).jsonl"
    if loser == "here":
        home.journal_path.rename(copy)
    shutil.copy(theirs, home.journal_path if loser == "here" else copy)
    found = faults(hai)["journal"]
    assert "conflicted copy" in found["reason"] and " ".join(MEND) in found["hint"]
    assert hai(*MEND).code == 0
    assert faults(hai) == {} and not copy.exists()
    entries = held(home)
    assert len(entries) == 9
    for kind in ("stress", "log", "gym"):
        assert_one_chain([entry for entry in entries if entry.kind == kind])
    day = hai("export", "evidence").json[-1]
    names = ("manual_stress_score", "spend", "mental_load", "strength_volume_kg")
    assert [day[name] for name in names] == [4, 12, 6, 1500]


@pytest.mark.parametrize("loser", ["other", "here"])
@pytest.mark.parametrize("later", ["other", "here"])
def test_a_day_planned_on_both_keeps_both_plans(hai, home, today, apart, loser, later):
    def plans():
        return [entry for entry in held(home) if entry.kind == "plan"]

    hai(*NOTE)
    review = ("other", "review", "record", "--followed", "no", "--as-of", today)
    turns = {
        "here": [("here", "synthesize")],
        "other": [
            ("other", "intake", "log", "--set", "sleep_hours=3"),
            ("other", "synthesize"),
            review,
        ],
    }
    last = turns.pop(later)
    theirs = apart(*turns.popitem()[1], ("here", *NOTE), ("here", *NOTE), *last)
    copy = home.journal_dir / "journal.sync-conflict-20260314-070000-ABCDEFG.jsonl"
    if loser == "here":
        home.journal_path.rename(copy)
    shutil.copy(theirs, home.journal_path if loser == "here" else copy)
    content = copy.read_bytes()
    assert hai(*MEND).code == 0 and faults(hai) == {}

    first, second = merged = plans()
    assert_one_chain(merged)
    assert second.data["supersedes"] == first.id != second.id
    resting = second if later == "other" else first
    assert [plan.data["verdict"] == "rest" for plan in merged] == [p is resting for p in merged]
    (outcome,) = (entry.data for entry in held(home) if entry.kind == "outcome")
    assert outcome["recommendation_id"] in str(resting.data["recommendations"]).split("'")

    copy.write_bytes(content)
    assert hai(*MEND).code == 0 and plans() == merged
    hai("intake", "status", "unwell")
    assert hai("synthesize").json["daily_plan_id"].endswith("_v3")


@pytest.mark.parametrize("name", ["journal/journal 2.jsonl", "journal (1)/journal.jsonl"])
def test_a_backup_takes_a_conflicted_copy_along(hai, home, apart, name, tmp_path, monkeypatch):
    hai(*NOTE)
    theirs = apart(("other", *NOTE), ("here", *NOTE))
    (home.root / name).parent.mkdir(exist_ok=True)
    shutil.copy(theirs, home.root / name)
    assert "--mend-journal" in hai("backup", tmp_path / "b.zip").err
    monkeypatch.setenv("HAI_HOME", str(tmp_path / "new"))
    assert "conflicted copy" in hai("restore", tmp_path / "b.zip").err
    assert hai(*MEND).json["reprojected"]["entries"] == 3


def test_a_repeated_line_counts_once(hai, home):
    hai(*lift(1))
    hai("synthesize")
    before = [hai("export", table).json for table in ("evidence", "plans", "intakes")]
    home.journal_path.write_bytes(home.journal_path.read_bytes() * 2)
    for _ in ("appended", "read from the start"):
        assert [hai("export", table).json for table in ("evidence", "plans", "intakes")] == before
        assert faults(hai) == {}
        home.db_path.unlink()


@pytest.mark.parametrize("year", [1970, 2001, 2106])
def test_an_impossible_clock_is_named(hai, lived_in, monkeypatch, tmp_path, year):
    before = contents(lived_in.journal_dir)
    monkeypatch.setattr(clock, "now", lambda: datetime(year, 1, 2, tzinfo=UTC))
    for command in (("daily",), ("synthesize",), ("today",), NOTE, ("doctor",)):
        refused = hai(*command)
        assert refused.code == 1 and f"clock says {year}-01-02" in refused.err
    assert contents(lived_in.journal_dir) == before
    assert hai("backup", tmp_path / "b.zip").code == 0


def test_macos_is_asked_to_empty_the_drives_cache(hai, home, monkeypatch):
    import fcntl

    hai(*NOTE)
    sizes = []
    monkeypatch.setattr(sys, "platform", "darwin")
    monkeypatch.setattr(fcntl, "F_FULLFSYNC", 51, raising=False)
    monkeypatch.setattr(
        fcntl, "fcntl", lambda _, ask: sizes.append((ask, home.journal_path.stat().st_size))
    )
    hai(*NOTE)
    assert sizes == [(51, home.journal_path.stat().st_size)]
