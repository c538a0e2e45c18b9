"""FIT activities: a workout for each session, and the sets of a strength workout."""

import math
from collections.abc import Iterator, Sequence
from datetime import UTC, datetime, timedelta, timezone, tzinfo

from sources.feeds import Feed
from sources.files.reader import Context, Member, Reader
from sources.garmin.fit_messages import Message, is_fit, may_be_activity, messages
from sources.records import Hint, LiftSet, Record, Rejection, Sport, Workout

MAX_BYTES = 64 << 20
_EPOCH = datetime(1989, 12, 31, tzinfo=UTC)
# A smaller time counts from when the device was switched on.
_FIRST_TIMESTAMP = 0x10000000
_MAX_OFFSET_S = 14 * 3600
# The first of the zone times is the time below zone 1.
_FIRST_VIGOROUS_ZONE = 4
_SPORTS: dict[object, Sport] = {
    "running": "run",
    "cycling": "ride",
    "e_biking": "ride",
    "swimming": "swim",
    "walking": "walk",
    "hiking": "walk",
    "strength_training": "strength",
}


def read(member: Member, context: Context) -> Iterator[Record]:
    found = messages(member.content(MAX_BYTES), ("session", "activity", "time_in_zone", "set"))
    zone = _zone(found["activity"]) or context.zone
    starts = []
    for index, session in enumerate(found["session"]):
        where = f"session {index + 1}"
        if start := _local(session, "start_time", zone):
            starts.append(start)
            yield _workout(session, start, _vigorous_min(index, found["time_in_zone"]), where)
        else:
            yield Rejection(where, "date", "", "has no start time")
    if not found["session"]:
        yield Hint("A FIT file has no summary of a workout, and was left out.")
    if starts:
        yield from _sets(found["set"], min(starts))


def _workout(session: Message, start: datetime, vigorous_min: float | None, where: str) -> Workout:
    return Workout(
        start,
        _SPORTS.get(session.get("sport")) or _SPORTS.get(session.get("sub_sport"), "other"),
        duration_s=_number(session, "total_timer_time") or _number(session, "total_elapsed_time"),
        distance_m=_number(session, "total_distance") or None,
        average_hr=_number(session, "avg_heart_rate"),
        load=_number(session, "training_load_peak"),
        vigorous_min=vigorous_min,
        where=where,
    )


def _vigorous_min(session_index: int, zones: Sequence[Message]) -> float | None:
    for message in zones:
        seconds = message.get("time_in_hr_zone")
        ours = (message.get("reference_index") or 0) == session_index
        # Laps repeat these times. All zero means that no heart rate was measured.
        is_session = message.get("reference_mesg") == "session"
        if ours and is_session and isinstance(seconds, tuple) and any(seconds):
            return float(sum(filter(None, seconds[_FIRST_VIGOROUS_ZONE:]))) / 60
    return None


def _sets(sets: Sequence[Message], start: datetime) -> Iterator[LiftSet]:
    from fitdecode.profile import FIELD_TYPES

    names = FIELD_TYPES["exercise_category"].enum
    for number, message in enumerate(sets, 1):
        if message.get("set_type") != "active":
            continue
        # The watch lists its guesses, the likeliest first.
        category = message.get("category")
        category = category[0] if isinstance(category, tuple) and category else category
        name = str(names.get(category, category if isinstance(category, str) else "unknown"))
        reps = _number(message, "repetitions")
        yield LiftSet(
            start.date(),
            start.isoformat(),
            name.replace("_", " "),
            _number(message, "weight"),
            None if reps is None else int(reps),
            warmup=name == "warm_up",
            where=f"set {number}",
        )


def _zone(activities: Sequence[Message]) -> tzinfo | None:
    for activity in activities:
        wall, utc = _number(activity, "local_timestamp"), _number(activity, "timestamp")
        if wall and utc and abs(wall - utc) <= _MAX_OFFSET_S:
            return timezone(timedelta(minutes=15 * round((wall - utc) / 900)))
    return None


def _local(message: Message, name: str, zone: tzinfo) -> datetime | None:
    seconds = _number(message, name)
    if seconds is None or not _FIRST_TIMESTAMP <= seconds < 2**32:
        return None
    return (_EPOCH + timedelta(seconds=seconds)).astimezone(zone).replace(tzinfo=None)


def _number(message: Message, name: str) -> float | None:
    """A file declares its own types, so any field may hold text or a list."""
    value = message.get(name)
    return float(value) if isinstance(value, int | float) and math.isfinite(value) else None


READER = Reader(
    "FIT activity",
    Feed("garmin", "fit", rank=60),
    # An account export holds tens of thousands of other FIT files, which are never opened.
    lambda member: is_fit(member.head) and may_be_activity(member.head),
    read,
)
