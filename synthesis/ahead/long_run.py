"""A run that the person plans, and that is far longer than any of theirs in the month before."""

from collections.abc import Sequence
from datetime import date, timedelta

import polars as pl

from domains.training import words
from sources.units import distance
from synthesis.ahead.model import Resize, Suggestion, Tracked, suggestion_id
from synthesis.programme.frames import done_in
from synthesis.programme.history import MEMORY, Done, History, with_races
from synthesis.programme.model import COACH
from synthesis.settings import SynthesisSettings

_LOOKS_AHEAD = timedelta(days=14)


def long_run(
    sessions: Sequence[Tracked], workouts: pl.DataFrame, settings: SynthesisSettings, today: date
) -> Suggestion | None:
    """The first such run (Frandsen 2025). Runs planned before it count as done, and races do not."""
    coming = [s for s in sessions if s.is_coming and s.sport == "run" and not s.is_race]
    coming = [s for s in coming if s.date <= today + _LOOKS_AHEAD and (s.distance_m or s.minutes)]
    if all(session.source == COACH for session in coming):
        return None
    recent = done_in(workouts.filter(pl.col("date") > today - MEMORY), "run", today)
    done = with_races(recent, (session for session in sessions if session.is_race))
    pace = History(done, "run", today + timedelta(1)).minutes_per_m
    if not pace:
        return None
    coach, unit = settings.coach, distance(settings.profile.units)
    for session in coming:
        metres = session.distance_m or (session.minutes or 0) / pace
        longest = History(done, "run", session.date).longest(session.date, pace) / pace
        most = max(1000 * coach.free_run_km, (1 + coach.run_growth) * longest)
        # A distance that is estimated from a time must be clearly over.
        if session.source != COACH and metres > most * (1.001 if session.distance_m else 1.05):
            most = unit.of(most) * 10 // 1 / 10 * unit.size
            before = f"is {unit.text(longest, 1)}" if longest else "is not on record"
            reason = (
                f"Your run {words.on_day(session.date, today)} is {'about ' * (not session.distance_m)}"
                f"{unit.text(metres, 1)}, and your longest of the 30 days before {before}. Injuries "
                f"are more frequent after a jump of over {coach.run_growth:.0%}. Accept to make it "
                f"{unit.text(most, 1)}."
            )
            minutes = session.minutes and int(session.minutes * most / metres)
            load = session.load and round(session.load * most / metres)
            shorter = Resize(session.session_id, minutes, load, session.distance_m and most)
            name = suggestion_id("long_run", session.session_id, session.date, round(metres, -3))
            return Suggestion(
                name, "long_run", session.date, reason, session.session_id, None, (shorter,)
            )
        done.append(Done(session.date, "run", metres * pace, metres, 0))
    return None
