"""Amounts as people write them: 7h30, 1:05:00, 165 lb, 11st 4lb. Free of Polars.

A field's own unit ends its name, so a metric that the user declares as `reading_min` has one too.
"""

import math
import re
import unicodedata
from collections.abc import Callable, Iterable
from dataclasses import dataclass

from sources.files import numbers
from sources.units import KG_PER_LB, M_PER_FOOT, M_PER_MILE


@dataclass(frozen=True)
class Unit:
    """`size` is in the first unit of its scale, and `zero` is what it shows when that shows 0."""

    name: str
    spellings: str
    size: float = 1
    zero: float = 0


SECONDS = Unit("seconds", "s sec secs second seconds")
MINUTES = Unit("minutes", "m min mins minute minutes", 60)
HOURS = Unit("hours", "h hr hrs hour hours std", 3600)
DAYS = Unit("fractions of a day", "", 86_400)
KG = Unit("kg", "kg kgs kilo kilos kilograms")
LB = Unit("lb", "lb lbs pound pounds", KG_PER_LB)
STONE = Unit("stone", "st stone stones", 14 * KG_PER_LB)
GRAMS = Unit("grams", "g gram grams", 0.001)
METRES = Unit("metres", "m metre metres meter meters")
KM = Unit("km", "k km kms kilometre kilometres kilometer kilometers", 1000)
MILES = Unit("miles", "mi mile miles", M_PER_MILE)
FEET = Unit("feet", "ft feet", M_PER_FOOT)
KCAL = Unit("kcal", "kcal cal cals calories")
LITRES = Unit("litres", "l litre litres liter liters")
ML = Unit("ml", "ml", 0.001)
# "ºC", typed with the ordinal sign, comes to "oc".
CELSIUS = Unit("°C", "c oc degc celsius")
FAHRENHEIT = Unit("°F", "f of degf fahrenheit", 5 / 9, 32)
PERCENT = Unit("per cent", "% pct percent")
SHARE = Unit("shares of 1", "", 100)
_MS, _BPM = Unit("ms", "ms"), Unit("beats a minute", "bpm countmin")
_SCALES = (
    (SECONDS, MINUTES, HOURS, DAYS),
    (KG, LB, STONE, GRAMS),
    (METRES, KM, MILES, FEET, Unit("yards", "yd yds yards", 0.9144)),
    (KCAL, Unit("kJ", "kj", 1 / 4.184)),
    (LITRES, ML, Unit("US fluid ounces", "oz floz flozus", 0.0295735)),
    (CELSIUS, FAHRENHEIT),
    (PERCENT, SHARE),
    (_MS,),
    (_BPM,),
)
_BY_ENDING = {
    "s": SECONDS,
    "min": MINUTES,
    "hours": HOURS,
    "kg": KG,
    "g": GRAMS,
    "m": METRES,
    "kcal": KCAL,
    "l": LITRES,
    "c": CELSIUS,
    "pct": PERCENT,
    "ms": _MS,
}
# The 30 of 7h30, and the 4 of 11st 4.
_NEXT_SMALLER = {HOURS: MINUTES, MINUTES: SECONDS, STONE: LB}


@dataclass(frozen=True)
class Usual:
    """Where a field's values mostly lie, and the units that people write it in without saying."""

    low: float
    high: float
    units: tuple[Unit, ...] = ()

    def holds(self, value: float) -> bool:
        return self.low <= value <= self.high


USUAL = {
    "sleep_hours": Usual(3, 14, (HOURS, MINUTES, SECONDS, DAYS)),
    "nap_hours": Usual(0.15, 4, (HOURS, MINUTES, DAYS)),
    "deep_work_hours": Usual(0.5, 14, (HOURS, MINUTES, DAYS)),
    "sleep_awake_min": Usual(1.5, 240, (MINUTES, SECONDS, DAYS)),
    # Smaller numbers than these may be shares of the night.
    "sleep_deep_min": Usual(30, 240, (MINUTES, HOURS, SECONDS, DAYS)),
    "sleep_rem_min": Usual(30, 240, (MINUTES, HOURS, SECONDS, DAYS)),
    "sleep_light_min": Usual(90, 600, (MINUTES, HOURS, SECONDS, DAYS)),
    "run_duration_s": Usual(420, 6 * 3600, (SECONDS, MINUTES, HOURS, DAYS)),
    "run_vigorous_min": Usual(1.5, 120, (MINUTES, SECONDS, DAYS)),
    "run_distance_m": Usual(200, 100_000, (METRES, KM, MILES)),
    "weight_kg": Usual(38, 200, (KG, LB, STONE)),
    "hydration_l": Usual(0.3, 5.5, (LITRES, ML)),
    "skin_temp_c": Usual(25, 40, (CELSIUS, FAHRENHEIT)),
    "spo2_pct": Usual(70, 100, (PERCENT, SHARE)),
}
_PART = re.compile(r"(\d+(?:[.,]\d+)*|[.,]\d+) ?([a-z°%/]*)\.?,? ?")
_CLOCK = re.compile(r"(\d{1,3}):([0-5]\d)(?::([0-5]\d(?:[.,]\d+)?))? ?(?:([ap])\.?m\.?|([a-z]*))")
_MAX_CHARS = 40
# A spreadsheet takes the 45:30 of a run for hours and minutes, and saves it as 45:30:00.
_DOUBTFUL_FROM_HOURS = 15
_IMPOSSIBLE_M_S, LEAST_IN_METRES = 100, 25


