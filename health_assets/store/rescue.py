"""When the journal loses entries, the database may hold their last copy. This saves it."""

import json
import logging
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace
from datetime import date
from pathlib import Path

import duckdb

from health_assets.base.files import write_atomically
from health_assets.base.home import Home
from health_assets.store import damaged, journal, plan_ids
from health_assets.store.journal import Entry

MEND = "hai state reproject --mend-journal"
COPY = "journal-copy"
_HELD = """
    SELECT seq, entry_id, kind, date, data, supersedes, actor, recorded_at FROM entries
    UNION ALL
    SELECT seq, daily_plan_id, 'plan', date, document, supersedes, ?, issued_at FROM issued_plans
"""
_LINES_AT_ONCE = 2000
# An entry's id, and when it was recorded.
Name = tuple[str, str]
log = logging.getLogger(__name__)


def held_entries(db: duckdb.DuckDBPyConnection) -> Iterator[Entry]:
    last = db.execute(f"SELECT max(seq) FROM ({_HELD})", [""]).fetchall()[0][0] or 0
    for first in range(0, last + 1, _LINES_AT_ONCE):
        query = f"FROM ({_HELD}) WHERE seq >= ? AND seq < ? ORDER BY seq"
        rows = db.execute(query, [journal.DEFAULT_ACTOR, first, first + _LINES_AT_ONCE]).fetchall()
        for _, id, kind, day, data, *rest in rows:
            yield Entry(id, kind, day, json.loads(data), *rest)


def held_names(db: duckdb.DuckDBPyConnection) -> set[Name]:
    return set(db.execute(f"SELECT entry_id, recorded_at FROM ({_HELD})", [""]).fetchall())


def names(entries: Iterable[Entry | None]) -> set[Name]:
    return {(entry.id, entry.recorded_at) for entry in entries if entry}


def lacking(held: set[Name], written: set[Name]) -> int:
    """How many of those held are not written. A merge may have given a plan another version."""
    only_held, only_written = (
        Counter((plan_ids.unversioned(id), at) for id, at in each)
        for each in (held - written, written - held)
    )
    return (only_held - only_written).total()


def save(home: Home, db: duckdb.DuckDBPyConnection, *, quietly: bool = False) -> Path | None:
    """Set the database's whole copy aside, if the journal lacks any of it."""
    if not (lost := lacking(held_names(db), names(line.entry for line in journal.read(home)))):
        return None
    kept = damaged.keep(home, COPY, ".jsonl", b"".join(map(journal.encode, held_entries(db))))
    log.log(
        logging.INFO if quietly else logging.WARNING,
        "The journal lacks %d of the entries that the database held. They are kept in %s. "
        "`%s` puts them back; if you removed them on purpose, delete that file.",
        *(lost, kept, MEND),
    )
    return kept


def copies(home: Home) -> list[Path]:
    """Those not yet put back, newest first."""
    found = home.damaged_dir.glob(f"{COPY}-*.jsonl")
    return sorted(found, key=lambda path: path.stat().st_mtime_ns, reverse=True)


def mend(home: Home) -> tuple[int, list[Path]]:
    """Rewrite the journal with its lost entries and without its damaged lines.

    Returns how many entries came back, and where the journal as it was is kept.
    """
    if not (saved := copies(home)) and all(line.entry for line in journal.read(home)):
        return 0, []
    lines = list(journal.read(home))
    readable = [line.entry for line in lines if line.entry]
    entries = [
        entry
        for line in lines
        for entry in ([line.entry] if line.entry else journal.salvage(line.content))
    ]
    for path in saved:
        entries = _merged(list(journal.entries_in(path)), entries)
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


def _merged(copied: list[Entry], written: list[Entry]) -> list[Entry]:
    """The copy gives the order. What was written since the loss follows it, and so stands."""
    old, new = dict(_keyed(plan_ids.beside(written, copied))), dict(_keyed(written))
    standing = (new.get(key, entry) for key, entry in old.items())
    successors = {entry.supersedes: entry.id for entry in standing if entry.supersedes}
    for key, entry in new.items():
        if entry.kind == "plan":
            continue
        # A correction made since must follow a lost correction of the same entry, or they fork.
        head, passed = entry.supersedes, {entry.id}
        while key not in old and head in successors and successors[head] not in passed:
            passed.add(head := successors[head])
        new[key] = replace(entry, supersedes=head)
    merged = old | new
    latest: dict[date, str] = {}
    for key, entry in merged.items():
        if entry.kind == "plan":
            if entry.date in latest:
                merged[key] = plan_ids.following(entry, latest[entry.date])
            latest[entry.date] = entry.id
    return list(merged.values())


def _keyed(entries: Iterable[Entry]) -> Iterator[tuple[tuple[str, str, int], Entry]]:
    seen: Counter[tuple[str, str]] = Counter()
    for entry in entries:
        seen[name := (entry.id, entry.recorded_at)] += 1
        yield (*name, seen[name]), entry
