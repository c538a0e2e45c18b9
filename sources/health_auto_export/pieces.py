"""A day can lie in several files: daily files cut a night at midnight, and "Since Last Sync" cuts
anywhere. So each file's share of a day is kept, and the day is read from all of them.

Where two shares overlap in time, the newer is a copy and replaces the older. Otherwise they add up.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import UTC, date, datetime, time, timedelta, timezone, tzinfo

from pydantic import TypeAdapter

from sources.health_auto_export import metrics, sleep
from sources.health_auto_export.metrics import TOTALS, Point, instant
from sources.mappings import is_number, total
from sources.nights import Sleep, summed_stages
from sources.records import Day, Piece
from sources.sleep_stages import Slept, Stretch, local, slept_days


@dataclass(frozen=True)
class _Stage:
    """A `Stretch`, with its zone as an offset if that is not the home's."""

    start: datetime
    end: datetime
    instants: tuple[float, float]
    stage: str
    offset: timedelta | None
    writer: str


@dataclass
class _Share:
    """With `cut`, the file began during this night, and holds the next one too."""

    stages: list[_Stage] = field(default_factory=list)
    sleeps: list[Sleep] = field(default_factory=list)
    points: dict[str, list[Point]] = field(default_factory=dict)
    cut: bool = False

    @property
    def timed(self) -> list[_Stage | Sleep]:
        return [*self.stages, *(one for one in self.sleeps if one.end)]

    @property
    def has_sleep(self) -> bool:
        return bool(self.stages or self.sleeps)


_JSON = TypeAdapter(_Share)


def pieces(
    stretches: Iterable[Stretch],
    sleeps: Iterable[Sleep],
    points: Mapping[str, Sequence[Point]],
    home: tzinfo,
    cut: date | None = None,
) -> Iterator[Piece]:
    """One file's shares. Sleep goes with the morning that it leads to."""
    shares: defaultdict[date, _Share] = defaultdict(_Share)
    for one in stretches:
        start, end = local(one.start, one.zone), local(one.end, one.zone)
        offset = None if one.zone == home else one.zone.utcoffset(None)
        name = _plain(one.writer.name)
        stage = _Stage(start, end, (one.start, one.end), one.stage, offset, name)
        shares[sleep.night_of(end)].stages.append(stage)
    for slept in sleeps:
        day = sleep.night_of(slept.end) if slept.end and slept.end.year < 9000 else slept.day
        if day and (slept.hours is None or is_number(slept.hours)):
            awake_min = slept.awake_min if is_number(slept.awake_min) else None
            stages = slept.stages if all(map(is_number, slept.stages.values())) else {}
            shares[day].sleeps.append(replace(slept, awake_min=awake_min, stages=stages, where=""))
    for name, its in points.items():
        for day, of_day in metrics.by_day(name, its).items():
            kept = _by_hour(name, of_day) if name in TOTALS else of_day
            shares[day].points[name] = [
                Point(p.moment, p.value, _plain(p.source), "") for p in kept
            ]
    for day, share in shares.items():
        yield Piece(day, _JSON.dump_json(replace(share, cut=day == cut)).decode())


def _plain(device: str) -> str:
    """JSON can hold half of a character, which cannot be written again."""
    return device.encode(errors="replace").decode()


def _by_hour(name: str, points: Sequence[Point]) -> list[Point]:
    hours = defaultdict(list)
    for point in points:
        hours[point.moment.hour].append(point)
    return [Point(its[0].moment, metrics.day_value(name, its), "", "") for its in hours.values()]


