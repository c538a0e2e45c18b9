"""Bad luck with files: the doctor names it, and the command that it names mends it."""

import os
import re
import shutil

import duckdb
import pytest

from health_assets.store import journal, raw
from tests.health_assets.survival.homes import NOTE, assert_one_chain, contents, faults, held

MEND = ("state", "reproject", "--mend-journal")
REST = ("--planned-session-type", "rest")


def follow_the_doctor(hai, home, part, status="fail"):
    before = contents(home.root)
    found = faults(hai)
    assert contents(home.root) == before
    assert {name: check["status"] for name, check in found.items()} == {part: status}
    done = hai(*re.findall("`hai (.*?)`", found[part]["hint"])[0].split())
    assert done.code == 0, done.err
    assert faults(hai) == {}
    return found[part]["reason"]


def set_aside(home):
    return list(contents(home.damaged_dir).values())


def run_sql(statement):
    def damage(path):
        with duckdb.connect(path) as db:
            db.execute(statement)

    return damage


def scratch(path):
    content = bytearray(path.read_bytes())
    content[20_000::30_000] = bytes(byte ^ 1 for byte in content[20_000::30_000])
    path.write_bytes(content)


def keep_lines(home, chosen):
    lines = home.journal_path.read_bytes().splitlines(keepends=True)
    home.journal_path.write_bytes(b"".join(lines[chosen]))


@pytest.mark.parametrize(
    ("damage", "said"),
    [
        (lambda path: path.write_bytes(b""), "Cannot use the database"),
        (lambda path: os.truncate(path, 20_000), "Cannot use the database"),
        (scratch, "Cannot use the database"),
        (run_sql("DROP TABLE meta"), "Cannot use the database"),
        (run_sql("DELETE FROM schema_migrations WHERE version = 1"), "have a gap"),
        (run_sql("INSERT INTO schema_migrations VALUES (99, '', '')"), "a newer release"),
    ],
    ids=["empty", "cut", "scratched", "no table", "gap", "newer"],
)
def test_an_unusable_database(hai, lived_in, damage, said):
    entries = held(lived_in)
    damage(lived_in.db_path)
    bad, refused = lived_in.db_path.read_bytes(), hai(*NOTE)
    assert refused.code == 1
    assert said in refused.err and "`hai state reproject`" in refused.err
    follow_the_doctor(hai, lived_in, "state_db")
    assert held(lived_in) == entries
    assert bad in set_aside(lived_in)


def test_a_deleted_database_comes_back_unasked(hai, lived_in):
    def exports():
        return [hai("export", table).json for table in ("plans", "intakes", "evidence")]

    before = exports()
    lived_in.db_path.unlink()
    assert "reproject" in faults(hai)["state_db"]["hint"]
    assert exports() == before


def test_a_database_that_another_program_holds_is_left_alone(hai_process, lived_in):
    with duckdb.connect(lived_in.db_path):
        refused = hai_process("state", "reproject")
    assert (refused.code, set_aside(lived_in)) == (2, [])
    assert "Another program" in refused.err


def test_a_folder_given_as_the_database_is_left_alone(hai, lived_in, tmp_path):
    (folder := tmp_path / "documents").mkdir()
    refused = hai("state", "reproject", "--db-path", folder)
    assert (refused.code, folder.is_dir()) == (1, True)
    assert "is a folder" in refused.err


def test_a_torn_last_line(hai, lived_in):
    entries, torn = held(lived_in), b'{"v": 1, "id": "note_'
    with lived_in.journal_path.open("ab") as file:
        file.write(torn)
    assert "torn" in follow_the_doctor(hai, lived_in, "journal", "warn")
    assert (held(lived_in), set_aside(lived_in)) == (entries, [torn])


