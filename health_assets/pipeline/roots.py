"""The three assets that read the home. Every stage is computed from them and the settings."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import date

import polars as pl

from health_assets.base import clock
from health_assets.ledger import calendar as journaled
from health_assets.ledger import frames as ledger
from health_assets.ledger import programme
from health_assets.pipeline import columns, date_line
from health_assets.pipeline.calendar import calendar_frame
from health_assets.pipeline.model import Asset, Run
from health_assets.pipeline.schema import column
from health_assets.store import raw
from health_assets.store.database import Store
from sources.merge.agents import admitted

Read = Callable[[Store, Run], pl.DataFrame]


@dataclass(frozen=True, kw_only=True)
class Root(Asset):
    """Dagster runs it `after` the roots named there. One that `fetches` first asks the sources.

    One that reads `files_only` is not read again when just the journal has changed.
    """

    read: Read
    after: tuple[str, ...] = ()
    fetches: bool = False
    files_only: bool = False


@dataclass(frozen=True)
class Part:
    """One kind of row in `standing`. Its frame has a `date`, and its types even when empty."""

    description: str
    read: Read


def _answers(store: Store, run: Run) -> pl.DataFrame:
    ids = pl.Series("id", sorted(journaled.answered(store)), pl.String)
    return ids.to_frame().select(pl.lit(run.last).alias("date"), "id")


def _programmes(store: Store, run: Run) -> pl.DataFrame:
    entries = pl.DataFrame(programme.journaled(store), {"kind": str, "data": str}, orient="row")
    return entries.with_columns(date=pl.lit(run.last))


PARTS = {
    "calendar": Part(
        "A planned session or a span, from the journal or intervals.icu",
        lambda store, run: calendar_frame(store, run.last, run.settings.week),
    ),
    "programme": Part("A programme's choices, or a week of it that has begun", _programmes),
    "answer": Part("A suggestion that was accepted or declined", _answers),
    "recommendation": Part(
        "An issued recommendation",
        lambda store, run: ledger.issued_recommendations(store, run.last),
    ),
}


def _pull(store: Store, run: Run) -> pl.DataFrame:
    fields = run.settings.evidence_fields()
    records = admitted(raw.read(store.home, fields), fields)
    return date_line.readings_through(records, run.last, clock.today(store.home))


def _intake(store: Store, run: Run) -> pl.DataFrame:
    entries = ledger.standing_entries(store, date.max)
    return date_line.entries_through(entries, run.last, clock.today(store.home))


def _standing(store: Store, run: Run) -> pl.DataFrame:
    """A struct column for each part, of which each row fills one."""
    parts = (
        part.read(store, run).select("date", pl.struct(pl.all()).alias(name))
        for name, part in PARTS.items()
    )
    return pl.concat(parts, how="diagonal").sort("date", maintain_order=True)


_ROOTS = (
    Root(
        name="pull",
        description="What each source gave: daily values, workouts and sets, before the merge.",
        group="evidence",
        columns=columns.pull,
        read=_pull,
        fetches=True,
        files_only=True,
    ),
    Root(
        name="intake",
        description="What the person or an agent entered, less what was corrected.",
        group="evidence",
        columns=columns.INTAKE,
        read=_intake,
    ),
    Root(
        name="standing",
        description="What is dated ahead or was issued: sessions, spans, answers and plans.",
        group="evidence",
        columns={name: column(part.description) for name, part in PARTS.items()},
        read=_standing,
        after=("pull", "intake"),
        partitioned=False,
    ),
)
ROOTS = {root.name: root for root in _ROOTS}
