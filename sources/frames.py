"""Records checked against the declared ranges, as the one frame that `raw/` and `pull` hold."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from datetime import date, datetime, time, timedelta

import polars as pl

from sources.feeds import Feed
from sources.fields import (
    FIELDS,
    HABIT_FIELDS,
    SET_FIELDS,
    WORKOUT_FIELDS,
    Field,
    Kind,
    date_problem,
)
from sources.records import (
    Columns,
    Day,
    Habit,
    Hint,
    LiftSet,
    Piece,
    Planned,
    Pulled,
    Record,
    Rejection,
    StatusSpan,
    Workout,
)
from sources.status import span_problem

DTYPES: dict[Kind, pl.DataType] = {
    "number": pl.Float64(),
    "integer": pl.Int64(),
    "text": pl.String(),
    "clock": pl.String(),
    "boolean": pl.Boolean(),
    "moment": pl.Datetime("us"),
}
_PLANNED = ("intensity", "priority", "named_type", "title")


def dtypes(fields: Mapping[str, Field]) -> dict[str, pl.DataType]:
    return {name: DTYPES[declared.kind] for name, declared in fields.items()}


def record_schema(fields: Mapping[str, Field] = FIELDS) -> pl.Schema:
    """A row's `kind` says which columns it fills: day, workout, set, habit, planned and so on."""
    return pl.Schema(
        {
            "date": pl.Date(),
            "source": pl.String(),
            "feed": pl.String(),
            "feed_rank": pl.Int64(),
            "kind": pl.String(),
            **dtypes(fields),
            "start": pl.Datetime("us"),
            "sport": pl.String(),
            **dtypes(WORKOUT_FIELDS),
            "session": pl.String(),
            **dtypes(SET_FIELDS),
            "warmup": pl.Boolean(),
            "status_until": pl.Date(),
            **dtypes(HABIT_FIELDS),
            **{f"planned_{name}": pl.String() for name in _PLANNED},
        }
    )


@dataclass
class Batch:
    """What one feed gave in one read."""

    feed: Feed
    frame: pl.DataFrame
    rejections: list[Rejection] = field(default_factory=list)
    hints: list[str] = field(default_factory=list)
    columns: Columns = field(default_factory=Columns)
    pieces: list[Piece] = field(default_factory=list)


def collect(
    feed: Feed, records: Iterable[Record], today: date, fields: Mapping[str, Field] = FIELDS
) -> Batch:
    """Keep what is possible. A bad value costs that value; a bad date costs its record."""
    rows: list[dict[str, object]] = []
    rejections: list[Rejection] = []
    hints: dict[str, None] = {}
    columns, pieces = Columns(), list[Piece]()
    for record in records:
        match record:
            case Rejection():
                rejections.append(record)
            case Columns():
                columns |= record
            case Piece():
                # An evening's sleep is a piece of tomorrow's night.
                pieces += [] if date_problem(record.date, today + timedelta(1)) else [record]
            case Hint():
                hints[record.text] = None
            case StatusSpan(status, first, last, where, sport):
                if problem := span_problem(first, last, today):
                    rejections.append(Rejection(where, "status", status, problem))
                else:
                    rows.append(
                        {"date": first, "kind": status, "status_until": last, "sport": sport}
                    )
            case Planned():
                rows += _planned_rows(record, today, rejections)
            case Pulled():
                span = range((min(record.last, today) - record.first).days + 1)
                rows += ({"date": record.first + timedelta(n), "kind": "pulled"} for n in span)
            case _:
                rows += _rows(record, today, fields, rejections)
    frame = pl.DataFrame(rows, schema=record_schema(fields)).with_columns(
        source=pl.lit(feed.source), feed=pl.lit(feed.name), feed_rank=pl.lit(feed.rank, pl.Int64)
    )
    return Batch(feed, frame, rejections, list(hints), columns, pieces)


def _planned_rows(
    record: Planned, today: date, rejections: list[Rejection]
) -> list[dict[str, object]]:
    if problem := span_problem(record.date, None, today):
        rejections.append(Rejection(record.where, "date", record.date.isoformat(), problem))
        return []
    sizes = {"duration_s": record.duration_s, "load": record.load, "distance_m": record.distance_m}
    # A raw file tells a day's rows apart by their start.
    start = datetime.combine(record.date, time()) + timedelta(microseconds=record.place)
    return [
        {"date": record.date, "kind": "planned", "start": start}
        | {"session": record.session, "sport": record.sport}
        | {f"planned_{name}": getattr(record, name) for name in _PLANNED}
        | _possible(sizes, WORKOUT_FIELDS, record.where, rejections)
    ]


def _rows(
    record: Day | Workout | LiftSet | Habit,
    today: date,
    fields: Mapping[str, Field],
    rejections: list[Rejection],
) -> list[dict[str, object]]:
    day = record.start.date() if isinstance(record, Workout) else record.date
    if problem := date_problem(day, today):
        rejections.append(Rejection(record.where, "date", day.isoformat(), problem))
        return []
    if isinstance(record, Day):
        kept = _possible(record.values, fields, record.where, rejections)
        return [{"date": day, "kind": "day", **kept}] if kept else []
    if isinstance(record, Habit):
        given = {"habit_name": record.name.strip(), "habit_amount": record.amount}
        kept = _possible(given, HABIT_FIELDS, record.where, rejections)
        kind = "tag" if record.is_tag else "habit"
        return [{"date": day, "kind": kind, **kept}] if kept.keys() == given.keys() else []
    declared = WORKOUT_FIELDS if isinstance(record, Workout) else SET_FIELDS
    values = {name: getattr(record, name) for name in declared}
    kept = _possible(values, declared, record.where, rejections)
    if isinstance(record, Workout):
        kept |= {"kind": "workout", "start": record.start, "sport": record.sport}
    else:
        kept |= {"kind": "set", "session": record.session, "warmup": record.warmup}
        kept["duration_s"] = record.session_s
    return [{"date": day, **kept}]


def _possible(
    values: Mapping[str, object],
    fields: Mapping[str, Field],
    where: str,
    rejections: list[Rejection],
) -> dict[str, object]:
    kept = {}
    for name, value in values.items():
        declared = fields[name]
        if value is None or (declared.zero_is_unknown and value == 0):
            continue
        if problem := declared.problem(value):
            shown = f"{value:g}" if isinstance(value, float) else str(value)
            rejections.append(Rejection(where, name, shown, problem))
        else:
            is_whole = declared.kind == "integer"
            kept[name] = int(value) if isinstance(value, float) and is_whole else value
    return kept
