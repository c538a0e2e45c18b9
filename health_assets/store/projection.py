"""Keeps the database's copy of the journal level with the file."""

import hashlib
import json
import logging
from dataclasses import asdict, dataclass

import duckdb

from health_assets.base.files import write_atomically
from health_assets.base.home import Home
from health_assets.store import journal
from sources.errors import InputError

# Each table, with what names a row of it.
_TABLES = {
    "entries": "kind, entry_id",
    "issued_plans": "daily_plan_id",
    "recommendations": "daily_plan_id, recommendation_id",
}
_BATCH_BYTES = 1024 * 1024
_TAIL_BYTES = 4096
log = logging.getLogger(__name__)


@dataclass(frozen=True)
class _Mark:
    """How far the file was read. `tail` and `modified_ns` show whether that part has changed."""

    offset: int = 0
    lines: int = 0
    tail: str = ""
    modified_ns: int = 0


def catch_up(db: duckdb.DuckDBPyConnection, home: Home) -> None:
    mark = _mark(db)
    if mark.offset and not home.journal_path.exists():
        _follow_move(home, mark)
    if _stat(home) != (mark.offset, mark.modified_ns):
        _level(db, home, mark)
    home.remember_journal()


def lags(db: duckdb.DuckDBPyConnection, home: Home) -> bool:
    mark = _mark(db)
    return _stat(home) != (mark.offset, mark.modified_ns)


def _mark(db: duckdb.DuckDBPyConnection) -> _Mark:
    noted = db.execute("SELECT value FROM meta WHERE key = 'journal'").fetchall()
    return _Mark(**json.loads(noted[0][0])) if noted else _Mark()


def require_tables(db: duckdb.DuckDBPyConnection) -> None:
    """Raises DuckDB's own error if one is missing."""
    db.execute(f"FROM meta, {', '.join(_TABLES)} LIMIT 0").fetchall()


def _follow_move(home: Home, mark: _Mark) -> None:
    """A script's first commands may give --db-path alone, and name the journal's folder later."""
    usual = Home.at(home.root)
    if home.db_path == usual.db_path or home.pointer_path.exists():
        return
    if _stat(usual) == (mark.offset, mark.modified_ns):
        write_atomically(home.journal_path, usual.journal_path.read_bytes())


def _save_last_copy(db: duckdb.DuckDBPyConnection, home: Home) -> None:
    from health_assets.store import rescue

    if (held := len(rescue.held_names(db))) and _stat(home)[0] == 0:
        kept = rescue.save(home, db, quietly=True)
        raise InputError(
            f"The journal {home.journal_path} is missing or empty, but the database holds "
            f"{held} of its entries; a copy is now in {kept}. Check HAI_BASE_DIR and "
            f"--base-dir. If the journal is lost, `{rescue.MEND}` writes it again.",
            invariant="journal_present",
        )
    rescue.save(home, db)


def _level(db: duckdb.DuckDBPyConnection, home: Home, mark: _Mark) -> None:
    db.begin()
    if mark.offset and (_stat(home)[0] <= mark.offset or _tail(home, mark.offset) != mark.tail):
        # The file was edited or replaced, not appended to.
        _save_last_copy(db, home)
        mark = _Mark()
        for table in (*_TABLES, "meta"):
            db.execute(f"DELETE FROM {table}")
    offset, lines = _project(db, home, mark)
    _commit(db, _Mark(offset, lines, _tail(home, offset), _stat(home)[1]))


def _commit(db: duckdb.DuckDBPyConnection, reached: _Mark) -> None:
    db.execute("INSERT OR REPLACE INTO meta VALUES ('journal', ?)", [json.dumps(asdict(reached))])
    db.commit()


def _project(db: duckdb.DuckDBPyConnection, home: Home, mark: _Mark) -> tuple[int, int]:
    offset, lines, flushed = mark.offset, mark.lines, mark.offset
    rows: dict[str, list[dict[str, object]]] = {table: [] for table in _TABLES}
    for line in journal.read(home, mark.offset, mark.lines):
        torn = not line.content.endswith(b"\n")
        if torn:
            journal.mend_tail(home, offset, line)
        if line.entry:
            _add_rows(rows, line.number, line.entry)
        elif torn:
            break
        elif line.damaged:
            kept = journal.set_aside(home, line)
            log.warning(
                "Line %d of %s is damaged and was skipped; a copy is in %s. "
                "Run `hai state reproject --mend-journal`. If you edited the line on purpose, "
                'remove its "crc" field instead.',
                *(line.number, home.journal_path, kept),
            )
        offset, lines = offset + len(line.content) + torn, line.number
        if torn:
            break
        if offset - flushed > _BATCH_BYTES and offset < _stat(home)[0]:
            # DuckDB holds an open transaction in memory, several times over.
            _flush(db, rows)
            _commit(db, _Mark(offset, lines, _tail(home, offset)))
            db.begin()
            flushed = offset
    _flush(db, rows)
    return offset, lines


def _add_rows(rows: dict[str, list[dict[str, object]]], seq: int, entry: journal.Entry) -> None:
    common = {"seq": seq, "date": entry.date.isoformat(), "supersedes": entry.supersedes}
    data = json.dumps(entry.data)
    if entry.kind != "plan":
        named = {"entry_id": entry.id, "kind": entry.kind, "actor": entry.actor}
        rows["entries"].append(common | named | {"recorded_at": entry.recorded_at, "data": data})
        return
    common["daily_plan_id"] = entry.id
    summary = {key: entry.data.get(key) for key in ("verdict", "settings_hash")}
    rows["issued_plans"].append(
        common | summary | {"issued_at": entry.recorded_at, "document": data}
    )
    rows["recommendations"] += (item | common for item in entry.data.get("recommendations", ()))


def _flush(db: duckdb.DuckDBPyConnection, rows: dict[str, list[dict[str, object]]]) -> None:
    # One bound JSON text a table: binding row by row takes a millisecond each.
    for table, batch in rows.items():
        if batch:
            columns = db.execute(f"SELECT * FROM {table} LIMIT 0").description
            shape = json.dumps([{name: str(kind) for name, kind, *_ in columns}])
            db.execute(
                f"INSERT INTO {table} SELECT unnest(from_json(?, '{shape}'), recursive := true)",
                [json.dumps(batch)],
            )
            batch.clear()
            # A line that the file has twice counts once.
            first = f"SELECT min(rowid) FROM {table} GROUP BY {_TABLES[table]}"
            db.execute(f"DELETE FROM {table} WHERE rowid NOT IN ({first})")


def _stat(home: Home) -> tuple[int, int]:
    try:
        status = home.journal_path.stat()
    except FileNotFoundError:
        return 0, 0
    return status.st_size, status.st_mtime_ns


def _tail(home: Home, offset: int) -> str:
    if offset == 0:
        return ""
    with home.journal_path.open("rb") as file:
        start = file.seek(max(0, offset - _TAIL_BYTES))
        return hashlib.sha256(file.read(offset - start)).hexdigest()
