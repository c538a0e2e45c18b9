"""What one family of a Takeout's files gave. Recent exports hold the same data in two."""

import math
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field, replace
from datetime import date, datetime, tzinfo
from fnmatch import fnmatch

from sources.fields import FIELDS
from sources.files.cells import Column
from sources.files.exports import located
from sources.files.reader import Context, Member
from sources.files.table import Layout
from sources.items import keys_in
from sources.mappings import Item, scaled, utc_as_local
from sources.nights import Sleep, nights, staged
from sources.records import Day, Record, Workout

STAGES = ("deep", "rem", "light")


@dataclass
class Family:
    """Neighbouring files repeat records, so each is kept under what identifies it.

    `stages` are each sleep's stretches by their start, as a stage and its minutes.
    `steps` are by device and by quarter hour in UTC, and `workouts` by their start in UTC.
    """

    zone: tzinfo
    days: list[Day] = field(default_factory=list)
    sleeps: dict[str, Sleep] = field(default_factory=dict)
    stages: dict[str, dict[datetime, tuple[str, float]]] = field(default_factory=dict)
    scores: dict[str, Day] = field(default_factory=dict)
    steps: dict[tuple[str, datetime], float] = field(default_factory=dict)
    workouts: dict[datetime, Workout] = field(default_factory=dict)

    def add_steps(self, minutes: Iterable[tuple[str, datetime, float]]) -> None:
        """Adds one file's steps. Where files overlap, a quarter hour keeps the higher count."""
        quarters: dict[tuple[str, datetime], float] = defaultdict(float)
        for device, utc, count in minutes:
            quarters[device, utc.replace(minute=utc.minute // 15 * 15, second=0)] += count
        for key, count in quarters.items():
            self.steps[key] = max(count, self.steps.get(key, count))

    def slept(self) -> Iterator[Record]:
        yield from (score for name, score in self.scores.items() if name not in self.sleeps)
        yield from nights(self._whole(name, sleep) for name, sleep in self.sleeps.items())

    def _whole(self, name: str, sleep: Sleep) -> Sleep:
        """A sleep's score and its stages can lie in files of their own."""
        parts = self.stages.get(name, {}).values()
        minutes = (sum(length for stage, length in parts if stage == one) for one in STAGES)
        readings = self.scores[name].values if name in self.scores else {}
        return replace(sleep, readings=readings, stages=sleep.stages or staged(minutes))

    def stepped(self) -> Iterator[Day]:
        """A phone and a tracker count the same steps, so each hour takes the higher count."""
        hours: dict[datetime, Counter[str]] = defaultdict(Counter)
        for (device, utc), count in self.steps.items():
            hours[utc_as_local(utc, self.zone).replace(minute=0)][device] += round(count)
        days: Counter[date] = Counter()
        for hour, devices in hours.items():
            days[hour.date()] += max(devices.values())
        return (Day(day, {"steps": count}, f"steps of {day}") for day, count in days.items())


Take = Callable[[Family, Member, Context], Iterable[Record]]


@dataclass(frozen=True)
class Kind:
    """A kind of file. `take` puts what it holds into the family, and gives only notes."""

    detect: Callable[[Member], bool]
    take: Take


def json_kind(take: Take, keys: set[str], name: str | None = None) -> Kind:
    """`name` is needed where other files have the same keys."""

    def detect(member: Member) -> bool:
        if name and not fnmatch(member.file_name.lower(), name):
            return False
        return keys <= keys_in(member, b"[")

    return Kind(detect, take)


def table_kind(layout: Layout, take: Callable[[Family, list[Item]], None], name: str = "*") -> Kind:
    def read(family: Family, member: Member, context: Context) -> list[Record]:
        rows, notes = located(layout.read(member, context), member)
        take(family, rows)
        return notes

    return Kind(lambda one: layout.matches(one) and fnmatch(one.file_name.lower(), name), read)


def daily_kind(
    evidence: str,
    column: str,
    *,
    beside: str | None = None,
    dated: str = "timestamp",
    name: str = "*",
) -> Kind:
    """A table of one value a day. Its date is local, even where it ends in Z."""
    columns = {
        "day": Column((dated,), "day", required=True, is_local=True),
        "value": Column((column,), required=True, like=FIELDS[evidence]),
    }

    def take(family: Family, rows: list[Item]) -> None:
        family.days += (
            Day(row["day"], {evidence: measured(row, "value")}, row.where) for row in rows
        )

    return table_kind(Layout(columns, one_of=(beside,) if beside else ()), take, name)


def measured(row: Item, key: str, factor: float = 1) -> float | None:
    """Fitbit writes NaN, 0 or -1 for a value that it lacks."""
    value = row.get(key)
    if value is None or math.isnan(value) or value in (0, -1):
        return None
    kept: float = scaled(value, factor, 2)
    return kept
