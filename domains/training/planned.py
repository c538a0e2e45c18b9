"""A day's sessions: the check-in's, else the calendar's, else the usual week's."""

from collections.abc import Iterable
from dataclasses import asdict
from datetime import date

import polars as pl

from domains.settings import DomainSettings
from domains.training.schema import CALENDAR as CALENDAR
from domains.training.schema import FORMER_WEEK, GONE_BEFORE_CHECK_IN, PROGRAMME
from domains.training.schema import SESSION as SESSION
from sources.feeds import DAILY_CSV, TYPED
from sources.merge.columns import source_of
from sources.session_text import read_sessions
from sources.sessions import BY_DEMAND, REST, Session
from sources.status import LASTING, Spell

_SAID_BY = {TYPED: "check_in", "reference": "check_in", DAILY_CSV: "daily_csv"}
IS_SAID = pl.col("source").is_in(list(_SAID_BY.values()))
# A vendor's word for the day stands in where its calendar was pulled without the sessions.
_RANKS = {"calendar": 0, "intervals_icu": 1, "vendor": 2, "coach": 3, "week": 3}
_OF_SESSIONS = ("planned", "moved", "removed")
_IS_SPAN = pl.col("state").is_in(LASTING)
_STATED = (
    *("sport", "intensity", "minutes", "load", "priority", "named_type"),
    *("distance_m", "goal_time_s", "note"),
)
# One word, such as `easy_z2` or "tempo", names a kind of session and is no title.
_TOKEN = r"^[a-z]+(_\w+)?$"
# A check-in may name a calendar's session by its type, which says less than the session.
_BY_TYPE = (pl.col("session_type") == pl.col("session_type_same")) & pl.col("source_same").is_in(
    ["calendar", "intervals_icu", "coach"]
)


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

    One that is `replaced` was scheduled, but the check-in named another.
    """
    days = pl.date_range(clean["date"][0], last, eager=True).to_frame("date")
    giver = source_of("planned_session_type").replace_strict(_SAID_BY, default="vendor")
    texts = pl.concat(
        [
            clean.select("date", text="planned_session_type", source=giver),
            _usual_week(days, calendar, settings),
        ]
    )
    prefix = pl.when(pl.col("source") == "week").then(pl.lit("week")).otherwise(pl.lit("said"))
    place = pl.when(pl.col("place") > 1).then("place")
    own_words = (pl.col("source") != "vendor") & ~pl.col("text").str.contains(_TOKEN)
    written = (
        texts.join(read_texts(texts["text"]).drop("date"), on="text")
        .with_columns(
            session_id=pl.concat_str(prefix, "date", place, separator="-", ignore_nulls=True),
            session_type="text",
            title=pl.when(own_words).then(pl.coalesce("title", "text")),
        )
        .select(*SESSION, "source")
    )
    entries = calendar.filter(pl.col("state").is_in(_OF_SESSIONS)).drop("until")
    entries = entries.join(days, on="date", how="semi")
    scheduled = _scheduled(_beside_a_programme(written.filter(~IS_SAID), calendar), entries)
    gone = entries.filter(
        pl.col("state") != "planned", pl.col("note").ne_missing(GONE_BEFORE_CHECK_IN)
    )
    return (
        _with_check_ins(written.filter(IS_SAID), scheduled, gone)
        .sort("date", "replaced", _demand(), -pl.col("minutes"), "session_id", nulls_last=True)
        .select(*SESSION, "source", "replaced")
    )


def programme_days(calendar: pl.DataFrame) -> pl.DataFrame:
    """A row for each day of a programme, with its `programme_sport` and `programme_note`."""
    return (
        calendar.filter(state=PROGRAMME)
        .select(
            date=pl.date_ranges("date", "until"), programme_sport="sport", programme_note="note"
        )
        .explode("date")
        .unique("date", keep="last", maintain_order=True)
    )


def _usual_week(
    days: pl.DataFrame, calendar: pl.DataFrame, settings: DomainSettings
) -> pl.DataFrame:
    """Each day's text in the usual week that was in force on it."""
    week = {number: text for number, (_, text) in enumerate(settings.week, start=1)}
    weekday = pl.col("date").dt.weekday().alias("weekday")
    former = (
        calendar.filter(state=FORMER_WEEK)
        .unique("date", keep="first", maintain_order=True)
        .select("date", weekday, "session_type", is_former=True)
        .sort("date")
    )
    current = pl.col("weekday").replace_strict(week, return_dtype=pl.String)
    return (
        days.with_columns(weekday)
        .join_asof(former, on="date", by="weekday", strategy="forward", check_sortedness=False)
        .select(
            "date",
            text=pl.when("is_former").then("session_type").otherwise(current),
            source=pl.lit("week"),
        )
    )


