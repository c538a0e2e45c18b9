"""Days that lie in several of Health Auto Export's files, put together before they are stored."""

from dataclasses import replace
from datetime import date, timedelta

import polars as pl

from health_assets.base.home import Home
from health_assets.store import raw
from health_assets.store.copies import EDITION
from sources.files.reader import Context
from sources.frames import Batch, collect
from sources.health_auto_export.pieces import joined


def put_together(home: Home, batch: Batch, context: Context) -> Batch:
    """The batch, with the days around its pieces read from every file's pieces."""
    if not batch.pieces:
        return batch
    own, near = {piece.edition for piece in batch.pieces}, {*raw.days_around(batch.pieces, 3)}
    held = [p for p in raw.pieces(home, batch.feed) if p.date in near and p.edition not in own]
    if not held and len(own) == 1:
        return batch
    found = sorted({*held, *batch.pieces}, key=lambda piece: (piece.edition, piece.date))
    newest: dict[date, str] = {
        piece.date + timedelta(step): piece.edition + raw.JOINED
        for piece in found
        for step in (-1, 0, 1)
    }
    days = collect(batch.feed, joined(found, context.zone), context.today, context.fields).frame
    days = days.filter(pl.col("date").is_in(raw.days_around(batch.pieces)))
    days = days.with_columns(
        pl.col("date").replace_strict(newest, return_dtype=pl.String).alias(EDITION)
    )
    return replace(batch, frame=pl.concat([batch.frame.filter(pl.col("kind") != "day"), days]))
