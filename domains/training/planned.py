"""A day's sessions: the check-in's, else the calendar's, else the usual week's."""

from collections.abc import Iterable
from dataclasses import asdict
from datetime import date

import polars as pl

from domains.settings import DomainSettings
from domains.training.schema import CALENDAR as CALENDAR
from domains.training.schema import SESSION as SESSION
from sources.feeds import DAILY_CSV, TYPED
from sources.merge.columns import source_of
from sources.session_text import read_sessions
from sources.sessions import BY_DEMAND, REST, Session
from sources.status import LASTING, Spell

_SAID_BY = {TYPED: "check_in", "reference": "check_in", DAILY_CSV: "daily_csv"}
_SAID = pl.col("source").is_in(list(_SAID_BY.values()))
# A vendor's word for the day stands in where its calendar was pulled without the sessions.
_ORDER = ("calendar", "intervals_icu", "vendor", "coach", "week")
_IS_SPAN = pl.col("state").is_in(LASTING)
_STATED = ("sport", "intensity", "minutes", "load", "title", "priority", "named_type")
_STATED += ("distance_m", "goal_time_s", "note")


def frame_of(sessions: Iterable[Session]) -> pl.DataFrame:
    rows = [asdict(session) | {"session_type": session.session_type} for session in sessions]
    return pl.DataFrame(rows, schema=SESSION)


def spans(calendar: pl.DataFrame) -> list[Spell]:
    rows = calendar.filter(_IS_SPAN).select("state", "date", "until", "sport").rows()
    return [Spell(*row) for row in rows]


def read_texts(texts: pl.Series) -> pl.DataFrame:
    """The sessions that each distinct `text` names, numbered by `place`."""
    found = [
        (text, place, session)
        for text in texts.drop_nulls().unique()
        if text.strip()
        for place, session in enumerate(read_sessions(text, date.min), start=1)
    ]
    return frame_of(session for *_, session in found).with_columns(
        text=pl.Series([text for text, *_ in found], dtype=pl.String),
        place=pl.Series([place for _, place, _ in found], dtype=pl.Int64),
    )


def sessions(
    clean: pl.DataFrame, calendar: pl.DataFrame, settings: DomainSettings, last: date
) -> pl.DataFrame:
    """A row for each session from `clean`'s first day through `last`, a day's hardest first.

    One that is `replaced` was scheduled, but the check-in named another. One that has `moved`
    is still the check-in's word for its day, though it is planned for another.
    """
    days = pl.date_range(clean["date"][0], last, eager=True).to_frame("date")
    week = {number: text for number, (_, text) in enumerate(settings.week, start=1)}
    usual = pl.col("date").dt.weekday().replace_strict(week, return_dtype=pl.String)
    giver = source_of("planned_session_type").replace_strict(_SAID_BY, default="vendor")
    texts = pl.concat(
        [
            clean.select("date", text="planned_session_type", source=giver),
            days.select("date", text=usual, source=pl.lit("week")),
        ]
    )
    prefix = pl.when(pl.col("source") == "week").then(pl.lit("week")).otherwise(pl.lit("said"))
    place = pl.when(pl.col("place") > 1).then("place")
    written = (
        texts.join(read_texts(texts["text"]).drop("date"), on="text")
        .with_columns(
            session_id=pl.concat_str(prefix, "date", place, separator="-", ignore_nulls=True),
            session_type="text",
        )
        .select(*SESSION, "source")
    )
    calendar = calendar.filter(~_IS_SPAN).drop("until").join(days, on="date", how="semi")
    scheduled = _scheduled(written.filter(~_SAID), calendar)
    gone = calendar.filter(pl.col("state") != "planned")
    return (
        _with_check_ins(written.filter(_SAID), scheduled, gone)
        .sort("date", "replaced", _demand(), -pl.col("minutes"), "session_id", nulls_last=True)
        .select(*SESSION, "source", "replaced", "moved")
    )


