"""intervals.icu's wellness.csv and activities.csv."""

from collections.abc import Iterator
from dataclasses import replace

from sources.feeds import Feed
from sources.fields import FIELDS, WORKOUT_FIELDS
from sources.files.amounts import plain_number
from sources.files.cells import Column
from sources.files.reader import Context, Member, Reader
from sources.files.table import Layout
from sources.habits import intervals_habit
from sources.intervals_icu import records
from sources.records import Record
from sources.sheets.recognition import vendors

_SECONDS = WORKOUT_FIELDS["duration_s"]
_WELLNESS = Layout(
    {
        "date": Column(("date", "id"), "day", required=True),
        **{key: Column((key,), like=FIELDS[f]) for key, f in records.WELLNESS_FIELDS.items()},
        "sleepSecs": Column(("sleepSecs",), like=_SECONDS),
    },
    one_of=("sleepSecs", "ctlLoad", "rampRate"),
    none_of=("hrv_rmssd_ms", "hrv_sdnn_ms", "start_date_local"),
)
# A person's own sheet may have these columns too, but then beside ours.
_FEW_COLUMNS = Layout(
    _WELLNESS.columns,
    one_of=("hrvSDNN", "ctl", "kcalConsumed"),
    none_of=(*_WELLNESS.none_of, "sleep_hours", "training_load", "weight_kg"),
)
_ACTIVITIES = Layout(
    {
        "start_date_local": Column(("start_date_local",), "moment", required=True),
        "type": Column(("type",), "text", required=True),
        "source": Column(("source",), "text"),
        "distance": Column(("distance",), like=WORKOUT_FIELDS["distance_m"]),
        "average_heartrate": Column(("average_heartrate",), like=WORKOUT_FIELDS["average_hr"]),
        "icu_training_load": Column(("icu_training_load",), like=WORKOUT_FIELDS["load"]),
        "icu_hrrc": Column(("icu_hrrc",), like=WORKOUT_FIELDS["hr_recovery_bpm"]),
        "max_heartrate": Column(("max_heartrate",), like=WORKOUT_FIELDS["max_hr"]),
        "icu_average_watts": Column(("icu_average_watts",), like=WORKOUT_FIELDS["average_power_w"]),
        **{key: Column((key,)) for key in ("lthr", "threshold_pace", "icu_ftp")},
        "total_elevation_gain": Column(
            ("total_elevation_gain",), like=WORKOUT_FIELDS["elevation_gain_m"]
        ),
        **{
            key: Column((key,), "boolean")
            for key in ("icu_ignore_hr", "icu_ignore_power", "trainer")
        },
        **{
            key: Column((key,), like=_SECONDS)
            for key in ("moving_time", "elapsed_time", *records.VIGOROUS_ZONE_COLUMNS)
        },
    }
)


def _is_a_few_columns(member: Member) -> bool:
    """Whether it has the API's spellings, and no column that only a person would have added."""
    header = _FEW_COLUMNS.header(member)
    is_spelled = header is not None and not set(_FEW_COLUMNS.one_of).isdisjoint(header.cells)
    return is_spelled and vendors(_FEW_COLUMNS, also=("soreness", "hydration_l"))(member)


def _read_wellness(member: Member, context: Context) -> Iterator[Record]:
    layout = _WELLNESS if _WELLNESS.matches(member) else _FEW_COLUMNS
    header = layout.header(member)
    unread = layout.unread(header) if header else []
    # A person's own field may hold words, which are no fault and are not kept.
    own = {
        name: Column((name,), "text", place=place)
        for place, name in enumerate(header.cells if header else ())
        if name in unread and (intervals_habit(name) or name in records.STAGE_FIELDS)
    }
    table = replace(layout, columns={**layout.columns, **own}).read(member, context, header)
    yield from table.notes
    for row in table.rows:
        amounts = {name: _amount(row[name] or "") for name in own}
        found = records.wellness(replace(row, data=row.data | amounts))
        yield from records.less_planned_load(found, context.today)


def _amount(cell: str) -> float | None:
    return {"true": 1.0, "false": 0.0}.get(cell.lower(), plain_number(cell))


def _read_activities(member: Member, context: Context) -> Iterator[Record]:
    table = _ACTIVITIES.read(member, context)
    yield from table.notes
    for row in table.rows:
        yield from records.activity(row)


WELLNESS = Reader(
    "intervals.icu wellness CSV",
    Feed("intervals_icu", "wellness_csv", rank=60),
    lambda member: _WELLNESS.matches(member) or _is_a_few_columns(member),
    _read_wellness,
)
ACTIVITIES = Reader(
    "intervals.icu activities CSV",
    Feed("intervals_icu", "activities_csv", rank=60),
    _ACTIVITIES.matches,
    _read_activities,
)
