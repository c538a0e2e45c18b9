"""Nights and naps, from the sleeps that one source recorded. Every reader's sleep comes here.

A night is the day's main sleep with its other pieces, whatever the vendor calls them: those within
3 h of it that begin before 06:00. It belongs to the date of waking. Any other sleep is a nap.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import date, datetime, time, timedelta
from typing import Any, NamedTuple

from sources.fields import FIELDS, SLEEP_STAGES, Value
from sources.mappings import scaled, total
from sources.records import Day, Rejection

MAX_BREAK = timedelta(hours=3)
PIECES_BEGIN_BEFORE = timedelta(hours=6)
# Sleep that began earlier, and ended the same day, is that day's own.
_EVENING_BEGINS = time(16)
# Further than one break from the main sleep, only what lasts into the late evening is a piece.
_LATE_EVENING = timedelta(hours=-2)
# Where the vendor does not say, sleep is a night if it is long, or centred on the small hours.
_NIGHT_AT_ANY_HOUR_H, _SHORT_NIGHT_H, _MORNING_ENDS = 3, 1, timedelta(hours=10)
# A doze adds its minutes to a night, but neither its times nor its time awake.
_DOZE_H = 0.25
_MOST_UNSCORED_H = 1
_MAINS_TRIED = 8


@dataclass(frozen=True, slots=True)
class Sleep:
    """One period of sleep. Its times are local wall time, without a zone.

    `hours` is time asleep. `nap` is the vendor's word: None if it has none. `readings` are
    evidence columns measured in this sleep; a night takes each from its longest piece that has it.
    Give `day`, the vendor's date of waking, if `end` may be missing or in the wrong zone: a sleep
    that does not end on its `day` stands alone on that day. `stages` come from `staged`.
    """

    start: datetime | None
    end: datetime | None
    hours: Any
    nap: bool | None = None
    awake_min: Any = None
    readings: Mapping[str, Value | None] = field(default_factory=dict)
    where: str = ""
    day: date | None = None
    stages: Mapping[str, float] = field(default_factory=dict)


def staged(deep_rem_light: Iterable[object], unit_min: float = 1) -> dict[str, float]:
    """A sleep's stages as evidence. A device that tells none apart writes zeros."""
    given = zip(SLEEP_STAGES, deep_rem_light, strict=True)
    stages = {name: scaled(value, unit_min, 2) for name, value in given if value is not None}
    return stages if any(stages.values()) else {}


def summed_stages(sleeps: Sequence[Sleep]) -> dict[str, float]:
    names = (name for name in SLEEP_STAGES if any(name in sleep.stages for sleep in sleeps))
    return {name: total(sleep.stages.get(name) for sleep in sleeps) for name in names}


class _Piece(NamedTuple):
    """A sleep's place in time. `weight_h` is its hours, or else its length."""

    start: datetime
    end: datetime
    weight_h: float
    hours: float | None
    sleep: Sleep


def nights(sleeps: Iterable[Sleep]) -> Iterator[Day | Rejection]:
    """Give all the sleeps of an export at once, in any order. Repeats count once."""
    pieces = []
    lone_naps: defaultdict[date, list[_Piece]] = defaultdict(list)
    for sleep in sleeps:
        hours = sleep.hours
        if hours is not None and (problem := FIELDS["sleep_hours"].problem(hours)):
            shown = f"{hours:g}" if isinstance(hours, float) else str(hours)
            yield Rejection(sleep.where, "sleep_hours", shown, problem)
            hours = None
        if sleep.end and 1 < sleep.end.year < 9999 and _is_dated_by_its_end(sleep, sleep.end):
            pieces.append(_placed(sleep, sleep.end, hours))
        elif day := sleep.day or (sleep.end and sleep.end.date()):
            # A wrong zone moves a time by a day at most.
            is_near = sleep.end and abs(sleep.end.date() - day) <= timedelta(1)
            shown_as = sleep if is_near else replace(sleep, start=None, end=None)
            alone = _Piece(datetime.min, datetime.min, 0, hours, shown_as)
            if sleep.nap is False or (sleep.nap is None and _is_long(hours or 0)):
                yield _night(day, [alone])
            else:
                lone_naps[day].append(alone)
    yield from (_naps(day, naps) for day, naps in lone_naps.items())
    yield from reversed(list(_newest_first(_distinct(pieces))))


def _is_dated_by_its_end(sleep: Sleep, end: datetime) -> bool:
    """Vendors count an evening's nap for the next day."""
    is_eve = sleep.nap and sleep.day == end.date() + timedelta(1) and end.time() >= _EVENING_BEGINS
    return bool(is_eve) or sleep.day in (None, end.date())


def _placed(sleep: Sleep, end: datetime, hours: float | None) -> _Piece:
    known = sleep.start and end - timedelta(days=2) < sleep.start <= end
    start = sleep.start if sleep.start and known else end - timedelta(hours=hours or 0)
    return _Piece(
        start, end, (end - start) / timedelta(hours=1) if hours is None else hours, hours, sleep
    )


