"""What the derived tables were made from. Cheap to take, since every reader takes it."""

import hashlib
import json
from datetime import date
from pathlib import Path
from typing import NamedTuple

import health_assets
from health_assets.store.database import Store


class Stamp(NamedTuple):
    inputs: str
    plans_issued: int


def take(store: Store, today: date) -> Stamp:
    home = store.home
    # The package's own file changes with each install, even one that keeps the version.
    files = [Path(health_assets.__file__), *sorted(home.raw_dir.glob("*/*.parquet"))]
    parts = [
        today,
        [(path, (s := path.stat()).st_size, s.st_mtime_ns, s.st_ino) for path in files],
        home.settings_path.read_bytes() if home.settings_path.is_file() else None,
        store.value("SELECT max(seq) FROM entries"),
    ]
    digest = hashlib.sha256(repr(parts).encode()).hexdigest()
    return Stamp(digest, store.value("SELECT count(*) FROM issued_plans"))


def saved(store: Store) -> Stamp | None:
    text = store.value("SELECT value FROM meta WHERE key = 'derived'")
    return Stamp(*json.loads(text)) if text else None


def save(store: Store, stamp: Stamp) -> None:
    store.db.execute("INSERT OR REPLACE INTO meta VALUES ('derived', ?)", [json.dumps(stamp)])


def clear(store: Store) -> None:
    store.db.execute("DELETE FROM meta WHERE key = 'derived'")
