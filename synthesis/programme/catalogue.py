"""The phases and workouts, declared once. The manual's tables are made from these.

Every number here is a product default.
"""

from dataclasses import dataclass
from math import inf

from sources.steps import Effort

# Efforts, the seconds of each, and the seconds between two.
Rung = tuple[int, int, int]


@dataclass(frozen=True)
class Workout:
    """A week gets the biggest of the `rungs` that it has room for.

    `room` scales the phase's share of work, since a minute of intervals costs more than a steady
    one. A workout with `races_m` is only for a race within those distances.
    """

    title: str
    sport: str
    effort: Effort
    intensity: str
    room: float
    rungs: tuple[Rung, ...]
    feel: str | None = None
    races_m: tuple[float, float] | None = None


def _rungs(text: str) -> tuple[Rung, ...]:
    """Reads "3x8/2" as three efforts of 8 minutes with 2 between."""
    parts = (rung.replace("x", "/").split("/") for rung in text.split())
    return tuple((int(n), round(60 * float(on)), round(60 * float(off))) for n, on, off in parts)


_SURGES = _rungs("4x1/2 5x1/2 6x1/2 8x1/1.5 10x1/1 8x2/1.5")
_HILLS = _rungs("4x.75/1.5 6x.75/1.5 6x1/2 8x1/2 10x1/2")
_STEADY = _rungs("1x10/0 1x12/0 1x15/0 1x20/0 1x25/0 1x30/0 1x40/0")
_THRESHOLD = _rungs("3x3/1.5 3x4/1.5 3x5/2 3x6/2 4x5/2 3x8/2 3x10/2 4x8/2 4x10/2")
_INTERVALS = _rungs("4x1.5/1.5 4x2/2 5x2/2 4x3/2 5x3/2 6x3/2 5x4/3 6x4/3")
_SHORT_RACE = _rungs("3x2/2 4x2/2 4x3/2 5x3/2 4x4/2 5x4/2 5x5/2")
_LONG_RACE = _rungs("2x5/2 2x6/2 2x8/2 2x10/3 3x8/2 3x10/3 3x12/3 3x15/3")
_MARATHON = _rungs("1x10/0 1x15/0 1x20/0 2x15/3 2x20/3 2x25/5 2x30/5")
_SWEET_SPOT = _rungs("2x6/3 2x8/4 2x10/5 2x15/5 3x12/5 3x15/5 3x20/5")
_RIDE_THRESHOLD = _rungs("3x4/3 3x6/4 3x8/4 3x10/5 3x12/5 2x20/8 3x15/6")
_OPENERS = _rungs("3x1/2 3x2/2 4x2/2")

WORKOUTS: dict[str, tuple[Workout, ...]] = {
    "surges": (
        Workout("Fartlek", "run", "interval", "hard", 0.5, _SURGES, "quick and relaxed"),
        Workout("Surges", "ride", "interval", "hard", 0.4, _SURGES, "quick and smooth"),
    ),
    "hills": (Workout("Hill repeats", "run", "interval", "hard", 0.4, _HILLS, "hard uphill"),),
    "steady": (
        Workout("Steady run", "run", "steady", "moderate", 1.2, _STEADY),
        Workout("Sweet spot", "ride", "steady", "moderate", 1.2, _SWEET_SPOT),
    ),
    "threshold": (
        Workout("Threshold run", "run", "threshold", "hard", 1, _THRESHOLD),
        Workout("Threshold ride", "ride", "threshold", "hard", 1, _RIDE_THRESHOLD),
    ),
    "intervals": (
        Workout("Intervals", "run", "interval", "hard", 0.65, _INTERVALS),
        Workout("Intervals", "ride", "interval", "hard", 0.5, _INTERVALS),
    ),
    "race pace": (
        Workout("Race pace", "run", "race", "hard", 0.75, _SHORT_RACE, races_m=(0, 12_000)),
        Workout("Race pace", "run", "race", "hard", 1.1, _LONG_RACE, races_m=(12_000, 30_000)),
        Workout("Race pace", "run", "race", "moderate", 1.2, _MARATHON, races_m=(30_000, inf)),
        Workout("Sweet spot", "ride", "steady", "moderate", 1.2, _SWEET_SPOT),
    ),
    "openers": (
        Workout("Openers", "run", "race", "moderate", 1, _OPENERS, races_m=(0, inf)),
        Workout("Openers", "ride", "threshold", "moderate", 1, _OPENERS),
    ),
}
STRIDES: Rung = (4, 20, 40)
# A beginner climbs one of these after each week's worth of sessions: seconds running, and walking.
RUN_WALK = ((60, 90), (90, 90), (120, 90), (180, 90), (300, 120), (480, 120), (720, 120))


@dataclass(frozen=True)
class Phase:
    """`work` is the share of the week's time that one workout's efforts may take.

    Weeks take the `workouts` in turn. A phase that `builds` is one in which the weeks grow.
    """

    purpose: str
    workouts: tuple[str, ...] = ()
    work: float = 0
    builds: bool = False


PHASES = {
    "usual": Phase("Keep to your usual training until week 1"),
    "run-walk": Phase(
        "Running grows and walking shrinks, as your legs get used to it", builds=True
    ),
    "base": Phase(
        "Mostly easy time, with a little speed", ("surges", "steady", "hills", "steady"), 0.09, True
    ),
    "build": Phase("More time, and longer efforts", ("threshold", "intervals"), 0.12, True),
    "peak": Phase("The biggest weeks, with race pace", ("race pace", "threshold"), 0.14, True),
    "return": Phase("Easy only, to get back to where you were"),
    "lighter": Phase("Less of everything, so that the work sinks in", ("surges",), 0.08),
    "taper": Phase("Less time at the same speeds, to arrive fresh", ("race pace",), 0.11),
    "race": Phase("Short and easy, with a reminder of the pace", ("openers",), 0.12),
    "recovery": Phase("Easy only, for two weeks after a half marathon or longer"),
}
# By a race's greatest length in km: the long run that the weeks grow to make room for, and the
# one that it stops at.
LONG_RUN_KM = {6: (6, 10), 12: (10, 14), 25: (16, 20), inf: (28, 32)}
