"""Samsung Health's personal data: a CSV file for each type, which its first line names.

Times are UTC, beside the offset of the place. Some headings carry the type's name as a prefix.
"""

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import UTC, date, datetime, timedelta
from statistics import fmean

from sources.feeds import Feed
from sources.fields import FIELDS, WORKOUT_FIELDS, Value
from sources.files import text
from sources.files.cells import Column
from sources.files.exports import as_one, each_file, located
from sources.files.reader import Context, GroupReader, Member
from sources.files.table import Layout
from sources.mappings import Item, offset_of, scaled, total, utc_as_local, utc_at_offset
from sources.nights import Sleep, nights, staged, summed_stages
from sources.records import Day, Hint, Record, Rejection, Sport, Workout

_TYPE = re.compile(r"com\.samsung\.s?health\.(?:tracker\.)?(\w+)(?:\.\d+\.csv)?")
_AWAKE, _ASLEEP = 40001, (40003, 40004, 40002)  # deep, REM and light
_ALL_DEVICES = -2
_MS_PER_DAY = 86_400_000
_SPORTS: dict[object, Sport] = {
    **dict.fromkeys((1002, 15005), "run"),
    **dict.fromkeys((1001, 13001, 13003), "walk"),
    **dict.fromkeys((11007, 13004, 15003), "ride"),
    **dict.fromkeys((14010, 15004), "row"),
    14001: "swim",
    15002: "strength",
}
_ON_A_MACHINE = (15003, 15004, 15005)
_VITALS = {
    "respiratory_rate": ("average", "respiratory_rate"),
    "oxygen_saturation": ("spo2", "spo2_pct"),
    "skin_temperature": ("temperature", "skin_temp_c"),
}
# With no sleep on record beside it, a vital this long was measured in one.
_A_NIGHTS_VITAL = timedelta(hours=3)


def _layout(kind: str, needs: str, **columns: Column) -> Layout:
    named = {
        name: replace(column, names=(f"com.samsung.health.{kind}.{name}", name))
        for name, column in columns.items()
    }
    return Layout(named, one_of=named[needs].names)


_TEXT, _NUMBER = Column((), "text"), Column(())
_STARTED = {"start_time": Column((), "moment", required=True), "time_offset": _TEXT}
_SPAN = _STARTED | {"end_time": Column((), "moment", required=True)}
_SCORE = Column((), like=FIELDS["sleep_score"])
_TABLES = {
    kind: _layout(kind, needs, **columns)
    for kind, needs, columns in (
        (
            "sleep",
            "datauuid",
            _SPAN
            | {
                "datauuid": _TEXT,
                "combined_id": _TEXT,
                "sleep_score": _SCORE,
                "efficiency": _SCORE,
            },
        ),
        ("sleep_stage", "stage", _SPAN | {"sleep_id": _TEXT, "stage": _NUMBER}),
        ("sleep_combined", "datauuid", {"datauuid": _TEXT, "sleep_score": _SCORE}),
        ("weight", "weight", _STARTED | {"weight": Column((), like=FIELDS["weight_kg"])}),
        (
            "exercise",
            "exercise_type",
            _STARTED
            | {
                "exercise_type": _NUMBER,
                "duration": _NUMBER,
                "distance": Column((), like=WORKOUT_FIELDS["distance_m"]),
                "mean_heart_rate": Column((), like=WORKOUT_FIELDS["average_hr"]),
                "max_heart_rate": Column((), like=WORKOUT_FIELDS["max_hr"]),
                "mean_power": Column((), like=WORKOUT_FIELDS["average_power_w"]),
                "altitude_gain": Column((), like=WORKOUT_FIELDS["elevation_gain_m"]),
                "vo2_max": Column((), like=FIELDS["vo2max"]),
            },
        ),
        (
            "step_daily_trend",
            "count",
            {"day_time": _TEXT, "source_type": _NUMBER, "count": Column((), like=FIELDS["steps"])},
        ),
        (
            "pedometer_day_summary",
            "step_count",
            {
                "day_time": _TEXT,
                "source_info": _TEXT,
                "step_count": Column((), like=FIELDS["steps"]),
            },
        ),
        ("vitality_score", "total_score", {"day_time": _TEXT, "total_score": _SCORE}),
        *(
            (kind, name, _SPAN | {name: Column((), like=FIELDS[vital])})
            for kind, (name, vital) in _VITALS.items()
        ),
    )
}