def _distinct(pieces: Iterable[_Piece]) -> list[_Piece]:
    """In order of time. Of two records of one sleep the fuller stands, or else the later."""
    kept: list[_Piece] = []
    for piece in sorted(pieces, key=lambda piece: piece.start):
        last = kept[-1] if kept else None
        shorter = last and min(last.end - last.start, piece.end - piece.start)
        if last and shorter is not None and min(last.end, piece.end) - piece.start >= shorter / 2:
            kept[-1] = max(piece, last, key=lambda one: (one.hours or 0, not one.sleep.nap))
        else:
            kept.append(piece)
    return kept


def _newest_first(pieces: Iterable[_Piece]) -> Iterator[Day]:
    """A morning claims its evening's sleep before that can count for the day before."""
    by_day: defaultdict[date, list[_Piece]] = defaultdict(list)
    for piece in pieces:
        by_day[piece.end.date()].append(piece)
    for day in sorted(by_day, reverse=True):
        eve = by_day[day - timedelta(1)]
        evening = [p for p in eve if p.start >= datetime.combine(p.end.date(), _EVENING_BEGINS)]
        night = _longest_night(datetime.combine(day, time()), [*evening, *by_day[day]])
        taken = set(map(id, night))
        eve[:] = (piece for piece in eve if id(piece) not in taken)
        naps = [piece for piece in by_day[day] if id(piece) not in taken]
        if night:
            yield _night(day, night, naps)
        elif naps:
            yield _naps(day, naps)


def _longest_night(midnight: datetime, pieces: Sequence[_Piece]) -> list[_Piece]:
    mains = [piece for piece in pieces if not piece.sleep.nap]
    mains.sort(key=lambda piece: (piece.hours is None, -piece.weight_h))
    joined = (_with_pieces(main, pieces, midnight) for main in mains[:_MAINS_TRIED])
    return max(
        (night for night in joined if _is_night(night, midnight)),
        key=lambda night: sum(piece.hours or 0 for piece in night),
        default=[],
    )


def _with_pieces(main: _Piece, pieces: Sequence[_Piece], midnight: datetime) -> list[_Piece]:
    early = [piece for piece in pieces if piece.start < midnight + PIECES_BEGIN_BEFORE]
    before = [piece for piece in reversed(early) if piece.start < main.start]
    after = [piece for piece in early if piece.start > main.start]
    night = [main]
    for side in (before, after):
        nearest = main
        for piece in side:
            is_late = piece.end > midnight + _LATE_EVENING
            if _apart(piece, nearest if is_late else main) > MAX_BREAK:
                break
            night.append(nearest := piece)
    return sorted(night, key=lambda piece: piece.start)


def _apart(one: _Piece, other: _Piece) -> timedelta:
    return max(one.start, other.start) - min(one.end, other.end)


def _is_night(pieces: Sequence[_Piece], midnight: datetime) -> bool:
    start, end = pieces[0].start, pieces[-1].end
    if end < midnight:
        return False
    hours = sum(piece.weight_h for piece in pieces)
    is_early = timedelta(0) <= start + (end - start) / 2 - midnight < _MORNING_ENDS
    # With no night on record, a vendor calls an afternoon's nap the day's main sleep.
    is_named = start - midnight < _MORNING_ENDS and any(p.sleep.nap is False for p in pieces)
    return is_named or _is_long(hours) or (is_early and hours >= _SHORT_NIGHT_H)


def _is_long(hours: float) -> bool:
    return hours >= _NIGHT_AT_ANY_HOUR_H


def _night(day: date, pieces: Sequence[_Piece], naps: Sequence[_Piece] = ()) -> Day:
    longest_first = sorted(pieces, key=lambda piece: (bool(piece.sleep.nap), -piece.weight_h))
    lasting = [piece for piece in pieces if piece.weight_h >= _DOZE_H] or pieces
    values: dict[str, Value | None] = {}
    for piece in reversed(longest_first):
        values |= {name: v for name, v in piece.sleep.readings.items() if v is not None}
    # With a piece that the vendor could not score, the rest would pass for a short night.
    if sum(piece.weight_h for piece in pieces if piece.hours is None) < _MOST_UNSCORED_H:
        values["sleep_hours"] = _hours(pieces)
        if sum(piece.hours or 0 for piece in pieces if not piece.sleep.stages) < _MOST_UNSCORED_H:
            values |= summed_stages([piece.sleep for piece in pieces])
    values |= {
        "sleep_start": lasting[0].sleep.start,
        "sleep_end": lasting[-1].sleep.end,
        "sleep_awake_min": total(piece.sleep.awake_min for piece in lasting),
        "nap_hours": _hours(naps),
    }
    return Day(day, values, longest_first[0].sleep.where)


def _naps(day: date, pieces: Sequence[_Piece]) -> Day:
    return Day(day, {"nap_hours": _hours(pieces)}, pieces[0].sleep.where)


def _hours(pieces: Sequence[_Piece]) -> float | None:
    return round(sum(piece.hours or 0 for piece in pieces), 2) or None
