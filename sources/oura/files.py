"""Oura's trends CSV, and the tables of its account export."""

import re
from collections.abc import Iterator

from sources.feeds import Feed
from sources.fields import FIELDS, WORKOUT_FIELDS
from sources.files.cells import Column
from sources.files.reader import Context, Member, Reader
from sources.files.table import Layout
from sources.files.text import key_of, opening
from sources.habits import OURA_TAGS
from sources.oura import records
from sources.records import Day, Record
from sources.sheets.recognition import vendors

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
        Column(("average_breath", "Respiratory Rate"), like=FIELDS["respiratory_rate"]),
        Column(("lowest_heart_rate", "Lowest Resting Heart Rate"), like=FIELDS["resting_hr"]),
    )
}
_DAILY = {
    "sleep_score": Column(("Sleep Score",), like=FIELDS["sleep_score"]),
    "training_readiness": Column(("Readiness Score",), like=FIELDS["training_readiness"]),
    "steps": Column(("Steps",), like=FIELDS["steps"]),
    "skin_temp_deviation_c": Column(
        ("Temperature Deviation (°C)", "temperature_deviation"),
        like=FIELDS["skin_temp_deviation_c"],
    ),
}
_TRENDS = Layout(
    {"day": Column(("date",), "day", required=True), **_NIGHT, **_DAILY},
    one_of=(*(column.names[-1] for column in _NIGHT.values()), "Readiness Score"),
    none_of=("sleep_hours", "hrv_rmssd_ms", "resting_hr"),
)
_ONLY_IN_TRENDS = Layout(
    {"day": _TRENDS.columns["day"]},
    one_of=(
        *("Lowest Resting Heart Rate", "Total Bedtime", "Total Sleep Score", "Restfulness Score"),
        *("Sleep Latency Score", "REM Sleep Score", "HRV Balance Score", "Recovery Index Score"),
    ),
)
_SPELLED_BY_OURA = {"Average HRV", "Readiness Score", "Bedtime Start", "Bedtime End"}
_IN_SECONDS = re.compile(r"\d{1,2}\W?\d{3}(?:[.,]0+)?")
_SCORES = Layout(_DAY | {"score": Column(("score",), required=True, like=FIELDS["sleep_score"])})
_EXPORT = {
    "sleep": Layout(_DAY | _NIGHT | {"type": Column(("type",), "text")}, one_of=("bedtime_end",)),
    "daily_activity": Layout(
        _DAY | {"steps": _DAILY["steps"]},
        one_of=("active_calories", "equivalent_walking_distance", "class_5_min"),
    ),
    "daily_spo2": Layout(
        _DAY | {"spo2_percentage": Column(("spo2_percentage",), "text", required=True)}
    ),
    "vO2_max": Layout(
        _DAY | {"vo2_max": Column(("vo2_max",), required=True, like=FIELDS["vo2max"])},
        one_of=("timestamp",),
    ),
    # Tags have a first and a last day too, and no episodes.
    "rest_mode_period": Layout(
        {
            "start_day": Column(("start_day",), "day", required=True),
            "end_day": Column(("end_day",), "day"),
        },
        one_of=("episodes",),
    ),
    "enhanced_tag": OURA_TAGS,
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
        "meet_daily_targets",
        Layout(_EXPORT["daily_activity"].columns, ("steps",)),
    ),
    "daily_readiness": (
        "hrv_balance",
        Layout({**_SCORES.columns, "temperature_deviation": _DAILY["skin_temp_deviation_c"]}),
    ),
    "daily_sleep": ("restfulness", _SCORES),
}


def _is_trends(member: Member) -> bool:
    """The user picks the columns, and a person's own sheet can have several of the same names."""
    if not (header := _TRENDS.header(member)):
        return False
    if _ONLY_IN_TRENDS.matches(member):
        return True
    if asleep := _TRENDS.first_cells(member, header, ("total_sleep_duration", *records.STAGES)):
        return any(map(_IN_SECONDS.fullmatch, asleep))
    is_spelled = "date" in header.cells and not _SPELLED_BY_OURA.isdisjoint(header.cells)
    return is_spelled and vendors(_TRENDS)(member)


def _read_trends(member: Member, context: Context) -> Iterator[Record]:
    table = _TRENDS.read(member, context)
    yield from table.notes
    yield from records.sleep(table.rows)
    for row in table.rows:
        yield Day(row["day"], {field: row.get(field) for field in _DAILY}, row.where)


def _collection(member: Member) -> tuple[str, Layout] | None:
    for name, layout in _EXPORT.items():
        # A person's own sheet may have a day and a bedtime, but would not spell them so.
        if (header := layout.header(member)) and (
            name != "sleep"
            or "bedtime_end" in map(str.lower, header.cells)
            or vendors(layout)(member)
        ):
            return name, layout
    for name, (contributor, layout) in _DAILY_TABLES.items():
        named = key_of(name) in key_of(member.file_name)
        if layout.matches(member) and (named or contributor in opening(member.head)):
            return name, layout
    return None


def _read_export(member: Member, context: Context) -> Iterator[Record]:
    if found := _collection(member):
        name, layout = found
        table = layout.read(member, context)
        yield from table.notes
        yield from (records.COLLECTIONS | records.EXTRAS)[name](table.rows)


TRENDS = Reader("Oura trends CSV", Feed("oura", "trends_csv", rank=60), _is_trends, _read_trends)
EXPORT = Reader(
    "Oura account export", Feed("oura", "account_export", rank=40), _collection, _read_export
)
