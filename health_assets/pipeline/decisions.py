"""The stored tables that say which rules fired, less their long texts, which read slowly."""

from datetime import date

import polars as pl

from health_assets.store import tables
from health_assets.store.database import Store

_COLUMNS = {
    "proposals": "date, domain, escalation, escalation_state, "
    "[{'rule_id': d.rule_id, 'decision': d.decision} "
    "FOR d IN policy_decisions IF d.decision <> 'allow'] AS policy_decisions",
    "breakers": "date, breaker, state",
    "synthesis": "date, domain, action, verdict, changed_by, firings",
}


def read_decisions(
    store: Store, first: date = date.min, last: date = date.max
) -> dict[str, pl.DataFrame]:
    """The arguments of `synthesis.firings.firings`, with each domain's action and the verdict."""
    return {
        name: tables.read(store, name, first, last, columns=columns)
        for name, columns in _COLUMNS.items()
    }
