"""FIT files: a workout for each session, a strength workout's sets, and a night's readings."""

from collections.abc import Iterator, Mapping, Sequence
from datetime import UTC, datetime, timedelta, timezone, tzinfo

from sources.feeds import Feed
from sources.files.reader import Context, Member, Reader
from sources.garmin.fit_messages import chained, damaged, file_type, holds, is_fit, messages
from sources.mappings import Item, scaled
from sources.records import Day, Hint, LiftSet, Record, Rejection, Workout
from sources.sports import indoors, sport_of_type

MAX_BYTES = 64 << 20
_EPOCH = datetime(1989, 12, 31, tzinfo=UTC)
# A smaller time counts from when the device was switched on.
_FIRST_TIMESTAMP = 0x10000000
_MAX_OFFSET_S = 14 * 3600
_ZONES, _FIRST_VIGOROUS_ZONE = 5, 4
_ACTIVITY_FILE, _SESSION = 4, 18
# Metrics, HRV status and skin temperature. The published profile names none of these types.
_WELLNESS_FILES = (44, 68, 73)
# Each message's number, the field that dates it, and its fields as evidence.
_READINGS = {
    "hrv_status_summary": (370, "timestamp", {"hrv_rmssd_ms": "last_night_average"}),
    "skin_temp_overnight": (398, "timestamp", {"skin_temp_deviation_c": "average_deviation"}),
    "max_met_data": (229, "update_time", {"vo2max": "vo2_max"}),
}


def _is_wanted(member: Member) -> bool:
    """An account export holds tens of thousands of other FIT files, which are never opened."""
    if not is_fit(member.head):
        return False
    if (kind := file_type(member.head)) in _WELLNESS_FILES:
        return holds(member.head, [number for number, _, _ in _READINGS.values()])
    return kind in (_ACTIVITY_FILE, None)


def read(member: Member, context: Context) -> Iterator[Record]:
    first, *others = chained(member.content(MAX_BYTES))
    yield from _read_one(first, context)
    # What follows is often a chest strap's beats, with no summary.
    for content in others:
        if holds(content, [_SESSION]):
            yield from _read_one(content, context)


def _read_one(content: bytes, context: Context) -> Iterator[Record]:
    names = ("session", "activity", "time_in_zone", "set", *_READINGS)
    found, damage = messages(content, names)
    zone = _zone(found["activity"]) or context.zone
    starts = []
    for index, session in enumerate(found["session"]):
        where = f"session {index + 1}"
        if start := _local(session, "start_time", zone):
            starts.append(start)
            yield _workout(session, start, _zones_of(index, found["time_in_zone"]), where)
        else:
            yield Rejection(where, "date", "", "has no start time")
    if damage and not starts:
        raise damaged(damage)
    if damage:
        yield Hint(
            f"The FIT file of {min(starts).date()} is damaged ({damage}). Its summary could still "
            "be read: check that day's figures, or download the file again."
        )
    if not found["session"] and file_type(content) not in _WELLNESS_FILES:
        yield Hint("A FIT file has no summary of a workout, and was left out.")
    if starts:
        yield from _sets(found["set"], min(starts))
    yield from _readings(found, zone)


def _readings(found: Mapping[str, Sequence[Item]], zone: tzinfo) -> Iterator[Day]:
    for name, (_, dated_by, fields) in _READINGS.items():
        for message in found[name]:
            # A ride's VO2max is estimated from power, and is another number.
            if (when := _local(message, dated_by, zone)) and message.get("sport") != "cycling":
                values = {f: scaled(message.number(key), 1, 2) for f, key in fields.items()}
                yield Day(when.date(), values, name.replace("_", " "))


def _workout(session: Item, start: datetime, zones: Sequence[Item], where: str) -> Workout:
    sport = sport_of_type(session.get("sport"), session.get("sub_sport"))
    thresholds = (message.number("threshold_heart_rate") for message in zones)
    return Workout(
        start,
        sport,
        duration_s=session.number("total_timer_time") or session.number("total_elapsed_time"),
        distance_m=session.number("total_distance") or None,
        average_hr=session.number("avg_heart_rate"),
        load=session.number("training_load_peak"),
        vigorous_min=_vigorous_min(_zone_times(session, zones)),
        max_hr=session.number("max_heart_rate"),
        average_power_w=session.number("avg_power"),
        elevation_gain_m=session.number("total_ascent"),
        indoor=indoors(session.get("sub_sport")),
        vendor_threshold_hr=next(filter(None, thresholds), None),
        vendor_ftp_w=(session.number("threshold_power") or None) if sport == "ride" else None,
        where=where,
    )


def _zones_of(index: int, zones: Sequence[Item]) -> list[Item]:
    """The messages on zones that belong to a session. Laps have them too."""
    return [
        message
        for message in zones
        if message.get("reference_mesg") == "session"
        and (message.get("reference_index") or 0) == index
    ]


def _zone_times(session: Item, zones: Sequence[Item]) -> tuple[float, ...]:
    """Gives the seconds in each zone, from a message on zones or else from the session's."""
    listed = (message.get("time_in_hr_zone") for message in (*zones, session))
    # All zero means that no heart rate was measured.
    return next((seconds for seconds in listed if isinstance(seconds, tuple) and any(seconds)), ())


def _vigorous_min(seconds: Sequence[float]) -> float | None:
    """A list that is longer than the five zones begins with the time below zone 1."""
    first = _FIRST_VIGOROUS_ZONE - (len(seconds) <= _ZONES)
    return float(sum(filter(None, seconds[first:]))) / 60 if seconds else None


def _sets(sets: Sequence[Item], start: datetime) -> Iterator[LiftSet]:
    from fitdecode.profile import FIELD_TYPES

    names = FIELD_TYPES["exercise_category"].enum
    for number, message in enumerate(sets, 1):
        if message.get("set_type") != "active":
            continue
        # The watch lists its guesses, the likeliest first.
        category = message.get("category")
        category = category[0] if isinstance(category, tuple) and category else category
        name = str(names.get(category, category if isinstance(category, str) else "unknown"))
        reps = message.number("repetitions")
        yield LiftSet(
            start.date(),
            start.isoformat(),
            name.replace("_", " "),
            message.number("weight"),
            None if reps is None else int(reps),
            warmup=name == "warm_up",
            where=f"set {number}",
        )


def _zone(activities: Sequence[Item]) -> tzinfo | None:
    for activity in activities:
        wall, utc = activity.number("local_timestamp"), activity.number("timestamp")
        if wall and utc and abs(wall - utc) <= _MAX_OFFSET_S:
            return timezone(timedelta(minutes=15 * round((wall - utc) / 900)))
    return None


def _local(message: Item, name: str, zone: tzinfo) -> datetime | None:
    seconds = message.number(name)
    if seconds is None or not _FIRST_TIMESTAMP <= seconds < 2**32:
        return None
    return (_EPOCH + timedelta(seconds=seconds)).astimezone(zone).replace(tzinfo=None)


READER = Reader("FIT activity", Feed("garmin", "fit", rank=60), _is_wanted, read)
