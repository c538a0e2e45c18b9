"""Each lift's recent sessions, from which its next step is worked out."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from statistics import median, median_high

import polars as pl

from domains.lifting.progress import TREND_DAYS

# A session under this share of the usual was a light day, and is no base for the next.
_LIGHT_SHARE, _USUAL_OF_SESSIONS = 0.8, 7
_WORK_SET_SHARE = 0.1


@dataclass(frozen=True)
class Session:
    """A day's main work in one lift. `reps` is the mean at `load_kg`, rounded down."""

    date: date
    load_kg: float
    reps: int
    fewest_reps: int
    sets: int
    score: float


@dataclass(frozen=True)
class History:
    """The 12 weeks up to a lift's last session, oldest first. `loads_kg` are those of every set."""

    exercise: str
    sessions: list[Session]
    loads_kg: frozenset[float]

    @property
    def scores(self) -> dict[date, float]:
        return {session.date: session.score for session in self.sessions}

    def without_light_days(self) -> list[Session]:
        sessions = self.sessions
        return [each for at, each in enumerate(sessions) if not _is_light(each, sessions[:at])]


def histories(sets: pl.DataFrame) -> dict[str, History]:
    """By lift, from `scored` sets."""
    day = pl.col("date")
    days = (
        sets.filter((day.max().over("lift") - day).dt.total_days() < TREND_DAYS)
        .group_by("lift", "date", maintain_order=True)
        .agg("load_kg", "reps", pl.col("score").max(), pl.col("exercise").last())
    )
    found = {}
    for lift, rows in days.rows_by_key("lift").items():
        usual_reps = median(max(reps) for _, _, reps, *_ in rows)
        sessions = [_session(day, kg, reps, score, usual_reps) for day, kg, reps, score, _ in rows]
        loads = frozenset(kg for _, loads_kg, *_ in rows for kg in loads_kg)
        found[lift] = History(rows[-1][-1], sessions, loads)
    return found


def _session(
    day: date, loads_kg: list[float], reps: list[int], score: float, usual_reps: float
) -> Session:
    """The main work is the heaviest, leaving out singles and doubles that only lead up to it."""
    done = list(zip(loads_kg, reps, strict=True))
    work = [(kg, count) for kg, count in done if 2 * count >= min(usual_reps, 8)] or done
    load = max(kg for kg, _ in work)
    at_load = [count for kg, count in work if kg == load]
    near = sum(load - kg <= _WORK_SET_SHARE * abs(load) for kg, _ in work)
    # A short set after the first is a missed set, and not a lead-up.
    tried = [count for kg, count in done[done.index((load, at_load[0])) :] if kg == load]
    sets = near + len(tried) - len(at_load)
    return Session(day, load, sum(tried) // len(tried), min(tried), sets, score)


def _is_light(session: Session, before: Sequence[Session]) -> bool:
    """With no weight on the bar, a light day is one of fewer reps."""
    recent = before[-_USUAL_OF_SESSIONS:]
    if session.load_kg > 0:
        size, usual = session.load_kg, [each.load_kg for each in recent]
    else:
        size, usual = session.reps, [e.reps for e in recent if e.load_kg == session.load_kg]
    return bool(usual) and size < _LIGHT_SHARE * median_high(usual)
