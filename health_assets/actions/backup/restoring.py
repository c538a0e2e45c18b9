"""`hai restore`: verify the whole archive, then swap it in."""

import logging
from dataclasses import dataclass
from pathlib import Path

from health_assets.actions.backup import archive
from health_assets.base.files import write_atomically
from health_assets.base.home import Home
from health_assets.pipeline.refresh import refresh
from health_assets.settings import edit, withheld
from health_assets.settings.load import Table, deep_merge, read_table, settings_or_defaults
from health_assets.settings.sharing import ShareSettings
from health_assets.sharing import inbox
from health_assets.store import journal, rescue, swap
from health_assets.store.database import locked, open_store
from sources.errors import InputError

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Restored:
    home: Path
    created_at: str
    entries: int
    files: list[str]
    old_home: Path | None
    shared: list[str]
    kept_off: list[str]


def restore(home: Home, path: Path, *, force: bool = False) -> Restored:
    manifest = archive.verify(path := path.expanduser())
    with locked(home):
        if (home.exists() or home.settings_path.exists()) and not force:
            raise InputError(
                f"{home.root} is in use. Give --force to replace what it holds, which is then kept "
                f"in {home.root / 'replaced'}; or set HAI_HOME to a new folder.",
                invariant="home_empty",
            )
        try:
            new = swap.prepare(home)
            archive.unpack(path, manifest, new.root)
            # Decoding refuses a journal from a newer release.
            entries = sum(bool(line.entry) for line in journal.read(new))
            kept_off = _narrow_sharing(home, new)
            old_home = swap.commit(home)
        finally:
            swap.abandon(home)
        try:
            with open_store(home):
                pass  # closing it frees what the journal's projection took
            with open_store(home) as store:
                refresh(store)
        except (InputError, OSError) as error:
            log.warning("The files are restored, but the database is not built yet. %s", error)
        if rescue.copies(home):
            log.warning("Its journal lacks entries that it kept apart. Run `%s`.", rescue.MEND)
        if journal.conflicted_copies(home):
            log.warning("Its journal has a conflicted copy. `%s` merges it.", rescue.MEND)
        inbox.withdraw(home)
        shared = sorted(_policy(home).shared())
    files = list(manifest.files)
    return Restored(home.root, manifest.created_at, entries, files, old_home, shared, kept_off)


def _narrow_sharing(home: Home, new: Home) -> list[str]:
    """Share only what both the backup and the home in use do. Returns what that leaves out."""
    if not (home.exists() or home.settings_path.exists() or withheld.categories(home)):
        return []
    now, then = _policy(home), _policy(new)
    off, raw = sorted(then.shared() - now.shared()), sorted(set(then.raw) - set(now.raw))
    moves = then.inbox not in (None, now.inbox)
    share = {
        **({"categories": dict.fromkeys(off, False)} if off else {}),
        **({"raw": [name for name in then.raw if name in now.raw]} if raw else {}),
        **({"inbox": now.inbox} if moves else {}),
    }
    changes: Table = {"share": share} if share else {}
    if settings_or_defaults(home).ui.require_token > settings_or_defaults(new).ui.require_token:
        changes["ui"] = {"require_token": True}
    if changes:
        try:
            text = edit.laid_over(new, changes)
        except (InputError, ValueError, AttributeError):
            # Mending such a file would share again, so it is put aside.
            new.settings_path.replace(new.root / f"{archive.SETTINGS}.bak")
            log.warning("The backup's settings are faulty, and are in %s.bak.", archive.SETTINGS)
            text = edit.laid_over(new, changes)
        write_atomically(new.settings_path, text.encode())
    withheld.note(new, _policy(new))
    return [*off, *(f"share.raw {name}" for name in raw), *["share.inbox"] * moves]


def _policy(home: Home) -> ShareSettings:
    """The sharing table alone, so that a mistake elsewhere in the file does not hide it."""
    off = withheld.as_table(withheld.categories(home))
    try:
        return ShareSettings.model_validate(
            deep_merge(off, read_table(home.settings_path)).get("share", {})
        )
    except (InputError, ValueError, TypeError):
        return ShareSettings.model_validate(off.get("share", {}))
