"""The drop folder: what is new in it, and importing that."""

import hashlib
import json
import os
import stat
from contextlib import suppress
from pathlib import Path
from time import sleep, time

from health_assets.files import write_atomically
from health_assets.home import Home
from health_assets.importing.paths import files_under, import_paths
from health_assets.importing.report import FileReport, ImportReport
from sources.settings import SourceSettings

# A file that has changed within this time may still be being written.
QUIET_S = 3.0
_UNFINISHED = (".part", ".partial", ".crdownload", ".download", ".tmp", ".filepart")


def drop_folder(home: Home, settings: SourceSettings) -> Path | None:
    """A relative path is taken from the home, so that every process means the same folder."""
    named = settings.pull.drop_folder
    return home.root / os.path.expanduser(named) if named else None  # noqa: PTH111 (never raises)


def pending_drops(home: Home, settings: SourceSettings) -> list[Path]:
    """The files that are new or changed, and are no longer being written. Reads none of them."""
    return [path for path, status in _new_files(home, settings).items() if not _wait_s(status)]


def import_drop_folder(home: Home, settings: SourceSettings) -> ImportReport:
    """Import what is new. A file is tried once, until it or `pull.drop_folder_units` changes."""
    folder = drop_folder(home, settings)
    if folder and not folder.is_dir():
        advice = "The drop folder does not exist. Create it, or change pull.drop_folder."
        return ImportReport([FileReport(str(folder), error=advice)])
    new = _new_files(home, settings)
    # A file dropped a moment ago is worth a short wait. One still growing is left for next time.
    if wait_s := max(map(_wait_s, new.values()), default=0):
        sleep(wait_s)
        new = _new_files(home, settings)
    ready = {path: status for path, status in new.items() if not _wait_s(status)}
    if not ready:
        return ImportReport()
    units = settings.pull.drop_folder_units
    report = import_paths(
        home,
        [path for path in ready if path.parent == folder],
        units=units,
        quiet=[path for path in ready if path.parent != folder],
    )
    failed = [file for file in report.files if file.error]
    for file in failed:
        if "--units" in (file.error or ""):
            file.error = f"{file.error} For the drop folder, set pull.drop_folder_units."
    tried = _tried(home)
    for path, status in ready.items():
        has_failed = any(f"{file.file}/".startswith(f"{path}/") for file in failed)
        tried[_mark(path, status)] = f"failed with units {units}" if has_failed else "read"
    home.create()
    write_atomically(_tried_path(home), json.dumps(tried).encode())
    return report


def _new_files(home: Home, settings: SourceSettings) -> dict[Path, os.stat_result]:
    folder = drop_folder(home, settings)
    if folder is None:
        return {}
    tried, settled = _tried(home), ("read", f"failed with units {settings.pull.drop_folder_units}")
    found = {}
    for path in files_under(folder):
        if any(part.lower().endswith(_UNFINISHED) for part in path.relative_to(folder).parts):
            continue
        with suppress(OSError):
            status = path.stat()
            # A browser holds a download's place with an empty file.
            has_content = stat.S_ISREG(status.st_mode) and status.st_size
            if has_content and tried.get(_mark(path, status)) not in settled:
                found[path] = status
    return found


def _wait_s(status: os.stat_result) -> float:
    age_s = time() - status.st_mtime
    return min(QUIET_S - age_s, QUIET_S) if abs(age_s) < QUIET_S else 0


def _mark(path: Path, status: os.stat_result) -> str:
    """Hashed, since Garmin puts the account's e-mail address in file names."""
    return hashlib.sha256(
        repr((str(path), status.st_size, status.st_mtime_ns)).encode()
    ).hexdigest()


def _tried_path(home: Home) -> Path:
    return home.root / "drops.json"


def _tried(home: Home) -> dict[str, str]:
    """Losing this costs only a second import, which changes nothing."""
    try:
        return dict(json.loads(_tried_path(home).read_bytes()))
    except (OSError, ValueError, TypeError):
        return {}
