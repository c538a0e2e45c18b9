"""Reads a copy of the database: opening the original would write beside it."""

import shutil
import sqlite3
import tempfile
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass, field
from datetime import date
from pathlib import Path
from typing import TypeVar

from pydantic import ValidationError

from health_assets.ingest.reference_db import rows
from sources.errors import InputError
from sources.files.reader import Member
from sources.records import Hint, Rejection

MAX_BYTES = 2 << 30
_WAL = "-wal"
_WAL_MARKS = (b"\x37\x7f\x06\x82", b"\x37\x7f\x06\x83")
_SIGNATURE_TABLE = rows.Wearable.table
R = TypeVar("R", bound=rows.Row)


@dataclass
class Tables:
    """One person's rows, and `notes` on what was left out of them."""

    content: dict[str, list[dict[str, object]]]
    today: date
    notes: list[Rejection | Hint] = field(default_factory=list)

    @property
    def last_written(self) -> str:
        every = (row for table in self.content.values() for row in table)
        return max((str(row.get("ingested_at") or "")[:32] for row in every), default="")

    def of(self, model: type[R]) -> Iterator[R]:
        """In the order written. A bad row costs that row."""
        for row in self.content.get(model.table, ()):
            try:
                yield model.model_validate(row, context=self.today)
            except ValidationError as error:
                fault = error.errors()[0]
                name = ".".join(map(str, fault["loc"]))
                reason = fault["msg"].removeprefix("Value error, ")
                where = f"{model.table} row {row['row_number']}"
                self.notes.append(Rejection(where, name, str(fault["input"])[:80], reason))


def is_part(member: Member) -> bool:
    """The database, or the log beside it that holds its newest rows."""
    if member.head.startswith(_WAL_MARKS):
        return member.file_name.endswith(f"state.db{_WAL}")
    ours = member.file_name == "state.db" or _SIGNATURE_TABLE.encode() in member.head
    return ours and member.head.startswith(b"SQLite format 3\0")


def with_logs(parts: Sequence[Member]) -> list[tuple[Member, Member | None]]:
    logs = {part.name: part for part in parts if part.head.startswith(_WAL_MARKS)}
    pairs = [(part, logs.get(part.name + _WAL)) for part in parts if part.name not in logs]
    return pairs or [(log, None) for log in logs.values()]


def load(database: Member, log: Member | None, today: date) -> Tables:
    if database.head.startswith(_WAL_MARKS):
        raise InputError("It is only a database's log. Import the state.db beside it.")
    beside = Path(f"{database.path.resolve()}{_WAL}") if database.path else None
    log = Member.of(beside) if beside and beside.is_file() else log
    with tempfile.TemporaryDirectory() as folder:
        copy = Path(folder) / "state.db"
        _copy(database, copy)
        if log:
            _copy(log, Path(f"{copy}{_WAL}"))
        try:
            content = _read(copy)
        except (sqlite3.Error, UnicodeDecodeError) as error:
            raise InputError(
                f"The database is damaged ({error}). Stop health-agent-infra, and copy it again."
            ) from None
    if _SIGNATURE_TABLE not in content:
        raise InputError(
            "It has none of health-agent-infra's tables. If it is a copy, copy state.db-wal too."
        )
    return _of_one_person(content, today)


def _copy(member: Member, target: Path) -> None:
    if member.size > MAX_BYTES:
        raise InputError(f"It is over {MAX_BYTES >> 30} GB, the limit. Is it the right file?")
    with member.open() as source, target.open("wb") as file:
        shutil.copyfileobj(source, file)


def _read(path: Path) -> dict[str, list[dict[str, object]]]:
    with closing(sqlite3.connect(path)) as db:
        db.row_factory = sqlite3.Row
        db.text_factory = lambda text: text.decode(errors="replace")
        # Only stored tables: a view could run without end.
        stored = db.execute("SELECT name FROM sqlite_master WHERE type = 'table' AND rootpage > 0")
        return {
            name: list(
                map(dict, db.execute(f"SELECT rowid AS row_number, * FROM {name} ORDER BY 1"))
            )
            for name in rows.TABLES & {row["name"] for row in stored.fetchall()}
        }


def _of_one_person(content: dict[str, list[dict[str, object]]], today: date) -> Tables:
    users = Counter(
        row["user_id"] for table in content.values() for row in table if row.get("user_id")
    )
    if len(users) < 2:
        return Tables(content, today)
    person, *others = (user for user, _ in users.most_common())
    kept = {
        name: [row for row in table if row.get("user_id") not in others]
        for name, table in content.items()
    }
    left_out = ", ".join(map(str, others))
    hint = f"A home is one person: {person} has the most rows and was read, and not {left_out}."
    return Tables(kept, today, [Hint(hint)])
