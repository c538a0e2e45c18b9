"""The way in: the paths that a person names."""

import os
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

from health_assets.base import clock
from health_assets.base.home import Home
from health_assets.ingest.report import ImportReport
from health_assets.store import journal
from sources.files.archives import is_litter
from sources.files.reader import AskUnits, Context, DateOrder, Progress
from sources.units import Units


def import_paths(
    home: Home,
    paths: Iterable[Path],
    *,
    units: Units | None = None,
    date_order: DateOrder | None = None,
    ask_units: AskUnits | None = None,
    progress: Progress | None = None,
    quiet: Iterable[Path] | None = None,
) -> ImportReport:
    """Store what the files, folders and zips hold. One that cannot be read is reported, not raised.

    The drop folder gives `quiet`: files that, like a folder's, are only counted if of another kind.
    """
    from health_assets.ingest.files.importer import Importer
    from health_assets.settings.load import load_settings

    fields = load_settings(home).evidence_fields()
    context = Context(clock.zone(home), clock.today(home), fields, units, date_order)
    importer = Importer(home, context, ask_units, progress, dropped=quiet is not None)
    # A calendar that is stored on the way does not mean that the whole command has succeeded.
    with journal.watched():
        for path in dict.fromkeys(map(Path, paths)):
            if os.path.isdir(path):  # noqa: PTH112 (Path.is_dir raises where access is denied)
                importer.add_folder(path, files_under(path, on_error=importer.fail))
            else:
                importer.add_file(path, named=True)
        for path in quiet or ():
            importer.add_file(path, named=False)
        return importer.finish()


def files_under(
    folder: Path, on_error: Callable[[str, OSError], None] = lambda *_: None
) -> Iterator[Path]:
    """In order of name, without hidden files. Links to folders are not followed: they can loop."""
    for root, folders, names in os.walk(folder, onerror=lambda e: on_error(e.filename, e)):
        folders[:] = sorted(name for name in folders if not is_litter(name))
        yield from (Path(root, name) for name in sorted(names) if not is_litter(name))
