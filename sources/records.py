"""The typed records that a source yields. `where` locates one for a report: "line 12"."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import date, datetime

from sources.fields import Value
from sources.sports import Sport as Sport
from sources.status import Lasting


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
    max_hr: float | None = None
    average_power_w: float | None = None
    elevation_gain_m: float | None = None
    indoor: bool | None = None
    vendor_threshold_hr: float | None = None
    vendor_threshold_m_s: float | None = None
    vendor_ftp_w: float | None = None
    where: str = ""


@dataclass(frozen=True, slots=True)
class LiftSet:
    """`session` is the same for the sets of one visit to the gym, and holds no title.

    `session_s` is how long that visit lasted.
    """

    date: date
    session: str
    exercise: str
    lifted_kg: float | None
    reps: int | None
    warmup: bool = False
    session_s: float | None = None
    where: str = ""


@dataclass(frozen=True, slots=True)
class Habit:
    """Something done on a day, logged in another app. It is no evidence: only patterns read it.

    `amount` is 1 or 0 for a yes or a no. A tag may be logged only on the days that have it.
    """

    date: date
    name: str
    amount: float
    is_tag: bool = False
    where: str = ""


@dataclass(frozen=True, slots=True)
class Planned:
    """A session in a vendor's calendar, which may lie ahead. It is no evidence.

    `place` is its number within its day. The rest is as in `sources.sessions.Session`.
    """

    date: date
    session: str
    place: int
    sport: str | None
    intensity: str | None
    duration_s: float | None
    load: float | None
    priority: str | None
    named_type: str | None
    where: str = ""
    title: str | None = None
    distance_m: float | None = None


@dataclass(frozen=True, slots=True)
class StatusSpan:
    """Days that the person marked in a vendor's app. They may lie ahead, or have no `last` yet.

    An injury with a `sport` rules out that sport alone.
    """

    status: Lasting
    first: date
    last: date | None
    where: str = ""
    sport: Sport | None = None


@dataclass(frozen=True, slots=True)
class Pulled:
    """A service was asked for all workouts of these days, so a day with none was a rest day."""

    first: date
    last: date


@dataclass(frozen=True, slots=True)
class Piece:
    """What one file holds of a day that other files may add to, as JSON of its reader's own."""

    date: date
    content: str
    edition: str = ""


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


@dataclass(frozen=True, slots=True)
class Columns:
    """A table's headings, as written: those that were read, and the rest."""

    read: tuple[str, ...] = ()
    unread: tuple[str, ...] = ()

    def __or__(self, other: "Columns") -> "Columns":
        read = dict.fromkeys(self.read + other.read)
        unread = dict.fromkeys(name for name in self.unread + other.unread if name not in read)
        return Columns(tuple(read), tuple(unread))


Note = Rejection | Hint | Columns
Record = Day | Workout | LiftSet | Habit | Planned | StatusSpan | Pulled | Piece | Note
