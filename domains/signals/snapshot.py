"""Every signal of a morning: the night just ended, and day totals through the day before."""

import polars as pl

from domains.settings import DomainSettings
from domains.signals.days import Days
from domains.signals.declared import signals_of
from domains.signals.expressions import expressions
from domains.training.by_day import by_day


def snapshot(
    clean: pl.DataFrame,
    windows: pl.DataFrame,
    acwr: pl.DataFrame,
    workouts: pl.DataFrame,
    calendar: pl.DataFrame,
    settings: DomainSettings,
    overrides: pl.DataFrame | None = None,
) -> pl.DataFrame:
    """A row for each day that all three frames hold. `clean` has every calendar day."""
    days, declared = Days(settings), signals_of(settings)
    sessions = by_day(clean, workouts, calendar, settings, overrides)
    return (
        clean.select("date", **expressions(days, "evidence"))
        .hstack(sessions.select(**expressions(days, "sessions")))
        .join(windows, on="date", maintain_order="left")
        .join(acwr, on="date", maintain_order="left")
        .with_columns(**expressions(days, "signals"))
        .select("date", *declared)
        .cast({name: signal.dtype for name, signal in declared.items()})
    )
