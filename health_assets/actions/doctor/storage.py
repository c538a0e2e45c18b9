"""Checks of what is on disk. Callers hold the lock, so that a write in progress is no fault."""

import os
import shutil
from contextlib import suppress
from pathlib import Path

import duckdb

from health_assets.actions.doctor.check import Check
from health_assets.base.home import Home, is_sqlite
from health_assets.store import journal, migrations, projection, raw, rescue
from health_assets.store.database import DamagedDatabaseError, connect_read_only, read_through
from sources.errors import HaiError, InputError, TransientError

LOW_SPACE_BYTES = 50 * 1024**2
_REPROJECT = "Run `hai state reproject`."
_LINES_NAMED = 10


def home_check(home: Home) -> Check:
    folders = [_nearest(path) for path in (home.root, home.journal_dir, home.db_path.parent)]
    free_bytes = min(shutil.disk_usage(folder).free for folder in folders)
    facts = {"path": home.root, "base_dir": home.journal_dir, "free_bytes": free_bytes}
    files = [path for path in (home.journal_path, home.db_path, home.raw_dir) if path.exists()]
    try:
        home.refuse_reference_files()
    except InputError as error:
        return Check("fail", error.message, "Run `hai import PATH/TO/state.db`.", facts)
    if home.db_path.is_dir():
        hint = "Set HAI_STATE_DB or --db-path to the database's file."
        return Check("fail", f"{home.db_path} is a folder.", hint, facts)
    if plain := [folder for folder in folders if not folder.is_dir()]:
        return Check("fail", f"{plain[0]} is not a folder.", "Set HAI_HOME to one.", facts)
    if stuck := [path for path in (*folders, *files) if not os.access(path, os.W_OK)]:
        hint = "Make it writable, or move house: `hai backup FILE`, then `hai restore FILE` "
        return Check("fail", f"{stuck[0]} is read-only.", f"{hint}with a new HAI_HOME.", facts)
    if free_bytes < LOW_SPACE_BYTES:
        reason = f"The disk has {free_bytes / 1e6:.1f} MB free."
        hint = f"Free some space. {home.dagster_dir} holds only run history, and can go."
        return Check("warn" if free_bytes else "fail", reason, hint, facts)
    if home.restoring_dir.exists():
        return Check("warn", "A restore was cut short.", "`hai state init` finishes it.", facts)
    if not home.exists():
        return Check("warn", f"{home.root} is not set up.", "Run `hai init`.", facts)
    if os.name == "posix" and _nearest(home.root).stat().st_mode & 0o077 and home.root.exists():
        reason = f"Other users of this machine can look into {home.root}."
        return Check("warn", reason, f"Run `chmod 700 '{home.root}'`.", facts)
    return Check("ok", str(home.root), facts=facts)


def journal_check(home: Home) -> Check:
    facts: dict[str, object] = {"path": home.journal_path}
    written: set[rescue.Name] = set()
    bad, torn = [], False
    try:
        for line in journal.read(home):
            written |= rescue.names([line.entry])
            torn = line.damaged and not line.content.endswith(b"\n")
            bad += [line.number] if line.damaged and not torn else []
    except InputError as error:
        return Check("fail", error.message, "Upgrade health-assets.", facts)
    entries, lost = len(written), rescue.lacking(_held_names(home), written)
    conflicted = {
        path: lacking
        for path in journal.conflicted_copies(home)
        if (lacking := rescue.lacking(rescue.names(journal.entries_in(path)), written))
    }
    facts |= {"entries": entries, "damaged_lines": bad, "torn": torn, "lost_entries": lost}
    facts["conflicted_copies"] = list(conflicted)
    mend = f"Run `{rescue.MEND}`."
    if bad:
        named = ", ".join(map(str, bad[:_LINES_NAMED])) + ", ..." * (len(bad) > _LINES_NAMED)
        return Check("fail", f"The journal is damaged at line {named}.", mend, facts)
    for path, lacking in conflicted.items():
        reason = f"{path} looks like a sync tool's conflicted copy. Entries only there: {lacking}."
        return Check("fail" if lost else "warn", reason, f"Run `{rescue.MEND}` to merge it.", facts)
    if lost:
        reason = f"The journal lacks {lost} of the entries that the database holds."
        return Check(
            "fail", reason, f"Check --base-dir and HAI_BASE_DIR, or run `{rescue.MEND}`.", facts
        )
    for path in rescue.copies(home):
        if lacking := rescue.lacking(rescue.names(journal.entries_in(path)), written):
            reason = f"The journal lacks {lacking} of the entries in {path}."
            return Check("warn", reason, f"{mend} If you removed them, delete that file.", facts)
    if torn:
        return Check(
            "warn", "The journal's last line is torn: a write was cut off.", _REPROJECT, facts
        )
    return Check("ok", f"Entries: {entries}.", facts=facts)


def database_check(home: Home) -> Check:
    facts: dict[str, object] = {"path": home.db_path}
    if not home.db_path.exists():
        hint = _REPROJECT if home.exists() else "Run `hai init` or `hai state init`."
        return Check("warn", f"There is no database at {home.db_path}.", hint, facts)
    if home.db_path.is_dir() or is_sqlite(home.db_path):
        hint = "Point HAI_STATE_DB or --db-path elsewhere."
        return Check("fail", f"{home.db_path} is not our database.", hint, facts)
    head = max(migrations.available())
    facts |= {"size_bytes": home.db_path.stat().st_size, "head_version": head}
    try:
        with connect_read_only(home) as db:
            facts["schema_version"] = version = max(migrations.applied(db), default=0)
            problem = migrations.problem(db)
            read_through(db)
            if version and not problem:
                rescue.held_names(db)
                projection.require_tables(db)
    except TransientError as error:
        return Check("warn", error.message, "Close it, then run `hai doctor` again.", facts)
    except (DamagedDatabaseError, duckdb.Error, ValueError) as error:
        cause = str(error.__cause__ or error).partition("\n")[0]
        return Check("fail", f"The database is damaged ({cause}).", _REPROJECT, facts)
    if problem:
        hint = "Upgrade health-assets, or run `hai state reproject`."
        return Check("fail", problem, hint if version > head else _REPROJECT, facts)
    if version < head:
        reason = f"The database is at schema {version} of {head}."
        return Check("warn", reason, "Run `hai state migrate`.", facts)
    return Check("ok", f"{home.db_path}, schema {version}.", facts=facts)


def raw_check(home: Home) -> Check:
    bad = raw.damaged_files(home)
    facts = {"path": home.raw_dir, "files": len(raw.files(home)), "damaged_files": bad}
    if bad:
        hint = f"{_REPROJECT} Then import or pull that source again."
        return Check("fail", f"Damaged: {', '.join(map(str, bad))}.", hint, facts)
    return Check("ok", f"Files: {facts['files']}.", facts=facts)


def _held_names(home: Home) -> set[rescue.Name]:
    with suppress(HaiError, OSError, duckdb.Error, ValueError):
        if home.db_path.exists():
            home.refuse_reference_files()
            with connect_read_only(home) as db:
                return rescue.held_names(db)
    return set()


def _nearest(path: Path) -> Path:
    return next(each for each in (path, *path.parents) if each.exists())
