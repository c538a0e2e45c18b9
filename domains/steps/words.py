"""Steps as an athlete says them, in their own units."""

from collections.abc import Sequence
from dataclasses import replace

from domains.steps.size import distance_m_of, minutes_of
from domains.steps.targets import FEELS
from domains.steps.zones import RACES, Band
from sources.steps import Step
from sources.units import M_PER_MILE, Units, distance

_PAUSES = {"run": "jog", "ride": "easy spin"}
_LABELS = {"warm_up": "Warm up: ", "cool_down": "Cool down: "}


def phrase(steps: Sequence[Step], units: Units) -> str:
    """As "50 min with 3 × 8 min at 4:55-5:05/km (160-168 bpm)". Empty if there is no step."""
    work = [step for step in steps if step.kind == "work"] or steps
    minutes = minutes_of(steps)
    if len(work) > 1 and work[0].is_easy and work[0].repeats == 1:
        whole = replace(work[0], seconds=minutes * 60 if minutes else work[0].seconds)
        if whole.distance_m and not work[1].by_feel:
            whole = replace(whole, distance_m=distance_m_of(steps) or whole.distance_m)
        return f"{_described(whole, units)}, with {phrase(work[1:], units)}"
    said = " and ".join(_described(step, units) for step in work)
    return f"{duration(minutes * 60)} with {said}" if minutes and len(work) < len(steps) else said


def outline(steps: Sequence[Step], sport: str | None, units: Units) -> str:
    """As "10 min easy first, 2 min jog between, easy to finish." Empty if all is work."""
    parts = []
    for step in steps:
        length = _length(step, units)
        if step.kind == "warm_up":
            parts.append(f"{length} {'walk' if step.effort == 'walk' else 'easy'} first")
        elif step.kind == "recovery":
            parts.append(f"{length} {_pause(step, sport)} between")
        elif step.kind == "cool_down":
            parts.append(f"{'walk' if step.effort == 'walk' else 'easy'} to finish")
    text = ", ".join(dict.fromkeys(parts))
    return text and f"{text[0].upper()}{text[1:]}."


def step_lines(steps: Sequence[Step], sport: str | None, units: Units) -> list[str]:
    """A line for each step, for a page."""
    return [
        f"{_length(step, units)} {_pause(step, sport)} between"
        if step.kind == "recovery"
        else _LABELS.get(step.kind, "") + _described(step, units)
        for step in steps
    ]


def figures(aim: Step | Band, units: Units) -> str:
    """As "4:55-5:05/km (160-168 bpm)", "250 W" or "under 145 bpm". Empty if there is none."""
    known = [
        paces(aim.fast_s_per_km, aim.slow_s_per_km, units),
        _between(aim.low_w, aim.high_w, "W"),
        _between(aim.low_bpm, aim.high_bpm, "bpm"),
    ]
    first, *others = [text for text in known if text] or [""]
    return f"{first} ({', '.join(others)})" if others else first


def paces(fast: float | None, slow: float | None, units: Units) -> str:
    """From seconds a kilometre. A range in miles is rounded to five seconds, as zones are in km."""
    unit = distance(units)
    grain = 5 if units == "imperial" and fast != slow else 1
    ends = (clock(grain * round(s * unit.size / 1000 / grain)) for s in (fast, slow) if s)
    text = "-".join(dict.fromkeys(ends))
    return text and f"{text}/{unit.name}"


def clock(seconds: float) -> str:
    """As "4:55" or "1:40:00"."""
    minutes, rest = divmod(round(seconds), 60)
    return (
        f"{minutes // 60}:{minutes % 60:02}:{rest:02}" if minutes >= 60 else f"{minutes}:{rest:02}"
    )


def duration(seconds: int) -> str:
    """As "90 s", "2 min 30 s" or "1 h 20 min"."""
    if seconds < 120 and seconds != 60:
        return f"{seconds} s"
    if seconds > 600:
        seconds = round(seconds / 60) * 60
    parts = ((seconds // 3600, "h"), (seconds // 60 % 60, "min"), (seconds % 60, "s"))
    return " ".join(f"{count} {name}" for count, name in parts if count)


def span(metres: float, units: Units) -> str:
    """As "800 m", "16 km" or "10 mi". Whole miles stay miles, and a track's metres stay metres."""
    miles = metres / M_PER_MILE
    if abs(miles - round(miles)) < 0.0002 and round(miles):
        return distance("imperial").text(metres)
    if metres < 3000 and metres % 1000 and (units == "metric" or metres % 25 == 0):
        return f"{metres:.0f} m"
    is_in_km = metres % 1000 == 0 and (metres <= 5000 or metres == 10000)
    return distance("metric" if is_in_km else units).text(metres, 1)


def _described(step: Step, units: Units) -> str:
    length = _length(step, units)
    text = f"{step.repeats} × {length}" if step.repeats > 1 else length
    aim, target = figures(step, units), step.target or FEELS[step.effort]
    is_race_pace = step.race_m in RACES and step.race_m != step.distance_m
    if is_race_pace:
        return f"{text} at {target}, {aim}" if aim else f"{text} at {target}"
    if step.effort == "walk":
        return f"{text} walk"
    if not aim:
        if step.effort == "race" and not step.by_feel:
            return f"{text} at {FEELS['race']}"
        return f"{text} {target}" if target.startswith("at ") else f"{text}, {target}"
    text += " easy" if step.effort == "easy" else ""
    return f"{text}, {aim}" if aim.startswith(("under", "over")) else f"{text} at {aim}"


def _length(step: Step, units: Units) -> str:
    return span(step.distance_m, units) if step.distance_m else duration(step.seconds or 0)


def _pause(step: Step, sport: str | None) -> str:
    return "walk" if step.effort == "walk" else _PAUSES.get(sport or "", "easy")


def _between(low: int | None, high: int | None, unit: str) -> str:
    if low and high:
        return f"{low}-{high} {unit}" if low != high else f"{low} {unit}"
    return f"under {high} {unit}" if high else f"over {low} {unit}" if low else ""
