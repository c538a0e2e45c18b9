"""The journal: one JSON line for all that was said or issued. Callers hold the home's lock."""

import codecs
import json
import logging
import os
import re
import zlib
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field
from datetime import date
from pathlib import Path
from typing import Any

from health_assets.base import clock
from health_assets.base.files import private, sync, sync_folder
from health_assets.base.home import Home
from health_assets.store import damaged
from sources.errors import InputError

FORMAT_VERSION = 1
DEFAULT_ACTOR = "hai_cli_direct"
# A line ends with the CRC-32 of all before it. One written by hand need not have it.
_CHECKSUM = re.compile(rb', "crc": "([0-9a-f]{8})"}')
_CHECKSUM_BYTES = len(b', "crc": "00000000"}')
_START = re.compile(rb'{"v": \d+, "id": ')
_WATCHER: ContextVar["list[Entry]"] = ContextVar("appended")
log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Entry:
    """One act is one entry, so that a crash cannot keep half of it."""

    id: str
    kind: str
    date: date
    data: dict[str, Any]
    supersedes: str | None = None
    actor: str = DEFAULT_ACTOR
    recorded_at: str = field(
        default_factory=lambda: clock.trusted_now().isoformat(timespec="seconds")
    )


@dataclass(frozen=True)
class Line:
    """`entry` is None where the line is damaged."""

    number: int
    content: bytes
    entry: Entry | None

    @property
    def damaged(self) -> bool:
        return self.entry is None and bool(self.content.strip())


def new_id(kind: str, day: date) -> str:
    return f"{kind}_{day}_{os.urandom(5).hex()}"


def append(home: Home, entries: Sequence[Entry]) -> None:
    """Return only when the entries are on disk. If they cannot be, leave no part of them."""
    content = memoryview(b"".join(encode(entry) for entry in entries))
    with open(home.journal_path, "ab", buffering=0, opener=private) as file:
        size = file.seek(0, os.SEEK_END)
        try:
            while content:
                content = content[file.write(content) :]
            sync(file.fileno())
        except OSError as error:
            file.truncate(size)
            error.filename = str(home.journal_path)
            raise
    if size == 0:
        sync_folder(home.journal_dir)
    _WATCHER.get([]).extend(entries)


@contextmanager
def watched() -> Iterator[list[Entry]]:
    """Gives the entries appended within the block. A block inside it keeps its own to itself."""
    appended: list[Entry] = []
    token = _WATCHER.set(appended)
    try:
        yield appended
    finally:
        _WATCHER.reset(token)


def read(home: Home, offset: int = 0, lines_before: int = 0) -> Iterator[Line]:
    if not home.journal_path.exists():
        return
    with home.journal_path.open("rb") as file:
        file.seek(offset)
        for number, content in enumerate(file, lines_before + 1):
            yield Line(number, content, decode(content))


def entries_in(path: Path) -> Iterator[Entry]:
    """Of a copy of the journal."""
    with path.open("rb") as file:
        for content in file:
            yield from [entry] if (entry := decode(content)) else salvage(content)


def conflicted_copies(home: Home) -> list[Path]:
    """Sync tools add a mark to the name of the file, or of its folder, and each has its own."""
    path = home.journal_path
    found = [*path.parent.glob(f"{path.stem}*{path.suffix}*")]
    found += home.root.glob(f"{path.stem}?*/{path.name}") if path.parent.parent == home.root else ()
    return sorted(each for each in found if each != path and each.is_file())


def mend_tail(home: Home, offset: int, torn: Line) -> None:
    """End the file at a line break. `torn` is its last line, which starts at `offset`."""
    with home.journal_path.open("r+b") as file:
        if torn.entry:
            file.seek(0, os.SEEK_END)
            file.write(b"\n")
        else:
            kept = set_aside(home, torn)
            file.truncate(offset)
            log.warning("The journal's last line was cut off. Its bytes are kept in %s.", kept)
        file.flush()
        sync(file.fileno())


def set_aside(home: Home, line: Line) -> Path:
    return damaged.keep(home, f"journal-line-{line.number}", ".txt", line.content)


def encode(entry: Entry) -> bytes:
    fields = {"v": FORMAT_VERSION, **vars(entry), "date": entry.date.isoformat()}
    try:
        body = json.dumps(fields, ensure_ascii=False, allow_nan=False).encode()[:-1]
    except UnicodeEncodeError:
        raise InputError("Some of the text is not valid Unicode. Type it again.") from None
    except ValueError:
        raise InputError("A number is NaN or infinite. Give a finite one.") from None
    return b'%s, "crc": "%08x"}\n' % (body, zlib.crc32(body))


def decode(content: bytes) -> Entry | None:
    content = content.removeprefix(codecs.BOM_UTF8).strip()
    checksum = _CHECKSUM.fullmatch(content[-_CHECKSUM_BYTES:])
    if checksum and int(checksum[1], 16) != zlib.crc32(content[:-_CHECKSUM_BYTES]):
        return None
    try:
        fields = json.loads(content, parse_constant=int)  # int() refuses NaN and Infinity
        fields.pop("crc", None)
        version = fields.pop("v")
        if version > FORMAT_VERSION:
            raise InputError("A newer release wrote this journal. Upgrade health-assets.")
        entry = Entry(**fields | {"date": date.fromisoformat(fields["date"])})
    except (ValueError, TypeError, KeyError, AttributeError, RecursionError):
        return None
    texts = (entry.id, entry.kind, entry.actor, entry.recorded_at, entry.supersedes or "")
    sound = isinstance(entry.data, dict) and all(isinstance(text, str) for text in texts)
    return entry if sound and (entry.kind != "plan" or _is_plan(entry.data)) else None


def salvage(content: bytes) -> Iterator[Entry]:
    """The whole entries in a damaged line, where the damage took the line breaks around them."""
    begin = 0
    for end in (found.end() for found in _CHECKSUM.finditer(content)):
        for start in _START.finditer(content, begin, end):
            if entry := decode(content[start.start() : end]):
                yield entry
                break
        begin = end


def _is_plan(data: dict[str, Any]) -> bool:
    items, needed = data.get("recommendations", []), ("recommendation_id", "domain", "action")
    return isinstance(items, list) and all(
        isinstance(item, dict) and all(item.get(key) for key in needed) for item in items
    )
