"""The exports of the lifting logs Strong and Hevy: a row a set."""

import re
from collections.abc import Callable, Iterator
from dataclasses import replace
from datetime import datetime, time
from functools import cache, partial

from sources.feeds import Feed
from sources.fields import SET_FIELDS
from sources.files import amounts, text
from sources.files.cells import Column
from sources.files.reader import Context, Member, Reader
from sources.files.table import Layout
from sources.mappings import Item, on_the_clock
from sources.records import LiftSet, Record, Rejection
from sources.units import KG_PER_LB

_WEIGHT = SET_FIELDS["lifted_kg"]
_KG_PER_UNIT = {"kg": 1.0, "kgs": 1.0, "lb": KG_PER_LB, "lbs": KG_PER_LB}
_WEIGHTS = {
    "kg": Column(("weight_kg", "Gewicht (kg)", "Poids (kg)", "Peso (kg)"), like=_WEIGHT),
    "lb": Column(
        ("weight_lbs", "Weight (lb)", "Gewicht (lbs)", "Poids (lbs)", "Peso (lbs)"), like=_WEIGHT
    ),
}
_STRONG = Layout(
    {
        "start": Column(("Date", "Datum", "Data", "Fecha"), "moment", required=True),
        "exercise": Column(
            (
                "Exercise Name",
                "Name der Übung",
                "Nom de l'exercice",
                "Nome do exercício",
                "Nombre del ejercicio",
            ),
            "text",
            required=True,
        ),
        "set_type": Column(
            (
                "Set Order",
                "Reihenfolge festlegen",
                "Ordre de la série",
                "Ordem da série",
                "Orden de la serie",
            ),
            "text",
        ),
        "reps": Column(
            ("Reps", "Wiederh.", "Réps", "Repeticiones"), required=True, like=SET_FIELDS["reps"]
        ),
        "weight": Column(("Weight", "Gewicht", "Poids", "Peso"), like=_WEIGHT),
        "unit": Column(("Weight Unit",), "text"),
        "length": Column(
            (
                "Duration (sec)",
                "Workout Duration",
                "Duration",
                "Dauer",
                "Durée",
                "Duração",
                "Duración",
            ),
            "text",
        ),
        **_WEIGHTS,
    }
)
_HEVY = Layout(
    {
        "start": Column(("start_time",), "moment", required=True),
        "end": Column(("end_time",), "moment"),
        "exercise": Column(("exercise_title",), "text", required=True),
        "set_type": Column(("set_type",), "text"),
        "reps": Column(("reps",), required=True, like=SET_FIELDS["reps"]),
        **_WEIGHTS,
    }
)
_WARM_UPS = ("w", "warmup", "warm up", "warm-up")
# A longer session was left running, and a shorter one was typed in afterwards.
_SHORTEST_SESSION_S, _LONGEST_SESSION_S = 5 * 60, 5 * 3600

# In every language, Strong's iPhone export has these columns here, and RPE after the ninth.
_PLACES = {"start": 0, "exercise": 3, "set_type": 4, "weight": 5, "reps": 6}
_STRONG_ROW = re.compile(
    r"\d.{7,20}:\d\d[^|]*\|[^|]*\|\d+ ?[^\W\d][^|]*(\|[^|]+){2}(\|[\d.,-]*){2}"
)


def _strong(member: Member) -> Layout | None:
    """Headings that we do not know are told by their place."""
    lines = text.top_lines(member.head)
    for header in (line for line in lines if "rpe" in line.keys[9:12]):
        rows = (line for line in lines if line.delimiter == header.delimiter)
        if any(_STRONG_ROW.fullmatch("|".join(row.cells[:7])) for row in rows):
            placed = {
                key: replace(_STRONG.columns[key], names=(header.cells[place],))
                for key, place in _PLACES.items()
                if header.cells[place] in _STRONG.unread(header)
            }
            return Layout({**_STRONG.columns, **placed})
    return _STRONG if _STRONG.matches(member) else None


def _read(layout: Layout, member: Member, context: Context) -> Iterator[Record]:
    table = layout.read(member, context)
    yield from table.notes
    kg_per_unit = cache(lambda: 1.0 if context.units_of("its weights") == "metric" else KG_PER_LB)
    for row in table.rows:
        # Rest timers, notes, runs and planks have rows too, with neither reps nor a weight.
        if not any(row.get(key) for key in ("reps", "weight", *_WEIGHTS)):
            continue
        if not row["exercise"]:
            yield Rejection(row.where, "exercise", "", "is empty, so the set has no lift")
            continue
        start = row["start"]
        start = on_the_clock(start, context.zone) if start.time() != time() else start
        yield LiftSet(
            start.date(),
            f"{start:%H:%M}",  # a spreadsheet drops the seconds
            row["exercise"],
            _lifted_kg(row, kg_per_unit),
            row["reps"],
            warmup=(row.get("set_type") or "").lower() in _WARM_UPS,
            session_s=_session_s(row["start"], row.get("end"), row.get("length") or ""),
            where=row.where,
        )


def _session_s(start: datetime, end: datetime | None, length: str) -> float | None:
    """Hevy gives the end. Strong gives the length, in seconds or as "1h 2min"."""
    if end:
        seconds = (end.replace(tzinfo=None) - start.replace(tzinfo=None)).total_seconds()
    else:
        seconds = amounts.plain_number(length) or amounts.stated(length, "duration_s") or 0
    return seconds if _SHORTEST_SESSION_S <= seconds <= _LONGEST_SESSION_S else None


def _lifted_kg(row: Item, kg_per_unit: Callable[[], float]) -> float | None:
    for unit in _WEIGHTS:
        if (weight := row.get(unit)) is not None:
            return round(float(weight) * _KG_PER_UNIT[unit], 6)
    if not (weight := row.get("weight")):
        return None if weight is None else 0.0
    return round(float(weight) * (_KG_PER_UNIT.get(row.text("unit").lower()) or kg_per_unit()), 6)


STRONG = Reader(
    "Strong CSV",
    Feed("strong", "csv"),
    _strong,
    lambda member, context: _read(_strong(member) or _STRONG, member, context),
)
HEVY = Reader("Hevy CSV", Feed("hevy", "csv"), _HEVY.matches, partial(_read, _HEVY))
