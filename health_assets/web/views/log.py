"""Log: a day's weight, food, daily log and corrected readings, in one form."""

from collections.abc import Iterable, Mapping
from datetime import date, timedelta

from starlette.responses import Response

from domains.wording import number
from health_assets.base import clock
from health_assets.commands.calling import afterwards
from health_assets.ledger import intakes
from health_assets.ledger.doubts import doubts, odd_weight
from health_assets.ledger.submitter import Submitter
from health_assets.ledger.undo import undo
from health_assets.pipeline.refresh import fresh_store
from health_assets.settings.load import load_settings
from health_assets.store.database import locked, open_store
from health_assets.store.journal import Entry
from health_assets.web.visit import Visit
from sources.errors import InputError
from sources.fields import DAILY_LOG, FIELDS, Field
from sources.typed_values import typed_clock, typed_number
from sources.units import Unit, mass

_WEIGHT, _FLUID = "weight_kg", "hydration_l"
_MACROS = {
    "calories_kcal": "Energy, kcal",
    "protein_g": "Protein, g",
    "carbs_g": "Carbs, g",
    "fat_g": "Fat, g",
}
_FOOD = _MACROS | {_FLUID: "Fluid, l", "meals_count": "Meals"}
_LOG_LABELS = {
    "energy_level": "Energy, 1–10",
    "mental_load": "Mental load, 1–10",
    "deep_work_hours": "Deep work, h",
    "spend": "Money spent",
    "single_transaction": "Largest payment",
    "caffeine_cutoff": "Last caffeine",
}
_READINGS = {
    "sleep_hours": "Sleep, h",
    "hrv_rmssd_ms": "HRV (RMSSD), ms",
    "hrv_sdnn_ms": "HRV (SDNN), ms",
    "resting_hr": "Resting HR, bpm",
    "skin_temp_c": "Skin, °C",
    "skin_temp_deviation_c": "Skin change, °C",
    "respiratory_rate": "Breaths a minute",
    "spo2_pct": "Blood oxygen, %",
}


def show(visit: Visit) -> Response:
    day, today, settings = visit.day(), clock.today(visit.home), load_settings(visit.home)
    unit, entries = mass(settings.profile.units), _entries(visit, day)
    own = [name for name in settings.log_fields() if name not in DAILY_LOG]
    held = _as_typed(entries, unit)
    doubted = [text for entry in entries.values() for text in doubts(entry, today)]
    if _WEIGHT in held:
        with afterwards(), fresh_store(visit.home) as store:
            doubted += odd_weight(store, entries["log"], unit)
    return visit.page(
        "log",
        day=day,
        days={today - timedelta(1): "Yesterday", today: "Today"},
        weight_label=f"Weight, {unit.name}",
        food=_FOOD,
        readings=_READINGS,
        log=_LOG_LABELS | {name: name.replace("_", " ").capitalize() for name in own},
        held=held,
        doubts=list(dict.fromkeys(doubted)),
    )


def save(visit: Visit) -> Response:
    """Only what the person changed is recorded, and nothing unless every field is right."""
    day, settings = visit.day(), load_settings(visit.home)
    if visit.has("open"):
        return visit.go_to(f"/log?date={day}")
    unit = mass(settings.profile.units)
    log = {name: FIELDS[name] for name in (_WEIGHT, *_READINGS)} | settings.log_fields()
    fields = log | {name: FIELDS[name] for name in _FOOD}
    # Under one lock, so that nothing is entered elsewhere between the reading and the writing.
    with locked(visit.home):
        entries = _entries(visit, day)
        changed = _changed(visit, fields, _as_typed(entries, unit))
        values = _read(visit, {name: fields[name] for name in changed}, unit)
        food = _food(visit, entries, changed, values)
        if visit.errors:
            return show(visit)
        by = Submitter(visit.home, day)
        if logged := changed & log.keys():
            intakes.record_log(by, {name: str(values.get(name, "")) for name in logged})
        if food and changed & _FOOD.keys():
            intakes.record_nutrition(by, food, replaces=True)
        while not food and (entry := _entries(visit, day).get("nutrition")):
            undo(visit.home, entry.id)
    return visit.go_to(f"/log?date={day}")


def _changed(visit: Visit, names: Iterable[str], held: Mapping[str, str]) -> set[str]:
    """An emptied field takes nothing back from a day other than the one that the page showed."""
    is_other_day = visit.has("was.date") and visit.changed("date")
    return {
        name
        for name in names
        if visit.changed(name) and visit.text(name) != held.get(name, "")
        if visit.text(name) or not is_other_day
    }


def _food(
    visit: Visit, entries: Mapping[str, Entry], changed: set[str], typed: Mapping[str, float | str]
) -> dict[str, float | None]:
    """The day's food with these changes. Fluid can stand alone, but no part of a diary can."""
    held = entries["nutrition"].data["values"] if "nutrition" in entries else {}
    kept = {name: value for name, value in held.items() if name not in changed}
    food = kept | {name: float(value) for name, value in typed.items() if name in _FOOD}
    given = food.keys() | (visit.errors.keys() & _FOOD.keys())
    if changed & _FOOD.keys() and given - {_FLUID}:
        for name in _MACROS.keys() - given:
            visit.errors[name] = "A day’s food needs its energy, protein, carbohydrate and fat."
    return food


def _entries(visit: Visit, day: date) -> dict[str, Entry]:
    with open_store(visit.home) as store:
        return {kind: e for kind in ("log", "nutrition") for e in store.entries(kind, day, day)}


def _as_typed(entries: Mapping[str, Entry], unit: Unit) -> dict[str, str]:
    values = {name: value for e in entries.values() for name, value in e.data["values"].items()}
    if _WEIGHT in values:
        values[_WEIGHT] = round(unit.of(values[_WEIGHT]), 1)
    return {
        name: value if isinstance(value, str) else number(value, 2).replace(",", "")
        for name, value in values.items()
    }


def _read(visit: Visit, fields: Mapping[str, Field], unit: Unit) -> dict[str, float | str]:
    values: dict[str, float | str] = {}
    for name, field in fields.items():
        if not (text := visit.text(name)):
            continue
        if name == _WEIGHT and not any(map(str.isalpha, text)):
            text = f"{text} {unit.name}"
        try:
            values[name] = (typed_clock if field.kind == "clock" else typed_number)(field, text)
        except InputError as error:
            visit.errors[name] = error.message.removeprefix(f"{name} ")
            continue
        if problem := field.problem(values[name]):
            low, high = (unit.text(kg or 0) for kg in (field.low, field.high))
            problem = f"must be between {low} and {high}" if name == _WEIGHT else problem
            visit.errors[name] = f"This {problem}."
    return values
