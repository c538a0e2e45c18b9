"""A row of the advice. Free of Polars, so that a plan is quick to read."""

from collections.abc import Mapping
from dataclasses import dataclass, fields
from datetime import date
from typing import Any, Final, Literal, Self

from domains.lifting.model import Lift
from sources.sessions import REST, Session
from sources.steps import Step, Steps

Change = Literal["as_planned", "shortened", "eased", "swapped", "dropped", "suggested"]

# The `source` of a session that nobody planned.
SUGGESTED: Final = "suggested"

# What can stand in `because`, beside a rule's id or a domain's status.
NEAR_MISS: Final = "near_miss"
RACE_TOMORROW: Final = "race_tomorrow"
INJURED: Final = "status_injured"


@dataclass(frozen=True, slots=True)
class Advised:
    """A session as it is advised. The `advice` table's columns say what each field means."""

    date: date
    session_id: str
    sport: str | None
    change: Change
    intensity: str | None = None
    title: str | None = None
    minutes: int | None = None
    distance_m: float | None = None
    load: float | None = None
    because: str | None = None
    steps: Steps = ()
    lifts: tuple[Lift, ...] = ()
    muscles: tuple[str, ...] = ()
    step_goal: int | None = None
    named_type: str | None = None
    note: str | None = None
    source: str | None = None
    planned_sport: str | None = None
    planned_intensity: str | None = None
    planned_minutes: int | None = None

    @classmethod
    def of(cls, row: Mapping[str, Any]) -> Self:
        """Reads a row of the table, or of a plan in the journal."""
        values = {field.name: row[field.name] for field in fields(cls) if field.name in row}
        values["date"] = date.fromisoformat(str(row["date"]))
        values["steps"] = tuple(Step(**step) for step in row.get("steps") or ())
        values["lifts"] = tuple(Lift(**lift) for lift in row.get("lifts") or ())
        values["muscles"] = tuple(row.get("muscles") or ())
        return cls(**values)

    @property
    def trains(self) -> bool:
        return self.sport != REST and self.change != "dropped"

    @property
    def was_planned(self) -> bool:
        return self.change != "suggested"

    def session(self) -> Session:
        """The session to do, in the form that a calendar holds."""
        names = {field.name for field in fields(Session)} & {field.name for field in fields(self)}
        return Session(**{name: getattr(self, name) for name in names})
