"""Files through the real import and the merge."""

import json
from datetime import date

from health_assets.ingest.files import import_paths
from health_assets.ledger.exercises import bundled
from health_assets.settings.load import load_settings
from health_assets.store import raw
from sources.merge.evidence import clean
from sources.merge.sets import sets
from tests.support.tables import save

DAY = date(2025, 3, 10)


def imported(home, folder, files, **options):
    """The evidence of `DAY`. A file that is no text or bytes is saved as JSON."""
    home.create()
    home.settings_path.write_text('[profile]\ntimezone = "Europe/Berlin"\n')
    paths = [
        save(folder / name, given if isinstance(given, str | bytes) else json.dumps(given))
        for name, given in files.items()
    ]
    for report in import_paths(home, paths, **options).files:
        assert (report.error, report.rejections) == (None, [])
    records, settings = raw.read(home), load_settings(home)
    table = clean(records, sets(records, bundled(), settings.merge), settings, DAY, DAY)
    return table.filter(date=DAY).row(0, named=True)


def picked(day, expected):
    return {name: day[name] for name in expected}
