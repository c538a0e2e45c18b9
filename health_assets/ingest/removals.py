"""What an import removed because a newer copy lacked it: in words, and brought back."""

from dataclasses import replace

import polars as pl

from domains.wording import counted, field_words
from health_assets.base import clock
from health_assets.base.home import Home
from health_assets.ingest import calendar_copies
from health_assets.ingest.calendar_copies import Origin
from health_assets.ledger import calendar
from health_assets.ledger.submitter import Submitter
from health_assets.settings.load import load_settings
from health_assets.store import copies, raw
from health_assets.store.database import open_store
from sources.errors import NotFoundError
from sources.feeds import Feed
from sources.sports import TERMS
from sources.units import distance

_VALUES_NAMED = 4


def named(home: Home, records: pl.DataFrame) -> list[str]:
    """A phrase for each workout, gym session and day."""
    unit, fields = distance(load_settings(home).profile.units), copies.day_fields(records)
    each = records.unique(["date", "kind", "start", "session"]).sort("date", "start", "kind")
    phrases = []
    for row in each.iter_rows(named=True):
        if row["kind"] == "day":
            gone = [field_words(name) for name in fields if row[name] is not None]
            what = ", ".join(gone) if len(gone) <= _VALUES_NAMED else counted(len(gone), "value")
        elif row["kind"] == "set":
            what = "the gym session"
        else:
            metres = row.get("distance_m")
            size = f"{unit.text(metres, 1)} " if metres else ""
            what = f"the {size}{TERMS[row['sport']].noun}"
        phrases.append(f"{what} on {row['date']}")
    return phrases


def spared(count: int, feed: Feed) -> str:
    return (
        f"It lacks {counted(count, 'record')} that an older copy has for its dates. They stay, "
        "since it seems filtered or has values that were left out. If this file is the whole "
        f"truth, run `hai sources forget {feed.source}` and import it again."
    )


def undo_last(home: Home) -> list[str]:
    with open_store(home) as store:
        gone = [each for each in calendar.held(store).values() if each.removed]
        at = max([raw.last_removal(home), *(Origin.of(each).removed_at for each in gone)])
        if not at:
            raise NotFoundError(
                "No import has removed anything that is still away. To bring back a source that "
                "you forgot, run `hai sources forget NAME --undo`."
            )
        restored = [phrase for back in raw.undo_removal(home, at) for phrase in named(home, back)]
        sessions = [each for each in gone if Origin.of(each).removed_at == at]
        by = Submitter(home, clock.today(home))
        if sessions:
            # No longer of any calendar, so that its next copy leaves them alone.
            back = (replace(each, removed=False, imported=None) for each in sessions)
            store.append(*(calendar.entry_of(by, each) for each in back))
    return restored + [calendar_copies.named(each) for each in sessions]
