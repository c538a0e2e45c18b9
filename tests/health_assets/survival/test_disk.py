"""A disk that takes no more."""

import errno
import os
import resource
import shutil
import signal
import subprocess
import sys
from contextlib import ExitStack, contextmanager
from datetime import timedelta

import pytest

from health_assets.actions.doctor import storage
from tests.health_assets.survival.homes import NOTE, contents, faults, held


@contextmanager
def no_file_beyond(size_bytes):
    """The system refuses the rest of a write, as it does when the disk fills."""
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    handler = signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
    # Python would cache a module that it imports meanwhile, cut short, for every later run.
    caching, sys.dont_write_bytecode = sys.dont_write_bytecode, True
    resource.setrlimit(resource.RLIMIT_FSIZE, (size_bytes, limits[1]))
    try:
        yield
    finally:
        sys.dont_write_bytecode = caching
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
        signal.signal(signal.SIGXFSZ, handler)


def test_an_entry_that_does_not_fit_leaves_no_part(hai, lived_in):
    before = held(lived_in)
    written = lived_in.journal_path.read_bytes()
    with no_file_beyond(len(written) + 40):
        refused = hai(*NOTE)
    assert refused.code == 1 and str(lived_in.journal_path) in refused.err
    assert lived_in.journal_path.read_bytes() == written
    assert hai(*NOTE).code == 0
    assert held(lived_in)[:-1] == before


def test_an_entry_that_only_the_journal_can_take_is_acknowledged(hai, home):
    hai("state", "init")
    with no_file_beyond(300):
        done = hai(*NOTE)
    assert "Do not enter it again" in done.err
    assert [entry.id for entry in held(home)] == [done.json["note_id"]]


@pytest.mark.parametrize("command", [("today",), ("state", "reproject")], ids=" ".join)
def test_a_database_that_cannot_grow_is_not_called_damaged(hai, lived_in, command):
    hai("intake", "log", "--set", "sleep_hours=5")  # so that the tables must be written again
    before = held(lived_in)
    with no_file_beyond(5000):
        refused = hai(*command)
    assert refused.code == 1 and refused.err.startswith("hai: File too large")
    assert held(lived_in) == before
    assert not lived_in.damaged_dir.exists()


def test_a_run_whose_history_cannot_be_written(hai, lived_in):
    with no_file_beyond(100_000):
        refused = hai("daily")
    assert refused.code == 1, refused.err
    assert "disk" in refused.err and "SQL" not in refused.err
    assert hai("daily").json["overall_status"] == "complete"


def test_a_full_disk_replaces_no_file(hai, lived_in, tmp_path, monkeypatch, today):
    def full(_):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    (days := tmp_path / "days.csv").write_text(f"date,weight_kg\n{today},71\n")
    hai("backup", backup := tmp_path / "backup.zip")
    held(lived_in)
    before = contents(tmp_path)
    monkeypatch.setattr(os, "fsync", full)
    for command in (
        ("import", days),
        ("config", "set", "profile.timezone", "UTC"),
        ("backup", backup, "--force"),
        ("restore", backup, "--force"),
        NOTE,
    ):
        refused = hai(*command)
        assert refused.code == 1 and "Free some disk space" in refused.err, command
        assert contents(tmp_path) == before, command


def test_the_doctor_warns_before_the_disk_is_full(hai, lived_in, monkeypatch):
    monkeypatch.setattr(storage, "LOW_SPACE_BYTES", 1 << 60)
    assert "Free some space" in faults(hai)["home"]["hint"]


def test_a_read_only_home_can_be_examined_and_moved(hai, lived_in, tmp_path, monkeypatch):
    # Root ignores permissions until it gives up the right to.
    as_a_user = ["setpriv", "--bounding-set=-dac_override"] if os.geteuid() == 0 else []
    if as_a_user and not shutil.which("setpriv"):
        pytest.skip("permissions do not bind root")

    def run(*arguments):
        command = [*as_a_user, sys.executable, "-m", "health_assets", *map(str, arguments)]
        return subprocess.run(command, capture_output=True, text=True)

    entries, parts = held(lived_in), [lived_in.root, *lived_in.root.rglob("*")]
    for path in parts:
        path.chmod(0o500)
    try:
        refused, doctor, saved = run(*NOTE), run("doctor"), run("backup", tmp_path / "backup.zip")
    finally:
        for path in parts:
            path.chmod(0o700)
    assert refused.returncode == 1 and "Permission denied" in refused.stderr
    assert doctor.returncode == 1 and "is read-only" in doctor.stdout
    assert (saved.returncode, saved.stderr) == (0, "")
    monkeypatch.setenv("HAI_HOME", str(tmp_path / "new"))
    assert hai("restore", tmp_path / "backup.zip").json["entries"] == len(entries)


GYM = "intake gym --session-id am --exercise squat --set-number 1 --weight-kg 300 --reps 5"
SAVING = [
    "intake status injured --sport run",
    "intake log --set energy_level=7 weight_kg=49",
    "intake nutrition --calories 2450 --protein-g 140 --carbs-g 300 --fat-g 75",
    "intake readiness --soreness high --energy low --planned-session-type tempo",
    "intake stress --score 4",
    "intake exercise --name X --primary-muscle-group back --category compound --equipment cable",
    GYM,
    "intake undo",
    "memory set --category goal --value Marathon",
    "calendar add TOMORROW --sport ride --intensity long",
    "review record --followed yes --as-of TODAY",
    "review adjust --dimension output --points 2 --reason Teaching",
    "override hrv_recovery_alert --reason Strap",
    "synthesize",
    "daily",
    "sources forget SOURCE",
    "import DAYS",
    "config set profile.timezone UTC",
    "share set sleep on",
    "restore BACKUP --force",
]


@pytest.mark.parametrize("line", SAVING)
def test_a_disk_that_fills_after_the_change_does_not_make_it_a_failure(
    hai, lived_in, tmp_path, today, monkeypatch, line
):
    def truth():
        paths = (
            lived_in.journal_path,
            lived_in.settings_path,
            *lived_in.raw_dir.glob("*/*.parquet"),
        )
        return [(path, path.stat().st_mtime_ns) for path in paths if path.exists()]

    def filling(step):
        def take(*arguments, **options):
            done = step(*arguments, **options)
            if truth() != before and not lived_in.restoring_dir.exists() and not filled:
                filled.append(disk.enter_context(no_file_beyond(0)))
            return done

        return take

    (days := tmp_path / "days.csv").write_text(f"date,weight_kg\n{today},71\n")
    words = {"TOMORROW": today + timedelta(1), "DAYS": days, "BACKUP": tmp_path / "b.zip"}
    words["TODAY"], words["SOURCE"] = today, next(lived_in.raw_dir.iterdir()).name
    hai("backup", words["BACKUP"])
    hai("intake", "log", "--set", "hrv_rmssd_ms=15")
    before, filled = truth(), []
    with ExitStack() as disk, monkeypatch.context() as patch:
        for name in ("fsync", "rename", "rmdir"):
            patch.setattr(os, name, filling(getattr(os, name)))
        done = hai(*(words.get(word, word) for word in line.split()))
    assert filled and done.code == 0, done.err
