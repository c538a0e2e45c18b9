"""The CSV exports. Their times are local, and each heading ends with its unit."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import datetime, timedelta

from sources.errors import InputError
from sources.fields import FIELDS, WORKOUT_FIELDS
from sources.files import amounts, text
from sources.files.cells import Column, Stated
from sources.files.reader import Context, Member, Reader
from sources.files.table import Layout
from sources.files.text import Line, key_of
from sources.health_auto_export import metrics, sleep
from sources.health_auto_export.metrics import Point
from sources.health_auto_export.pieces import pieces
from sources.health_auto_export.translations import english_key
from sources.mappings import Item, scaled
from sources.nights import Sleep
from sources.records import Hint, Record, Rejection, Workout
from sources.sheets.recognition import vendors
from sources.sleep_stages import Slept
from sources.sports import indoors, other_sports, sport_named
from sources.units import M_PER_FOOT

_WITH_UNIT = re.compile(r"([^(]*)\((.*)\)")
_STAMPED = ("Date/Time", "Datum/Uhrzeit", "Fecha/Hora", "Data/Hora")
_DATE = Column((*_STAMPED, "Date"), "moment", required=True)
_DATED = Layout({"date": _DATE})
_SLEEP = {"total": "totalSleep", **{key: key for key in ("asleep", "awake", *sleep.STAGES)}}
# Sleep can have a file of its own, which has its times.
_SPAN = {
    "start": Column(("Start", "Iniciar"), "bedtime"),
    "end": Column(("End", "Ende", "Fim"), "bedtime"),
}
_PARTICULAR = (
    "sleepanalysis",
    "weightbodymass",
    "stepcountcount",
    "stepcountsteps",
    "applesleeping",
)
# "Outdoor Run-Step Count-20260310_070000.csv" has a day's headings, but only that workout's steps.
_OF_ONE_WORKOUT = re.compile(r".+-\D+-\d{8}_\d{6}( ?\(\d+\))?\.csv", re.I)
_FILE_NAMES = ("healthautoexport", "healthmetrics")
_NO_MORE_THAN_A_DAY = replace(FIELDS["sleep_hours"], high=48)
_DISTANCES = {"km": amounts.KM, "mi": amounts.MILES, "m": amounts.METRES}
_MEAN_HR = (
    "Avg. Heart Rate",
    "Durchschn. Herzfrequenz",
    "Frecuencia Cardíaca Promedio",
    "Freq. Cardíaca Média",
)
_WORKOUTS = Layout(
    {
        "type": Column(("Workout Type", "Type"), "text", required=True),
        "end": Column(("End",), "text", required=True),
        "start": Column(("Start",), "moment", required=True),
        "duration": Column(("Duration",), "amount", True, FIELDS["run_duration_s"]),
        "hr": Column(
            tuple(f"{name} ({unit})" for name in _MEAN_HR for unit in ("count/min", "bpm")),
            like=WORKOUT_FIELDS["average_hr"],
        ),
        "max_hr": Column(
            ("Max. Heart Rate (count/min)", "Max. Heart Rate (bpm)"), like=WORKOUT_FIELDS["max_hr"]
        ),
        "climb_m": Column(("Elevation Ascended (m)",), like=WORKOUT_FIELDS["elevation_gain_m"]),
        "climb_ft": Column(("Elevation Ascended (ft)",), like=WORKOUT_FIELDS["elevation_gain_m"]),
        **{
            unit: Column(
                tuple(
                    f"{name} ({unit})" for name in ("Distance", "Distancia", "Distância", "Distanz")
                ),
                like=replace(WORKOUT_FIELDS["distance_m"], high=2000 if unit != "m" else 2e6),
            )
            for unit in _DISTANCES
        },
    },
    one_of=("Workout Type", "Active Energy (kcal)", "Active Energy (kJ)"),
)


def _columns(header: Line) -> dict[str, tuple[Column, str]]:
    """Each column that is read, under its field or its part of sleep, with its unit."""
    found = {}
    for cell in header.cells:
        if parts := _WITH_UNIT.fullmatch(unicodedata.normalize("NFKC", cell)):
            if field := metrics.field_of(parts[1]):
                found[field] = Column((cell,), like=FIELDS[field]), parts[2]
            elif part := _part_of_sleep(parts[1], header):
                found[part] = Column((cell,), like=_NO_MORE_THAN_A_DAY), parts[2]
    return found


def _part_of_sleep(name: str, header: Line) -> str | None:
    """As "Sleep Analysis [Core]", or as "Core" in sleep's own file."""
    metric, _, part = name.rpartition("[")
    is_sleep = english_key(metric) == "sleepanalysis" if metric else _is_of_sleep(header)
    return _SLEEP.get(english_key(part)) if is_sleep else None


def _is_of_sleep(header: Line) -> bool:
    return len(header.keys) > 2 and all(
        key in map(key_of, column.names)
        for key, column in zip(header.keys[1:3], _SPAN.values(), strict=True)
    )