@pytest.mark.parametrize("noticed", [True, False], ids=["by a command", "by the doctor alone"])
def test_a_damaged_middle_line_comes_back_from_the_database(hai, lived_in, noticed):
    entries, path = held(lived_in), lived_in.journal_path
    status, bad = path.stat(), path.read_bytes().replace(b'_score": ', b'_score":-', 1)
    line = bad.partition(b'_score":-')[0].count(b"\n") + 1
    path.write_bytes(bad)
    if noticed:
        done = hai("state", "init")
        assert done.code == 0 and f"Line {line} of" in done.err
    else:
        os.utime(path, ns=(status.st_atime_ns, status.st_mtime_ns))  # as a failing disk leaves it
    assert f"line {line}." in follow_the_doctor(hai, lived_in, "journal")
    assert held(lived_in) == entries
    assert bad in set_aside(lived_in)


def test_a_lost_line_break_costs_nothing_even_without_the_database(hai, lived_in):
    entries, path = held(lived_in), lived_in.journal_path
    path.write_bytes(path.read_bytes().replace(b"\n", b"\0", 2))
    lived_in.db_path.unlink()
    assert hai(*MEND).json["entries_put_back"] == 3
    assert held(lived_in) == entries


def test_a_deleted_journal_stops_every_write_until_it_is_written_again(hai, lived_in):
    entries, written = held(lived_in), lived_in.journal_path.read_bytes()
    shutil.rmtree(lived_in.journal_dir)
    for command in (NOTE, ("state", "reproject")):
        refused = hai(*command)
        assert refused.code == 1 and "--mend-journal" in refused.err
    follow_the_doctor(hai, lived_in, "journal")
    assert (held(lived_in), lived_in.journal_path.read_bytes()) == (entries, written)


def test_going_on_without_a_journal_keeps_the_databases_copy(hai, lived_in):
    written = lived_in.journal_path.read_bytes()
    lived_in.journal_path.unlink()
    assert hai("state", "reproject", "--allow-empty-reproject").json["reprojected"]["entries"] == 0
    assert set_aside(lived_in) == [written]


def test_a_shrunk_journal_is_mended_into_one_chain(hai, lived_in, today):
    hai("intake", "stress", "--score", 4)
    entries = held(lived_in)
    keep_lines(lived_in, slice(-2))
    since = hai("intake", "stress", "--score", 5)
    assert "lacks 2 of the entries" in since.err
    follow_the_doctor(hai, lived_in, "journal", "warn")
    *restored, last = mended = held(lived_in)
    assert (restored, last.id) == (entries, since.json["submission_id"])
    assert_one_chain([e for e in mended if (e.kind, e.date) == ("stress", today)])


def test_a_plan_issued_since_the_loss_stands(hai, lived_in):
    hai("intake", "log", "--set", "sleep_hours=3")
    assert hai("synthesize").json["daily_plan_id"].endswith("_v2")
    written = lived_in.journal_path.read_bytes()
    keep_lines(lived_in, slice(-3))
    hai("intake", "readiness", "--soreness", "high", "--energy", "low", *REST)
    hai("synthesize")
    shown = held(lived_in)[-1]
    assert hai(*MEND).code == 0
    plans = [entry for entry in held(lived_in) if entry.kind == "plan"]
    assert [plan.id[-3:] for plan in plans] == ["_v2", "_v3", shown.id[-3:]]
    assert_one_chain(plans)
    assert plans[-1].data["recommendations"] == shown.data["recommendations"]
    assert written in set_aside(lived_in)


def test_a_journal_from_a_newer_release_is_left_alone(hai, lived_in, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(journal, "FORMAT_VERSION", journal.FORMAT_VERSION + 1)
        journal.append(lived_in, [journal.Entry("next", "note", held(lived_in)[0].date, {})])
    written = lived_in.journal_path.read_bytes()
    for command in (NOTE, MEND):
        refused = hai(*command)
        assert refused.code == 1 and "Upgrade" in refused.err
    assert "Upgrade" in faults(hai)["journal"]["hint"]
    assert lived_in.journal_path.read_bytes() == written


def test_a_damaged_raw_file(hai, lived_in):
    path, *others = raw.files(lived_in)
    bad = bytearray(path.read_bytes())
    bad[200] ^= 1
    path.write_bytes(bad)
    refused = hai("today")
    assert refused.code == 1 and f"{path} is damaged" in refused.err
    follow_the_doctor(hai, lived_in, "raw")
    assert (raw.files(lived_in), set_aside(lived_in)) == (others, [bad])
