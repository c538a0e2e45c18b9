"""The drop folder: what is new in it, importing that, and saying what could not be imported."""

import hashlib
import os
import re
import stat
from dataclasses import dataclass, field
from pathlib import Path
from time import sleep, time

from health_assets.base import clock
from health_assets.base.home import Home
from health_assets.ingest.files import drop_memory, drop_upgrade
from health_assets.ingest.files.drop_memory import FORGOTTEN, READ, REFUSED, UNOPENED, Tried
from health_assets.ingest.files.paths import files_under, import_paths
from health_assets.ingest.report import FileReport, ImportReport
from health_assets.store import activity
from health_assets.store.database import locked
from sources.settings import SourceSettings

# A file that has changed within this time may still be being written.
QUIET_S = 3.0
_UNFINISHED = (".part", ".partial", ".crdownload", ".download", ".tmp", ".filepart")
_FAULTS_NAMED = 3
# Garmin puts the account's e-mail address in file names.
_ADDRESS = re.compile(r"[^\s/]+@[^\s/_]+")


@dataclass
class _Listing:
    """The files to be read, those that failed when last tried, and what cannot be looked at."""

    new: dict[Path, os.stat_result] = field(default_factory=dict)
    failed: dict[Path, Tried] = field(default_factory=dict)
    blocked: dict[Path, str] = field(default_factory=dict)


def drop_folder(home: Home, settings: SourceSettings) -> Path | None:
    """A relative path is taken from the home, so that every process means the same folder."""
    named = settings.pull.drop_folder
    return home.root / os.path.expanduser(named) if named else None  # noqa: PTH111 (never raises)


def pending_drops(home: Home, settings: SourceSettings) -> list[Path]:
    """The files that are new or changed, and are no longer being written. Reads none of them."""
    found = _list(home, settings)
    ready = (path for path, status in found.new.items() if not _wait_s(status))
    return [path for path in ready if path not in found.failed or found.failed[path].is_unopened]


def drop_faults(home: Home, settings: SourceSettings) -> list[str]:
    """A sentence for each folder that cannot be listed, and each file there that gave nothing."""
    return _sentences(_list(home, settings), since="")


def import_drop_folder(home: Home, settings: SourceSettings) -> ImportReport:
    """Import what is new, and note what fails for today's plan to say.

    A file that could not be opened, or whose values were all rejected, is tried each time. Any
    other is tried once, until it or `pull.drop_folder_units` changes.
    """
    drop_upgrade.upgrade(home)
    found = _list(home, settings)
    # A file dropped a moment ago is worth a short wait. One still growing is left for next time.
    if wait_s := max(map(_wait_s, found.new.values()), default=0):
        sleep(wait_s)
        found = _list(home, settings)
    ready = {path: status for path, status in found.new.items() if not _wait_s(status)}
    report = _import(home, settings, ready) if ready else ImportReport()
    report.files += [FileReport(str(path), error=why) for path, why in found.blocked.items()]
    today = clock.today(home)
    faults = _sentences(_list(home, settings) if ready else found, since=today.isoformat())
    if faults != activity.drop_faults(home, today):
        activity.record(home, "drops", day=today, faults=faults)
    return report


