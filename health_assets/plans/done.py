"""Done against advised, for some days: what the review need not ask."""

from dataclasses import dataclass, replace
from datetime import date

from domains.training import words
from domains.wording import counted
from health_assets.base import clock
from health_assets.plans.ahead import sessions_between
from health_assets.plans.ahead_text import session_json, short_day
from health_assets.plans.reading import advice_between
from health_assets.store.database import Store
from sources.sessions import REST
from synthesis.advice.model import SUGGESTED, Advised
from synthesis.ahead.model import Tracked

# A workout in a sport that its day has no planned session in.
_UNPLANNED = """
    SELECT date, sport, round(sum(duration_s) / 60)::BIGINT AS minutes FROM workouts
    ANTI JOIN (FROM sessions WHERE source <> ?) USING (date, sport)
    WHERE date BETWEEN ? AND ? GROUP BY ALL ORDER BY date, 3 DESC, sport
"""
_ISSUED_ON = "SELECT date FROM issued_plans WHERE date BETWEEN ? AND ?"
_FATES = {
    "planned": "to come",
    "missed": "not done",
    "no_record": "nothing on record",
    "unknown": "sport not known",
    "ruled_out": "ruled out",
}


@dataclass(frozen=True)
class Unplanned:
    date: date
    sport: str
    minutes: int | None

    def __str__(self) -> str:
        time = f"{words.hours_and_minutes(self.minutes)} of " if self.minutes else ""
        return f"{time}{words.ACTIVITIES[self.sport]}"


@dataclass(frozen=True)
class Advice:
    """A planned session, and what was `advised` in its place if that was something else to do."""

    planned: Tracked
    advised: Advised | None = None

    @property
    def is_dropped(self) -> bool:
        return self.planned.change == "dropped"

    @property
    def fate(self) -> str:
        session = self.planned
        time = session.done_minutes and words.hours_and_minutes(session.done_minutes)
        if session.outcome != "done":
            fate = _FATES.get(session.outcome or "", "")
        elif self.is_dropped:
            fate = f"ruled out; you did {time}" if time else "ruled out; you trained"
        else:
            fate = f"done: {time}" if time else "done"
        if not (row := self.advised):
            return fate
        instead = words.described(replace(row.session(), muscles=()))
        return f"changed to {instead}; {'you rested' if session.outcome == 'ruled_out' else fate}"


@dataclass(frozen=True)
class Done:
    """`suggested` has each session that an issued plan suggested, and whether it was done."""

    sessions: list[Advice]
    unplanned: list[Unplanned]
    suggested: tuple[bool, ...] = ()

    def count(self, *outcomes: str) -> int:
        """A dropped session counts as ruled out, even if the person did it."""
        fates = ("ruled_out" if e.is_dropped else e.planned.outcome for e in self.sessions)
        return sum(fate in outcomes for fate in fates)

    @property
    def followed(self) -> bool | None:
        """Of one day whose sessions went ahead as planned: whether they were done."""
        if any(each.advised or each.is_dropped for each in self.sessions):
            return None
        if self.count("missed"):
            return False
        done = self.count("done") == len(self.sessions) and all(self.suggested)
        return (done and bool(self.sessions or self.suggested)) or None

    def as_json(self) -> dict[str, object]:
        return {
            "planned": len(self.sessions),
            **{name: self.count(name) for name in ("done", "missed", "ruled_out")},
            "sessions": [session_json(e.planned) | {"fate": e.fate} for e in self.sessions],
            "unplanned": [vars(each) for each in self.unplanned],
            "suggested": len(self.suggested),
            "suggested_done": sum(self.suggested),
        }

    def of_a_day(self) -> str | None:
        """As "Planned: hard ride [done: 1 h]. Also done: 20 min of walking."."""
        besides = any(each.planned.outcome == "done" for each in self.sessions)
        parts = {
            "Planned": " + ".join(f"{what} [{fate}]" for _, what, fate in self.rows()),
            "Also done" if besides else "Done": ", ".join(map(str, self.unplanned)),
        }
        return " ".join(f"{label}: {text}." for label, text in parts.items() if text) or None

    def summary(self) -> str:
        said, coming = [], self.count("planned")
        if due := self.count("done", "missed"):
            more = f", with {coming} still to come" if coming else ""
            said.append(f"You did {self.count('done')} of {counted(due, 'planned session')}{more}.")
        elif coming:
            said.append(f"You have {counted(coming, 'session')} to come.")
        if out := self.count("ruled_out"):
            said.append(f"The advice ruled out {counted(out, 'session')}; that is no miss.")
        if unknown := self.count("no_record", "unknown"):
            said.append(f"Your workouts do not tell of {counted(unknown, 'session')}.")
        if self.suggested:
            offered = counted(len(self.suggested), "suggested session")
            said.append(f"You did {sum(self.suggested)} of {offered}.")
        return " ".join(said)

    def rows(self) -> list[tuple[str, str, str]]:
        return [(short_day(e.planned.date), words.titled(e.planned), e.fate) for e in self.sessions]


def done_between(store: Store, first: date, last: date) -> Done:
    """The tables must be fresh. A session that a check-in replaced counts only if it was done."""
    advice, today = advice_between(store, first, last), clock.today(store.home)
    unplanned = store.typed(Unplanned, _UNPLANNED, SUGGESTED, first, last)
    sessions = [
        _as_advised(session, [row for row in advice if row.date == session.date], unplanned)
        for session in sessions_between(store, first, last)
        if session.sport != REST and session.source != SUGGESTED
        if not session.replaced or session.outcome == "done"
    ]
    swaps = {(each.advised.date, each.advised.sport) for each in sessions if each.advised}
    others = {(each.date, each.sport): each for each in unplanned}
    issued = {row["date"] for row in store.rows(_ISSUED_ON, first, last)}
    suggested = tuple(
        done
        for row in advice
        if row.trains and not row.was_planned and row.date in issued and not row.step_goal
        if (done := (row.date, row.sport) in others) or row.date < today
    )
    return Done(sessions, [each for key, each in others.items() if key not in swaps], suggested)


def _as_advised(session: Tracked, advice: list[Advised], unplanned: list[Unplanned]) -> Advice:
    """`advice` is that of the session's day. One that it eased or dropped is never missed."""
    row = next((row for row in advice if row.session_id == session.session_id), None)
    # A day of rest has one row, however many sessions it takes the place of.
    rests = any(each.sport == REST and each.change == "dropped" for each in advice)
    change = row.change if row else "dropped" if rests else None if advice else session.change
    if change in (None, "as_planned"):
        return Advice(replace(session, change=change, ruled_out=False))
    outcome, minutes = session.outcome, session.done_minutes
    for each in unplanned:
        if row and row.trains and (each.date, each.sport) == (row.date, row.sport):
            outcome, minutes = "done", each.minutes
    if outcome != "done" and (change == "dropped" or outcome in ("missed", "no_record")):
        outcome = "ruled_out"
    settled = replace(session, change=change, outcome=outcome, done_minutes=minutes)
    is_out = session.ruled_out or outcome == "ruled_out" or change == "dropped"
    return Advice(replace(settled, ruled_out=is_out), row if row and row.trains else None)
