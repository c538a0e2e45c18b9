"""`hai restore`: verify the whole archive, then swap it in."""

import logging
from dataclasses import dataclass
from pathlib import Path

from health_assets.backup import archive
from health_assets.files import write_atomically
from health_assets.home import Home
from health_assets.pipeline.refresh import fresh_store
from health_assets.store import journal, rescue, swap
from health_assets.store.database import locked
from sources.errors import InputError

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Restored:
    home: Path
    created_at: str
    entries: int
    files: list[str]
    old_home: Path | None


def restore(home: Home, path: Path, *, force: bool = False) -> Restored:
    manifest, files = archive.unpack(path.expanduser())
    # Decoding refuses a journal from a newer release.
    entries = sum(
        bool(journal.decode(line)) for line in files.get(archive.JOURNAL, b"").split(b"\n")
    )
    with locked(home):
        if (home.exists() or home.settings_path.exists()) and not force:
            raise InputError(
                f"{home.root} is in use. Give --force to replace what it holds, which is then kept "
                f"in {home.root / 'replaced'}; or set HAI_HOME to a new folder.",
                invariant="home_empty",
            )
        try:
            new = swap.prepare(home)
            for name, content in files.items():
                (new.root / name).parent.mkdir(mode=0o700, parents=True, exist_ok=True)
                write_atomically(new.root / name, content)
            old_home = swap.commit(home)
        finally:
            swap.abandon(home)
        try:
            with fresh_store(home):
                pass
        except (InputError, OSError) as error:
            log.warning("The files are restored, but the database is not built yet. %s", error)
        if rescue.copies(home):
            log.warning("Its journal lacks entries that it kept apart. Run `%s`.", rescue.MEND)
    return Restored(home.root, manifest.created_at, entries, list(files), old_home)
