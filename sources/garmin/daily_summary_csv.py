"""health-agent-infra's daily_summary_export.csv: a row a day of Garmin's values."""

from collections.abc import Iterator

from sources.feeds import Feed
from sources.fields import FIELDS, WORKOUT_FIELDS, Value
from sources.files.cells import Column
from sources.files.reader import Context, Member, Reader
from sources.files.table import Layout
from sources.garmin.values import measured, skin_temperature
from sources.mappings import Item, scaled, total
from sources.nights import staged
from sources.records import Day, Hint, Record, Rejection

# `distance_m` and the intensity minutes cover the whole day, so they say nothing of running.
_FIELDS = {
    "steps": "steps",
    "resting_hr": "resting_hr",
    "health_hrv_value": "hrv_rmssd_ms",
    "all_day_stress": "stress_score",
    "sleep_score_overall": "sleep_score",
    "avg_sleep_respiration": "respiratory_rate",
    "health_spo2_value": "spo2_pct",
    "acute_load": "acute_load",
    "chronic_load": "chronic_load",
}
_SKIN = "health_skin_temp_c_value"
_STAGES = ("sleep_deep_sec", "sleep_rem_sec", "sleep_light_sec")
_LAYOUT = Layout(
    {
        "date": Column(("date",), "day", required=True),
        **{key: Column((key,), like=FIELDS[field]) for key, field in _FIELDS.items()},
        _SKIN: Column((_SKIN,)),
        **{
            key: Column((key,), like=WORKOUT_FIELDS["duration_s"])
            for key in (*_STAGES, "sleep_awake_sec")
        },
    },
    one_of=("health_hrv_value", *_STAGES),
    none_of=("sleep_hours", "hrv_rmssd_ms"),
)
NO_BODY_BATTERY = Hint("Its body battery is not the value on waking, so it was left out.")


def readings(row: Item, *, with_sleep: bool = True) -> dict[str, Value | None]:
    """A day's row as our fields. That product's database and its `pull` use the same names."""
    values = {field: row.get(key) for key, field in _FIELDS.items()}
    values |= skin_temperature(row.get(_SKIN))
    values["stress_score"] = measured(values["stress_score"])
    if with_sleep and (hours := scaled(total(map(row.get, _STAGES)), 1 / 3600, 2)):
        values["sleep_hours"] = hours
        values["sleep_awake_min"] = scaled(row.get("sleep_awake_sec"), 1 / 60, 2)
        values |= staged(map(row.get, _STAGES), 1 / 60)
    return values


def _read(member: Member, context: Context) -> Iterator[Record]:
    table = _LAYOUT.read(member, context)
    yield from table.notes
    if "body_battery" in table.other_columns:
        yield NO_BODY_BATTERY
    has_stages = table.keys.issuperset(_STAGES)
    spoiled = {n.where for n in table.notes if isinstance(n, Rejection) and n.field in _STAGES}
    for row in table.rows:
        values = readings(row, with_sleep=has_stages and row.where not in spoiled)
        yield Day(row["date"], values, row.where)


READER = Reader(
    "health-agent-infra daily_summary_export.csv",
    Feed("garmin", "daily_summary_csv", rank=80),
    _LAYOUT.matches,
    _read,
)
