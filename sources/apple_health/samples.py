"""Keeps the few kinds of element that are evidence, as the parser passes them.

A time is in seconds since 1970: an export writes every time with the offset in force when it was
made, so only the instant can be trusted.
"""

import math
import re
from array import array
from collections import defaultdict
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime, time, timedelta
from functools import lru_cache
from typing import NamedTuple
from zoneinfo import ZoneInfo

from sources.errors import InputError
from sources.fields import EARLIEST_DAY, FIELDS, WORKOUT_FIELDS
from sources.files.reader import Context
from sources.records import Rejection
from sources.sleep_stages import Stretch, Writer
from sources.units import KG_PER_LB, M_PER_FOOT, M_PER_MILE

Attributes = Mapping[str, str]

MAX_DEPTH = 32
MAX_REJECTIONS = 1000
MAX_STEP_SOURCES = 64
_MAX_SAMPLE_S = 7 * 86_400
_QUANTITY = "HKQuantityTypeIdentifier"
_SLEEP = "HKCategoryTypeIdentifierSleepAnalysis"
_PER_MINUTE = {"count/min": 1.0}
_GRAMS = {"g": 1.0, "mg": 0.001, "oz": KG_PER_LB * 1000 / 16}
_METRES = {"m": 1.0, "km": 1000.0, "mi": M_PER_MILE, "yd": 0.9144, "ft": M_PER_FOOT, "cm": 0.01}
_SECONDS = {"s": 1.0, "sec": 1.0, "min": 60.0, "hr": 3600.0}
_DECLARED = FIELDS | WORKOUT_FIELDS

# Apple's type: our field, and what one of each unit is in ours.
_QUANTITIES: dict[str, tuple[str, Mapping[str, float]]] = {
    f"{_QUANTITY}{name}": mapping
    for name, mapping in {
        "StepCount": ("steps", {"count": 1.0}),
        "HeartRateVariabilitySDNN": ("hrv_sdnn_ms", {"ms": 1.0}),
        "HeartRateVariabilityRMSSD": ("hrv_rmssd_ms", {"ms": 1.0}),
        "AppleSleepingWristTemperature": ("skin_temp_c", {"degC": 1.0, "degF": 5 / 9}),
        "RespiratoryRate": ("respiratory_rate", _PER_MINUTE),
        "OxygenSaturation": ("spo2_pct", {"%": 1.0}),
        "VO2Max": ("vo2max", {}),  # its one unit is spelt in several ways
        "RestingHeartRate": ("resting_hr", _PER_MINUTE),
        "HeartRateRecoveryOneMinute": ("hr_recovery_bpm", _PER_MINUTE),
        "BodyMass": ("weight_kg", {"kg": 1.0, "g": 0.001, "lb": KG_PER_LB, "st": 14 * KG_PER_LB}),
        "DietaryEnergyConsumed": ("calories_kcal", {"kcal": 1.0, "Cal": 1.0, "kJ": 1 / 4.184}),
        "DietaryProtein": ("protein_g", _GRAMS),
        "DietaryCarbohydrates": ("carbs_g", _GRAMS),
        "DietaryFatTotal": ("fat_g", _GRAMS),
        "DietaryWater": ("hydration_l", {"L": 1.0, "mL": 0.001, "fl_oz_us": 0.0295735}),
    }.items()
}
_WANTED = frozenset({*_QUANTITIES, _SLEEP})


class Sample(NamedTuple):
    start: float
    end: float
    value: float
    writer: Writer


@dataclass(slots=True)
class Activity:
    start: float
    end: float
    kind: str
    zone: ZoneInfo
    duration_s: float | None = None
    distance_m: float | None = None
    average_hr: float | None = None
    hr_recovery_bpm: float | None = None
    max_hr: float | None = None
    average_power_w: float | None = None
    elevation_gain_m: float | None = None
    indoor: bool | None = None


