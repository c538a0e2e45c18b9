"""The CSV files of WHOOP's export. Their times are local."""

from collections.abc import Iterator
from datetime import datetime, time, timedelta, tzinfo
from functools import partial

from sources.feeds import Feed
from sources.fields import FIELDS, WORKOUT_FIELDS, Field
from sources.files.cells import Column, Kind
from sources.files.reader import Context, Member, Reader
from sources.files.table import Layout
from sources.mappings import Item, as_wall_time, offset_of, scaled, total, utc_at_offset
from sources.nights import Sleep, nights, staged
from sources.records import Day, Record, Rejection, Workout
from sources.sports import indoors, sport_named
from sources.whoop.headers import HEADERS

_MINUTES = Field("minutes", "A length of time", 0, 1440)
_PERCENT = Field("percent", "A share", 0, 100)
_SAME_START_WITHIN, _DAYTIME = timedelta(hours=1), range(6, 20)
# A cycle that begins in the last hours of a day is the next day's.
_EVENING = timedelta(hours=6)


def _columns(
    kind: Kind = "number", required: bool = False, **like: Field | None
) -> dict[str, Column]:
    return {key: Column(HEADERS[key], kind, required, field) for key, field in like.items()}


_STAGES = ("deep_min", "rem_min", "light_min")
_OFFSET = _columns("text", offset=None)
_NIGHT = _OFFSET | _columns("moment", cycle_start=None, onset=None, wake=None)
_NIGHT |= _columns(
    deep_min=_MINUTES,
    rem_min=_MINUTES,
    light_min=_MINUTES,
    asleep_min=_MINUTES,
    awake_min=_MINUTES,
    sleep_score=_PERCENT,
    respiratory_rate=FIELDS["respiratory_rate"],
)
_RECOVERY = {
    name: Column(HEADERS[name], like=FIELDS[name])
    for name in ("training_readiness", "resting_hr", "hrv_rmssd_ms", "skin_temp_c", "spo2_pct")
}
_SLEEPS = Layout(_NIGHT | _columns("boolean", nap=None), HEADERS["wake"])
_CYCLES = Layout(_NIGHT | _RECOVERY, tuple(name for key in _RECOVERY for name in HEADERS[key]))
_WORKOUTS = Layout(
    _OFFSET
    | _columns("moment", required=True, start=None)
    | _columns("text", required=True, activity=None)
    | _columns(minutes=_MINUTES, zone_4_pct=_PERCENT, zone_5_pct=_PERCENT)
    | _columns(hr=WORKOUT_FIELDS["average_hr"], distance_m=WORKOUT_FIELDS["distance_m"])
    | _columns(max_hr=WORKOUT_FIELDS["max_hr"], climb_m=WORKOUT_FIELDS["elevation_gain_m"])
)
_MEASURED = ("asleep_min", "sleep_score", *_RECOVERY)


def _read_nights(layout: Layout, member: Member, context: Context) -> Iterator[Record]:
    table = layout.read(member, context)
    yield from table.notes
    reported = {note.where for note in table.notes if isinstance(note, Rejection)}
    sleeps = (_sleep(row, context.zone) for row in table.rows if row.get("wake"))
    assembled = list(nights(sleeps))
    mains = {day.where for day in assembled if isinstance(day, Day) and "sleep_end" in day.values}
    for row in table.rows:
        began = as_wall_time(row.get("cycle_start"))
        recovery = {name: row[name] for name in _RECOVERY if row.get(name) is not None}
        # A recovery is its cycle's, whatever sleep the row shows. A night's own comes after it.
        if recovery and began and began.year < 9999 and row.where not in mains:
            yield Day((began + _EVENING).date(), recovery, row.where)
        elif not row.get("wake") and row.where not in reported and any(map(row.get, _MEASURED)):
            yield Rejection(row.where, "Wake onset", "", "is empty, so the night has no date")
    yield from assembled


def _on_the_clock(written: datetime, offset_text: object, home: tzinfo) -> datetime:
    """A cycle's times are all written in the offset that it began with."""
    offset, wall = offset_of(offset_text), written.replace(tzinfo=None)
    if offset is None or not 1 < wall.year < 9999:
        return wall
    return utc_at_offset(wall - offset, offset, home)


def _sleep(row: Item, home: tzinfo) -> Sleep:
    onset, wake, began = (
        _on_the_clock(row[key], row.get("offset"), home) if row.get(key) else None
        for key in ("onset", "wake", "cycle_start")
    )
    nap = row.data.get("nap", False)
    # A cycle begins with its main sleep, yet its row can show a later nap in that sleep's place.
    # One that begins on the stroke of midnight began with no sleep.
    if "nap" not in row.data and onset and began and onset - began > _SAME_START_WITHIN:
        nap = True if onset.hour in _DAYTIME or began.time() != time() else None
    readings = {name: row.get(name) for name in ("sleep_score", "respiratory_rate", *_RECOVERY)}
    hours = scaled(row.get("asleep_min"), 1 / 60)
    stages = staged(map(row.get, _STAGES))
    return Sleep(onset, wake, hours, nap, row.get("awake_min"), readings, row.where, stages=stages)


def _read_workouts(member: Member, context: Context) -> Iterator[Record]:
    table = _WORKOUTS.read(member, context)
    yield from table.notes
    for row in table.rows:
        minutes, share_pct = row.get("minutes"), total(row.get(f"zone_{n}_pct") for n in (4, 5))
        yield Workout(
            _on_the_clock(row["start"], row.get("offset"), context.zone),
            sport_named(row["activity"] or ""),
            duration_s=scaled(minutes, 60),
            distance_m=row.get("distance_m"),
            average_hr=row.get("hr"),
            vigorous_min=None if minutes is None else scaled(share_pct, minutes / 100, 2),
            max_hr=row.get("max_hr"),
            elevation_gain_m=row.get("climb_m"),
            indoor=indoors(row["activity"]),
            where=row.where,
        )


# Both tables hold each night. As two feeds none counts twice, and the one with all its pieces wins.
CYCLES = Reader(
    "WHOOP physiological cycles",
    Feed("whoop", "cycles_csv", rank=50),
    lambda member: _CYCLES.matches(member) and _SLEEPS.matches(member),
    partial(_read_nights, _CYCLES),
)
SLEEPS = Reader(
    "WHOOP sleeps",
    Feed("whoop", "sleeps_csv", rank=40),
    _SLEEPS.matches,
    partial(_read_nights, _SLEEPS),
)
WORKOUTS = Reader(
    "WHOOP workouts", Feed("whoop", "workouts_csv"), _WORKOUTS.matches, _read_workouts
)
