"""The store with its derived tables up to date. If they are already, Polars is not imported."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import date

from health_assets.base import clock
from health_assets.base.home import Home
from health_assets.store import stamp
from health_assets.store.database import Store, open_store


@contextmanager
def fresh_store(home: Home) -> Iterator[Store]:
    with open_store(home) as store:
        refresh(store)
        yield store


def refresh(store: Store, reach: date | None = None) -> None:
    """Recompute the tables if an input, a setting or the date has changed.

    They cover the first evidence through today, and `reach` too if it lies outside those. A
    programme's week is journaled the first time that it is worked out after it has begun.
    """
    today = clock.today(store.home)
    current, saved = stamp.take(store, today), stamp.saved(store)
    if saved and reach and not store.value("SELECT 1 FROM snapshot WHERE date = ?", reach):
        saved = None
    if current != saved:
        from health_assets.ledger.programme import keep_begun_weeks
        from health_assets.ledger.submitter import Submitter
        from health_assets.pipeline.loop import recompute
        from health_assets.pipeline.model import Run
        from health_assets.settings.load import load_settings

        days = sorted((today, reach or today))
        run = Run(load_settings(store.home), *days)
        recompute(store, run, current)
        if run.last == today and keep_begun_weeks(store, Submitter(store.home, today)):
            recompute(store, run, stamp.take(store, today))


def spare_memory() -> None:
    """For a rebuild, where nobody waits for the last second. Polars reads these as it loads."""
    os.environ.setdefault("POLARS_MAX_THREADS", "1")
    os.environ.setdefault("_RJEM_MALLOC_CONF", "dirty_decay_ms:0,muzzy_decay_ms:0")
