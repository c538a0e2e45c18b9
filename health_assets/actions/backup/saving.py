"""`hai backup`: the files are packed under the lock, so that they are of one moment."""

import logging
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import duckdb

from health_assets.actions.backup import archive
from health_assets.actions.doctor import storage
from health_assets.base.files import replacing
from health_assets.base.home import Home
from health_assets.store import rescue
from health_assets.store.database import connect_read_only, finish_restore, locked_to_read
from health_assets.store.journal import encode
from sources.errors import InputError

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Saved:
    path: Path
    size_bytes: int
    entries: int
    files: list[str]


def back_up(home: Home, path: Path, *, force: bool = False) -> Saved:
    path = path.expanduser().absolute()
    _check_target(home, path, force)
    finish_restore(home)
    with locked_to_read(home):
        files = {name: archive.chunks_of(held) for name, held in archive.paths(home).items()}
        journal = storage.journal_check(home)
        faults = [check for check in (journal, storage.raw_check(home)) if check.status != "ok"]
        if journal.facts.get("lost_entries"):
            files[archive.RESCUED] = _held_lines(home)
        if all(name.startswith("logs/") for name in files):
            raise InputError(f"{home.root} holds nothing to back up. Check HAI_HOME.")
        with replacing(path) as file:
            archive.pack(file, files)
    for fault in faults:
        log.warning("The backup takes the home as it is. %s %s", fault.reason, fault.hint)
    archive.verify(path)
    entries = journal.facts.get("entries")
    return Saved(path, path.stat().st_size, entries if isinstance(entries, int) else 0, list(files))


def _held_lines(home: Home) -> Iterator[bytes]:
    """As far as the database can be read."""
    with suppress(InputError, duckdb.Error, ValueError), connect_read_only(home) as db:
        yield from map(encode, rescue.held_entries(db))


def _check_target(home: Home, path: Path, force: bool) -> None:
    own = (home.db_path, home.journal_path, home.settings_path, *archive.paths(home).values())
    if path.resolve() in {each.resolve() for each in own}:
        raise InputError(f"{path} is part of the home. Name another file.")
    if not path.parent.is_dir():
        raise InputError(f"There is no folder {path.parent}. Create it, or name another.")
    if path.exists() and not path.is_file():
        raise InputError(f"{path} is not a file. Name one, such as {path / 'health.zip'}.")
    if path.exists() and not force:
        raise InputError(f"{path} exists already. Name another file, or give --force.")
