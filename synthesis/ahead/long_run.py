"""A run that the person plans, and that is far longer than any of theirs in the month before."""

from collections.abc import Sequence, Set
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
    sessions: Sequence[Tracked],
    workouts: pl.DataFrame,
    settings: SynthesisSettings,
    today: date,
    answered: Set[str],
) -> Suggestion | None:
    """The first such run (Frandsen 2025). Runs planned before it count, and races do not."""
    coming = [s for s in sessions if s.is_coming and s.sport == "run" and not s.is_race]
    coming = [s for s in coming if s.date <= today + _LOOKS_AHEAD and (s.distance_m or s.minutes)]
    if all(session.source == COACH for session in coming):
        return None
    recent = done_in(workouts.filter(pl.col("date") > today - MEMORY), "run", today)
    done = with_races(recent, (session for session in sessions if session.is_race))
    pace = History(done, "run", today + timedelta(1)).minutes_per_m
    if not pace:
        return None
    coach = settings.coach
    for session in coming:
        metres = session.distance_m or (session.minutes or 0) / pace
        longest = History(done, "run", session.date).longest(session.date, pace) / pace
        most = max(1000 * coach.free_run_km, (1 + coach.run_growth) * longest)
        # A distance that is estimated from a time must be clearly over.
        if session.source != COACH and metres > most * (1.001 if session.distance_m else 1.05):
            found = _shortened(session, metres, longest, most, settings, today)
            if found.id not in answered:
                return found
        done.append(Done(session.date, "run", metres * pace, metres, 0))
    return None


def _shortened(
    run: Tracked,
    metres: float,
    longest: float,
    most: float,
    settings: SynthesisSettings,
    today: date,
) -> Suggestion:
    unit = distance(settings.profile.units)
    most = round(int(10 * unit.of(most) + 1e-6) / 10 * unit.size, 1)
    length = ("" if run.distance_m else "about ") + unit.text(metres, 1)
    before = unit.text(longest, 1) if longest else "not on record"
    reason = (
        f"Your run {words.on_day(run.date, today)} is {length}, and your longest of the 30 days "
        f"before is {before}. Injuries are more frequent after a jump of over "
        f"{settings.coach.run_growth:.0%}. Accept to make it {unit.text(most, 1)}."
    )
    minutes = run.minutes and int(run.minutes * most / metres)
    load = run.load and round(run.load * most / metres)
    shorter = Resize(run.session_id, minutes, load, run.distance_m and most)
    name = suggestion_id("long_run", run.session_id, run.date, round(metres, -3))
    return Suggestion(name, "long_run", run.date, reason, run.session_id, None, (shorter,))
