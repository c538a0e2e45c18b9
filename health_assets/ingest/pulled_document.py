"""`hai clean`: storing a document that `hai pull` printed."""

import logging
from collections.abc import Iterator
from datetime import date

from checks.evidence import PullDocument
from health_assets.base import clock
from health_assets.base.home import Home
from health_assets.ingest.live.document import SERIES
from health_assets.ledger import intakes
from health_assets.ledger.agent import callers
from health_assets.ledger.submitter import Submitter
from health_assets.store import raw
from health_assets.store.database import open_store
from sources.feeds import Feed
from sources.frames import collect
from sources.garmin.daily_summary_csv import readings
from sources.mappings import Item
from sources.records import Day, Rejection

# A script's document is newer than an import of the database that the same script once filled.
FEED = Feed("reference", "evidence_json", rank=40, editable=True)
log = logging.getLogger(__name__)


def store_document(home: Home, document: PullDocument, day: date) -> list[Rejection]:
    """What our own `hai pull` printed is stored already, under its true source."""
    batch = collect(callers(FEED), _days(document, day), clock.today(home))
    with open_store(home) as store:
        if given := document.manual_readiness:
            answers = (given.soreness, given.energy, given.planned_session_type, given.active_goal)
            held = store.entries("readiness", day, day)
            if not held or list(held[-1].data["values"].values()) != list(filter(None, answers)):
                intakes.record_readiness(Submitter(home, day), *answers)
        if document.syncs is not None:
            return []
        raw.add(home, batch)
    for bad in batch.rejections:
        log.warning("%s: %s of %s was left out: %s.", bad.where, bad.field, bad.value, bad.reason)
    return batch.rejections


def _days(document: PullDocument, day: date) -> Iterator[Day]:
    pull = document.pull
    for name, (column, key) in SERIES.items():
        for point in getattr(pull, name):
            yield Day(point.day, {column: point.get(key)}, f"{name} on {point.day}")
    if row := pull.raw_daily_row:
        values = readings(Item(row))
        yield Day(day, {k: v for k, v in values.items() if v is not None}, "raw_daily_row")
    if pull.sleep:
        yield Day(day, {"sleep_hours": pull.sleep.get("duration_hours")}, "sleep")