class Samples:
    """`start` and `end` are the parser's handlers, and run for each of millions of elements."""

    def __init__(self, context: Context) -> None:
        self.quantities: defaultdict[str, list[Sample]] = defaultdict(list)
        # Too many for objects: each source's samples lie flat, as start, end, count.
        self.steps: defaultdict[str, array[float]] = defaultdict(lambda: array("d"))
        self.sleep: list[Stretch] = []
        self.activities: list[Activity] = []
        self.rejections: list[Rejection] = []
        self.unlisted_rejections = 0
        self.exported_at: datetime | None = None
        self._zone = context.zone
        self._earliest = datetime.combine(EARLIEST_DAY, time(), UTC).timestamp()
        self._latest = datetime.combine(context.today + timedelta(2), time(), UTC).timestamp()
        self._depth = 0
        self._parent: Stretch | Activity | None = None

    def start(self, tag: str, attributes: dict[str, str]) -> None:
        self._depth = depth = self._depth + 1
        # Records in a Correlation lie deeper, and are repeated at this level.
        if depth == 2:
            self._parent = None
            if tag != "Record" or attributes.get("type") in _WANTED:
                self._take(tag, attributes)
        elif depth == 3:
            if self._parent:
                self._take_child(self._parent, tag, attributes)
        elif depth > MAX_DEPTH:
            raise InputError(f"Its XML is nested over {MAX_DEPTH} deep. Is it the right file?")

    def end(self, tag: str) -> None:
        self._depth -= 1

    def _take(self, tag: str, attributes: Attributes) -> None:
        try:
            if tag == "Record" and attributes["type"] == _SLEEP:
                stage = attributes["value"].removeprefix("HKCategoryValueSleepAnalysis")
                self._parent = Stretch(
                    *self._span(attributes), stage, self._zone, _writer(attributes)
                )
                self.sleep.append(self._parent)
            elif tag == "Record":
                self._take_quantity(attributes)
            elif tag == "Workout":
                self._take_workout(attributes)
            elif tag == "ExportDate":
                with suppress(KeyError, ValueError):
                    self.exported_at = _moment(attributes["value"])
        except (KeyError, ValueError) as error:
            self._reject(attributes, error)

    def _take_quantity(self, attributes: Attributes) -> None:
        name, units = _QUANTITIES[attributes["type"]]
        unit = attributes["unit"]
        value = _amount(attributes["value"], unit, units or {unit: 1.0})
        if unit == "degF":
            value = round(value - 32 * units[unit], 2)
        elif unit == "%" and value <= 1:  # Apple writes a fraction, and some apps a percentage
            value *= 100
        declared = _DECLARED[name]
        if value == 0 and declared.zero_is_unknown:
            return
        # Apps write fractions of a step.
        if problem := declared.problem(round(value) if name == "steps" else value):
            raise ValueError(problem)
        start, end = self._span(attributes)
        if name == "steps":
            source = f"{attributes.get('sourceName')} {_model(attributes.get('device', ''))}"
            known = source in self.steps or len(self.steps) < MAX_STEP_SOURCES
            self.steps[source if known else ""].extend((start, end, value))
        else:
            self.quantities[name].append(Sample(start, end, value, _writer(attributes)))

    def _take_workout(self, attributes: Attributes) -> None:
        kind = attributes["workoutActivityType"].removeprefix("HKWorkoutActivityType")
        self._parent = activity = Activity(*self._span(attributes), kind, self._zone)
        self.activities.append(activity)
        activity.duration_s = self._optional(attributes, "duration", "durationUnit", _SECONDS)
        distance = self._optional(attributes, "totalDistance", "totalDistanceUnit", _METRES)
        activity.distance_m = distance or None

    def _take_child(self, parent: Stretch | Activity, tag: str, attributes: Attributes) -> None:
        if tag == "MetadataEntry" and attributes.get("key") == "HKTimeZone":
            parent.zone = _zone_named(attributes.get("value", "")) or parent.zone
        elif tag in ("WorkoutStatistics", "MetadataEntry") and isinstance(parent, Activity):
            self._take_measure(parent, attributes)

    def _take_measure(self, parent: Activity, attributes: Attributes) -> None:
        name = attributes.get("key") or attributes.get("type", "").removeprefix(_QUANTITY)
        if name == "HeartRate":
            parent.average_hr = self._optional(attributes, "average", "unit", _PER_MINUTE)
            parent.max_hr = self._optional(attributes, "maximum", "unit", _PER_MINUTE)
        elif name in ("RunningPower", "CyclingPower"):
            parent.average_power_w = self._optional(attributes, "average", "unit", {"W": 1.0})
        elif name == "HKElevationAscended":
            value, _, unit = attributes.get("value", "").partition(" ")
            climb = {"value": value, "unit": unit}
            parent.elevation_gain_m = self._optional(climb, "value", "unit", _METRES)
        elif name == "HKIndoorWorkout":
            parent.indoor = attributes.get("value") == "1" or None
        elif name.startswith("Distance") and not parent.distance_m:
            parent.distance_m = self._optional(attributes, "sum", "unit", _METRES) or None

    def _optional(
        self, attributes: Attributes, key: str, unit_key: str, units: Mapping[str, float]
    ) -> float | None:
        try:
            if attributes.get(key):
                return _amount(attributes[key], attributes[unit_key], units)
        except (KeyError, ValueError) as error:
            self._reject(attributes, error, key)
        return None

    def _span(self, attributes: Attributes) -> tuple[float, float]:
        start = _moment(attributes["startDate"]).timestamp()
        end = _moment(attributes["endDate"]).timestamp()
        if not 0 <= end - start <= _MAX_SAMPLE_S:
            raise ValueError("ends before it starts, or over a week later")
        if not self._earliest <= start <= self._latest:
            raise ValueError(f"is dated in the future, or before {EARLIEST_DAY}")
        return start, end

    def _reject(self, attributes: Attributes, error: Exception, key: str = "value") -> None:
        if len(self.rejections) == MAX_REJECTIONS:
            self.unlisted_rejections += 1
            return
        kind = attributes.get("type", "")
        name = _QUANTITIES[kind][0] if kind in _QUANTITIES else "workout"
        self.rejections.append(
            Rejection(
                f"record of {attributes.get('startDate', 'no date'):.30}",
                "sleep_hours" if kind == _SLEEP else name,
                attributes.get(key, "")[:50],
                f"has no {error.args[0]}" if isinstance(error, KeyError) else str(error),
            )
        )


