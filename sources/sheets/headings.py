"""The evidence column that a heading stands for: "Sleep (h)", "RHR", "Weight in lb"."""

import re
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass
from difflib import get_close_matches
from functools import lru_cache

from sources.fields import FIELDS, NUTRITION, Field
from sources.files import amounts
from sources.files.text import key_of

# A name that ends in * says too little without a unit.
_EVERYDAY = {
    "sleep_hours": "sleep, slept, asleep, sleep duration, time asleep, sleep length, sleep time*",
    "sleep_start": "bedtime, bed, to bed, went to bed, bedtime start, fell asleep, sleep onset,"
    " lights out",
    "sleep_end": "wake, wake time, wake up, wake up time, woke, woke up, waking, got up,"
    " bedtime end",
    "sleep_awake_min": "awake, awake time, time awake, sleep awake, awake duration",
    "sleep_deep_min": "deep sleep, deep sleep duration, deep sleep time, deep*",
    "sleep_rem_min": "rem, rem sleep, rem sleep duration, rem duration, rem time, rem sleep time",
    "sleep_light_min": "light sleep, light sleep duration, light sleep time, core sleep",
    "nap_hours": "nap, naps, nap duration, nap time*",
    "hrv_rmssd_ms": "hrv, rmssd, hrv rmssd, heart rate variability",
    "hrv_sdnn_ms": "sdnn, hrv sdnn",
    "resting_hr": "rhr, resting hr, rest hr, hr rest, resting heart rate, resting pulse",
    "training_readiness": "readiness, readiness score, recovery, recovery score",
    "steps": "step count, steps taken",
    "weight_kg": "weight, body weight, body mass, bw, weigh in",
    "training_load": "load, tss, trimp",
    "run_distance_m": "run distance, running distance, distance run, distance, run*, running*,"
    " ran*",
    "run_duration_s": "run duration, run time, running time, duration, moving time, time*, run*,"
    " running*, ran*",
    "strength_volume_kg": "strength volume, lifting volume, tonnage",
    "skin_temp_c": "skin temp, skin temperature, wrist temp, wrist temperature",
    "skin_temp_deviation_c": "skin temp deviation, temp deviation, temperature deviation",
    "respiratory_rate": "resp rate, respiration, respiration rate, breathing rate, breaths",
    "spo2_pct": "spo2, blood oxygen, oxygen saturation, pulse ox",
    "calories_kcal": "calories, kcal, cals, calories eaten, calories consumed, kcal consumed,"
    " calorie intake, energy*, energy intake",
    "protein_g": "protein, protein eaten, protein intake",
    "carbs_g": "carbs, carbohydrate, carbohydrates",
    "fat_g": "fat, fat eaten, fat intake",
    "hydration_l": "water, hydration, fluids, water intake",
    "meals_count": "meals",
    "soreness": "muscle soreness",
    "planned_session_type": "planned session, planned workout",
    "manual_stress_score": "stress 1 5",
    "energy_level": "energy 1 10",
    "deep_work_hours": "deep work",
    "caffeine_cutoff": "last caffeine, last coffee",
}
# German, Spanish and French.
_TRANSLATED = {
    "sleep_hours": "schlaf, schlafdauer, sueño, horas de sueño, sommeil",
    "hrv_rmssd_ms": "vfc",
    "resting_hr": "ruhepuls, fc reposo, fc en reposo, fc repos, fc au repos",
    "steps": "schritte, pasos, pas",
    "weight_kg": "gewicht, peso, poids",
}
_FILLERS = frozenset(
    {"avg", "average", "total", "daily", "morning", "nightly", "overnight", "in", "of"}
)
# What follows a name and says nothing new: a format, a scale or the only unit that there is.
_IDLE_ENDING = re.compile(
    r"[ (\[]*\b(?:h+:mm(?::ss)?|mm:ss|0 ?[-–] ?100|count|br?pm|rpm"
    r"|breaths/min|ml/\(?kg.min\)?)[)\]]*$"
    r"|[ (\[]*%[)\]]*$"
)
_NOT_A_SHARE = re.compile(r"(?:fat|protein|carb\w*|water|sleep|deep|rem|awake|weight|hrv|load)\W*%")
_OF_BODIES = (amounts.KG, amounts.LB, amounts.STONE)
_MAX_CHARS = 60


@dataclass(frozen=True)
class Heading:
    """`unit` is None if the heading names none. It `is_ours` if it is the column's own name."""

    field: str
    unit: amounts.Unit | None
    is_ours: bool = False


def _words(text: str) -> list[str]:
    return [word for word in re.findall(r"[^\W_]+", text) if word not in _FILLERS]


def _meanings() -> dict[str, list[tuple[str, bool]]]:
    """For each everyday name, its fields, and whether it needs a unit to be that one."""
    found: dict[str, list[tuple[str, bool]]] = {}
    for field, names in (*_EVERYDAY.items(), *_TRANSLATED.items()):
        for name in names.split(", "):
            found.setdefault(key_of("".join(_words(name))), []).append((field, name.endswith("*")))
    for field in FIELDS:
        found.setdefault(key_of(field), []).append((field, False))
    return found


_MEANINGS = _meanings()


def headings(cells: Iterable[str], fields: Mapping[str, Field] = FIELDS) -> dict[str, Heading]:
    """The cells that name a field. Of two for one field, its own name wins, and then the first."""
    ours = {key_of(name): name for name in fields}
    found: dict[str, tuple[str, Heading]] = {}
    for cell in filter(None, cells):
        name = ours.get(key_of(cell))
        heading = Heading(name, amounts.own_unit(name), True) if name else _everyday(cell)
        if heading is None:
            continue
        earlier = found.get(heading.field)
        if earlier is None or (heading.is_ours and not earlier[1].is_ours):
            found[heading.field] = (cell, heading)
    return dict(found.values())


@lru_cache(maxsize=4096)
def _everyday(cell: str) -> Heading | None:
    text = cell.casefold()
    if len(text) > _MAX_CHARS or _NOT_A_SHARE.search(text):
        return None
    words = [key_of(word) for word in _words(_IDLE_ENDING.sub("", text))]
    splits = [
        (words, []),
        (words[:-1], words[-1:]),
        (words[:-2], words[-2:]),
        (words[1:], words[:1]),
    ]
    for name, spelling in splits:
        for field, needs_unit in _MEANINGS.get("".join(name), ()):
            unit = amounts.unit_named("".join(spelling), field)
            if unit in _OF_BODIES and field in NUTRITION:
                return None
            if unit or not (spelling or needs_unit):
                return Heading(field, unit)
    return None


def nearest(name: str, fields: Collection[str]) -> str | None:
    """The field of which `name` is a misspelling or a beginning.

    Food is never offered: "fat_kg" is no "fat_g", and "calories_out" were not eaten.
    """
    by_key = {key_of(field): field for field in fields if field not in NUTRITION}
    begun = [key for key in by_key if "_" in name.strip("_") and key.startswith(key_of(name))]
    close = begun or get_close_matches(key_of(name), by_key, n=1, cutoff=0.84)
    return by_key[close[0]] if close else None
