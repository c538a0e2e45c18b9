"""A draft and a programme, as words and as JSON."""

from collections.abc import Iterator, Sequence
from dataclasses import asdict
from datetime import date

from domains.steps import words as step_words
from domains.steps.size import easy_minutes_of
from domains.steps.targets import with_targets
from domains.steps.zones import RACES
from domains.training import words
from domains.wording import counted
from health_assets.base.output import columns, to_json
from health_assets.plans.ahead_text import Json, race_name, short_day, wrapped
from health_assets.plans.coach import Outline
from sources.sessions import Session
from sources.units import distance
from synthesis.programme.catalogue import PHASES
from synthesis.programme.model import DAY_NAMES, WEEK, Week

NONE = "No programme is under way. `hai coach draft` plans one from your own training."
_STEP_DEFAULTS = (("repeats", 1), ("by_feel", False))


def title(outline: Outline) -> str:
    choices = outline.choices
    weeks = counted(choices.length, "week")
    if (race := choices.race) is None:
        return f"{weeks} of steady progress in {words.ACTIVITIES[choices.sport]}"
    return f"{weeks} to {race_name(race)} on {short_day(race.date)}"


def days_line(outline: Outline) -> str:
    choices = outline.choices
    days = ", ".join(DAY_NAMES[day].capitalize() for day in choices.days)
    return (
        f"Your days are {days}, with the long one on {DAY_NAMES[choices.long_day].capitalize()}. "
        f"Week 1 begins on {short_day(choices.first_monday)}."
    )


def notes(outline: Outline) -> list[str]:
    """What the person should know of their race."""
    race = outline.choices.race
    return [*_reach(outline), *_goal(outline)] if race and race.date >= outline.today else []


def _reach(outline: Outline) -> Iterator[str]:
    reach, sport = outline.reach, outline.choices.sport
    if reach.share is None:
        yield "The race has no distance, so the long sessions are not aimed at it. Give it one."
    if not reach.reachable:
        shorter = RACES.get(reach.shorter_m or 0)
        other = f"A {shorter} is in reach by then" if shorter else "A shorter race is wiser"
        yield (
            f"There is too little time to get ready: your longest {words.noun(sport)}, done or "
            f"planned, is only {reach.share or 0:.0%} of the race. {other}, or pick a later day."
        )


def _goal(outline: Outline) -> Iterator[str]:
    race, predicted, clock = outline.choices.race, outline.predicted, step_words.clock
    if race is None or race.sport != "run" or not race.distance_m:
        return
    if predicted is None:
        yield "Too few recent runs have a time and a distance to predict this race."
        return
    span = f"{clock(predicted.low_s)} to {clock(predicted.high_s)}"
    said = f"Your runs so far predict {clock(predicted.seconds)} ({span})."
    verdicts = {
        "within": "is within reach.",
        "beyond": "is faster than that range, so it needs these weeks to go well.",
        "far_beyond": "is far beyond that, and harder training would not close the gap in time. "
        f"The paces follow your fitness. Aim for about {clock(predicted.low_s // 60 * 60)}, or "
        "keep the goal for a later race.",
    }
    goal = outline.goal and f" Your goal of {clock(race.goal_time_s or 0)} {verdicts[outline.goal]}"
    yield said + (goal or "")


def why(week: Week) -> list[str]:
    return [f"{PHASES[week.phase].purpose}.", *week.why, *week.changed_by]


def described(session: Session, outline: Outline) -> str:
    steps = with_targets(session.steps, session.sport, outline.zones)
    return f"{session.title}: {step_words.phrase(steps, outline.units)}"


def steps_text(session: Session, outline: Outline) -> str:
    steps = with_targets(session.steps, session.sport, outline.zones)
    between = step_words.outline(steps, session.sport, outline.units)
    return f"{step_words.phrase(steps, outline.units)}. {between}".rstrip()


def time_of(week: Week) -> str:
    return words.hours_and_minutes(week.minutes)


def longest(week: Week, outline: Outline) -> str:
    top = max(week.sessions, key=lambda each: each.minutes or 0, default=None)
    if top and top.distance_m:
        return distance(outline.units).text(top.distance_m, 1)
    return words.hours_and_minutes(top.minutes or 0) if top else ""


def workouts(week: Week) -> str:
    return ", ".join(s.title or "" for s in week.sessions if s.intensity in ("hard", "moderate"))