def own_unit(field: str) -> Unit | None:
    stem, _, ending = field.rpartition("_")
    return _BPM if field == "resting_hr" else _BY_ENDING.get(ending) if stem else None


def unit_named(spelling: str, field: str) -> Unit | None:
    """The field tells whether "m" is minutes or metres. None if it has no such unit."""
    word, own = re.sub(r"[^a-z%]", "", spelling.lower()), own_unit(field)
    units = (unit for scale in _SCALES if own in scale for unit in scale)
    return next((unit for unit in units if word in unit.spellings.split()), None)


def converted(value: float, unit: Unit, field: str) -> float:
    """In the field's own unit."""
    own = own_unit(field) or unit
    if own == unit:
        return value
    zero = 0 if "deviation" in field else unit.zero
    return round((value - zero) * unit.size / own.size, 2 if own == HOURS else 3)


def is_in_metres(distance: float, duration_s: float | None) -> bool:
    """Vendors write a swim's or a row's metres in a column of km or miles. The speed shows it."""
    return distance >= LEAST_IN_METRES and distance * KM.size > _IMPOSSIBLE_M_S * (
        duration_s or math.inf
    )


def plain_number(text: str) -> float | None:
    """With either decimal mark. 1,234 is taken for thousands."""
    value = numbers.parse(text, ".")
    return numbers.parse(text, ",") if value is None else value


def stated(
    text: str, field: str, number: Callable[[str], float | None] = plain_number
) -> float | None:
    """In the field's own unit, an amount whose text says its unit. None if it says none of the
    field's, or reads two ways."""
    own = own_unit(field)
    if own is None or len(text) > _MAX_CHARS:
        return None
    text = " ".join(unicodedata.normalize("NFKC", text).lower().replace("\u2212", "-").split())
    if clock := _CLOCK.fullmatch(text):
        return _length_of_time(clock, field) if own in _SCALES[0] else None
    parts = list(_PART.finditer(unsigned := text.lstrip("+-")))
    if not parts or "".join(part[0] for part in parts) != unsigned:
        return None
    summed = _summed(((number(part[1]), part[2]) for part in parts), field)
    if summed is None:
        return None
    return converted(-summed[0] if text[0] == "-" else summed[0], summed[1], field)


def _summed(parts: Iterable[tuple[float | None, str]], field: str) -> tuple[float, Unit] | None:
    """In the unit of the last part. Each part's unit is the next smaller one."""
    total, last = 0.0, None
    for value, spelling in parts:
        smaller = _NEXT_SMALLER.get(last) if last else None
        unit = unit_named(spelling, field) if spelling else smaller
        if value is None or unit is None or (last and unit != smaller):
            return None
        total, last = (total * last.size / unit.size if last else 0) + value, unit
    return (total, last) if last else None


def _length_of_time(clock: re.Match[str], field: str) -> float | None:
    first, second, third = int(clock[1]), int(clock[2]), clock[3]
    if clock[4]:  # a spreadsheet can show 0:29:36 as 12:29:36 AM
        first = first % 12 + 12 * (clock[4] == "p")
    unit = unit_named(clock[5], field) if clock[5] else None
    if clock[5] and unit not in (HOURS, MINUTES):
        return None
    last_s = float(third.replace(",", ".")) if third else 0
    long = converted(first * 3600 + second * 60 + last_s, SECONDS, field)
    short = converted(first * 60 + second, SECONDS, field)
    if unit == MINUTES and not third:
        return short
    if unit or own_unit(field) == HOURS or field not in USUAL or not long:
        return long
    if third:
        return None if first >= _DOUBTFUL_FROM_HOURS and not last_s else long
    fitting = [value for value in (long, short) if USUAL[field].holds(value)]
    return fitting[0] if len(fitting) == 1 else None


def expected(field: str) -> str:
    """What an unreadable amount should have been."""
    own = own_unit(field)
    if own == HOURS:
        return "must be a number of hours, as 7.5, 7:30 or 7h 30m"
    if own in _SCALES[0]:
        return "must be a length of time that reads one way, as 45 min, 1h05 or 0:45:30"
    return f"must be a number, in {own.name} or with its unit" if own else "must be a number"
