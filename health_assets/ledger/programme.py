"""A programme in the journal: the choices that were accepted, and each week once it has begun."""

import json

from health_assets.ledger.submitter import Submitter
from health_assets.store.database import Store
from health_assets.store.journal import Entry
from synthesis.programme.model import BEGUN, CHOSEN


def journaled(store: Store) -> list[tuple[str, str]]:
    """Each entry's kind and JSON, oldest first."""
    query = "SELECT kind, data FROM entry_history WHERE kind IN (?, ?) ORDER BY seq"
    return store.db.execute(query, [CHOSEN, BEGUN]).fetchall()


def entry_of(by: Submitter, kind: str, text: str) -> Entry:
    return by.entry(kind, json.loads(text))


def keep_begun_weeks(store: Store, by: Submitter) -> bool:
    """Journals the begun weeks of fresh tables, so that no later import or setting changes them."""
    rows = store.db.execute("SELECT to_journal FROM programme WHERE to_journal NOTNULL").fetchall()
    if rows:
        store.append(*(entry_of(by, BEGUN, text) for (text,) in rows))
    return bool(rows)
