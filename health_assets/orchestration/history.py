"""What we remember of Dagster's runs, readable without importing Dagster."""

import sqlite3
from contextlib import closing, suppress
from datetime import date, timedelta

import duckdb

from health_assets import clock
from health_assets.files import write_atomically
from health_assets.home import Home
from health_assets.store import activity
from health_assets.store.database import connect_unguarded
from sources.errors import HaiError

_ALWAYS_OFFERED = timedelta(days=365)


def record_run(home: Home, run_id: str, first: date, last: date) -> None:
    activity.record(home, "runs", run_id=run_id, first=first, last=last)


def run_id_for(home: Home, day: date) -> str | None:
    """The newest run that planned `day`, if Dagster still has it. Its page is /runs/ID."""
    for run in activity.recent(home, "runs"):
        if run["first"] <= day.isoformat() <= run["last"]:
            return run["run_id"] if _is_kept(home, run["run_id"]) else None
    return None


def reach_back(home: Home, day: date) -> date:
    """Move the partitions' start back to `day`, if that is earlier, and return the start."""
    path = home.dagster_dir / "first_day"
    with suppress(OSError, ValueError):
        if (held := date.fromisoformat(path.read_text(encoding="ascii"))) <= day:
            return held
    home.create()
    home.dagster_dir.mkdir(mode=0o700, exist_ok=True)
    write_atomically(path, day.isoformat().encode())
    return day


def first_partition(home: Home) -> date:
    """A year ago, or the first evidence or the first day ever asked for, if that is earlier."""
    days = [clock.today(home) - _ALWAYS_OFFERED]
    # A database in trouble must not hide the assets whose check would report it.
    with suppress(HaiError, duckdb.Error), connect_unguarded(home) as db:
        days += [day for (day,) in db.execute("SELECT min(date) FROM clean").fetchall() if day]
    return reach_back(home, min(days))


def _is_kept(home: Home, run_id: str) -> bool:
    address = f"{(home.dagster_dir / 'runs.db').absolute().as_uri()}?mode=ro"
    with suppress(sqlite3.Error), closing(sqlite3.connect(address, uri=True)) as db:
        return bool(db.execute("SELECT 1 FROM runs WHERE run_id = ?", [run_id]).fetchall())
    return False
