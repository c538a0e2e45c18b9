"""Nights, from the fragments of sleep that several sources wrote. Limits are product defaults."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from datetime import date
from zoneinfo import ZoneInfo

from sources.apple_health.samples import Sleep, local
from sources.records import Day

_HOUR_S = 3600
_MAX_BREAK_S = 1.5 * _HOUR_S
_MAX_BREAK_AT_NIGHT_S = 4 * _HOUR_S
_MAX_NAP_S = 3 * _HOUR_S
_NIGHT_ENDS_HOUR = 6
_SHORT_NIGHT_ENDS_HOUR = 9


def nights(fragments: Sequence[Sleep], home_zone: ZoneInfo) -> Iterator[Day]:
    """Dated by waking. Time in bed is not sleep, and naps are left out."""
    fragments = _with_shared_zones(fragments, home_zone)
    asleep = _union(part for part in fragments if part.stage.startswith("Asleep"))
    awake = _union(part for part in fragments if part.stage == "Awake")
    by_day: defaultdict[date, list[list[Sleep]]] = defaultdict(list)
    for sleep in _joined(asleep):
        by_day[local(sleep[-1].end, sleep[-1].zone).date()].append(sleep)
    for day, sleeps in by_day.items():
        main = [sleep for sleep in sleeps if _seconds(sleep) > _MAX_NAP_S] or [
            sleep
            for sleep in sleeps
            if _middle_hour(sleep[0].start, sleep[-1].end, sleep[0]) < _SHORT_NIGHT_ENDS_HOUR
        ]
        if main:
            yield _night(day, main, awake)


def _with_shared_zones(fragments: Sequence[Sleep], home_zone: ZoneInfo) -> list[Sleep]:
    """On a trip, one source may name the night's zone while another names none."""
    away = _union(part for part in fragments if part.zone != home_zone)
    shared = []
    for part in fragments:
        n = bisect_left(away, part.start - _MAX_BREAK_S, key=lambda other: other.end)
        near = n < len(away) and away[n].start <= part.end + _MAX_BREAK_S
        shared.append(replace(part, zone=away[n].zone) if near else part)
    return shared


def _night(day: date, sleeps: Sequence[Sequence[Sleep]], awake: Sequence[Sleep]) -> Day:
    longest = max(sleeps, key=_seconds)
    awake_s = [s for sleep in sleeps if (s := _awake_seconds(sleep, awake)) is not None]
    values = {
        "sleep_hours": sum(map(_seconds, sleeps)) / _HOUR_S,
        "sleep_awake_min": sum(awake_s) / 60 if awake_s else None,
    }
    times = {
        "sleep_start": local(longest[0].start, longest[0].zone),
        "sleep_end": local(longest[-1].end, longest[-1].zone),
    }
    return Day(day, {**values, **times}, f"night ending {day}")


def _union(fragments: Iterable[Sleep]) -> list[Sleep]:
    merged: list[Sleep] = []
    for part in sorted(fragments, key=lambda part: (part.start, part.end)):
        if merged and part.start <= merged[-1].end:
            merged[-1].end = max(merged[-1].end, part.end)
        elif part.end > part.start:
            merged.append(replace(part))
    return merged


def _joined(asleep: Sequence[Sleep]) -> list[list[Sleep]]:
    sleeps: list[list[Sleep]] = []
    for part in asleep:
        if sleeps and _same_sleep(sleeps[-1][-1].end, part):
            sleeps[-1].append(part)
        else:
            sleeps.append([part])
    return sleeps


def _same_sleep(woke: float, part: Sleep) -> bool:
    at_night = _middle_hour(woke, part.start, part) < _NIGHT_ENDS_HOUR
    return part.start - woke <= (_MAX_BREAK_AT_NIGHT_S if at_night else _MAX_BREAK_S)


def _middle_hour(start: float, end: float, place: Sleep) -> int:
    return local((start + end) / 2, place.zone).hour


def _seconds(parts: Iterable[Sleep]) -> float:
    return sum(part.end - part.start for part in parts)


def _awake_seconds(sleep: Sequence[Sleep], awake: Sequence[Sleep]) -> float | None:
    """Unknown where nothing was recorded as awake: a gap may be a watch on its charger."""
    first, last = (
        bisect_left(awake, edge, key=lambda part: part.end)
        for edge in (sleep[0].start + 1, sleep[-1].end + 1)
    )
    inside = [replace(part, start=max(part.start, sleep[0].start)) for part in awake[first:last]]
    return _seconds(_union([*sleep, *inside])) - _seconds(sleep) if inside else None
