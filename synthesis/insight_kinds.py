"""The kinds of insight, and the record that each fills. Free of Polars, for the companion."""

import math
from dataclasses import dataclass
from datetime import date
from typing import Literal

from sources.fields import SLEEP_STAGES

Direction = Literal["above", "usual", "below"]

PATTERN = "pattern"
WORKOUT = "heart_rate_recovery"
STAGE_KINDS = {name.removesuffix("_min"): label for name, label in SLEEP_STAGES.items()}
# What a distance of up to so many SD means, for a reader who has never met one.
PLAIN_WORDS = {
    0.5: "That is a very small difference, well within your everyday ups and downs.",
    1.0: "That is a small difference, within your everyday ups and downs.",
    1.9: "That is a clear difference, bigger than your everyday ups and downs.",
    math.inf: "That is a large difference, far beyond your everyday ups and downs.",
}


def in_plain_words(sd: float) -> str:
    return next(words for most, words in PLAIN_WORDS.items() if round(abs(sd), 1) <= most)


@dataclass(frozen=True)
class Insight:
    """A comparison of the person with their own past. It holds no reading."""

    id: str
    date: date
    kind: str
    categories: list[str]
    what: str
    why: str
    when: str
    citation: str
    requires_caveat: bool = True
    notable: bool = False
    direction: Direction | None = None
    deviation_sd: float | None = None
    score: int | None = None


@dataclass(frozen=True)
class Kind:
    """A notable kind that `lasts` is a state of that daily kind; others happen once."""

    why: str
    citation: str
    notable: bool = False
    lasts: str | None = None


_HRV = "Plews et al. 2013, Sports Med, doi:10.1007/s40279-013-0071-8"
_RESTING_HR = "Bosquet et al. 2008, Br J Sports Med, doi:10.1136/bjsm.2007.042200"
_DISTANCE = "product default: distance from the mean of the 30 days before, in SD"
_SCORE = "product default: the night's distances from your usual, weighted and summed"

KINDS = {
    "hrv": Kind(
        "HRV is read against your own baseline. A rise, like a fall, can mean poor adaptation.",
        _HRV,
    ),
    "resting_hr": Kind(
        "A short overload can raise resting heart rate, though alone it is a weak sign.",
        _RESTING_HR,
    ),
    "sleep": Kind(
        "Athletes differ in the sleep that they need, so a night is compared with your own.",
        "Walsh et al. 2021, Br J Sports Med, doi:10.1136/bjsports-2020-102025",
    ),
    **dict.fromkeys(
        STAGE_KINDS,
        Kind(
            "A device only estimates sleep stages, so they are set against your own nights. "
            "No advice rests on them.",
            _DISTANCE,
        ),
    ),
    "load": Kind(
        "It shows how the day's training compares with what you are used to.",
        _DISTANCE,
    ),
    "recovery_score": Kind("It sums up the morning's signs of recovery in one number.", _SCORE),
    "hrv_drop": Kind(
        "This is outside your day-to-day variation. One night says less than a week does.",
        f"{_HRV}; the threshold is a product default",
        notable=True,
        lasts="hrv",
    ),
    "recovery_low": Kind(
        "A low score takes one reading far from your usual, or several a little way off.",
        _SCORE,
        notable=True,
        lasts="recovery_score",
    ),
    "resting_hr_trend": Kind(
        "A steady move is less likely to be daily noise than a single reading is.",
        f"{_RESTING_HR}; the threshold is a product default",
        notable=True,
        lasts="resting_hr",
    ),
    WORKOUT: Kind(
        "It may follow training status. It is best compared between like efforts.",
        "Daanen et al. 2012, Int J Sports Physiol Perform, doi:10.1123/ijspp.7.3.251",
        notable=True,
    ),
    "short_sleep_streak": Kind(
        "Sleep loss can lower performance, though the effect of a few short nights is unsettled.",
        "Craven et al. 2022, Sports Med, doi:10.1007/s40279-022-01706-y; "
        "Walsh et al. 2021, Br J Sports Med, doi:10.1136/bjsports-2020-102025",
        notable=True,
        lasts="sleep",
    ),
}
