"""The programme in the graph: facts from frames, a row for each week, and its calendar rows."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from datetime import date

import polars as pl

from domains.signals.personal import easy_days_owed
from domains.steps.reading import race_distance_m
from domains.training.planned import frame_of, spans
from domains.training.schema import SESSION
from sources.session_text import read_sessions
from sources.sessions import MAX_DAYS_AWAY, Session, monday_of
from sources.status import Spell
from synthesis.programme import records
from synthesis.programme.history import MEMORY, Done, with_races
from synthesis.programme.model import COACH, DAY, WEEK, Choices, Limit, Week
from synthesis.programme.weeks import Facts, weeks
from synthesis.settings import SynthesisSettings

_SESSIONS, _TEXTS = pl.List(pl.Struct(SESSION)), pl.List(pl.String)
PROGRAMME = pl.Schema(
    {
        **dict.fromkeys(("date", "until"), pl.Date()),
        **dict.fromkeys(("programme", "sport", "phase", "note"), pl.String()),
        "number": pl.Int64(),
        **dict.fromkeys(("why", "changed_by"), _TEXTS),
        "sessions": _SESSIONS,
        "to_journal": pl.String(),
    }
)
# Outside these minutes a kilometre, the distance is a watch's mistake.
_PACES = {"run": (2.5, 15), "ride": (1, 7)}
_LEAST_MINUTES = 3
_IS_OURS = pl.col("session_id").str.starts_with(f"{COACH}-").fill_null(False)
_BACK_AT = 0.7


def programme(
    journaled: pl.DataFrame,
    calendar: pl.DataFrame,
    workouts: pl.DataFrame,
    settings: SynthesisSettings,
    today: date,
) -> pl.DataFrame:
    """A row for each week of every programme. One that has ended keeps its journaled weeks."""
    frames = [pl.DataFrame(schema=PROGRAMME)]
    for choices, begun in records.programmes(journaled.select("kind", "data").rows()):
        found = list(begun.values())
        if choices.until is None:
            since = min(today, max(begun, default=choices.start))
            facts = facts_of(choices.sport, calendar, workouts, settings, today, since)
            choices = following_its_race(choices, facts)
            found = weeks(choices, facts, begun)
        frames.append(weeks_frame(choices, found, begun, today))
    return pl.concat(frames)


def weeks_frame(
    choices: Choices, found: Sequence[Week], begun: Mapping[date, Week], today: date
) -> pl.DataFrame:
    rows = [_row(choices, week, begun.get(week.start), today) for week in found]
    last = choices.until or date.max
    sessions = (
        frame_of(each for week in found for each in week.sessions if each.date <= last)
        .group_by(monday=pl.col("date").dt.truncate("1w"))
        .agg(sessions=pl.struct(SESSION.names()))
    )
    return (
        pl.DataFrame(rows, schema=PROGRAMME)
        .filter(pl.col("date") <= pl.col("until"))
        .drop("sessions")
        .join(sessions, left_on=pl.col("date").dt.truncate("1w"), right_on="monday", how="left")
        .select(PROGRAMME.names())
        .sort("date")
    )


def following_its_race(choices: Choices, facts: Facts) -> Choices:
    """The race as the calendar now has it. Without it, the weeks go on as steady progress."""
    name = choices.race and choices.race.session_id
    race = next((s for s in facts.own if s.session_id == name and s.is_race), None)
    return replace(choices, race=race if race and race.date >= choices.first_monday else None)


def _row(choices: Choices, week: Week, journaled: Week | None, today: date) -> dict[str, object]:
    last = min(week.start + 6 * DAY, choices.until or date.max)
    is_new = week.start <= today and week != journaled
    return {
        "date": max(week.start, choices.start),
        "until": last,
        "sport": choices.sport,
        **{n: getattr(week, n) for n in ("programme", "phase", "note", "number")},
        "why": list(week.why),
        "changed_by": list(week.changed_by),
        "to_journal": records.text_of(week) if is_new else None,
    }


def facts_of(
    sport: str,
    calendar: pl.DataFrame,
    workouts: pl.DataFrame,
    settings: SynthesisSettings,
    today: date,
    since: date,
) -> Facts:
    """Enough of the past to work out the weeks from `since` on."""
    is_own = pl.col("source").is_in(["calendar", "intervals_icu"]) & ~_IS_OURS
    first, last = since - MEMORY - WEEK, since + MAX_DAYS_AWAY * DAY + 3 * WEEK
    near = pl.col("date").is_between(first, last)
    planned = calendar.filter(is_own, near, state="planned")
    own = [_with_distance(Session.of(row)) for row in planned.to_dicts()]
    recent = workouts.filter(near, pl.col("date") <= today)
    return Facts(
        today,
        with_races(done_in(recent, sport, today), (each for each in own if each.is_race)),
        own,
        {day: read_sessions(text, today) for day, (_, text) in enumerate(settings.week) if text},
        [limit for spell in spans(calendar) for limit in _limits(spell, sport, today)],
        settings.coach,
        settings.synthesis.x_rules.x3a.acwr_ratio_lower,
        settings.profile.units,
    )


def _with_distance(session: Session) -> Session:
    named = session.is_race and session.sport == "run" and race_distance_m(session.title or "")
    return replace(session, distance_m=session.distance_m or named or None)


def done_in(workouts: pl.DataFrame, sport: str, today: date) -> list[Done]:
    """A workout with a distance and no time takes the person's usual pace."""
    is_own, metres = pl.col("sport") == sport, pl.col("distance_m")
    timed = pl.when(pl.col("duration_s") > 0).then(pl.col("duration_s") / 60)
    pace = pl.when(is_own & (timed / metres * 1000).is_between(*_PACES[sport])).then(timed / metres)
    minutes = pl.coalesce(timed, pl.when(is_own).then(metres * pace.median()))
    # Only earlier weeks set the scale, so that today's workout cannot change this week.
    earlier = pl.col("date") < monday_of(today)
    rate = (pl.col("load") / timed).filter(is_own & earlier & (pl.col("load") > 0)).median()
    rows = workouts.select(
        "date",
        "sport",
        minutes=minutes,
        distance_m=pl.when(pace.is_not_null() | (is_own & timed.is_null())).then(metres),
        effort=pl.coalesce(pl.col("load") / rate, pl.when(is_own).then(minutes), 0.0),
    ).filter(pl.col("minutes") >= _LEAST_MINUTES)
    return [Done(*row) for row in rows.rows()]


