"""What the suggestions read and give. Free of Polars, so that `hai ahead` can read them back."""

import datetime
import hashlib
from dataclasses import dataclass
from datetime import date

from sources.sessions import Session


@dataclass(frozen=True, slots=True)
class Tracked(Session):
    """A row of the `sessions` table, whose columns say what each field means."""

    source: str = "calendar"
    outcome: str | None = None
    ruled_out: bool = False
    replaced: bool = False
    eased_for_race: bool = False
    eased_to: str | None = None
    change: str | None = None
    swapped_for: str | None = None
    done_minutes: int | None = None
    done_load: float | None = None
    expected_minutes: int | None = None
    expected_load: float | None = None

    @property
    def is_coming(self) -> bool:
        return self.outcome == "planned" and not (self.ruled_out or self.replaced)


@dataclass(frozen=True)
class Resize:
    session_id: str
    minutes: int | None
    load: float | None
    distance_m: float | None = None


@dataclass(frozen=True)
class Suggestion:
    """`date` is the day that it is about. A move with no `to_date` lets the session go."""

    id: str
    kind: str
    date: date
    reason: str
    session_id: str | None = None
    to_date: datetime.date | None = None
    resizes: tuple[Resize, ...] = ()


def suggestion_id(kind: str, *about: object) -> str:
    """The same circumstances give the same id, so that one answered is not made again."""
    return f"{kind}-{hashlib.sha256(repr(about).encode()).hexdigest()[:8]}"


def resized(session: Tracked, share: float) -> Resize:
    """Lengths round down to 5 minutes. A load is scaled unless it follows from the length."""
    # Somebody who plans by load alone is not handed a length.
    minutes = None if session.load and not session.minutes else session.expected_minutes
    shorter = minutes and (int(minutes * share) // 5 * 5 or max(1, int(minutes * share)))
    follows = minutes and session.load is None
    load = None if follows else session.load or session.expected_load or None
    return Resize(session.session_id, shorter, load and float(int(load * share)))