def _layout(header: Line) -> Layout:
    columns = {key: one for key, (one, _) in _columns(header).items()}
    return Layout({"date": _DATE} | columns | (_SPAN if _is_of_sleep(header) else {}))


def _detect(member: Member) -> bool:
    """A person could head a sheet "Weight (lb)" too, but would not stamp its days with 0:00."""
    if _OF_ONE_WORKOUT.fullmatch(member.file_name[-200:]):
        return False
    header = _DATED.header(member)
    if key_of(member.file_name).startswith(_FILE_NAMES) and text.top_lines(member.head):
        return True
    if header is None or not (columns := _columns(header)):
        return False
    if any(key.startswith(_PARTICULAR) or key.endswith("countmin") for key in header.keys):
        return True
    if "core" in columns:
        return True
    stamps = _DATED.first_cells(member, header, ["date"])
    is_stamped = any(key_of(name) in header.keys for name in _STAMPED) or (
        "hrv_sdnn_ms" in columns and any(re.search(r" 0?0:00", cell) for cell in stamps)
    )
    return is_stamped and vendors(_layout(header))(member)


def _read(member: Member, context: Context) -> Iterator[Record]:
    header = _DATED.header(member)
    if header is None or not (columns := _columns(header)):
        raise InputError(
            "It has no heading of Health Auto Export's that we read. If they are translated, "
            "export JSON instead, whose names are not."
        )
    table = _layout(header).read(member, context)
    yield from table.notes
    units = {key: unit for key, (_, unit) in columns.items()}
    sleeps = list(_sleeps(table.rows, units))
    found = list(sleep.assembled(sleeps, context.zone))
    yield from (one.day if isinstance(one, Slept) else one for one in found)
    slept = [one for one in found if isinstance(one, Slept)]
    rows = [row for row in table.rows if 1 < row["date"].year < 9000]
    kept, rejections = {}, list[Record]()
    for field in sorted(columns.keys() & FIELDS.keys()):
        points = [
            Point(row["date"], row[field], "", row.where) for row in rows if row[field] is not None
        ]
        kept[field] = metrics.checked(field, units[field], points, rejections)
        yield from metrics.days(field, kept[field], slept, context.zone)
    yield from rejections
    yield from pieces([], (one for one in sleeps if isinstance(one, Sleep)), kept, context.zone)


def _sleeps(rows: Sequence[Item], units: dict[str, str]) -> Iterator[Sleep | Rejection]:
    """Stages of which one is not known by its name would add up to too short a night."""
    per_hour = {
        key: (amounts.unit_named(units[key], "sleep_hours") or amounts.HOURS).size / 3600
        for key in _SLEEP.values()
        if key in units and (key not in sleep.STAGES or units.keys() >= {*sleep.STAGES})
    }
    slept = {
        (row["date"].replace(tzinfo=None), row.get("start")): row
        for row in rows
        if any(row[key] for key in per_hour)
    }
    is_daily = max(Counter(moment.date() for moment, _ in slept).values(), default=1) == 1
    for (moment, _), row in slept.items():
        hours = {key: scaled(row[key], factor) for key, factor in per_hour.items()}
        start, end = (at if isinstance(at, datetime) else None for at in map(row.get, _SPAN))
        is_piece = not (is_daily or end) and moment.year < 9000
        for one in sleep.summary(hours, moment.date(), start, end, row.where):
            # Grouped by the hour, each row is a piece of a night.
            if isinstance(one, Sleep) and is_piece and one.hours > 0:
                end = moment + timedelta(hours=one.hours)
                yield replace(one, start=moment, end=end, day=None)
            else:
                yield one


def _read_workouts(member: Member, context: Context) -> Iterator[Record]:
    table = _WORKOUTS.read(member, context)
    yield from table.notes
    for row in table.rows:
        duration = row["duration"]
        if duration is not None and not isinstance(duration, Stated):
            yield Rejection(row.where, "Duration", f"{duration:g}", "must be H:MM:SS")
        duration_s = duration.value if isinstance(duration, Stated) else None
        distances_m = (
            scaled(row[key], 1 if amounts.is_in_metres(row[key], duration_s) else unit.size, 1)
            for key, unit in _DISTANCES.items()
            if row.get(key)
        )
        yield Workout(
            row["start"].replace(tzinfo=None),
            sport_named(row["type"] or ""),
            duration_s=duration_s,
            distance_m=next(distances_m, None),
            average_hr=row.get("hr"),
            max_hr=row.get("max_hr"),
            elevation_gain_m=row.get("climb_m") or scaled(row.get("climb_ft"), M_PER_FOOT, 1),
            indoor=indoors(row["type"]),
            where=row.where,
        )
    yield from map(Hint, other_sports(row["type"] for row in table.rows))


METRICS = Reader("Health Auto Export CSV", metrics.FEED, _detect, _read)
WORKOUTS = Reader(
    "Health Auto Export workouts CSV",
    replace(metrics.FEED, name="workouts_csv", rank=60),
    _WORKOUTS.matches,
    _read_workouts,
)
