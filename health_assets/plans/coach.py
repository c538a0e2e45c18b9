"""A programme as a person asks for it and reads it. Free of Polars."""

import base64
import re
from dataclasses import dataclass
from datetime import date

from domains.steps.zones import Prediction, Zones
from sources.errors import InputError
from sources.units import Units
from synthesis.programme.model import DAY_NAMES, Choices, Reach, Week

SPORTS = ("run", "ride")
_ID = re.compile(
    r"(run|ride)(?:-d([0-6]{2,7}))?(?:-l([0-6]))?(?:-w(\d{1,2}))?(?:-r(\d{8}))?"
    r"(?:-m(\d{1,7}(?:\.\d+)?))?(?:-g([\d.]{4,9}))?(?:-t([a-z2-7]{1,600}))?-[0-9a-f]{6}",
    re.ASCII,
)


@dataclass(frozen=True)
class Ask:
    """What is None or empty is left to the person's history and calendar."""

    sport: str | None = None
    days: tuple[int, ...] = ()
    long_day: int | None = None
    weeks: int | None = None
    race_date: date | None = None
    distance_m: float | None = None
    goal_time: str | None = None
    title: str | None = None

    def id(self, digest: str) -> str:
        """The id holds the whole request, since a draft is stored nowhere."""
        parts = {
            "d": "".join(map(str, self.days)),
            "l": self.long_day,
            "w": self.weeks,
            "r": self.race_date and f"{self.race_date:%Y%m%d}",
            "m": self.distance_m and f"{self.distance_m:.1f}".removesuffix(".0"),
            "g": self.goal_time and self.goal_time.replace(":", "."),
            "t": base64.b32encode((self.title or "").encode()).decode().lower().rstrip("="),
        }
        said = (f"{tag}{value}" for tag, value in parts.items() if value not in (None, ""))
        return "-".join((str(self.sport), *said, digest))

    @classmethod
    def of(cls, name: str) -> "Ask | None":
        if (found := _ID.fullmatch(name)) is None:
            return None
        sport, days, long_day, weeks, day, metres, goal, title = found.groups("")
        try:
            return cls(
                sport,
                tuple(map(int, days)),
                int(long_day) if long_day else None,
                int(weeks) if weeks else None,
                date.fromisoformat(day) if day else None,
                float(metres) if metres else None,
                goal.replace(".", ":") or None,
                base64.b32decode(title + "=" * (-len(title) % 8), casefold=True).decode() or None,
            )
        except ValueError:
            return None


@dataclass(frozen=True)
class Outline:
    """A draft, or the programme under way. `goal` is within, beyond or far_beyond the range."""

    today: date
    choices: Choices
    weeks: list[Week]
    reach: Reach
    zones: Zones
    units: Units
    predicted: Prediction | None = None
    goal: str | None = None
    replaces: bool = False

    @property
    def whole_weeks(self) -> list[Week]:
        return [week for week in self.weeks if 0 < week.number <= self.choices.length]


def weekday(text: str, blamed: str) -> int:
    """Reads "tue", "Tues" or "Tuesday"."""
    word = text.strip().lower()
    for number in range(len(DAY_NAMES)):
        if len(word) > 1 and f"{date(2024, 1, 1 + number):%A}".lower().startswith(word):
            return number
    raise InputError(f"give days as {','.join(DAY_NAMES)}, not {text!r:.40}.", invariant=blamed)
