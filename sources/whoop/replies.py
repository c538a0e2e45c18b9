"""Saved replies of WHOOP's API, version 2. A recovery has no date but its sleep's."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from datetime import datetime, tzinfo

from sources.errors import InputError
from sources.feeds import Feed
from sources.files.exports import as_one, each_file
from sources.files.reader import Context, GroupReader, Member
from sources.items import keys_in, load, objects
from sources.mappings import Item, as_moment, offset_of, scaled, total, utc_at_offset
from sources.nights import Sleep, nights, staged
from sources.records import Hint, Record, Rejection, Workout
from sources.sports import indoors, sport_named

_TELLING_KEYS = {"sleep": "nap", "recovery": "sleep_id", "workout": "sport_name"}
_STAGES = ("slow_wave", "rem", "light")
_IN_SLEEP = {"sleep_score": "sleep_performance_percentage", "respiratory_rate": "respiratory_rate"}
_IN_RECOVERY = {
    "training_readiness": "recovery_score",
    "resting_hr": "resting_heart_rate",
    "hrv_rmssd_ms": "hrv_rmssd_milli",
    "spo2_pct": "spo2_percentage",
    "skin_temp_c": "skin_temp_celsius",
}
_MINUTE_MS = 60_000


def _kind(member: Member) -> str | None:
    keys = keys_in(member, b"{")
    found = (kind for kind, key in _TELLING_KEYS.items() if keys >= {"records", "score_state", key})
    return next(found, None)


def _read(members: Sequence[Member], context: Context) -> Iterator[Record]:
    items: defaultdict[str | None, list[Item]] = defaultdict(list)

    def take(member: Member) -> list[Rejection]:
        found, rejections = objects(Item(load(member)).get("records"), member.file_name)
        items[_kind(member)] += found
        return rejections

    yield from each_file(members, context, take)
    recoveries = {item.text("sleep_id"): item for item in items["recovery"]}
    if recoveries and not (items["sleep"] or items["workout"]):
        raise InputError("A recovery is dated by its sleep. Import the sleeps together with it.")
    if recoveries.keys() - {item.text("id") for item in items["sleep"]}:
        yield Hint("Recoveries whose sleep is not in these files have no date, and were left out.")
    sleeps = []
    for kind in ("sleep", "workout"):
        for item in items[kind]:
            start, end = (_local(item, key, context.zone) for key in ("start", "end"))
            if not (start and end):
                reason = "must be a date and time, with an end and a timezone_offset"
                yield Rejection(item.where, "start", item.text("start")[:80], reason)
            elif kind == "sleep":
                sleeps.append(_sleep(item, start, end, recoveries))
            else:
                yield _workout(item, start)
    yield from nights(sleeps)


def _local(item: Item, key: str, home: tzinfo) -> datetime | None:
    moment, offset = as_moment(item.get(key)), offset_of(item.get("timezone_offset"))
    is_known = moment and moment.tzinfo and offset is not None
    return utc_at_offset(moment, offset, home) if moment and is_known else None


def _sleep(item: Item, start: datetime, end: datetime, recoveries: Mapping[str, Item]) -> Sleep:
    stages = Item(item.get("score", "stage_summary"), item.where)
    stages_ms = [stages.get(f"total_{stage}_sleep_time_milli") for stage in _STAGES]
    readings = {field: item.get("score", key) for field, key in _IN_SLEEP.items()}
    if recovery := recoveries.get(item.text("id")):
        readings |= {field: recovery.get("score", key) for field, key in _IN_RECOVERY.items()}
    hours = scaled(total(stages_ms), 1 / _MINUTE_MS / 60)
    awake_min = scaled(stages.get("total_awake_time_milli"), 1 / _MINUTE_MS, 2)
    nap, minutes = item.get("nap") is True, staged(stages_ms, 1 / _MINUTE_MS)
    return Sleep(start, end, hours, nap, awake_min, readings, item.where, stages=minutes)


def _workout(item: Item, start: datetime) -> Workout:
    began, ended = (datetime.fromisoformat(item.text(key)) for key in ("start", "end"))
    zones = (item.get("score", "zone_durations", f"zone_{n}_milli") for n in ("four", "five"))
    return Workout(
        start,
        sport_named(item.text("sport_name")),
        duration_s=round((ended - began).total_seconds()),
        distance_m=item.get("score", "distance_meter"),
        average_hr=item.get("score", "average_heart_rate"),
        vigorous_min=scaled(total(zones), 1 / _MINUTE_MS, 2),
        max_hr=item.get("score", "max_heart_rate"),
        elevation_gain_m=item.get("score", "altitude_gain_meter"),
        indoor=indoors(item.text("sport_name")),
        where=item.where,
    )


READER = GroupReader(
    "WHOOP API replies (JSON)", Feed("whoop", "saved_replies", rank=30), _kind, as_one(_read)
)
