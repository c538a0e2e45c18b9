"""The normal range of HRV and resting heart rate, as plans, pages and charts give it."""

import math
from collections.abc import Mapping
from typing import Literal

# For each reading: the prefix of its usual value and spread, and its range over 28 days.
_RANGES = {
    "hrv_ms": ("hrv", "hrv_normal_low_ms", "hrv_normal_high_ms"),
    "resting_hr": ("resting_hr", "resting_hr_normal_low", "resting_hr_normal_high"),
}
READINGS = tuple(_RANGES)
SIGNALS_READ = tuple(
    name for own, *edges in _RANGES.values() for name in (f"{own}_usual", f"{own}_sd", *edges)
)


def figure(morning: Mapping[str, object], name: str) -> float | None:
    """A morning's numeric signal, or None if it is unknown."""
    return value if isinstance(value := morning.get(name), int | float) else None


def known_figure(morning: Mapping[str, object], name: str) -> float:
    """A numeric signal that must be known, since the one being told is made from it."""
    if (value := figure(morning, name)) is None:
        raise KeyError(name)
    return value


def normal_range(reading: str, morning: Mapping[str, object]) -> tuple[float, float] | None:
    """One SD either side of the usual value that the rules go by, or of 28 days until then."""
    if reading not in _RANGES:
        return None
    own, *edges = _RANGES[reading]
    usual, sd = figure(morning, f"{own}_usual"), figure(morning, f"{own}_sd")
    if usual and sd:
        # HRV's spread is that of its logarithm.
        is_ratio = own == "hrv"
        return (
            (usual / math.exp(sd), usual * math.exp(sd)) if is_ratio else (usual - sd, usual + sd)
        )
    low, high = (figure(morning, edge) for edge in edges)
    return None if low is None or high is None else (low, high)


def side_of(value: float, low: float, high: float) -> Literal["Below", "Within", "Above"]:
    """Compares whole numbers, since those are what the person is shown."""
    shown = round(value)
    return "Below" if shown < round(low) else "Above" if shown > round(high) else "Within"
