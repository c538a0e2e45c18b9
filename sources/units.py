"""Stored values are metric. These are the units that a person reads and types."""

from dataclasses import dataclass
from typing import Literal

Units = Literal["metric", "imperial"]

KG_PER_LB = 0.45359237
M_PER_MILE = 1609.344
M_PER_FOOT = 0.3048


@dataclass(frozen=True)
class Unit:
    """`size` is in the stored unit."""

    name: str
    size: float = 1

    def of(self, stored: float) -> float:
        return stored / self.size

    def text(self, stored: float, decimals: int = 0) -> str:
        """As "102.5 kg": at most `decimals` places, and never a minus before 0."""
        figure = f"{round(self.of(stored), decimals) + 0:,.{decimals}f}"
        return f"{figure.rstrip('0').rstrip('.') if decimals else figure} {self.name}".rstrip()


def mass(units: Units) -> Unit:
    """For kilograms."""
    return Unit("kg") if units == "metric" else Unit("lb", KG_PER_LB)


def distance(units: Units) -> Unit:
    """For metres."""
    return Unit("km", 1000) if units == "metric" else Unit("mi", M_PER_MILE)


def shown_for(stored: str, units: Units) -> Unit:
    """What a person reads in place of the stored unit of that name."""
    others = {"kg": mass(units), "m": distance(units), "s": Unit("min", 60)}
    return others.get(stored, Unit(stored))
