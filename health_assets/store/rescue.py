"""When the journal loses entries, the database may hold their last copy. This saves it."""

import json
import logging
from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path

import duckdb

from health_assets.files import write_atomically
from health_assets.home import Home
from health_assets.store import damaged, journal
from health_assets.store.journal import Entry

MEND = "hai state reproject --mend-journal"
_COPY = "journal-copy"
_HELD = """
    SELECT seq, entry_id, kind, date, data, supersedes, actor, recorded_at FROM entries
    UNION ALL
    SELECT seq, daily_plan_id, 'plan', date, document, supersedes, ?, issued_at FROM issued_plans
    ORDER BY seq
"""
log = logging.getLogger(__name__)


def held_entries(db: duckdb.DuckDBPyConnection) -> list[Entry]:
    rows = db.execute(_HELD, [journal.DEFAULT_ACTOR]).fetchall()
    return [Entry(id, kind, day, json.loads(data), *rest) for _, id, kind, day, data, *rest in rows]


def lacking(home: Home, entries: Iterable[Entry]) -> int:
    """How many of `entries` the journal does not have."""
    written = Counter(line.entry.id for line in journal.read(home) if line.entry)
    return (Counter(entry.id for entry in entries) - written).total()


def save(home: Home, held: list[Entry], *, quietly: bool = False) -> Path | None:
    """Set the database's whole copy aside, if the journal lacks any of it."""
    if not (lost := lacking(home, held)):
        return None
    kept = damaged.keep(home, _COPY, ".jsonl", b"".join(map(journal.encode, held)))
    log.log(
        logging.INFO if quietly else logging.WARNING,
        "The journal lacks %d of the entries that the database held. They are kept in %s. "
        "`%s` puts them back; if you removed them on purpose, delete that file.",
        *(lost, kept, MEND),
    )
    return kept


def copies(home: Home) -> list[Path]:
    """Those not yet put back, newest first."""
    found = home.damaged_dir.glob(f"{_COPY}-*.jsonl")
    return sorted(found, key=lambda path: path.stat().st_mtime_ns, reverse=True)


def copied_entries(path: Path) -> list[Entry]:
    with path.open("rb") as file:
        return [entry for content in file if (entry := journal.decode(content))]


def mend(home: Home) -> tuple[int, list[Path]]:
    """Rewrite the journal with its lost entries and without its damaged lines.

    Returns how many entries came back, and where the journal as it was is kept.
    """
    lines, saved = list(journal.read(home)), copies(home)
    readable = entries = [line.entry for line in lines if line.entry]
    for path in saved:
        # The copy gives the order, since the last plan of a day is the one that stands.
        written = dict(_keyed(entries))
        entries = list((dict(_keyed(copied_entries(path))) | written).values())
    kept = []
    if entries != readable or len(readable) != len(lines):
        if lines:
            kept.append(
                damaged.keep(home, "journal-before", ".jsonl", home.journal_path.read_bytes())
            )
        write_atomically(home.journal_path, b"".join(map(journal.encode, entries)))
    for path in saved:
        path.replace(path.with_name(f"put-back-{path.name}"))
    return len(entries) - len(readable), kept


def _keyed(entries: Iterable[Entry]) -> Iterator[tuple[tuple[str, int], Entry]]:
    seen: Counter[str] = Counter()
    for entry in entries:
        seen[entry.id] += 1
        yield (entry.id, seen[entry.id]), entry
