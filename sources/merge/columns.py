"""What `clean` carries beside the evidence. No metric of the daily log can begin with `_`."""

import polars as pl

from sources.catalogue import MUSCLE_GROUPS

FIELD_SOURCES = "field_sources"
RUNS = "_runs"
GYM_SESSIONS = "_gym_sessions"
UNMATCHED_LIFTS = "_unmatched_lifts"
HR_RECOVERIES = "_hr_recoveries_bpm"
SERIES = "_series"
GROUP_VOLUMES = {group: f"_{group}_volume_kg" for group in MUSCLE_GROUPS}


def source_of(field: str) -> pl.Expr:
    """The source that gave a field on each row of `clean`."""
    return pl.col(FIELD_SOURCES).str.extract(f'"{field}":"([^"]+)"')


def sum_known(value: pl.Expr) -> pl.Expr:
    """A group's sum, or null if it has no value. Rounded, so that order leaves no trace."""
    return pl.when(value.count() > 0).then(value.sum().round(6))
