"""Fitness and fatigue as lines in a 100 by 100 box, which the Ahead page stretches to fit."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import date
from typing import Any

_STEP = 10


@dataclass(frozen=True)
class Curve:
    """`lines` are SVG points by name and by whether they lie ahead. The rest are in percent."""

    first: date
    last: date
    bottom: int
    top: int
    lines: dict[tuple[str, bool], str]
    today_pct: float
    race_pct: float | None


def curve(rows: Sequence[Mapping[str, Any]], today: date, race: date | None) -> Curve | None:
    known = [row for row in rows if row["fitness"] is not None and row["fatigue"] is not None]
    if len(known) < 2 or known[-1]["date"] <= today:
        return None
    first: date = known[0]["date"]
    last: date = known[-1]["date"]
    steps = [int(row[name]) // _STEP for row in known for name in ("fitness", "fatigue")]
    bottom, top = min(steps) * _STEP, (max(steps) + 1) * _STEP

    def across(day: date) -> float:
        return round(100 * (day - first).days / (last - first).days, 2)

    lines = {
        (name, planned): " ".join(
            f"{across(row['date'])},{100 * (top - row[name]) / (top - bottom):.2f}"
            for row in known
            if row["date"] == today or (row["date"] > today) == planned
        )
        for name in ("fatigue", "fitness")
        for planned in (False, True)
    }
    return Curve(first, last, bottom, top, lines, across(today), across(race) if race else None)