def _kind(member: Member) -> str | None:
    names = [line.cells[0] for line in text.top_lines(member.head)[:4]]
    for name in (*names, member.file_name):
        if found := _TYPE.fullmatch(name):
            return found[1] if found[1] in _TABLES and _TABLES[found[1]].matches(member) else None
    return None


def _dated(layout: Layout, member: Member) -> Layout:
    """`day_time` is the local date: as text, or as milliseconds at midnight in UTC."""
    header = layout.header(member)
    if header is None or "day_time" not in layout.columns:
        return layout
    cells = layout.first_cells(member, header, ["day_time"])
    in_ms = any(re.fullmatch(r"\d{12,13}|[\d., ]{15,}|\d[.,]\d+E\+1[12]", cell) for cell in cells)
    column = Column(("day_time",), "number" if in_ms else "day", required=True)
    return replace(layout, columns={**layout.columns, "day_time": column})


@dataclass
class _Export:
    context: Context
    tables: dict[str, list[Item]] = field(default_factory=lambda: defaultdict(list))

    def take(self, member: Member) -> list[Record]:
        kind = _kind(member) or ""
        rows, notes = located(_dated(_TABLES[kind], member).read(member, self.context), member)
        self.tables[kind] += rows
        return notes

    def local(self, row: Item, key: str) -> datetime:
        return utc_at_offset(row[key], offset_of(row.get("time_offset")), self.context.zone)

    def days(self) -> Iterator[Record]:
        for row in self.tables["pedometer_day_summary"]:
            if row.get("source_info"):
                yield from _day(row, {"steps": row["step_count"] or None})
        # Of two merged rows for a day the fuller comes last, and so stands.
        for row in sorted(self.tables["step_daily_trend"], key=lambda row: row["count"] or 0):
            if row.get("source_type") == _ALL_DEVICES:
                yield from _day(row, {"steps": row["count"] or None})
        for row in self.tables["vitality_score"]:
            score = scaled(row["total_score"], 1, 1)
            yield from _day(row, {"training_readiness": score if score != -1 else None})
        for row in sorted(self.tables["weight"], key=lambda row: self.local(row, "start_time")):
            yield Day(self.local(row, "start_time").date(), {"weight_kg": row["weight"]}, row.where)

    def workouts(self) -> Iterator[Record]:
        for row in self.tables["exercise"]:
            start = self.local(row, "start_time")
            yield Day(start.date(), {"vo2max": row.get("vo2_max")}, row.where)
            yield Workout(
                start,
                _SPORTS.get(row["exercise_type"], "other"),
                duration_s=scaled(row.get("duration"), 1 / 1000, 3),
                distance_m=row.get("distance") or None,
                average_hr=row.get("mean_heart_rate"),
                max_hr=row.get("max_heart_rate"),
                average_power_w=row.get("mean_power"),
                elevation_gain_m=row.get("altitude_gain"),
                indoor=row["exercise_type"] in _ON_A_MACHINE or None,
                where=row.where,
            )

    def slept(self) -> Iterator[Record]:
        stages: dict[str, dict[datetime, tuple[object, float]]] = defaultdict(dict)
        for row in self.tables["sleep_stage"]:
            stages[row.get("sleep_id") or ""][row["start_time"]] = (
                row["stage"],
                self._minutes(row),
            )
        scores = {row["datauuid"]: row.get("sleep_score") for row in self.tables["sleep_combined"]}
        joined: dict[str, dict[str, Sleep]] = defaultdict(dict)
        for row in self.tables["sleep"]:
            name = row["datauuid"] or row.where
            if name not in stages:
                yield Hint("Sleep with no stages was estimated from its length and efficiency.")
            piece = self._sleep(row, list(stages.get(name, {}).values()))
            if row.get("combined_id"):  # a piece's score is not the night's
                piece = replace(piece, readings={"sleep_score": scores.get(row["combined_id"])})
            joined[row.get("combined_id") or name][name] = piece
        sleeps = sorted((_whole(list(one.values())) for one in joined.values()), key=_start)
        for kind, (name, vital) in _VITALS.items():
            yield from self._attach(sleeps, self.tables[kind], name, vital)
        yield from nights(sleeps)

    def _minutes(self, row: Item) -> float:
        start, end = (utc_as_local(row[key], UTC) for key in ("start_time", "end_time"))
        return (end - start) / timedelta(minutes=1)

    def _sleep(self, row: Item, stages: Sequence[tuple[object, float]]) -> Sleep:
        """Samsung's own duration includes the time awake."""
        asleep_min = total(minutes for stage, minutes in stages if stage in _ASLEEP)
        awake_min = total([0, *(minutes for stage, minutes in stages if stage == _AWAKE)])
        if asleep_min is None:
            asleep_min, awake_min = self._minutes(row) * (row.get("efficiency") or 100) / 100, None
        return Sleep(
            self.local(row, "start_time"),
            self.local(row, "end_time"),
            asleep_min / 60,
            awake_min=awake_min,
            readings={"sleep_score": row.get("sleep_score") or None},
            where=row.where,
            stages=staged(sum(m for stage, m in stages if stage == one) for one in _ASLEEP),
        )

    def _attach(
        self, sleeps: list[Sleep], rows: Sequence[Item], name: str, vital: str
    ) -> Iterator[Record]:
        """Gives each of `sleeps` the mean of what was measured in it, so that naps' stay out."""
        values: dict[int, list[float]] = defaultdict(list)
        for row in rows:
            if not (value := row[name]):
                continue
            start, end = self.local(row, "start_time"), self.local(row, "end_time")
            middle = start + (end - start) / 2
            n = bisect_right(sleeps, middle, key=_start) - 1
            if problem := FIELDS[vital].problem(value):
                yield Rejection(row.where, vital, f"{value:g}", problem)
            elif n >= 0 and middle <= (sleeps[n].end or middle):
                values[n].append(value)
            elif end - start >= _A_NIGHTS_VITAL:
                yield Day(end.date(), {vital: round(value, 2)}, row.where)
        for n, its in values.items():
            readings = {**sleeps[n].readings, vital: round(fmean(its), 2)}
            sleeps[n] = replace(sleeps[n], readings=readings)


