"""One day's zones and race predictions."""

from dataclasses import dataclass
from itertools import pairwise
from math import log
from typing import Literal

from sources.steps import HALF_M as HALF_M
from sources.steps import MARATHON_M as MARATHON_M
from sources.steps import Zone

Origin = Literal["set", "vendor", "history"]

RACES = {5000.0: "5 km", 10000.0: "10 km", HALF_M: "half marathon", MARATHON_M: "marathon"}


@dataclass(frozen=True, slots=True)
class Band:
    """One zone of one sport. `origin` is that of its pace or power, else of its heart rate."""

    sport: str
    name: Zone
    low_bpm: int | None = None
    high_bpm: int | None = None
    fast_s_per_km: float | None = None
    slow_s_per_km: float | None = None
    low_w: int | None = None
    high_w: int | None = None
    origin: Origin = "history"


@dataclass(frozen=True, slots=True)
class Prediction:
    """Four races in five should take between `low_s` and `high_s`."""

    distance_m: float
    seconds: int
    low_s: int
    high_s: int


@dataclass(frozen=True, slots=True)
class Zones:
    """`Zones()` stands for a person of whom nothing is known. Predictions come shortest first."""

    bands: tuple[Band, ...] = ()
    predictions: tuple[Prediction, ...] = ()

    def band(self, sport: str | None, name: str) -> Band | None:
        return next((b for b in self.bands if (b.sport, b.name) == (sport, name)), None)

    def pace_s_per_km(self, name: str = "easy") -> float | None:
        """The middle of a running zone."""
        band = self.band("run", name)
        if band is None or not (band.fast_s_per_km and band.slow_s_per_km):
            return None
        return (band.fast_s_per_km + band.slow_s_per_km) / 2

    def predicted(self, distance_m: float) -> Prediction | None:
        """For a run from 1500 m to the marathon, on a power law through the nearest two."""
        pairs = list(pairwise(self.predictions))
        if not pairs or not 1500 <= distance_m <= MARATHON_M * 1.02:
            return None
        a, b = next((pair for pair in pairs if distance_m <= pair[1].distance_m), pairs[-1])
        along = log(distance_m / a.distance_m) / log(b.distance_m / a.distance_m)
        ends = ((a.seconds, b.seconds), (a.low_s, b.low_s), (a.high_s, b.high_s))
        return Prediction(distance_m, *(round(near * (far / near) ** along) for near, far in ends))
