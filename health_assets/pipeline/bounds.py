"""The bounds that an agent's proposal must keep."""

from datetime import date
from typing import Any

import polars as pl

from domains.vocabulary import DOMAIN_NAMES
from health_assets.pipeline.model import Run
from health_assets.pipeline.refresh import refresh
from health_assets.pipeline.stages import STAGES
from health_assets.settings.load import load_settings
from health_assets.store import tables
from health_assets.store.database import Store


def default_proposals(store: Store, day: date) -> dict[str, dict[str, Any]]:
    """What code would propose for each domain, and what it forces once overrides are counted."""
    refresh(store, reach=day)
    settings = load_settings(store.home, {"proposals": "default"})
    *domains, intake = (tables.read(store, name, day, day) for name in (*DOMAIN_NAMES, "intake"))
    run = Run(settings, day, day)
    rows = STAGES["proposals"].compute(run, *domains, intake.filter(pl.col("kind") != "proposal"))
    return {row["domain"]: row for row in rows.to_dicts()}
