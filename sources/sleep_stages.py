"""Nights from the stretches of sleep that several apps wrote to one store, as Apple Health's."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import date, datetime, tzinfo
from typing import NamedTuple

from sources.nights import Sleep, nights, staged
from sources.records import Day, Rejection

_HOUR_S = 3600
# Stretches this close are one sleep, at any hour.
_MAX_WAKING_S = 1.5 * _HOUR_S
# A writer that saw less of the night than this had a flat battery, or was taken off.
_LEAST_SHARE_SEEN = 2 / 3
_STAGED = ("AsleepDeep", "AsleepREM", "AsleepCore")


class Writer(NamedTuple):
    name: str
    is_watch: bool = False


@dataclass(slots=True)
class Stretch:
    """Times are in seconds since 1970. `stage` is InBed, Awake, or begins with Asleep."""

    start: float
    end: float
    stage: str
    zone: tzinfo
    writer: Writer


class Slept(NamedTuple):
    """A day's sleep, and when its night began and ended, if it has one."""

    day: Day
    span: tuple[float, float] | None


def slept_days(stretches: Sequence[Stretch], home_zone: tzinfo) -> Iterator[Slept | Rejection]:
    """One writer gives each day: one that tells stages apart, then a watch, then the fullest."""
    by_writer: defaultdict[Writer, list[Stretch]] = defaultdict(list)
    for part in _with_shared_zones(stretches, home_zone):
        by_writer[part.writer].append(part)
    offers: defaultdict[date, list[tuple[Slept, tuple[bool, bool]]]] = defaultdict(list)
    for writer, parts in sorted(by_writer.items()):
        has_stages = {local(part.end, part.zone).date() for part in parts if part.stage in _STAGED}
        for slept in _of_one_writer(parts):
            if isinstance(slept, Rejection):
                yield slept
            else:
                offers[slept.day.date].append(
                    (slept, (slept.day.date in has_stages, writer.is_watch))
                )
    for found in offers.values():
        enough_s = _LEAST_SHARE_SEEN * max(_night_s(slept) for slept, _ in found)
        whole = (offer for offer in found if _night_s(offer[0]) >= enough_s)
        yield max(whole, key=lambda offer: (offer[1], _night_s(offer[0])))[0]


def local(instant: float, zone: tzinfo) -> datetime:
    return datetime.fromtimestamp(instant, zone).replace(tzinfo=None)


def _night_s(slept: Slept) -> float:
    return slept.span[1] - slept.span[0] if slept.span else 0


def _with_shared_zones(stretches: Sequence[Stretch], home_zone: tzinfo) -> Iterator[Stretch]:
    """On a trip, one writer may name the night's zone while another names none."""
    away = _union(part for part in stretches if part.zone != home_zone)
    for part in stretches:
        n = bisect_left(away, part.start - _MAX_WAKING_S, key=lambda other: other.end)
        near = n < len(away) and away[n].start <= part.end + _MAX_WAKING_S
        yield replace(part, zone=away[n].zone) if near else part


def _of_one_writer(parts: Sequence[Stretch]) -> Iterator[Slept | Rejection]:
    asleep = _union(part for part in parts if part.stage.startswith("Asleep"))
    awake = _union(part for part in parts if part.stage == "Awake")
    by_stage = [_union(part for part in parts if part.stage == stage) for stage in _STAGED]
    instants: dict[object, float] = {}
    sleeps = []
    for joined in _joined(asleep):
        start, end = local(joined[0].start, joined[0].zone), local(joined[-1].end, joined[-1].zone)
        instants |= {start: joined[0].start, end: joined[-1].end}
        hours = _seconds(joined) / _HOUR_S
        seconds = (_seconds(_within(its, joined[0].start, joined[-1].end)) for its in by_stage)
        where = f"sleep ending {end:%Y-%m-%d %H:%M}"
        sleeps.append(Sleep(start, end, hours, where=where, stages=staged(seconds, 1 / 60)))
    for day in nights(sleeps):
        if isinstance(day, Rejection):
            yield day
        elif "sleep_end" in day.values:
            span = instants[day.values["sleep_start"]], instants[day.values["sleep_end"]]
            awake_min = _awake_min(_within(asleep, *span), _within(awake, *span))
            yield Slept(replace(day, values={**day.values, "sleep_awake_min": awake_min}), span)
        else:
            yield Slept(day, None)


def _union(parts: Iterable[Stretch]) -> list[Stretch]:
    merged: list[Stretch] = []
    for part in sorted(parts, key=lambda part: (part.start, part.end)):
        if merged and part.start <= merged[-1].end:
            merged[-1].end = max(merged[-1].end, part.end)
        elif part.end > part.start:
            merged.append(replace(part))
    return merged


def _joined(asleep: Sequence[Stretch]) -> list[list[Stretch]]:
    sleeps: list[list[Stretch]] = []
    for part in asleep:
        if sleeps and part.start - sleeps[-1][-1].end <= _MAX_WAKING_S:
            sleeps[-1].append(part)
        else:
            sleeps.append([part])
    return sleeps


def _within(parts: Sequence[Stretch], start: float, end: float) -> list[Stretch]:
    first, last = (bisect_left(parts, edge + 1, key=lambda part: part.end) for edge in (start, end))
    return [replace(part, start=max(part.start, start)) for part in parts[first:last]]


def _seconds(parts: Iterable[Stretch]) -> float:
    return sum(part.end - part.start for part in parts)


def _awake_min(asleep: Sequence[Stretch], awake: Sequence[Stretch]) -> float | None:
    """Unknown where nothing was recorded as awake: a gap may be a watch on its charger."""
    return (_seconds(_union([*asleep, *awake])) - _seconds(asleep)) / 60 if awake else None
