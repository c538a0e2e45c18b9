"""Oura's trends CSV, and the tables of its account export."""

from collections.abc import Iterator

from sources.feeds import Feed
from sources.fields import FIELDS, WORKOUT_FIELDS
from sources.files.cells import Column
from sources.files.reader import Context, Member, Reader
from sources.files.table import Layout
from sources.files.text import key_of
from sources.oura import records
from sources.records import Day, Record

_SECONDS = WORKOUT_FIELDS["duration_s"]
_DAY = {"day": Column(("day",), "day", required=True)}
# The trends spell most of these names as the API does, but for capitals and spaces.
_NIGHT = {
    column.names[0]: column
    for column in (
        Column(("total_sleep_duration",), like=_SECONDS),
        *(Column((stage,), like=_SECONDS) for stage in records.STAGES),
        Column(("awake_time",), like=_SECONDS),
        Column(("bedtime_start",), "moment"),
        Column(("bedtime_end",), "moment"),
        Column(("average_hrv",), like=FIELDS["hrv_rmssd_ms"]),
        Column(("lowest_heart_rate", "Lowest Resting Heart Rate"), like=FIELDS["resting_hr"]),
    )
}
_DAILY = {
    "sleep_score": Column(("Sleep Score",), like=FIELDS["sleep_score"]),
    "training_readiness": Column(("Readiness Score",), like=FIELDS["training_readiness"]),
    "steps": Column(("Steps",), like=FIELDS["steps"]),
}
_TRENDS = Layout(
    {"day": Column(("date",), "day", required=True), **_NIGHT, **_DAILY},
    one_of=(*(column.names[-1] for column in _NIGHT.values()), "Readiness Score"),
    none_of=("sleep_hours", "hrv_rmssd_ms", "resting_hr"),
)
_SCORES = Layout(_DAY | {"score": Column(("score",), required=True, like=FIELDS["sleep_score"])})
_EXPORT = {
    "sleep": Layout(_DAY | _NIGHT | {"type": Column(("type",), "text")}, one_of=("bedtime_end",)),
    "daily_activity": Layout(
        _DAY | {"steps": _DAILY["steps"]},
        one_of=("active_calories", "equivalent_walking_distance", "class_5_min"),
    ),
    "workout": Layout(
        {
            "start_datetime": Column(("start_datetime",), "moment", required=True),
            "end_datetime": Column(("end_datetime",), "moment"),
            "activity": Column(("activity",), "text", required=True),
            "distance": Column(("distance",), like=WORKOUT_FIELDS["distance_m"]),
        }
    ),
}
# The daily tables share `day` and `score`. A contributor's name, or else the file's, tells which.
_DAILY_TABLES = {
    "daily_activity": (
        b"meet_daily_targets",
        Layout(_EXPORT["daily_activity"].columns, ("steps",)),
    ),
    "daily_readiness": (b"hrv_balance", _SCORES),
    "daily_sleep": (b"restfulness", _SCORES),
}


def _read_trends(member: Member, context: Context) -> Iterator[Record]:
    table = _TRENDS.read(member, context)
    yield from table.notes
    yield from records.nights(table.rows)
    for where, row in table.rows:
        yield Day(row["day"], {field: row.get(field) for field in _DAILY}, where)


def _collection(member: Member) -> tuple[str, Layout] | None:
    for name, layout in _EXPORT.items():
        if layout.matches(member):
            return name, layout
    head = member.head.replace(b"\0", b"")
    for name, (contributor, layout) in _DAILY_TABLES.items():
        named = key_of(name) in key_of(member.file_name)
        if (contributor in head or named) and layout.matches(member):
            return name, layout
    return None


def _read_export(member: Member, context: Context) -> Iterator[Record]:
    if found := _collection(member):
        name, layout = found
        table = layout.read(member, context)
        yield from table.notes
        yield from records.COLLECTIONS[name](table.rows)


TRENDS = Reader(
    "Oura trends CSV", Feed("oura", "trends_csv", rank=60), _TRENDS.matches, _read_trends
)
EXPORT = Reader(
    "Oura account export",
    Feed("oura", "account_export", rank=40),
    lambda member: _collection(member) is not None,
    _read_export,
)