def joined(found: Iterable[Piece], home: tzinfo) -> Iterator[Day]:
    """The days that these pieces make. They come oldest file first."""
    days: dict[date, _Share] = {}
    seen: dict[date, str] = {}
    for piece in found:
        # The same piece, saved again, would be added to the day a second time.
        if seen.get(piece.date) == piece.content:
            continue
        seen[piece.date] = piece.content
        share = _JSON.validate_json(piece.content)
        days[piece.date] = _over(days[piece.date], share) if piece.date in days else share
    shares = days.values()
    stretches = [_stretch(stage, home) for share in shares for stage in share.stages]
    summaries = sleep.assembled((one for share in shares for one in share.sleeps), home)
    slept = [one for one in (*slept_days(stretches, home), *summaries) if isinstance(one, Slept)]
    records = [one.day for one in slept]
    for name in sorted({name for share in shares for name in share.points}):
        each = [share.points.get(name, []) for share in shares]
        for whole in (False, True):
            points = [point for its in each if _is_whole_day(its) == whole for point in its]
            records += metrics.days(name, points, slept, home)
    cut = {day for day, share in days.items() if share.cut}
    return (day for day in records if not (day.date in cut and sleep.is_of_night(day)))


def _stretch(stage: _Stage, home: tzinfo) -> Stretch:
    zone = home if stage.offset is None else timezone(stage.offset)
    return Stretch(*stage.instants, stage.stage, zone, metrics.writer_of(stage.writer))


def _over(old: _Share, new: _Share) -> _Share:
    repeats = any(_overlap(one, other) for one in old.timed for other in new.timed) or any(
        point in old.points.get(name, ()) for name, its in new.points.items() for point in its
    )
    # Sleep that goes on where the older file's ended shows that the newer is a further piece.
    goes_on = bool(old.timed and new.timed) and not repeats

    def adds(old_sum: float, new_sum: float) -> bool:
        """A sum with no times grows through its day, so a far smaller one is a further piece."""
        return goes_on or (not repeats and new_sum < old_sum / 2)

    points = dict(old.points)
    for name, its in new.points.items():
        before = points.get(name, [])
        if not (_is_whole_day(before) or _is_whole_day(its)):
            first, last = (instant(its[n].moment, UTC) for n in (0, -1))
            others = [p for p in before if not first <= instant(p.moment, UTC) <= last]
            its = [*others, *its]
        elif name in TOTALS and before and adds(_sum(before), _sum(its)):
            its = [Point(datetime.combine(its[0].moment, time()), _sum([*before, *its]), "", "")]
        points[name] = its
    stages = [one for one in old.stages if not _is_replaced(one, new)]
    sleeps = [one for one in old.sleeps if not _is_replaced(one, new)]
    match [one for one in old.sleeps if not one.end], [one for one in new.sleeps if not one.end]:
        case [first_part], [rest] if adds(first_part.hours or 0, rest.hours or 0):
            new = replace(new, sleeps=[_added(first_part, rest)])
    cut = all(share.cut for share in (old, new) if share.has_sleep) and (old.cut or new.cut)
    return _Share([*stages, *new.stages], [*sleeps, *new.sleeps], points, cut)


def _is_whole_day(points: Sequence[Point]) -> bool:
    return all(point.moment.time() == time() for point in points)


def _sum(points: Iterable[Point]) -> float:
    return float(sum(point.value for point in points))


def _added(first: Sleep, rest: Sleep) -> Sleep:
    hours, awake_min = total((first.hours, rest.hours)), total((first.awake_min, rest.awake_min))
    return replace(rest, hours=hours, awake_min=awake_min, stages=summed_stages([first, rest]))


def _overlap(one: _Stage | Sleep, other: _Stage | Sleep) -> bool:
    if not (one.end and other.end):
        return False
    return (one.start or one.end) < other.end and (other.start or other.end) < one.end


def _is_replaced(old: _Stage | Sleep, new: _Share) -> bool:
    """Not by a copy that was cut at midnight, nor by another app's record of the same hours."""
    if any(not one.end for one in new.sleeps):
        return True
    return any(
        _overlap(old, one) and not sleep.is_cut_from(one.start, old.start)
        for one in new.timed
        if not (isinstance(old, _Stage) and isinstance(one, _Stage) and old.writer != one.writer)
    )
