"""What a calendar's event says of its workout beside the title, in each training app's own way.

TrainingPeaks and we write `Name: value` lines. Runna opens the description with the kind of run.
TrainerRoad opens it with the load. Garmin writes only a title, but lists nothing but workouts.
"""

import re
from dataclasses import dataclass, field, replace

from sources.files import amounts
from sources.session_text import is_rest, sport_in
from sources.sessions import REST, SESSION_FIELDS, SPORTS

_LINE = re.compile(r"(?m)^[ \t]*([a-z_ ]{3,20}):[ \t]*(.{1,40})")
_NAMES = {
    **{name: name for name in (*SESSION_FIELDS, "actual time") if name != "title"},
    "workout type": "sport",
    **dict.fromkeys(("planned time", "planned duration"), "time"),
    **dict.fromkeys(("distance planned", "planned distance"), "distance_m"),
    **dict.fromkeys(("tss", "planned tss", "tss planned"), "load"),
}
_RUNNA_UID = re.compile(r"(?:UPCOMING|COMPLETED)_(NON_)?PLAN_WORKOUT(?:.*_week_\d+_(\D+))?")
_TRAINERROAD_LOAD = re.compile(r"\s*tss (\d{1,4})(?:, if (\d?\.\d+))?")
_TRAINERROAD_TITLE = re.compile(r"(\d{1,2}:[0-5]\d) - (.*)")


@dataclass(frozen=True)
class Event:
    """`product` is the calendar's PRODID, and `estimated_s` Runna's own field."""

    title: str
    description: str
    uid: str
    product: str
    estimated_s: str


@dataclass(frozen=True)
class Said:
    """`values` are by the names of `SESSION_FIELDS`, and outrank what the words say.

    `name` is the part of the title that names the workout. The effort is that of `kind`, else of
    `name`, else of `plan`. `percent` is the whole workout's intensity, of threshold. `is_planned`
    is None if no app says whether the event is a planned workout.
    """

    name: str
    values: dict[str, str | float | None] = field(default_factory=dict)
    kind: str = ""
    plan: str = ""
    percent: float | None = None
    is_planned: bool | None = None


def said_of(event: Event) -> Said:
    product, description = event.product.lower(), event.description.lower()
    if _RUNNA_UID.match(event.uid) or event.estimated_s or "runna" in product:
        return _of_runna(event)
    load, titled = _TRAINERROAD_LOAD.match(description), _TRAINERROAD_TITLE.match(event.title)
    if titled and (load or "trainerroad" in product):
        # Its rides are named after mountains, and only they have an intensity factor.
        percent = float(load[2]) * 100 if load and load[2] else None
        sport = "ride" if percent else sport_in(titled[2]) or "ride"
        values = {"sport": sport, "minutes": _minutes(titled[1]), "load": load and float(load[1])}
        return Said(titled[2], {**values}, percent=percent, is_planned=True)
    said = _of_lines(event.title, description)
    if "garmin" in product:
        plan, _, name = event.title.rpartition(" - ")
        return replace(said, name=name, plan=plan, is_planned=True)
    return said


def _of_runna(event: Event) -> Said:
    """Its title ends with the distance, after a dot. A run outside the plan was never planned."""
    uid, seconds = _RUNNA_UID.match(event.uid), amounts.plain_number(event.estimated_s)
    kind, dot, _ = event.description.partition("\n")[0].partition("•")
    sport = sport_in(event.title) or sport_in(kind) or "run"
    values: dict[str, str | float | None] = {
        "sport": sport,
        "minutes": seconds and round(seconds / 60),
    }
    if sport == "run":
        values["distance_m"] = amounts.stated(event.title.rpartition("•")[2], "distance_m")
    kind = kind if dot else (uid and uid[2]) or ""
    return Said(event.title, values, kind, is_planned=not (uid and uid[1]))


def _of_lines(title: str, description: str) -> Said:
    found = _LINE.findall(description)
    lines = {_NAMES[name]: text.strip() for name, text in found if name in _NAMES}
    values: dict[str, str | float | None] = {}
    for name, text in lines.items():
        word = re.split(r"[^\w.]", text)[0]
        if name == "sport":
            values[name] = word if word in SPORTS else REST if is_rest(text) else sport_in(text)
        elif name == "time":
            values["minutes"] = _minutes(text)
        elif name in ("intensity", "priority"):
            values[name] = word if name == "intensity" else word.upper()
        elif name in SESSION_FIELDS:
            values[name] = amounts.stated(text, name) or amounts.plain_number(word)
    if "actual time" in lines and lines.keys() <= {"actual time", "sport"}:
        return Said(title, is_planned=False)
    is_typed = any(name == "workout type" for name, _ in found)
    kind = lines["sport"] if is_typed else ""
    return Said(title, values, kind, is_planned=is_typed or bool(values.get("sport")) or None)


def _minutes(text: str) -> int | None:
    """Here 1:30 is always hours and minutes."""
    seconds = amounts.stated(text, "length_s")
    return round(seconds / 60) if seconds else None
