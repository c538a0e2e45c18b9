from datetime import date, timedelta
from pathlib import Path
from typing import Annotated

import typer

from domains.training import words
from domains.wording import counted
from health_assets.actions import calendar as actions
from health_assets.base import clock
from health_assets.base.home import Home
from health_assets.base.output import columns, terminal_width
from health_assets.commands import options
from health_assets.commands.registry import Reply, command, reads
from health_assets.ledger.calendar import new_session
from health_assets.plans import ahead, ahead_text
from health_assets.store.database import open_store
from sources.errors import Exit, InputError
from sources.sessions import SPORTS, Intensity, Priority

_LISTED_BACK = timedelta(days=28)
Day = Annotated[
    date, typer.Argument(parser=options.parse_date, metavar="DATE", help="As 2026-03-14.")
]
Id = Annotated[str, typer.Argument(metavar="ID", help="From `hai calendar list` or `hai ahead`.")]


@command("calendar add", idempotent="no", agent_safe=True)
def add(
    home: Home,
    date: Day,
    sport: Annotated[str, typer.Option(help=f"One of {', '.join(SPORTS)}.")],
    intensity: Annotated[Intensity | None, typer.Option(help="Default: by its title.")] = None,
    minutes: Annotated[int | None, typer.Option(help="Its length.")] = None,
    load: Annotated[float | None, typer.Option(help="Default: your usual, as an estimate.")] = None,
    title: Annotated[str | None, typer.Option(help="What you call it.")] = None,
    priority: Annotated[Priority | None, typer.Option(help="A race's. A is tapered for.")] = None,
    distance_km: Annotated[float | None, typer.Option(help="Default: by its title.")] = None,
    goal_time: Annotated[str | None, typer.Option(metavar="H:MM:SS", help="A race's.")] = None,
) -> Reply:
    """Plan a session, a race or a rest day. An agent's is a suggestion until you accept it.

    Example: hai calendar add 2027-03-14 --sport ride --intensity long --minutes 180
    """
    from health_assets.actions.coach import LEAST_NOTICE

    session = new_session(
        date,
        clock.today(home),
        sport,
        intensity=intensity,
        minutes=minutes,
        load=load,
        title=title,
        priority=priority,
        distance_m=None if distance_km is None else 1000 * distance_km,
        goal_time=goal_time,
    )
    change = actions.add(home, session)
    more = [] if change.suggestion_id else [f"Its id is {session.session_id}."]
    if session.is_race and not priority:
        more.append("For a taper or a programme before it, a race needs --priority A.")
    has_time = session.date - clock.today(home) >= LEAST_NOTICE
    if session.priority == "A" and session.sport in ("run", "ride") and has_time:
        more.append("`hai coach draft` plans the weeks up to it.")
    if session.is_race and not (session.minutes or session.load or session.distance_m):
        more.append("With no --distance-km or --minutes, it counts as one of your longer workouts.")
    return _reply(change, " ".join(more))


@command("calendar move", idempotent="yes", agent_safe=True, also_exits=Exit.NOT_FOUND)
def move(home: Home, id: Id, date: Day) -> Reply:
    """Move a session to another day. An agent's move is a suggestion until you accept it.

    Example: hai calendar move ID 2027-03-15
    """
    return _reply(actions.move(home, id, date))


@command("calendar remove", idempotent="no", agent_safe=True, also_exits=Exit.NOT_FOUND)
def remove(home: Home, id: Id) -> Reply:
    """Remove a session, or decline a suggestion. An agent's removal waits until you accept it.

    Example: hai calendar remove ID
    """
    return _reply(actions.remove(home, id))


@command("calendar accept", idempotent="yes", agent_safe=False, also_exits=Exit.NOT_FOUND)
def accept(home: Home, id: Id) -> Reply:
    """Commit a suggestion: a move, a gentler ramp, a taper, or an agent's change.

    Example: hai calendar accept ID
    """
    return _reply(actions.accept(home, id))


@reads("calendar list")
def list_(home: Home, first: options.First = None, last: options.Last = None) -> Reply:
    """List the calendar's sessions with their ids, by default from four weeks ago.

    Example: hai calendar list
    """
    recent = min(clock.today(home), last or date.max) - _LISTED_BACK
    with open_store(home) as store:
        sessions = actions.listed(store, *options.span(first or recent, last))
        suggestions = ahead.suggestions(store)
    rows = [(f"{s.date:%a} {s.date}", s.session_id, words.titled(s)) for s in sessions]
    told = [columns(rows) or "The calendar is empty. Add to it with `hai calendar add`."]
    data = {
        "sessions": [ahead_text.session_json(session) for session in sessions],
        "suggestions": [ahead_text.suggestion_json(each) for each in suggestions],
    }
    told += ahead_text.suggestion_lines(suggestions, terminal_width())
    return Reply(data, "\n\n".join(told))


@command("calendar export", mutation="writes-file", idempotent="yes", agent_safe=False)
def export(
    home: Home, file: Annotated[Path, typer.Argument(help="The .ics file to write.")]
) -> Reply:
    """Save the calendar for a calendar app. `hai import` reads the file back, with your edits.

    Example: hai calendar export training.ics
    """
    from health_assets.base.files import write_atomically
    from sources import ical

    if file.suffix.lower() != ".ics" or file.is_dir() or not file.parent.is_dir():
        raise InputError(f"Cannot write {file}. Name an .ics file in a folder that exists.")
    with open_store(home) as store:
        sessions = actions.listed(store, date.min, date.max)
    write_atomically(file, ical.write(sessions, words.described, clock.now()))
    told = f"Wrote {counted(len(sessions), 'session')} to {file}."
    return Reply({"output": file, "sessions": len(sessions)}, told)


@command("calendar push", idempotent="yes", agent_safe=False, also_exits=Exit.TRANSIENT)
def push(home: Home) -> Reply:
    """Write today's session, with its steps, to intervals.icu. Off until you turn it on.

    It sends no reading, and touches no entry but its own. If it fails, run it again.

    Example: hai calendar push
    """
    from health_assets.actions.push import push_today

    sent = push_today(home)
    titles = "; ".join(session.title or "" for session in sent.sessions)
    told = f"Sent to intervals.icu: {titles}." if titles else "Today has nothing new to send."
    if sent.errors:
        told = (
            f"Not on your watch. intervals.icu holds today's session, but could not pass it on "
            f"({'; '.join(sent.errors)}). Check that connection in its settings, and push again."
        )
    if sent.removed:
        told += f" Took back {sent.removed} that it sent before."
    pushed = [ahead_text.session_json(session) for session in sent.sessions]
    data = {"pushed": pushed, "removed": sent.removed, "push_errors": list(sent.errors)}
    return Reply(data, told, Exit.USER_INPUT if sent.errors else Exit.OK)


def _reply(change: actions.Change, more: str | None = None) -> Reply:
    sessions = [ahead_text.session_json(session) for session in change.sessions]
    data = (sessions[0] if len(sessions) == 1 else {}) | {
        "sessions": sessions,
        "suggestion_id": change.suggestion_id,
        "committed": change.suggestion_id is None,
        "message": change.told,
    }
    return Reply(data, " ".join(filter(None, (change.told, more))))
