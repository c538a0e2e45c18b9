"""The archive: a zip of a home's files, with a manifest of their sizes and checksums."""

import hashlib
import io
import re
import zipfile
import zlib
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Literal

from pydantic import BaseModel, NonNegativeInt, ValidationError

from health_assets import __version__, clock
from health_assets.home import JOURNAL_NAME, Home
from health_assets.store import rescue
from sources.errors import InputError

FORMAT_VERSION = 1
MANIFEST = "manifest.json"
JOURNAL = f"journal/{JOURNAL_NAME}"
# The database's copy of the journal, taken only if the journal lacks some of it.
RESCUED = f"damaged/{rescue.COPY}-from-backup.jsonl"
SETTINGS = "thresholds.toml"
MAX_BYTES = 2 * 1024**3
MAX_FILES = 2000
_MAX_MANIFEST_BYTES = 1024**2

# All that a backup may hold. Nothing else is packed, credentials least of all, or unpacked.
_WORD = r"[a-z0-9][a-z0-9_-]{0,63}"
_HELD = re.compile(
    rf"{re.escape(JOURNAL)}|{re.escape(SETTINGS)}|raw/{_WORD}/{_WORD}\.parquet|logs/{_WORD}\.jsonl"
    rf"|damaged/{rescue.COPY}-{_WORD}\.jsonl"
)
_UNREADABLE = (
    *(zipfile.BadZipFile, zlib.error, EOFError),
    *(KeyError, ValueError, RuntimeError, OverflowError, OSError),
)


class Listed(BaseModel):
    size_bytes: NonNegativeInt
    sha256: str


class Manifest(BaseModel):
    format: Literal["health-assets backup"]
    format_version: int
    written_by: str
    created_at: str
    files: dict[str, Listed]


def paths(home: Home) -> dict[str, Path]:
    """What a backup of `home` takes, by its name in the archive."""
    found = [*home.raw_dir.glob("*/*"), *home.root.glob("logs/*"), *rescue.copies(home)]
    named = {JOURNAL: home.journal_path, SETTINGS: home.settings_path}
    named |= {path.relative_to(home.root).as_posix(): path for path in sorted(found)}
    return {name: path for name, path in named.items() if _HELD.fullmatch(name) and path.is_file()}


def pack(files: Mapping[str, bytes]) -> bytes:
    manifest = Manifest(
        format="health-assets backup",
        format_version=FORMAT_VERSION,
        written_by=__version__,
        created_at=clock.now().isoformat(timespec="seconds"),
        files={name: _listed(content) for name, content in files.items()},
    )
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr(MANIFEST, manifest.model_dump_json(indent=2))
        for name, content in files.items():
            archive.writestr(name, content)
    return packed.getvalue()


def unpack(path: Path) -> tuple[Manifest, dict[str, bytes]]:
    """Every file, checked against the manifest. Nothing is written."""
    if not path.is_file():
        raise InputError(f"{path} is not a file. Give the one that `hai backup` wrote.")
    with path.open("rb") as file, _refusing(path), zipfile.ZipFile(file) as archive:
        manifest = _manifest(archive, path)
        files = {name: _read(archive, name, at.size_bytes) for name, at in manifest.files.items()}
    for name, content in files.items():
        if _listed(content) != manifest.files[name]:
            raise _refusal(path, f"{name} does not match its checksum")
    return manifest, files


def _manifest(archive: zipfile.ZipFile, path: Path) -> Manifest:
    try:
        manifest = Manifest.model_validate_json(_read(archive, MANIFEST, _MAX_MANIFEST_BYTES))
    except (KeyError, ValidationError):
        raise _refusal(path, "it has no manifest of ours") from None
    if manifest.format_version > FORMAT_VERSION:
        raise InputError(f"A newer release wrote {path}. Upgrade health-assets, then restore it.")
    # Unzipping and zipping again adds an entry for each folder.
    names = [name for name in archive.namelist() if not name.endswith("/")]
    if sorted(names) != sorted([MANIFEST, *manifest.files]):
        raise _refusal(path, "its files are not those that its manifest lists")
    if not manifest.files:
        raise _refusal(path, "it is empty")
    if foreign := [name for name in manifest.files if not _HELD.fullmatch(name)]:
        raise _refusal(path, f"{foreign[0][:80]!r} is no part of a home")
    if len(names) > MAX_FILES or sum(at.size_bytes for at in manifest.files.values()) > MAX_BYTES:
        raise _refusal(path, f"it holds over {MAX_BYTES >> 30} GB or {MAX_FILES} files")
    return manifest


def _read(archive: zipfile.ZipFile, name: str, limit_bytes: int) -> bytes:
    # Only these two methods stop inflating at the size asked for.
    if archive.getinfo(name).compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise zipfile.BadZipFile
    with archive.open(name) as member:
        return member.read(limit_bytes + 1)


def _listed(content: bytes) -> Listed:
    return Listed(size_bytes=len(content), sha256=hashlib.sha256(content).hexdigest())


@contextmanager
def _refusing(path: Path) -> Iterator[None]:
    try:
        yield
    except _UNREADABLE:
        raise _refusal(path, "it is damaged, cut short, or not a backup") from None


def _refusal(path: Path, cause: str) -> InputError:
    return InputError(
        f"Cannot restore {path}: {cause}. Nothing was changed; try another backup.",
        invariant="backup_verified",
    )
