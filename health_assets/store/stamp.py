"""What the derived tables were made from. Cheap to take, since every reader takes it."""

import hashlib
import json
import os
from datetime import date
from functools import cache
from pathlib import Path
from typing import NamedTuple

import health_assets
from health_assets.base.home import Home
from health_assets.store.database import Store

_RULES = ("sources", "domains", "synthesis", "health_assets/pipeline", "health_assets/ledger")


class Stamp(NamedTuple):
    inputs: str
    plans_issued: int
    # The part of `inputs` that is not the journal.
    files: str = ""


def take(store: Store, today: date) -> Stamp:
    files = of_files(store.home, today)
    inputs = f"{files} {store.value('SELECT max(seq) FROM entries')}"
    return Stamp(inputs, store.value("SELECT count(*) FROM issued_plans"), files)


def of_files(home: Home, today: date) -> str:
    """All but the journal's part. It takes no lock."""
    files = sorted(home.raw_dir.glob("*/*.parquet"))
    raw = [(path, (s := path.stat()).st_size, s.st_mtime_ns, s.st_ino) for path in files]
    settings = home.settings_path.read_bytes() if home.settings_path.is_file() else None
    return hashlib.sha256(repr([today, code(), raw, settings]).encode()).hexdigest()


@cache
def code() -> list[tuple[str, int]]:
    """When each file of rules was last changed, as of this process's first look at them."""
    root = Path(health_assets.__file__).parents[1]
    return sorted(
        (name, os.stat(f"{folder}/{name}").st_mtime_ns)  # noqa: PTH116 (a Path costs 5 times more)
        for part in _RULES
        for folder, _, names in os.walk(root / part)
        if not folder.endswith("__pycache__")
        for name in names
    )


def saved(store: Store) -> Stamp | None:
    text = store.value("SELECT value FROM meta WHERE key = 'derived'")
    return Stamp(*json.loads(text)) if text else None


def save(store: Store, stamp: Stamp) -> None:
    store.db.execute("INSERT OR REPLACE INTO meta VALUES ('derived', ?)", [json.dumps(stamp)])


def clear(store: Store) -> None:
    store.db.execute("DELETE FROM meta WHERE key = 'derived'")
