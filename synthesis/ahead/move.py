"""Where a hard or long session could go, once it is ruled out or missed."""

from collections.abc import Iterator, Sequence, Set
from datetime import date, timedelta

from domains.training import words
from sources.status import Spell
from synthesis.ahead.model import Suggestion, Tracked, suggestion_id
from synthesis.programme.model import COACH

WITHIN_DAYS = 4
_FREE_ROUND_A_RACE_DAYS = 2
# With less of its plan than this, a session that was ruled out was done as an easy one.
_IN_FULL = 0.8
_DAY = timedelta(days=1)


def moves(
    sessions: Sequence[Tracked],
    spells: Sequence[Spell],
    today: date,
    *,
    today_is_open: bool,
    answered: Set[str],
) -> Iterator[Suggestion]:
    """`today_is_open` if a key session could still be done today. No two share a day."""
    taken = {session.date for session in sessions}
    demanding = {s.date for s in sessions if (s.is_key or s.is_race) and not _fell_through(s)}
    # A tempo in place of the intervals is still no day to put them beside.
    tempos = (s for s in sessions if "moderate" in (s.eased_to, s.intensity))
    demanding |= {s.date for s in tempos if s.outcome != "missed" and s.sport != "strength"}
    races = {session.date for session in sessions if session.is_race}

    def is_free(day: date, sport: str | None) -> bool:
        return (
            (day > today or (day == today and today_is_open))
            and day not in taken
            and demanding.isdisjoint((day - _DAY, day + _DAY))
            and all(abs(day - race).days > _FREE_ROUND_A_RACE_DAYS for race in races)
            and not any(s.meets(day, day) and s.sport in (None, sport) for s in spells)
        )

    # Today's comes first, then the latest: a day offered yesterday is not given to an older one.
    for session in sorted(sessions, key=lambda each: (each.date > today, abs(each.date - today))):
        name = suggestion_id("move", session.session_id, session.date)
        lost = session.is_key and _fell_through(session) and not session.eased_for_race
        if not lost or name in answered:
            continue
        # A programme's next week is worked out anew, so nothing is carried into it.
        days = min(WITHIN_DAYS, 6 - session.date.weekday() if session.source == COACH else 7)
        later = (session.date + n * _DAY for n in range(1, days + 1))
        to = next((day for day in later if is_free(day, session.sport)), None)
        if to:
            taken.add(to)
            demanding.add(to)
        # Letting go is said once, on the day that the session is known to be lost.
        # One that goes ahead in an easier form is not lost, so there is nothing to let go.
        is_news = session.date == today - _DAY * (not (session.ruled_out or session.replaced))
        if to or (is_news and not session.eased_to):
            reason = _reason(session, to, today)
            yield Suggestion(name, "move", session.date, reason, session.session_id, to)


def _fell_through(session: Tracked) -> bool:
    if session.outcome == "done":
        sizes = ((session.done_load, session.load), (session.done_minutes, session.minutes))
        shares = [done / planned for done, planned in sizes if done is not None and planned]
        return (session.ruled_out or session.replaced) and bool(shares) and shares[0] < _IN_FULL
    if session.source == COACH:
        return session.ruled_out or session.replaced  # What is missed is not made up for.
    # Somebody who records no workouts would otherwise be told of each one in their usual week.
    unseen = session.outcome == "no_record" and session.source in ("calendar", "intervals_icu")
    return session.ruled_out or session.replaced or session.outcome == "missed" or unseen


def _reason(session: Tracked, to: date | None, today: date) -> str:
    day = words.day_name(session.date, today)
    what = f"{day[0].upper()}{day[1:]}'s {words.named(session.sport, session.intensity)}"
    if session.replaced:
        fate = "gave way to your check-in"
    elif session.eased_to:
        fate = "is cut back" if session.date >= today else "was cut back"
    elif session.ruled_out:
        fate = "is ruled out" if session.date >= today else "was ruled out"
    else:
        fate = "was missed" if session.outcome == "missed" else "is not on record"
    if to is None:
        days = (
            "no later day of its week"
            if session.source == COACH
            else "none of the four days after it"
        )
        return f"{what} {fate}, and {days} is free: let it go."
    return f"{what} {fate}. It could move to {words.day_name(to, today)}, which is free."
