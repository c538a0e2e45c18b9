"""FitNotes' two exports: a row a set, with no time of day or warm-up mark, and the body tracker."""

from collections import defaultdict
from collections.abc import Iterator
from datetime import date
from functools import cache

from sources.feeds import Feed
from sources.fields import FIELDS, SET_FIELDS
from sources.files import amounts
from sources.files.cells import Column
from sources.files.reader import Context, Member, Reader
from sources.files.table import Layout
from sources.mappings import Item, total
from sources.records import Day, Hint, LiftSet, Record, Rejection
from sources.sports import sport_named

_LIFTED = SET_FIELDS["lifted_kg"]
_DATE = {"date": Column(("Date",), "day", required=True)}
_SETS = Layout(
    _DATE
    | {
        "exercise": Column(("Exercise",), "text", required=True),
        "category": Column(("Category",), "text", required=True),
        "reps": Column(("Reps",), required=True, like=SET_FIELDS["reps"]),
        "kg": Column(("Weight (kg)", "Weight (kgs)"), like=_LIFTED),
        "lb": Column(("Weight (lbs)", "Weight (lb)"), like=_LIFTED),
        "weight": Column(("Weight",), like=_LIFTED),
        "unit": Column(("Weight Unit",), "text"),
        "distance": Column(("Distance",)),
        "distance_unit": Column(("Distance Unit",), "text"),
        "time": Column(("Time",), "text"),
    },
    spills="exercise",
)
_BODY = Layout(
    _DATE
    | {
        "time": Column(("Time",), "clock"),
        "measurement": Column(("Measurement",), "text", required=True),
        "value": Column(("Value",), required=True, like=FIELDS["weight_kg"]),
        "unit": Column(("Unit",), "text", required=True),
    }
)
# People leave the unit at metres and type kilometres.
_SHORTEST_RUN_M = 50


def _read_sets(member: Member, context: Context) -> Iterator[Record]:
    table = _SETS.read(member, context)
    yield from table.notes
    asked = cache(lambda: "kg" if context.units_of("its weights") == "metric" else "lb")
    runs: dict[date, list[Item]] = defaultdict(list)
    for row in table.rows:
        if not row["exercise"]:
            yield Rejection(row.where, "exercise", "", "is empty, so the set has no lift")
        elif row["reps"]:
            # The iPhone's export gives each weight in both units.
            key = next((key for key in ("kg", "lb") if row.get(key) is not None), "weight")
            weight = row.get(key)
            spelling = key if key != "weight" else row.get("unit") or (asked() if weight else "kg")
            if weight and (unit := amounts.unit_named(spelling, _LIFTED.name)):
                weight *= unit.size
            elif weight:
                yield Rejection(row.where, "Weight Unit", spelling, "must be kgs or lbs")
                weight = None
            yield LiftSet(row["date"], "day", row["exercise"], weight, row["reps"], where=row.where)
        elif sport_named(row["exercise"]) == "run":
            runs[row["date"]].append(row)
    for day, rows in runs.items():
        yield from _running(day, rows)


def _running(day: date, rows: list[Item]) -> Iterator[Record]:
    """Gives a day's totals, since a run with no time of day cannot be matched with a watch's."""
    distances_m, durations_s = [], []
    for row in rows:
        distance_m = _distance_m(row.get("distance"), row.get("distance_unit") or "")
        if row.get("distance") and (distance_m or 0) < _SHORTEST_RUN_M:
            written = f"{row['distance']:g} {row.get('distance_unit') or ''}"
            yield Rejection(row.where, "Distance", written, "is no run's distance; check its unit")
        else:
            distances_m.append(distance_m)
        durations_s.append(amounts.stated(row.get("time") or "", "run_duration_s") or None)
    values = {"run_distance_m": total(distances_m), "run_duration_s": total(durations_s)}
    yield Day(day, values, rows[0].where)


def _distance_m(distance: float | None, spelling: str) -> float | None:
    unit = amounts.unit_named(spelling, "distance_m")
    return amounts.converted(distance, unit, "distance_m") if unit and distance else None


def _read_body(member: Member, context: Context) -> Iterator[Record]:
    table = _BODY.read(member, context)
    yield from table.notes
    others: dict[str, None] = {}
    for row in sorted(table.rows, key=lambda row: str(row.get("time") or "")):
        if row.text("measurement").lower().replace(" ", "") != "bodyweight":
            others[row["measurement"] or "(unnamed)"] = None
        elif not (unit := amounts.unit_named(row["unit"] or "", "weight_kg")):
            yield Rejection(row.where, "Unit", row["unit"] or "", "must be kgs or lbs")
        elif row["value"]:
            weight_kg = amounts.converted(row["value"], unit, "weight_kg")
            yield Day(row["date"], {"weight_kg": weight_kg}, row.where)
    if others:
        yield Hint(f"Measurements not read: {', '.join(others)}.")


SETS = Reader("FitNotes CSV", Feed("fitnotes", "csv"), _SETS.matches, _read_sets)
BODY = Reader("FitNotes body tracker", Feed("fitnotes", "body_csv"), _BODY.matches, _read_body)
