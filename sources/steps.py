"""The steps of a session. Free of Polars and pydantic, so that telling a plan stays fast."""

from dataclasses import dataclass
from typing import Literal

Kind = Literal["warm_up", "work", "recovery", "cool_down"]
Zone = Literal["easy", "steady", "threshold", "interval"]
# A race's pace follows from the prediction, and walking has no zone.
Effort = Literal[Zone, "race", "walk"]


@dataclass(frozen=True, slots=True)
class Step:
    """One part of a session. Its length is a time, or a distance with the time that it should take.

    A recovery follows the work that it belongs to, and the two alternate. So three efforts with a
    jog between them are a work step with 3 `repeats` and then a recovery step with 2.

    `target` says in words how it should feel or, with figures, what they are. A figure is None
    unless the person's own data or settings give it.
    """

    kind: Kind
    effort: Effort
    seconds: int | None = None
    distance_m: float | None = None
    repeats: int = 1
    target: str | None = None
    fast_s_per_km: int | None = None
    slow_s_per_km: int | None = None
    low_bpm: int | None = None
    high_bpm: int | None = None
    low_w: int | None = None
    high_w: int | None = None