def _start(sleep: Sleep) -> datetime:
    return sleep.start or datetime.min


def _whole(pieces: list[Sleep]) -> Sleep:
    """The pieces that Samsung has joined are one sleep."""
    pieces.sort(key=_start)
    return replace(
        pieces[0],
        end=pieces[-1].end,
        hours=total(piece.hours for piece in pieces),
        awake_min=total(piece.awake_min for piece in pieces),
        stages=summed_stages(pieces) if all(piece.stages for piece in pieces) else {},
    )


def _day(row: Item, values: Mapping[str, Value | None]) -> Iterator[Record]:
    day = row.get("day_time")
    if isinstance(day, float) and 0 < day < 100_000 * _MS_PER_DAY:
        day = date(1970, 1, 1) + timedelta(round(day / _MS_PER_DAY))
    if isinstance(day, date):
        yield Day(day, values, row.where)
    else:
        yield Rejection(row.where, "day_time", str(day or ""), "must be a date")


def _read(members: Sequence[Member], context: Context) -> Iterator[Record]:
    export = _Export(context)
    yield from each_file(members, context, export.take)
    yield from (*export.days(), *export.workouts(), *export.slept())
    if export.tables["vitality_score"]:
        yield Hint("Samsung does not say how it measures sleeping HRV and heart rate: left out.")


READER = GroupReader(
    "Samsung Health export", Feed("samsung_health", "export"), _kind, as_one(_read)
)