def _scheduled(written: pl.DataFrame, calendar: pl.DataFrame) -> pl.DataFrame:
    source, day = pl.col("source"), pl.col("date")
    left = calendar.filter(pl.col("state") == "moved", source != "week")["date"].implode()
    written = written.filter(
        ~pl.col("session_id").is_in(calendar["session_id"].implode()),
        ~day.is_in(left),
        (source == "week") | ~day.is_in(calendar["date"].implode()),
    )
    order = source.replace_strict(_ORDER, range(len(_ORDER)), return_dtype=pl.Int64)
    has_race = (pl.col("intensity") == "race").fill_null(False)
    # A warm-up in one calendar does not call off the race in the other.
    only_race = has_race & (source == "intervals_icu") & (has_race.sum().over("date") == 1)
    planned = calendar.filter(state="planned").drop("state")
    return pl.concat([planned, written]).filter((order == order.min().over("date")) | only_race)


def _with_check_ins(
    said: pl.DataFrame, scheduled: pl.DataFrame, gone: pl.DataFrame
) -> pl.DataFrame:
    """A check-in that repeats a scheduled session is that session, and keeps the lesser ones."""
    others = pl.concat(
        [scheduled.with_columns(moved=False), gone.drop("state").with_columns(moved=True)]
    )
    agrees = (
        (pl.col(name).is_null() | pl.col(f"{name}_same").is_null())
        | (pl.col(name) == pl.col(f"{name}_same"))
        for name in ("sport", "intensity")
    )
    shares = pl.any_horizontal(pl.col(n) == pl.col(f"{n}_same") for n in ("sport", "intensity"))
    same_kind = pl.all_horizontal(
        pl.col("sport").eq_missing(sport) == pl.col("sport_same").eq_missing(sport)
        for sport in (REST, "strength")
    )
    # Today's form offers a calendar's session by its type, which says less than the session.
    by_type = (pl.col("session_type") == pl.col("session_type_same")) & (
        pl.col("source_same").is_in(["calendar", "intervals_icu", "coach"])
    )
    pairs = (
        said.join(others, on="date", suffix="_same")
        .filter(by_type | pl.all_horizontal(*agrees, shares, same_kind))
        .sort("moved", ~by_type, "session_id", "session_id_same")
        .unique(["date", "session_id"], keep="first", maintain_order=True)
        .unique(["date", "session_id_same"], keep="first")
    )
    repeated = pairs.with_columns(
        *(pl.coalesce(pl.when(~by_type).then(n), f"{n}_same") for n in _STATED),
        muscles=pl.when(~by_type & (pl.col("muscles").list.len() > 0))
        .then("muscles")
        .otherwise("muscles_same"),
        session_id="session_id_same",
        steps="steps_same",
        # The usual week is only a habit, which naming the session turns into a choice.
        source=pl.when(source_same="week").then("source").otherwise("source_same"),
    ).select(*said.columns, "moved")
    new = said.join(pairs, on=["date", "session_id"], how="anti").with_columns(moved=False)
    hardest = repeated.group_by("date").agg(hardest=_demand().min())
    unnamed = (
        scheduled.join(repeated, on=["date", "session_id"], how="anti")
        .join(hardest, on="date", how="left")
        .with_columns(
            moved=False,
            replaced=pl.col("date").is_in(said["date"].implode())
            & (_demand() < pl.col("hardest")).fill_null(True),
        )
        .drop("hardest")
    )
    return pl.concat([pl.concat([repeated, new]).with_columns(replaced=False), unnamed])


def _demand() -> pl.Expr:
    """0 for a race, and most for rest. Lifting is never as light as an easy session."""
    sport, unstated = pl.col("sport"), BY_DEMAND.index(None)
    places = {name: place for place, name in enumerate(BY_DEMAND) if name}
    place = pl.col("intensity").replace_strict(places, default=unstated, return_dtype=pl.Int64)
    return (
        pl.when(sport == REST)
        .then(len(BY_DEMAND))
        .when(sport == "strength")
        .then(place.clip(upper_bound=unstated))
        .otherwise(place)
    )
