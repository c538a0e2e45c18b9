"""A planned session. Free of Polars and pydantic, so that the calendar's commands start fast."""

from collections.abc import Mapping
from dataclasses import dataclass, fields
from datetime import date, timedelta
from typing import Any, Final, Literal, Self, get_args

from sources.fields import Field
from sources.sports import TERMS
from sources.steps import Step

Intensity = Literal["easy", "moderate", "hard", "long", "race"]
Priority = Literal["A", "B", "C"]

REST: Final = "rest"
SPORTS: Final[tuple[str, ...]] = (*TERMS, REST)
PACED_SPORTS: Final = tuple(name for name, terms in TERMS.items() if terms.past)
ENDURANCE_SPORTS: Final = tuple(name for name in PACED_SPORTS if TERMS[name].can_be_main)
INTENSITIES: Final[tuple[str, ...]] = get_args(Intensity)
# The sessions that a week is built round: one that falls through is worth moving.
KEY_INTENSITIES: Final = ("hard", "long")
MAX_DAYS_AWAY: Final = 550
# The most that is left of a session on the day before a race. A product default.
EVE_MINUTES: Final = 45

SESSION_FIELDS = {
    field.name: field
    for field in (
        Field("sport", "The sport, or rest", kind="text", choices=SPORTS),
        Field("intensity", "How hard it is", kind="text", choices=INTENSITIES),
        Field("minutes", "Its planned length", 1, 2880, "integer"),
        Field("load", "Its planned load", 0, 5000),
        Field("distance_m", "Its planned distance", 1, 2_000_000),
        Field("goal_time_s", "The time that a race should take", 10, 172_800, "integer"),
        Field("title", "What the person calls it", kind="text"),
        Field("priority", "How much a race matters", kind="text", choices=get_args(Priority)),
    )
}

BY_DEMAND = ("race", "hard", "long", "moderate", None, "easy")
_TYPES = {
    "race": "race",
    "hard": "intervals",
    "long": "long",
    "moderate": "tempo",
    "easy": "easy_z2",
}


@dataclass(frozen=True, slots=True)
class Session:
    """What is not stated is None. `muscles` are the groups that a lifting session works.

    `named_type` is the `planned_session_type` that its words gave, if they gave one. `note` says
    where a programme's session stands, as in "Week 4 of 10 to the half marathon".
    """

    date: date
    sport: str | None = None
    intensity: str | None = None
    minutes: int | None = None
    load: float | None = None
    muscles: tuple[str, ...] = ()
    title: str | None = None
    priority: str | None = None
    named_type: str | None = None
    session_id: str = ""
    distance_m: float | None = None
    goal_time_s: int | None = None
    steps: tuple[Step, ...] = ()
    note: str | None = None

    @classmethod
    def of(cls, row: Mapping[str, Any]) -> Self:
        """Reads a table's row or a journal entry, which may have more keys, or fewer."""
        values = {field.name: row[field.name] for field in fields(cls) if field.name in row}
        values["muscles"] = tuple(row["muscles"])
        values["steps"] = tuple(Step(**step) for step in row.get("steps") or ())
        return cls(**values)

    @property
    def is_read(self) -> bool:
        return bool(self.sport or self.intensity)

    @property
    def is_key(self) -> bool:
        return self.intensity in KEY_INTENSITIES

    @property
    def is_light(self) -> bool:
        """Lifting is never light: an easy session of it is still limited on a bad day."""
        return self.sport == REST or (self.intensity == "easy" and self.sport != "strength")

    @property
    def is_race(self) -> bool:
        return self.intensity == "race"

    @property
    def session_type(self) -> str:
        """The session's name among the values of `planned_session_type`."""
        if self.sport == REST:
            return REST
        if self.sport == "strength" and not self.is_race:
            return self.named_type or "strength"
        unstated = "run" if self.sport == "run" else "cross_train"
        return self.named_type or _TYPES.get(self.intensity or "", unstated)


def by_demand(session: Session) -> tuple[bool, int, int]:
    """Sorts a day's sessions, the most demanding first."""
    easy_lifting = session.sport == "strength" and session.intensity == "easy"
    place = BY_DEMAND.index(None if easy_lifting else session.intensity)
    return session.sport == REST, place, -(session.minutes or 0)


def is_borrowed(session_id: str) -> bool:
    """Whether the session comes from anywhere but the person's own calendar."""
    return session_id.startswith(("icu-", "week-", "said-", "coach-", "suggested-"))


def monday_of(day: date) -> date:
    return day - timedelta(day.weekday())
