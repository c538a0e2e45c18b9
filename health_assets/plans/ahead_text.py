"""Sessions and the days ahead, as JSON and as text."""

import textwrap
from collections.abc import Sequence
from dataclasses import replace
from datetime import date

from domains.steps.zones import RACES
from domains.training import words
from domains.wording import counted, number
from health_assets.base.output import columns
from health_assets.plans.ahead import Ahead, DayAhead
from sources.sessions import Session
from synthesis.advice.model import SUGGESTED
from synthesis.ahead.model import Suggestion, Tracked

NOTHING_PLANNED = (
    "Nothing is planned. Add a session with `hai calendar add DATE --sport ride`, or your usual "
    "week with `hai config set week.tuesday 'hard ride'`."
)
NO_LOAD = "There is no recent training load, so fitness is unknown."
READS_LOW = "Fitness reads low until it has a week of your load."
CAVEAT = "These figures describe training. They predict neither a result nor an injury."
Json = dict[str, object]
_ADVISED = ("sport", "intensity", "minutes", "load")
_OUTCOMES = {"missed": "not done", "no_record": "nothing on record", "unknown": "sport not known"}


def session_json(session: Session) -> Json:
    data = {
        name: getattr(session, name)
        for name in ("session_id", "date", "sport", "intensity", "minutes", "load", "title")
    }
    data |= {"priority": session.priority, "muscle_groups": list(session.muscles)}
    data |= {"distance_m": session.distance_m, "goal_time_s": session.goal_time_s}
    if not isinstance(session, Tracked):
        return data
    advised = as_advised(session)
    sizes = {name: getattr(advised, name) for name in _ADVISED}
    planned = {name: data[name] for name in _ADVISED} if _is_changed(session) else None
    return (
        data
        | sizes
        | {
            "load_is_estimated": advised.load != session.load,
            "change": session.change,
            "planned": planned,
            "source": session.source,
            "outcome": session.outcome,
            "ruled_out": session.ruled_out or session.replaced,
            "eased_for_race": session.eased_for_race,
            "done_minutes": session.done_minutes,
        }
    )


def as_advised(session: Tracked) -> Tracked:
    """A session that is still to come, as the morning advises it or will."""
    if session.outcome != "planned" or session.replaced:
        return session
    return replace(
        session,
        sport=session.swapped_for or session.sport,
        intensity=session.eased_to or session.intensity,
        minutes=session.expected_minutes,
        load=session.expected_load,
    )


def _is_changed(session: Tracked) -> bool:
    return session.outcome == "planned" and session.change in (
        "shortened",
        "eased",
        "swapped",
        "dropped",
    )


def suggestion_json(suggestion: Suggestion) -> Json:
    names = ("id", "kind", "session_id", "to_date", "reason", "date")
    return {name: getattr(suggestion, name) for name in names}


def as_json(ahead: Ahead) -> Json:
    return {
        "as_of": ahead.today,
        "days": [_day_json(day) for day in ahead.days],
        "suggestions": [suggestion_json(each) for each in ahead.suggestions],
        "fitness_reads_low": ahead.reads_low,
        "race": ahead.race and _day_json(ahead.race),
    }


def as_text(ahead: Ahead, width: int | None) -> str:
    planned = [session for day in ahead.days for session in day.sessions]
    rows: list[Sequence[str]] = [("", "Load", "Fitness", "Fatigue", "Form", "")]
    for day in ahead.days:
        figures = (_figure(value) for value in (day.fitness, day.fatigue, day.form))
        what = " + ".join(map(session_line, day.sessions))
        what = f"{what} ({day.status})".lstrip() if day.status else what
        rows.append((short_day(day.date), load_of(day), *figures, what))
    guessed = any(load_of(day).startswith("~") for day in ahead.days)
    notes = [
        race_line(ahead),
        None if planned else NOTHING_PLANNED,
        NO_LOAD if ahead.days[0].fitness is None else None,
        READS_LOW if ahead.reads_low and ahead.days[0].fitness is not None else None,
        "~ is an estimate: your usual for that sport, intensity and length." if guessed else None,
    ]
    parts = [columns(rows), *(wrapped(note, width) for note in notes if note)]
    return "\n\n".join([*parts, *suggestion_lines(ahead.suggestions, width)])


def suggestion_lines(suggestions: Sequence[Suggestion], width: int | None) -> list[str]:
    return [
        wrapped(each.reason, width)
        + (f"\n  hai calendar accept {each.id}" if changes_something(each) else "")
        for each in suggestions
    ]


def changes_something(suggestion: Suggestion) -> bool:
    return suggestion.kind != "move" or suggestion.to_date is not None


def race_line(ahead: Ahead) -> str | None:
    if (day := ahead.race) is None:
        return None
    race = next(session for session in day.sessions if session.is_race)
    away = (day.date - ahead.today).days
    when = words.on_day(day.date, ahead.today) + (
        f", in {counted(away, 'day')}" if away > 1 else ""
    )
    line = f"{race_name(race, 'Your')} is {when}."
    if day.fitness is None or day.form is None:
        return line
    figures = f"fitness {number(day.fitness)} and form {number(day.form)}"
    return f"{line} As planned, with empty days as rest, you start it with {figures}."


def race_name(race: Session, your: str = "your") -> str:
    """Its own name, or as "your half marathon" where the title gives only a distance."""
    plain = (race.title or "race").lower()
    return f"{your} {plain}" if plain in ("race", *RACES.values()) else race.title or ""


def session_line(session: Tracked) -> str:
    what = words.titled(session)
    return f"{what} [{fate}]" if (fate := fate_of(session)) else what


def fate_of(session: Tracked) -> str | None:
    """What became of it, if anything has yet."""
    if session.outcome == "done":
        time = session.done_minutes and words.hours_and_minutes(session.done_minutes)
        # The workout may well be the easy one that was advised in its place.
        if session.ruled_out:
            return f"ruled out; you did {time}" if time else "ruled out; you trained"
        return f"done: {time}" if time else "done"
    if _is_changed(session) and session.change != "dropped":
        before = " before the race" * session.eased_for_race
        return f"instead{before}: {words.described(as_advised(session))}"
    if session.ruled_out or session.replaced:
        return "ruled out" if session.ruled_out else "replaced at your check-in"
    if session.source == SUGGESTED:
        return "suggested"
    return _OUTCOMES.get(session.outcome or "")


def load_of(day: DayAhead) -> str:
    guessed = any(s.expected_load and s.expected_load != s.load for s in day.sessions)
    return "" if day.load == 0 else f"{'~' if guessed else ''}{_figure(day.load)}"


def short_day(day: date) -> str:
    return f"{day:%a} {day.day} {day:%b}"


def long_day(day: date) -> str:
    return f"{day:%A} {day.day} {day:%B}"


def _figure(value: float | None) -> str:
    return "-" if value is None else number(value)


def wrapped(text: str, width: int | None) -> str:
    return textwrap.fill(text, width) if width else text


def _day_json(day: DayAhead) -> Json:
    """Only what is so is said of a session, which keeps a fortnight small for an agent."""
    always = ("session_id", "sport", "intensity", "minutes", "load", "title")
    lists: dict[str, list[Json]] = {"sessions": []}
    for each in day.sessions:
        said = {key: value for key, value in session_json(each).items() if key in always or value}
        del said["date"]
        if each.change == "as_planned":
            del said["change"]
        lists.setdefault("replaced" if each.replaced else "sessions", []).append(said)
    return vars(day) | lists
