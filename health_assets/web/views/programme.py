"""Ahead's programme: a draft with its weeks and its curve, and accepting or stopping one."""

from dataclasses import replace
from datetime import date, timedelta

from starlette.responses import Response

from health_assets.actions import coach
from health_assets.pipeline.refresh import fresh_store
from health_assets.plans import ahead_text, coach_text
from health_assets.plans.coach import SPORTS, Ask
from health_assets.settings.units import chosen_units
from health_assets.web.curve import curve
from health_assets.web.visit import Visit
from sources.errors import InputError, NotFoundError
from sources.sessions import SESSION_FIELDS
from sources.units import distance
from synthesis.programme.model import DAY_NAMES

_CURVE_BACK = timedelta(days=28)
_LENGTH = replace(SESSION_FIELDS["distance_m"], name="length")
# The form's field for what a refusal blames.
_FIELDS = {
    **{name: name for name in ("race", "race_date", "days", "long_day")},
    **dict.fromkeys(("distance_km", "distance_m"), "race_distance"),
    "goal_time": "race_goal",
    "date_in_range": "race_date",
    "title": "race",
}


def form_values(visit: Visit) -> dict[str, object]:
    days = {name: name.capitalize() for name in DAY_NAMES}
    return {
        "coach": coach_text,
        "unit": distance(chosen_units(visit.home)).name,
        "weekdays": days,
        "long_days": {"": "Your usual"} | days,
        "programme_sports": {"": "Your own"} | {name: name.capitalize() for name in SPORTS},
    }


def metres(visit: Visit, name: str) -> float | None:
    length = visit.number(name, _LENGTH)
    return None if length is None else round(length * distance(chosen_units(visit.home)).size, 1)


def draft(visit: Visit) -> Response:
    """Saves nothing. It is posted, so that a race's name stays out of the address."""
    ask, outline, drawn = _ask(visit), None, None
    try:
        if not visit.errors:
            with fresh_store(visit.home) as store:
                outline = coach.draft(store, ask)
                today, race = outline.today, outline.choices.race
                last = race.date if race else outline.weeks[-1].start + timedelta(days=7)
                query = "SELECT date, fitness, fatigue FROM snapshot WHERE date >= ? AND date < ?"
                rows = store.db.execute(
                    f"{query} ORDER BY 1", [today - _CURVE_BACK, today]
                ).fetchall()
                coming = coach.projected(store, outline).select("date", "fitness", "fatigue")
            rows += coming.head((last - today).days + 1).rows()
            drawn = curve(rows, today, race.date if race else None)
    except InputError as error:
        message = error.message[:1].upper() + error.message[1:]
        visit.errors[_FIELDS.get(error.invariant or "", "programme")] = message
    values = form_values(visit)
    return visit.page("draft", 200, outline=outline, curve=drawn, text=ahead_text, **values)


def change(visit: Visit) -> Response:
    if visit.text("do") == "stop":
        coach.stop(visit.home)
        return visit.go_to("/ahead?done=stop")
    try:
        coach.accept(visit.home, visit.text("id"))
    except (InputError, NotFoundError) as error:
        visit.errors["programme"] = error.message
        return visit.page("draft", 200, outline=None, **form_values(visit))
    return visit.go_to("/ahead?done=programme")


def _ask(visit: Visit) -> Ask:
    day = None
    try:
        day = date.fromisoformat(visit.text("race_date")) if visit.text("race_date") else None
    except ValueError:
        visit.errors["race_date"] = "Choose a day, or write it as 2027-03-14."
    long_day = visit.text("long_day")
    return Ask(
        sport=visit.text("programme_sport") or None,
        days=tuple(number for number, name in enumerate(DAY_NAMES) if visit.has(f"day_{name}")),
        long_day=DAY_NAMES.index(long_day) if long_day in DAY_NAMES else None,
        race_date=day,
        distance_m=metres(visit, "race_distance"),
        goal_time=visit.text("race_goal") or None,
        title=" ".join(visit.text("race").split()) or None,
    )
