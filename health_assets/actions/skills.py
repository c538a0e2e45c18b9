"""Installing the packaged agent skills, without losing anything that someone else wrote."""

import hashlib
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

from health_assets.base.bundled import DATA
from health_assets.base.files import write_atomically
from sources.errors import InputError

Status = Literal["installed", "outdated", "missing"]

_FILE = "SKILL.md"
# The hash of what we wrote, which tells an earlier version of ours from the user's edit.
_RECEIPT = ".hai-sha256"


@dataclass(frozen=True)
class Installation:
    dest: Path
    copied: list[Path] = field(default_factory=list)
    unchanged: list[Path] = field(default_factory=list)
    kept: list[Path] = field(default_factory=list)  # edited, or never ours
    backups: list[Path] = field(default_factory=list)

    def as_json(self) -> dict[str, object]:
        lists = {name: getattr(self, name) for name in ("copied", "unchanged", "kept", "backups")}
        lists["already_present"] = self.unchanged + self.kept
        return {"dest": str(self.dest)} | {n: list(map(str, paths)) for n, paths in lists.items()}


def default_dest() -> Path:
    return Path.home() / ".claude" / "skills"


def packaged() -> dict[str, bytes]:
    paths = sorted((DATA / "skills").glob(f"*/{_FILE}"))
    return {path.parent.name: path.read_bytes() for path in paths}


def status(dest: Path) -> dict[str, Status]:
    """A skill that the user edited counts as installed until we ship a newer one."""
    return {name: _status(dest.expanduser() / name, ours) for name, ours in packaged().items()}


def install(dest: Path, force: bool = False) -> Installation:
    """Add what is missing and update what is ours. `force` replaces the rest, keeping a copy."""
    done = Installation(dest.expanduser().absolute())
    for name, ours in packaged().items():
        try:
            _install(done.dest / name, ours, force, done)
        except OSError as error:
            raise InputError(
                f"Cannot install the skills in {done.dest}: {error.strerror} "
                f"({error.filename or name}). Choose another folder with `hai setup-skills --dest`."
            ) from None
    return done


def _install(folder: Path, ours: bytes, force: bool, done: Installation) -> None:
    found = _read(folder / _FILE)
    if found is not None and found != ours and _read(folder / _RECEIPT) != _digest(found):
        if not force:
            done.kept.append(folder)
            return
        backup = folder / f"{_FILE}.{_digest(found)[:8].decode()}.bak"
        write_atomically(backup, found)
        done.backups.append(backup)
    if found != ours:
        folder.mkdir(parents=True, exist_ok=True)
        write_atomically(folder / _FILE, ours)
    if _read(folder / _RECEIPT) != _digest(ours):
        write_atomically(folder / _RECEIPT, _digest(ours))
    (done.unchanged if found == ours else done.copied).append(folder)


def _status(folder: Path, ours: bytes) -> Status:
    try:
        found, receipt = _read(folder / _FILE), _read(folder / _RECEIPT)
    except OSError:
        return "missing"  # what we cannot read, no agent can
    if found is None:
        return "missing"
    return "installed" if found == ours or receipt == _digest(ours) else "outdated"


def _read(path: Path) -> bytes | None:
    return path.read_bytes() if path.is_file() else None


def _digest(content: bytes) -> bytes:
    return hashlib.sha256(content).hexdigest().encode()