def _import(
    home: Home, settings: SourceSettings, ready: dict[Path, os.stat_result]
) -> ImportReport:
    folder, units = drop_folder(home, settings), settings.pull.drop_folder_units
    # A sync tool or a new machine gives the same file another path and time.
    forgotten = {it.digest: it for it in drop_memory.load(home).values() if it.state == FORGOTTEN}
    tried = {path: _opened(path) for path in ready}
    wanted = [p for p, it in tried.items() if not it.fault and it.digest not in forgotten]
    report = import_paths(
        home,
        [path for path in wanted if path.parent == folder],
        units=units,
        quiet=[path for path in wanted if path.parent != folder],
    )
    for file in report.files:
        if "--units" in (file.error or ""):
            file.error = f"{file.error} For the drop folder, set pull.drop_folder_units."
    errors = {f"{file.file}/": file.error for file in report.files if file.error}
    with locked(home):
        for path, it in tried.items():
            it.day = clock.today(home).isoformat()
            fed = sorted(f"{feed.source}/{feed.name}" for feed in report.feeds[path])
            it.feeds = [feed for feed in fed if _is_held(home, feed)]
            if error := next((e for name, e in errors.items() if name.startswith(f"{path}/")), ""):
                it.state, it.fault = f"failed with units {units}", _ADDRESS.sub("…", error)
            elif (one := report.refused.get(path)) and path not in report.usable:
                cause = f"{one.where.rpartition('/')[2]}: {one.field} {one.reason}"
                it.state, it.fault = REFUSED, f"All of its values were rejected ({cause})."
            if it.state in (REFUSED, UNOPENED):
                report.files.append(FileReport(str(path), error=it.fault))
        noted = {_mark(p, ready[p]): forgotten.get(it.digest, it) for p, it in tried.items()}
        drop_memory.save(home, drop_memory.load(home) | noted)
    return report


def _opened(path: Path) -> Tried:
    try:
        with path.open("rb") as file:
            return Tried(READ, digest=hashlib.file_digest(file, "sha256").hexdigest())
    except OSError as error:
        return Tried(UNOPENED, digest=drop_memory.NO_DIGEST, fault=_unopened(error))


def _unopened(error: OSError) -> str:
    return (
        f"It could not be opened ({error.strerror}), and will be tried again. Check its "
        "permissions, and that a synced folder is kept downloaded."
    )


def _list(home: Home, settings: SourceSettings) -> _Listing:
    folder, found = drop_folder(home, settings), _Listing()
    if folder is None:
        return found

    def unlisted(name: str, error: OSError) -> None:
        found.blocked[Path(name)] = (
            "The drop folder does not exist. Create it, or change pull.drop_folder."
            if isinstance(error, FileNotFoundError | NotADirectoryError)
            else f"This folder cannot be listed ({error.strerror}). Check its permissions."
        )

    memory, done = drop_memory.load(home), f"failed with units {settings.pull.drop_folder_units}"
    fed = {feed for it in memory.values() for feed in it.feeds}
    lost = {feed for feed in fed if not _is_held(home, feed)}
    for path in files_under(folder, unlisted):
        if any(part.lower().endswith(_UNFINISHED) for part in path.relative_to(folder).parts):
            continue
        try:
            status = path.stat()
        except OSError as error:
            found.blocked[path] = _unopened(error)
            continue
        it = memory.get(_mark(path, status))
        # A browser holds a download's place with an empty file.
        if not (stat.S_ISREG(status.st_mode) and status.st_size) or (it and it.state == FORGOTTEN):
            continue
        if not it or it.state not in (READ, done) or it.is_unopened or lost.intersection(it.feeds):
            found.new[path] = status
        if it and it.fault and it.state in (REFUSED, UNOPENED, done):
            found.failed[path] = it
    return found


def _sentences(found: _Listing, since: str) -> list[str]:
    """Of the files, those last tried on the day `since` or later."""
    faults = found.blocked | {
        path: it.fault for path, it in found.failed.items() if it.day >= since
    }
    said = [
        f"Could not import {_ADDRESS.sub('…', '/'.join(path.parts[-2:]))}: {why}"
        for path, why in faults.items()
    ]
    if (more := len(said) - _FAULTS_NAMED) > 1:
        return [
            *said[:_FAULTS_NAMED],
            f"Nor {more} more in the drop folder. `hai import FOLDER` says why.",
        ]
    return said


def _wait_s(status: os.stat_result) -> float:
    age_s = time() - status.st_mtime
    return min(QUIET_S - age_s, QUIET_S) if abs(age_s) < QUIET_S else 0


def _mark(path: Path, status: os.stat_result) -> str:
    """Hashed, so that no file's name is kept."""
    return hashlib.sha256(
        repr((str(path), status.st_size, status.st_mtime_ns)).encode()
    ).hexdigest()


def _is_held(home: Home, feed: str) -> bool:
    return (home.raw_dir / f"{feed}.parquet").exists()
