"""Steps in intervals.icu's workout text. It holds only our words and numbers, never a title."""

import re
from collections.abc import Sequence
from dataclasses import replace

from sources.steps import Step

_HEADINGS = {"warm_up": "Warmup", "cool_down": "Cooldown"}
# The text takes no heart rate in beats, so these are the account's own zones.
_HEART_ZONES = {"easy": "Z1-Z2", "steady": "Z3", "threshold": "Z4", "interval": "Z5"}
_SHARE_OF_FTP = re.compile(r"at (\d+(?:-\d+)?%) ?(?:of )?ftp")


def workout_text(steps: Sequence[Step]) -> str:
    """A repeat needs a blank line on each side, and ends in a recovery.

    That last recovery is taken from the cool-down, so that the session keeps its length.
    """
    # A watch follows one kind of target.
    by_heart = not any(step.pace_s_per_km or step.low_w for step in steps)
    blocks: list[list[str]] = []
    borrowed_s = 0
    for step in steps:
        if step.kind == "recovery" and blocks:
            blocks[-1].append(_line(step, by_heart))
            borrowed_s += step.seconds or 0
            continue
        if step.kind == "cool_down" and (left_s := (step.seconds or 0) - borrowed_s) >= 60:
            step = replace(step, seconds=left_s)
        heading = f"{step.repeats}x" if step.repeats > 1 else _HEADINGS.get(step.kind)
        blocks.append([*filter(None, [heading]), _line(step, by_heart)])
    return "\n\n".join("\n".join(block) for block in blocks)


def _line(step: Step, by_heart: bool) -> str:
    """Words before the length become the watch's cue."""
    cue = "Walk" if step.effort == "walk" else "Recover" if step.kind == "recovery" else ""
    return " ".join(filter(None, ("-", cue, _length(step), _target(step, by_heart))))


def _length(step: Step) -> str:
    """There, "800m" would be 800 minutes."""
    if metres := round(step.distance_m or 0):
        return f"{metres}mtr" if metres < 1000 else f"{metres / 1000:g}km"
    minutes, seconds = divmod(step.seconds or 0, 60)
    return f"{minutes}m" * bool(minutes) + f"{seconds}s" * bool(seconds)


def _target(step: Step, by_heart: bool) -> str:
    if paces := [round(pace) for pace in (step.fast_s_per_km, step.slow_s_per_km) if pace]:
        return (
            "-".join(f"{pace // 60}:{pace % 60:02}" for pace in dict.fromkeys(paces)) + "/km Pace"
        )
    if watts := [str(watts) for watts in (step.low_w, step.high_w) if watts]:
        return "-".join(dict.fromkeys(watts)) + "w"
    if share := _SHARE_OF_FTP.fullmatch(step.target or ""):
        return share[1]
    has_zone = by_heart and step.kind != "recovery" and not step.by_feel
    return f"{_HEART_ZONES[step.effort]} HR" if has_zone and step.effort in _HEART_ZONES else ""
