"""A lift's top sets, trend and stall."""

from collections.abc import Mapping
from datetime import date, timedelta
from typing import Literal

import polars as pl

from sources.merge.sets import WORKING

Trend = Literal["rising", "falling", "level"]

TREND_DAYS = 84
STALL_DAYS, _STALL_MIN_SESSIONS = 42, 4
# This stands in for body weight, only to rank sets of one bodyweight lift. It is never shown.
_BODY_KG = 100

_LOAD, _REPS = pl.col("load_kg"), pl.col("reps")


def scored(sets: pl.DataFrame) -> pl.DataFrame:
    """The working sets that are not questioned, with two more columns.

    `load_kg` is negative for a counterweight. `score` ranks the sets of one lift: it is Epley's
    formula at any number of reps, so it shows progress where no 1RM can be estimated.
    """
    body = pl.when((_LOAD <= 0).any().over("lift")).then(_BODY_KG).otherwise(0)
    return (
        sets.filter(WORKING, pl.col("lift").is_not_null(), ~pl.col("questioned"))
        .with_columns(
            load_kg=pl.col("weight_kg").fill_null(0) - pl.col("assistance_kg").fill_null(0)
        )
        .with_columns(score=((_LOAD + body) * (1 + _REPS * (_REPS > 1) / 30)).round(6))
    )


def top_sets(sets: pl.DataFrame, by: str = "score") -> pl.DataFrame:
    """The best of the `scored` sets for each lift and day, oldest first."""
    ranked = sets.drop_nulls(by).sort("date", by, "load_kg", "reps")
    return ranked.unique(["date", "lift"], keep="last", maintain_order=True)


def trend(scores: Mapping[date, float]) -> Trend | None:
    """Compares the halves of the days given. None if they are too few."""
    # Imported here: the morning's advice reads this module, and seldom needs a trend.
    import numpy as np

    from domains.change import changed

    first, last = min(scores), max(scores)
    days = np.array(
        [scores.get(first + timedelta(n), np.nan) for n in range((last - first).days + 1)]
    )
    before, now = np.array_split(days, 2)
    if (differs := changed(days[:0], before, now)) is None:
        return None
    if not differs:
        return "level"
    return "rising" if np.nanmean(now) > np.nanmean(before) else "falling"


def is_stalled(scores: Mapping[date, float]) -> bool:
    """Whether six weeks of regular work have not beaten the days before, in a lift not rising."""
    line = max(scores) - timedelta(STALL_DAYS)
    before = [score for day, score in scores.items() if day <= line]
    since = [score for day, score in scores.items() if day > line]
    flat = bool(before) and len(since) >= _STALL_MIN_SESSIONS and max(since) <= max(before)
    return flat and trend(scores) != "rising"