def _limits(spell: Spell, sport: str, today: date) -> Iterator[Limit]:
    """A status with no end is taken to last through its week."""
    known = max(today, spell.first)
    last = spell.last or monday_of(known) + 6 * DAY
    if spell.status == "travelling":
        yield Limit(spell.first, last, 1, "You are travelling, so those days are easy.")
    elif spell.status == "injured" and spell.sport is None:
        yield Limit(spell.first, last, _BACK_AT, "You are injured, so those days are easy.")
    elif spell.status == "unwell" or spell.sport == sport:
        what = "are unwell" if spell.status == "unwell" else "are injured"
        yield Limit(spell.first, last, 0, f"There is no session while you {what}.")
        owed = pl.select(easy_days_owed(pl.lit((last - spell.first).days + 1))).item()
        yield Limit(last, last + owed * DAY, _BACK_AT, "The first days back are short and easy.")


def with_programme(calendar: pl.DataFrame, programme: pl.DataFrame) -> pl.DataFrame:
    """Adds its sessions, and a span for each week, within which its sport has no other."""
    if programme.is_empty():
        return calendar
    sessions = programme["sessions"].explode().drop_nulls().struct.unnest()
    # The journal says only where a session was moved to, so that it still adapts.
    changed = calendar.filter(_IS_OURS).select("session_id", "date", "state")
    stopped = programme["until"].max()
    rows = (
        sessions.join(changed, on="session_id", how="anti").with_columns(state=pl.lit("planned")),
        changed.join(sessions.drop("date"), on="session_id").filter(pl.col("date") <= stopped),
        programme.filter((pl.col("number") > 0) | (pl.col("sessions").list.len() > 0)).select(
            "date", "until", "sport", "note", state=pl.lit("programme")
        ),
    )
    ours = pl.concat(rows, how="diagonal").with_columns(source=pl.lit(COACH))
    joined = pl.concat([calendar.filter(~_IS_OURS), ours], how="diagonal")
    return joined.sort("date", maintain_order=True)