def draft_text(outline: Outline, width: int | None) -> str:
    rows = [("Week", "From", "Phase", "Time", "Longest", "Workouts")] + [
        (
            *(str(week.number), short_day(week.start)[4:], week.phase),
            *(time_of(week), longest(week, outline), workouts(week)),
        )
        for week in outline.whole_weeks
    ]
    first = [week for week in outline.weeks if week.number <= 1 and week.sessions]
    later = "Later weeks adapt to what you do. Nothing is saved yet"
    later += ", and this would replace your programme" * outline.replaces
    parts = [
        wrapped(f"{title(outline)}. {days_line(outline)}", width),
        *(wrapped(note, width) for note in notes(outline)),
        columns(rows),
        *(_week_text(week, outline, width) for week in first),
        wrapped(f"{later}. To start:", width) + f"\n  hai coach accept {outline.choices.id}",
    ]
    return "\n\n".join(parts)


def near_weeks(outline: Outline) -> list[Week]:
    """This week and the next."""
    return [week for week in outline.weeks if week.start + WEEK > outline.today][:2]


def show_text(outline: Outline, width: int | None) -> str:
    weeks = (_week_text(week, outline, width) for week in near_weeks(outline))
    told = (wrapped(each, width) for each in (f"{title(outline)}.", *notes(outline)))
    return "\n\n".join((*told, *weeks))


def _week_text(week: Week, outline: Outline, width: int | None) -> str:
    heading = f"{week.note}: {time_of(week)}. " * bool(week.number)
    rows = [(short_day(each.date), described(each, outline)) for each in week.sessions]
    return "\n".join((wrapped(heading + " ".join(why(week)), width), columns(rows, "  "))).rstrip()


def draft_json(outline: Outline, room_bytes: int | None = None) -> Json:
    """Within `room_bytes`, `sessions` stops early, and `sessions_until` says where."""
    weeks = [week for week in outline.weeks if week.number <= outline.choices.length]
    data = _about(outline) | {
        "weeks": [_week_json(week) for week in outline.whole_weeks],
        "why": list(outline.whole_weeks[0].why),
        "accept": f"hai coach accept {outline.choices.id}",
    }
    sessions = [
        _session_json(s, outline, week.number <= 2) for week in weeks for s in week.sessions
    ]
    data["sessions"] = sessions
    while room_bytes and len(sessions) > 1 and len(to_json(data, indent=None)) > room_bytes:
        sessions.pop()
        data["sessions_until"] = sessions[-1]["date"]
    return data


def show_json(outline: Outline) -> Json:
    weeks = near_weeks(outline)
    return _about(outline) | {
        "weeks": [_week_json(week) | {"note": week.note, "why": why(week)} for week in weeks],
        "sessions": [
            _session_json(each, outline, False) | {"text": described(each, outline)}
            for week in weeks
            for each in week.sessions
        ],
    }


def _about(outline: Outline) -> Json:
    choices, race, predicted = outline.choices, outline.choices.race, outline.predicted
    return {
        "id": choices.id,
        "title": title(outline),
        "sport": choices.sport,
        "days": [DAY_NAMES[day] for day in choices.days],
        "long_day": DAY_NAMES[choices.long_day],
        "race": race and _fields(race, ("date", "title", "distance_m", "goal_time_s")),
        "reachable": outline.reach.reachable,
        "shorter_race_m": outline.reach.shorter_m,
        "prediction": predicted and _fields(predicted, ("seconds", "low_s", "high_s")),
        "goal_within_range": outline.goal and outline.goal == "within",
        "notes": notes(outline),
    }


def _week_json(week: Week) -> dict[str, date | str | float | None]:
    longest_m = max((each.distance_m or 0 for each in week.sessions), default=0)
    sizes = {"minutes": week.minutes, "longest_m": round(longest_m) or None}
    return {"start": week.start, "phase": week.phase, **sizes}


def _session_json(session: Session, outline: Outline, with_steps: bool) -> Json:
    data = _fields(session, ("date", "sport", "intensity", "title", "minutes", "distance_m"))
    data["easy_minutes"] = easy_minutes_of(session.steps)
    if with_steps:
        data["steps"] = [
            {
                k: v
                for k, v in asdict(step).items()
                if v is not None and (k, v) not in _STEP_DEFAULTS
            }
            for step in with_targets(session.steps, session.sport, outline.zones)
        ]
    return data


def _fields(record: object, names: Sequence[str]) -> Json:
    return {name: getattr(record, name) for name in names}
