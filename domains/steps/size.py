"""How long a session's steps are, and the same steps with less work."""

from collections.abc import Sequence
from dataclasses import replace

from sources.steps import Step, Steps


def seconds_of(steps: Sequence[Step]) -> int | None:
    """None if there is no step, or a distance with no known pace."""
    if not steps or any(step.seconds is None for step in steps):
        return None
    return sum((step.seconds or 0) * step.repeats for step in steps)


def minutes_of(steps: Sequence[Step]) -> int | None:
    seconds = seconds_of(steps)
    return None if seconds is None else max(1, round(seconds / 60))


def easy_minutes_of(steps: Sequence[Step]) -> int | None:
    """Warm-ups, recoveries and walks count."""
    if seconds_of(steps) is None:
        return None
    return round(sum((step.seconds or 0) * step.repeats for step in steps if step.is_easy) / 60)


def distance_m_of(steps: Sequence[Step]) -> float | None:
    """A timed step with no pace, such as a jog between efforts, goes at the session's easy pace.

    Timed walks count for nothing. The answer is None if a pace is needed and there is none.
    """
    easy = next((s.pace_s_per_km for s in steps if s.is_easy and s.pace_s_per_km), None)
    stated = estimated = 0.0
    for step in steps:
        if step.distance_m:
            stated += step.distance_m * step.repeats
        elif step.effort != "walk":
            if not (pace := step.pace_s_per_km or easy):
                return None
            estimated += (step.seconds or 0) * step.repeats / pace * 1000
    return (round(stated + estimated, -2) if estimated else stated) or None


def scaled(steps: Sequence[Step], share: float) -> Steps:
    """With `share` of the work left, as 2/3. The warm-up and the cool-down stay as they are.

    Three repeats or more lose some of their number, and anything else is shortened.
    """
    kept: list[Step] = []
    dropped = 0
    for step in steps:
        if step.kind == "work" and step.repeats >= 3:
            dropped = step.repeats - max(1, round(step.repeats * share))
            kept.append(replace(step, repeats=step.repeats - dropped))
        elif step.kind == "work":
            dropped = 0
            kept.append(_shortened(step, share))
        elif step.kind != "recovery":
            kept.append(step)
        elif step.repeats > dropped:
            kept.append(replace(step, repeats=step.repeats - dropped))
    return tuple(kept)


def _shortened(step: Step, share: float) -> Step:
    if step.distance_m:
        metres = _to_nearest(step.distance_m * share, 500 if step.distance_m > 5000 else 50)
        seconds = step.seconds and round(step.seconds * metres / step.distance_m)
        return replace(step, distance_m=float(metres), seconds=seconds)
    seconds = step.seconds or 0
    return replace(step, seconds=_to_nearest(seconds * share, 60 if seconds > 180 else 5))


def _to_nearest(value: float, grain: int) -> int:
    return max(1, round(value / grain)) * grain
