"""Fitness and fatigue as lines in a 100 by 100 box, which the Ahead page stretches to fit."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date

_STEP = 10
# A date, with that morning's fitness and fatigue.
Morning = tuple[date, float | None, float | None]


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


def curve(mornings: Sequence[Morning], today: date, race: date | None) -> Curve | None:
    known = {
        day: {"fatigue": fatigue, "fitness": fitness}
        for day, fitness, fatigue in mornings
        if fitness is not None and fatigue is not None
    }
    if len(known) < 2 or max(known) <= today:
        return None
    first, last = min(known), max(known)
    steps = [int(value) // _STEP for values in known.values() for value in values.values()]
    bottom, top = min(steps) * _STEP, (max(steps) + 1) * _STEP

    def across(day: date) -> float:
        return round(100 * (day - first).days / (last - first).days, 2)

    lines = {
        (name, planned): " ".join(
            f"{across(day)},{100 * (top - values[name]) / (top - bottom):.2f}"
            for day, values in known.items()
            if day == today or (day > today) == planned
        )
        for name in ("fatigue", "fitness")
        for planned in (False, True)
    }
    return Curve(first, last, bottom, top, lines, across(today), across(race) if race else None)