def _moment(text: str) -> datetime:
    try:
        moment = datetime.fromisoformat(text[:19] + text[19:].lstrip())
    except ValueError:
        moment = datetime.min
    if moment.tzinfo is None:
        raise ValueError("has a time that is not like 2026-03-14 07:30:00 +0100")
    return moment


def _amount(text: str, unit: str, units: Mapping[str, float]) -> float:
    if unit not in units:
        raise ValueError(f"is in {unit!r:.20}, not in {' or '.join(units)}")
    try:
        amount = float(text) * units[unit]
    except ValueError:
        amount = math.nan
    if not math.isfinite(amount):
        raise ValueError("must be a number")
    return amount


def _writer(attributes: Attributes) -> Writer:
    return _writer_named(attributes.get("sourceName", ""), _model(attributes.get("device", "")))


@lru_cache(maxsize=256)
def _writer_named(name: str, model: str) -> Writer:
    return Writer(name, model == "Watch" or bool(re.search(r"(?<![a-z])Watch\b", name)))


def _model(device: str) -> str:
    """People rename their devices, but the model stays."""
    return "Watch" if "model:Watch" in device else "iPhone" if "model:iPhone" in device else ""


@lru_cache(maxsize=256)
def _zone_named(name: str) -> ZoneInfo | None:
    try:
        return ZoneInfo(name) if len(name) < 64 else None
    except (KeyError, ValueError, OSError, TypeError, ImportError):
        return None
