"""The typed records that a source yields. `where` locates one for a report: "line 12"."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import date, datetime
from typing import Literal

from sources.fields import Value

Sport = Literal["run", "ride", "swim", "walk", "strength", "other"]


@dataclass(frozen=True, slots=True)
class Day:
    """Values of one local date, keyed by the names in `sources.fields`. None is unknown."""

    date: date
    values: Mapping[str, Value | None]
    where: str = ""


@dataclass(frozen=True, slots=True)
class Workout:
    """`start` is local wall time, without a zone. `load` is the vendor's own, never ours."""

    start: datetime
    sport: Sport
    duration_s: float | None = None
    distance_m: float | None = None
    average_hr: float | None = None
    load: float | None = None
    vigorous_min: float | None = None
    hr_recovery_bpm: float | None = None
    where: str = ""


@dataclass(frozen=True, slots=True)
class LiftSet:
    """`session` is the same for the sets of one visit to the gym, and holds no title."""

    date: date
    session: str
    exercise: str
    lifted_kg: float | None
    reps: int | None
    warmup: bool = False
    where: str = ""


@dataclass(frozen=True, slots=True)
class Pulled:
    """A service was asked for all workouts of these days, so a day with none was a rest day."""

    first: date
    last: date


@dataclass(frozen=True, slots=True)
class Rejection:
    """A value, or a whole record, that was left out."""

    where: str
    field: str
    value: str
    reason: str


@dataclass(frozen=True, slots=True)
class Hint:
    """Something that the person should know about what was read."""

    text: str


Record = Day | Workout | LiftSet | Pulled | Rejection | Hint
