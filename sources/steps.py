"""The steps of a session. Free of Polars and pydantic, so that telling a plan stays fast."""

from dataclasses import dataclass
from typing import Literal

Kind = Literal["warm_up", "work", "recovery", "cool_down"]
Zone = Literal["easy", "steady", "threshold", "interval"]
# A race's pace follows from the prediction, and walking has no zone.
Effort = Literal[Zone, "race", "walk"]

HALF_M, MARATHON_M = 21097.5, 42195.0


@dataclass(frozen=True, slots=True)
class Step:
    """One part of a session. Its length is a time, or a distance with the time that it should take.

    A recovery follows the work that it belongs to, and the two alternate. So three efforts with a
    jog between them are a work step with 3 `repeats` and then a recovery step with 2.

    `target` says in words how it should feel. A figure is None unless the person's own words, data
    or settings give it. `race_m` is the race whose pace is meant. A step that goes `by_feel`, such
    as a hill or a stride, gets no figure from the zones.
    """

    kind: Kind
    effort: Effort
    seconds: int | None = None
    distance_m: float | None = None
    repeats: int = 1
    target: str | None = None
    fast_s_per_km: float | None = None
    slow_s_per_km: float | None = None
    low_bpm: int | None = None
    high_bpm: int | None = None
    low_w: int | None = None
    high_w: int | None = None
    race_m: float | None = None
    by_feel: bool = False

    @property
    def pace_s_per_km(self) -> float | None:
        """The middle of its range."""
        ends = [pace for pace in (self.fast_s_per_km, self.slow_s_per_km) if pace]
        return sum(ends) / len(ends) if ends else None

    @property
    def has_figures(self) -> bool:
        return any((self.pace_s_per_km, self.low_bpm, self.high_bpm, self.low_w, self.high_w))

    @property
    def is_easy(self) -> bool:
        return self.effort in ("easy", "walk")


Steps = tuple[Step, ...]
