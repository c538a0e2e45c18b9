"""A row for each day from today: its load, the curve, its status and its suggestions."""

from collections.abc import Iterator, Sequence, Set
from dataclasses import asdict
from datetime import date, timedelta

import polars as pl

from domains.signals.personal import easy_days_owed
from domains.training.planned import spans
from sources.sessions import MAX_DAYS_AWAY
from sources.status import Spell
from synthesis.advice.model import SUGGESTED
from synthesis.ahead import move, ramp
from synthesis.ahead.curve import Projection
from synthesis.ahead.long_run import long_run
from synthesis.ahead.model import Suggestion, Tracked
from synthesis.ahead.taper import taper
from synthesis.settings import SynthesisSettings

_RESIZE = pl.Struct(
    {"session_id": pl.String, "minutes": pl.Int64, "load": pl.Float64, "distance_m": pl.Float64}
)
_SUGGESTION = pl.Schema(
    {
        **dict.fromkeys(("id", "kind"), pl.String()),
        "date": pl.Date(),
        **dict.fromkeys(("reason", "session_id"), pl.String()),
        "to_date": pl.Date(),
        "resizes": pl.List(_RESIZE),
    }
)


def outlook(
    sessions: pl.DataFrame,
    calendar: pl.DataFrame,
    clean: pl.DataFrame,
    workouts: pl.DataFrame,
    snapshot: pl.DataFrame,
    synthesis: pl.DataFrame,
    answered: Set[str],
    settings: SynthesisSettings,
    today: date,
) -> pl.DataFrame:
    """Today's row holds every suggestion that is open."""
    spells = spans(calendar)
    projection = Projection.of(clean, settings, today)
    loads = projection.loads(sessions, today + timedelta(MAX_DAYS_AWAY))
    near = pl.col("date").is_between(today - timedelta(days=7), today + ramp.LOOKS_AHEAD)
    rows = [
        Tracked.of(row) for row in sessions.filter(near, pl.col("source") != SUGGESTED).to_dicts()
    ]
    held_back = synthesis.filter(pl.col("verdict").is_in(["easy", "rest"]), date=today).height
    is_open = not (held_back or workouts.filter(pl.col("sport") != "walk", date=today).height)
    morning = snapshot.filter(date=today).row(0, named=True)
    closed = [*spells, *_easy_days_back(spells, morning["easy_days_back"], today)]
    found = [
        *move.moves(rows, closed, today, today_is_open=is_open, answered=answered),
        long_run(rows, workouts, settings, today, answered),
        taper(rows, workouts, clean, today),
        ramp.ramp(rows, loads, projection, settings),
    ]
    statuses = (
        pl.when(pl.col("date").is_between(s.first, s.last or date.max)).then(pl.lit(s.status))
        for s in spells
    )
    return (
        projection.curve(loads, morning)
        .with_columns(status=pl.coalesce(*statuses, pl.lit(None, pl.String)))
        .join(_listed(found, answered, today), on="date", how="left", maintain_order="left")
    )


def _easy_days_back(spells: Sequence[Spell], due_now: int | None, today: date) -> Iterator[Spell]:
    """The easy days that follow an illness: those due now, and those after one yet to end."""
    if due_now:
        yield Spell("unwell", today, today + timedelta(due_now - 1))
    for spell in spells:
        if spell.status == "unwell" and spell.last and spell.last >= today:
            owed = pl.select(easy_days_owed(pl.lit((spell.last - spell.first).days + 1))).item()
            yield Spell("unwell", spell.last, spell.last + timedelta(owed))


def _listed(found: Sequence[Suggestion | None], answered: Set[str], today: date) -> pl.DataFrame:
    rows = [asdict(each) for each in found if each and each.id not in answered]
    listed = pl.DataFrame(rows, schema=_SUGGESTION).select(
        suggestions=pl.struct(pl.all()).implode()
    )
    return listed.with_columns(date=today)