def _beside_a_programme(written: pl.DataFrame, calendar: pl.DataFrame) -> pl.DataFrame:
    """A programme takes the usual week's place in its own sport, and leaves the other sports."""
    if PROGRAMME not in calendar["state"]:
        return written
    sport, own = pl.col("sport"), pl.col("programme_sport")
    coached = pl.col("date").is_in(
        calendar.filter(source="coach", state="planned")["date"].implode()
    )
    gives_way = (sport.fill_null(own) == own) | ((sport == REST) & coached)
    return (
        written.join(programme_days(calendar), on="date", how="left", maintain_order="left")
        .filter((pl.col("source") != "week") | ~gives_way.fill_null(False))
        .select(written.columns)
    )


def _scheduled(written: pl.DataFrame, calendar: pl.DataFrame) -> pl.DataFrame:
    source, day = pl.col("source"), pl.col("date")
    own = calendar.filter(source != "coach")
    left = own.filter(pl.col("state") == "moved", source != "week")["date"].implode()
    written = written.filter(
        ~pl.col("session_id").is_in(calendar["session_id"].implode()),
        ~day.is_in(left),
        (source == "week") | ~day.is_in(own["date"].implode()),
    )
    order = source.replace_strict(_RANKS, return_dtype=pl.Int64)
    has_race = (pl.col("intensity") == "race").fill_null(False)
    # A warm-up in one calendar does not call off the race in the other.
    only_race = has_race & (source == "intervals_icu") & (has_race.sum().over("date") == 1)
    planned = calendar.filter(state="planned").drop("state")
    return pl.concat([planned, written]).filter((order == order.min().over("date")) | only_race)


def _with_check_ins(
    said: pl.DataFrame, scheduled: pl.DataFrame, gone: pl.DataFrame
) -> pl.DataFrame:
    """A check-in that repeats a scheduled session is that session, and keeps the lesser ones.

    So it follows that session, if that is moved or removed afterwards.
    """
    others = pl.concat(
        [scheduled.with_columns(gone=False), gone.drop("state").with_columns(gone=True)]
    )
    pairs = _pairs(said, others)
    new = said.join(pairs, on=["date", "session_id"], how="anti")
    # Words with figures in them, as "6x800m", say more than the name of a kind of session.
    leads = ~_BY_TYPE & pl.col("title").str.contains(r"\d").fill_null(False)
    own = {name: pl.when(~_BY_TYPE).then(name) for name in _STATED}
    repeated = (
        pairs.filter(~pl.col("gone"))
        .with_columns(
            *(pl.coalesce(value, f"{name}_same").alias(name) for name, value in own.items()),
            title=pl.coalesce(pl.when(leads).then("title"), "title_same", "title"),
            steps=pl.when(leads).then("steps").otherwise("steps_same"),
            muscles=pl.when(~_BY_TYPE & (pl.col("muscles").list.len() > 0))
            .then("muscles")
            .otherwise("muscles_same"),
            session_id="session_id_same",
            # The usual week is only a habit, which naming the session turns into a choice.
            source=pl.when(source_same="week").then("source").otherwise("source_same"),
        )
        .select(said.columns)
    )
    named = pl.concat([repeated, new])
    hardest = repeated.group_by("date").agg(hardest=_demand().min())
    unnamed = (
        scheduled.join(repeated, on=["date", "session_id"], how="anti")
        .join(hardest, on="date", how="left")
        .with_columns(
            replaced=pl.col("date").is_in(named["date"].implode())
            & (_demand() < pl.col("hardest")).fill_null(True),
        )
        .drop("hardest")
    )
    return pl.concat([named.with_columns(replaced=False), unnamed])


def _pairs(said: pl.DataFrame, others: pl.DataFrame) -> pl.DataFrame:
    """Each check-in's session beside the one that it repeats, whose columns end in `_same`."""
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
    return (
        said.join(others, on="date", suffix="_same")
        .filter(_BY_TYPE | pl.all_horizontal(*agrees, shares, same_kind))
        .sort("gone", ~_BY_TYPE, "session_id", "session_id_same")
        .unique(["date", "session_id"], keep="first", maintain_order=True)
        .unique(["date", "session_id_same"], keep="first", maintain_order=True)
    )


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
