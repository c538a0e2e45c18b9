"""The calendar as a frame: the journal's sessions, and those pulled from intervals.icu."""

from collections.abc import Iterator
from dataclasses import replace
from datetime import date, timedelta

import polars as pl

from domains.settings import Week
from domains.training.planned import CALENDAR, frame_of
from domains.training.schema import FORMER_WEEK, GONE_BEFORE_CHECK_IN
from health_assets.ledger import calendar, status
from health_assets.settings import usual_week
from health_assets.store import raw
from health_assets.store.database import Store
from sources.merge.coverage import BY_AGENT
from sources.session_text import read_session
from sources.sessions import Session
from sources.status import LASTING

# Long enough for a move, and for the easy days that follow an illness.
_SPANS_BACK = timedelta(days=8)
# Each session that was removed or moved, with the days of it that have had a check-in since.
_CHECKED_IN_SINCE = """
WITH changes AS (
    SELECT seq, data ->> 'session_id' AS id,
        unnest(list_append((data -> 'left')::DATE[], date)) AS date
    FROM entry_history WHERE kind = 'session' AND NOT superseded
)
SELECT id, date FROM changes JOIN entries said USING (date)
WHERE said.kind = 'readiness' AND said.seq > changes.seq
"""


def calendar_frame(store: Store, today: date, week: Week) -> pl.DataFrame:
    """With the spans that bear on a move. The journal's copy of a pulled session wins."""
    records = raw.read(store.home, kinds=("planned", *LASTING))
    # Working the spells out costs more than the rest, and most homes have none.
    any_said = store.entries("status") or records["kind"].is_in(LASTING).any()
    spans = [
        {"date": s.first, "until": s.last, "state": s.status, "sport": s.sport, "source": s.source}
        for s in (status.standing(store, today - _SPANS_BACK) if any_said else ())
    ]
    held = calendar.held(store)
    rows = [(s, "intervals_icu", "planned") for s in _pulled(records) if s.session_id not in held]
    checked_in_since = set(store.db.execute(_CHECKED_IN_SINCE).fetchall()) if held else set()

    def gone(each: calendar.Held, day: date, state: str) -> tuple[Session, str, str]:
        is_past = (each.session.session_id, day) in checked_in_since
        was = replace(each.session, date=day, note=GONE_BEFORE_CHECK_IN if is_past else None)
        return was, _source(was), state

    for each in held.values():
        own = each.session
        rows.append(
            gone(each, own.date, "removed") if each.removed else (own, _source(own), "planned")
        )
        rows += (gone(each, day, "moved") for day in each.left)
    return (
        frame_of(session for session, *_ in rows)
        .with_columns(
            source=pl.Series([source for _, source, _ in rows], dtype=CALENDAR["source"]),
            state=pl.Series([state for *_, state in rows], dtype=CALENDAR["state"]),
        )
        .with_columns(until=pl.lit(None, pl.Date))
        .vstack(pl.DataFrame([*spans, *_former_weeks(store, week)], schema=CALENDAR))
        .sort("date", maintain_order=True)
    )


def _former_weeks(store: Store, current: Week) -> Iterator[dict[str, object]]:
    """For each change of the usual week, what the seven days before it had."""
    before = Week()
    for change in usual_week.history(store, current):
        texts = [text for _, text in before]
        for day in (change.since - timedelta(back) for back in range(1, 8)):
            yield {"date": day, "state": FORMER_WEEK, "session_type": texts[day.weekday()]}
        before = change.week


def _source(session: Session) -> str:
    """A borrowed session that is only resized keeps its rank, and so hides none beside it."""
    if session.session_id.startswith(f"week-{session.date}"):
        return "week"
    return "intervals_icu" if session.session_id.startswith("icu-") else "calendar"


def _pulled(records: pl.DataFrame) -> Iterator[Session]:
    rows = (
        records.filter(~BY_AGENT, kind="planned")
        .sort("feed_rank", "date", "start")
        .unique("session", keep="first", maintain_order=True)
        .select(
            *("date", "sport", "load", "distance_m"),
            **{
                name: f"planned_{name}" for name in ("intensity", "priority", "named_type", "title")
            },
            session_id="session",
            minutes=(pl.col("duration_s") / 60).round().cast(pl.Int64),
        )
    )
    for row in rows.to_dicts():
        lifts = row["sport"] == "strength" and row["named_type"]
        yield Session(**row, muscles=read_session(lifts, row["date"]).muscles if lifts else ())
