"""Steps get their targets from the person's zones, and in words where those give no figure."""

from collections.abc import Sequence
from dataclasses import replace

from domains.steps.zones import RACES, Zones
from sources.steps import Effort, Step, Steps

FEELS: dict[Effort, str] = {
    "easy": "easy enough to talk",
    "steady": "brisk but controlled",
    "threshold": "comfortably hard",
    "interval": "hard but even",
    "race": "race effort",
    "walk": "a comfortable walk",
}
# Heart rate needs about this long to catch up with an effort.
_HEART_LAG_S = 180
_RACE_PACE_MARGIN_S = 5


def with_targets(steps: Sequence[Step], sport: str | None, zones: Zones) -> Steps:
    """A step that has a figure keeps just that. A distance gets the time that it should take."""
    return tuple(_filled(step, sport, zones) for step in steps)


def _filled(step: Step, sport: str | None, zones: Zones) -> Step:
    aimed = step if step.has_figures else _aimed(step, sport, zones)
    pace = aimed.pace_s_per_km or (zones.pace_s_per_km(step.effort) if sport == "run" else None)
    seconds = step.seconds
    if seconds is None and step.distance_m and pace:
        seconds = round(step.distance_m / 1000 * pace)
    if step.by_feel or step.kind == "recovery":
        aimed = step
    elif not (step.has_figures or step.is_easy) and (seconds or _HEART_LAG_S) < _HEART_LAG_S:
        aimed = replace(aimed, low_bpm=None, high_bpm=None)
    race = RACES.get(step.race_m or 0)
    words = step.target or (f"{race} pace" if race else FEELS[step.effort])
    return replace(aimed, seconds=seconds, target=words)


def _aimed(step: Step, sport: str | None, zones: Zones) -> Step:
    if step.race_m and sport == "run" and (race := zones.predicted(step.race_m)):
        pace = 5 * round(race.seconds / step.race_m * 1000 / 5)
        fast, slow = pace - _RACE_PACE_MARGIN_S, pace + _RACE_PACE_MARGIN_S
        return replace(step, fast_s_per_km=fast, slow_s_per_km=slow)
    if (band := zones.band(sport, step.effort)) is None:
        return step
    return replace(
        step,
        fast_s_per_km=band.fast_s_per_km,
        slow_s_per_km=band.slow_s_per_km,
        low_bpm=band.low_bpm,
        high_bpm=band.high_bpm,
        low_w=band.low_w,
        high_w=band.high_w,
    )
