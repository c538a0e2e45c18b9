"""Numbers as people read them."""

import re
from collections.abc import Mapping

from sources.units import Unit, Units, distance, mass

_ACRONYMS = {
    word.lower(): word for word in ["HRV", "HR", "ACWR", "SD", "RMSSD", "SDNN", "SpO2", "VO2max"]
}
_UNIT_SUFFIX = re.compile(r"_(hours|min|s|ms|c|pct|kg|g|m|l|kcal)$")
_FIELD_WORDS = {
    "hrv_rmssd_ms": "HRV (RMSSD)",
    "hrv_sdnn_ms": "HRV (SDNN)",
    "resting_hr": "resting heart rate",
    "sleep_awake_min": "time awake",
    "skin_temp_c": "skin temperature",
    "skin_temp_deviation_c": "skin temperature change",
    "respiratory_rate": "breathing rate",
    "spo2_pct": "blood oxygen",
    "run_vigorous_min": "hard running time",
    "manual_stress_score": "stress rating",
    "planned_session_type": "planned session",
}


def number(value: float, decimals: int = 0) -> str:
    """At most `decimals` places, and never a minus before 0."""
    text = f"{round(value, decimals) + 0:,.{decimals}f}"
    return text.rstrip("0").rstrip(".") if decimals else text


def words(token: str) -> str:
    """`hrv_recovery_alert` as "HRV recovery alert"."""
    text = _spaced(token)
    return text[:1].upper() + text[1:]


def field_words(name: str) -> str:
    """A column of the evidence, as it stands inside a sentence."""
    return _FIELD_WORDS.get(name) or _spaced(_UNIT_SUFFIX.sub("", name))


def _spaced(token: str) -> str:
    return " ".join(_ACRONYMS.get(word.lower(), word) for word in re.split("[ _-]", token))


def counted(count: float, noun: str) -> str:
    return f"{number(count)} {noun}{'' if count == 1 else 's'}"


def hours(value: float) -> str:
    """As "6 h 34 min"."""
    whole, minutes = divmod(round(value * 60), 60)
    if not whole:
        return f"{minutes} min"
    return f"{whole} h {minutes} min" if minutes else f"{whole} h"


def spelled(count: int) -> str:
    small = ("no", "one", "two", "three", "four", "five", "six", "seven")
    return small[count] if 0 <= count < len(small) else str(count)


def against(ratio: float, what: str) -> str:
    percent = round(abs(ratio - 1) * 100)
    side = "under" if ratio < 1 else "over"
    return f"{percent}% {side} {what}" if percent else f"level with {what}"


def times_usual(ratio: float) -> str:
    if abs(ratio - 1) < 0.05:
        return "about as usual"
    shown = number(ratio, 2)
    more = f"{shown} times your usual" if ratio > 1 else against(ratio, "your usual")
    return "zero" if shown == "0" else more


def mass_in(morning: Mapping[str, object]) -> Unit:
    """The reader's unit, which a plan puts beside the morning's signals as `units`."""
    return mass(_units(morning))


def distance_in(morning: Mapping[str, object]) -> Unit:
    return distance(_units(morning))


def _units(morning: Mapping[str, object]) -> Units:
    return "imperial" if morning.get("units") == "imperial" else "metric"
