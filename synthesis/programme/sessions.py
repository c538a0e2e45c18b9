"""One session of a programme, with its title and its steps. The morning adds the figures."""

from dataclasses import dataclass, replace
from datetime import date

from domains.steps.building import around, repeats
from domains.training.words import noun
from sources.sessions import Session
from sources.steps import Step, Steps
from sources.units import Unit
from synthesis.programme.catalogue import RUN_WALK, STRIDES, Workout
from synthesis.programme.model import COACH

_WARM_UP_AND_DOWN_S = 15 * 60
_WALK_FIRST_S = 180
# Efforts cover about this much more ground than easy running.
_FASTER = 0.15


@dataclass(frozen=True)
class Maker:
    """`minutes_per_m` is None for rides and where no pace is known: then there is no distance."""

    sport: str
    minutes_per_m: float | None
    unit: Unit

    def easy(self, day: date, minutes: int, *, strides: bool = False) -> Session:
        title = f"Easy {noun(self.sport)}"
        if not (strides and self.sport == "run" and minutes >= 25):
            return self._session(day, "easy", title, (Step("work", "easy", 60 * minutes),))
        count, on_s, off_s = STRIDES
        steps = (
            Step("work", "easy", 60 * minutes - count * on_s - (count - 1) * off_s),
            Step("work", "interval", on_s, repeats=count, target="fast and relaxed", by_feel=True),
            Step("recovery", "easy", off_s, repeats=count - 1),
        )
        return self._session(day, "easy", f"{title} with strides", steps)

    def long(self, day: date, minutes: float) -> Session:
        """A run is set by distance, since that is what may grow by only so much."""
        if not self.minutes_per_m:
            step = Step("work", "easy", 60 * int(_tidy(minutes, (5, 1))))
        else:
            length = _tidy(self.unit.of(minutes / self.minutes_per_m), (1, 0.5, 0.1))
            metres = round(float(length * self.unit.size), 1)
            step = Step("work", "easy", 60 * int(metres * self.minutes_per_m + 0.01), metres)
        session = self._session(day, "long", f"Long {noun(self.sport)}", (step,))
        return replace(session, distance_m=step.distance_m)

    def workout(
        self, day: date, minutes: int, workout: Workout, work_min: float, race_m: float | None
    ) -> Session | None:
        """None if even its smallest form is more than `work_min`, or than the session can hold."""
        room_s = 60 * minutes - _WARM_UP_AND_DOWN_S
        fitting = [
            (count, on_s, off_s)
            for count, on_s, off_s in workout.rungs
            if count * on_s <= 60 * work_min and count * (on_s + off_s) - off_s <= room_s
        ]
        if not fitting:
            return None
        work, *between = repeats(workout.effort, *fitting[-1])
        race_m = race_m if workout.effort == "race" else None
        work = replace(work, target=workout.feel, by_feel=bool(workout.feel), race_m=race_m)
        steps = around((work, *between), minutes)
        return self._session(day, workout.intensity, workout.title, steps)

    def run_walk(self, day: date, minutes: int, rung: int) -> Session:
        room_s = 60 * minutes - _WALK_FIRST_S
        on_s, off_s = RUN_WALK[rung]
        count = max(2, (room_s + off_s) // (on_s + off_s))
        on_s = min(on_s, (room_s - off_s) // 60 * 30)
        left_s = room_s - count * on_s - (count - 1) * off_s
        steps = (
            Step("warm_up", "walk", _WALK_FIRST_S),
            Step("work", "easy", on_s, repeats=count, target="a slow jog", by_feel=True),
            Step("recovery", "walk", off_s, repeats=count - 1),
            *([Step("cool_down", "walk", left_s)] if left_s else []),
        )
        return self._session(day, "easy", "Run-walk", steps)

    def _session(self, day: date, intensity: str, title: str, steps: Steps) -> Session:
        minutes = sum((step.seconds or 0) * step.repeats for step in steps) / 60
        work = sum((step.seconds or 0) * step.repeats for step in steps if not step.is_easy) / 60
        pace = self.minutes_per_m
        return Session(
            day,
            self.sport,
            intensity,
            round(minutes),
            title=title,
            session_id=f"{COACH}-{day}",
            distance_m=pace and (minutes + _FASTER * work) / pace // 100 * 100,
            steps=steps,
        )


def _tidy(value: float, grains: tuple[float, ...]) -> float:
    """Rounds down to the coarsest grain that costs under 3%."""
    rounded = [int(value / grain + 1e-6) * grain for grain in grains]
    return next((each for each in rounded if each >= 0.97 * value), rounded[-1])
