"""What a person can set about their zones, and the predictor's own numbers."""

import re
from typing import Annotated

from pydantic import AfterValidator, Field

from sources.settings import Section
from sources.steps import HALF_M, MARATHON_M
from sources.units import M_PER_MILE

_PACE = re.compile(r"(\d{1,2}):([0-5]\d) ?/ ?(km|mi)")
_RACE = re.compile(
    r"(?:(half)(?: marathon)?|(marathon)|(\d{1,2}(?:\.\d+)?) ?(km?|mi(?:les?)?)),?(?: in)? "
    r"(?:(\d):)?(\d{1,3}):([0-5]\d)"
)
_FASTEST_S_PER_KM, _SLOWEST_S_PER_KM = 140, 900


def read_pace(text: str) -> float:
    """Seconds a kilometre."""
    if found := _PACE.fullmatch(text.strip().lower()):
        pace = (int(found[1]) * 60 + int(found[2])) * (1 if found[3] == "km" else 1000 / M_PER_MILE)
        if _FASTEST_S_PER_KM <= pace <= _SLOWEST_S_PER_KM:
            return pace
    raise ValueError('give a running pace with its unit, as "4:45/km" or "7:40/mi"')


def read_race(text: str) -> tuple[float, int]:
    """Metres and seconds."""
    if found := _RACE.fullmatch(text.strip().lower()):
        half, marathon, number, unit, hours, minutes, seconds = found.groups()
        named = HALF_M if half else MARATHON_M if marathon else None
        metres = named or float(number) * (1000 if unit.startswith("k") else M_PER_MILE)
        time_s = int(hours or 0) * 3600 + int(minutes) * 60 + int(seconds)
        is_a_race = 1500 <= metres <= MARATHON_M * 1.02
        if is_a_race and _FASTEST_S_PER_KM <= time_s / metres * 1000 <= _SLOWEST_S_PER_KM:
            return metres, time_s
    raise ValueError(
        'give a race from 1.5 km to the marathon and its time, as "10k 48:30" or "half 1:45:00"'
    )


Pace = Annotated[str, AfterValidator(lambda text: read_pace(text) and text)]
Race = Annotated[str, AfterValidator(lambda text: read_race(text) and text)]


class ZoneSettings(Section):
    threshold_hr: int | None = Field(
        default=None, ge=90, le=220, description="The heart rate that you can run at for an hour"
    )
    ride_threshold_hr: int | None = Field(
        default=None, ge=90, le=220, description="The heart rate that you can ride at for an hour"
    )
    threshold_pace: Pace | None = Field(
        default=None, description='The pace that you can run at for an hour, as "4:45/km"'
    )
    race: Race | None = Field(
        default=None, description='A recent race, as "10k 48:30". Paces follow it while it is set'
    )
    ftp_w: int | None = Field(
        default=None, ge=30, le=700, description="The power that you can ride at for an hour"
    )
    threshold_hr_share: float = Field(
        default=0.89, ge=0.75, le=0.97, description="Of your maximum, while no threshold is known"
    )
    marathon_slowing: float = Field(
        default=0.35,
        ge=0,
        le=1,
        description="How much slower than Riegel's formula a marathon is on no weekly distance",
    )
