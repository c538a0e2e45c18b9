"""Fills a home with the invented athlete: a watch, two logging apps, check-ins and settings."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import date, datetime, time, timedelta

from domains.settings import Week
from health_assets.actions.demo.story import HABIT, WEEK, StoryDay, story
from health_assets.base.home import Home
from health_assets.settings.edit import change
from health_assets.store import raw
from health_assets.store.database import open_store
from health_assets.store.journal import Entry
from sources.feeds import Feed
from sources.fields import Value
from sources.frames import collect
from sources.records import Day, LiftSet, Record, Workout
from sources.sessions import Session
from synthesis.programme.history import Done


@dataclass(frozen=True)
class _Run:
    minutes: float
    min_per_km: float
    average_hr: float
    vigorous_min: float


_RUNS = {
    "intervals_4x4": _Run(52, 4.9, 156, 17),
    "easy_z2": _Run(45, 5.7, 136, 0),
    "long": _Run(95, 5.6, 141, 3),
}
_CAMP_FACTOR = 2.0
# Name, kilograms and reps; three sets of each.
_LIFTS = {
    "strength_upper": (
        ("Bench Press", 60, 8),
        ("Barbell Row", 55, 8),
        ("Overhead Press", 35, 8),
    ),
    "strength_lower": (
        ("Back Squat", 80, 6),
        ("Romanian Deadlift", 70, 8),
        ("Calf Raise", 40, 12),
    ),
}
_TARGETS = {"calorie_target_kcal": 2700, "protein_target_g": 130}


def write_history(home: Home, today: date, days: int = 90, coached: Sequence[Session] = ()) -> None:
    """The last of the `days` is today, of which only the morning has happened.

    The athlete follows the `coached` sessions, which lie on their usual running days.
    """
    weekdays = list(Week.model_fields)
    week = {weekdays[(today.weekday() + ahead) % 7]: plan for ahead, plan in enumerate(WEEK)}
    change(home, {"week": week, "classify": {"nutrition": {"targets": _TARGETS}}})
    minutes = {session.date: session.minutes for session in coached}
    told = [replace(day, coached_min=minutes.get(day.date)) for day in story(today, days)]
    for source, records_of in (("garmin", _watch), ("hevy", _sets), ("cronometer", _food)):
        records = (record for day in told for record in records_of(day))
        raw.add(home, collect(Feed(source, "demo"), records, today))
    with open_store(home) as store:
        store.append(*(entry for day in told for entry in _entries(day)))


def usual_runs(first: date, last: date, today: date) -> list[Done]:
    """The athlete's runs on those days, less their noise."""
    days = (first + timedelta(n) for n in range((last - first).days + 1))
    runs = ((day, _RUNS.get(WEEK[(day - today).days % 7])) for day in days)
    return [
        Done(day, "run", run.minutes, 1000 * run.minutes / run.min_per_km, run.minutes)
        for day, run in runs
        if run
    ]


def _watch(day: StoryDay) -> Iterator[Record]:
    noise, short_hours = day.dice.gauss, max(0, 7.8 - day.sleep_hours)
    awake_min = round(max(4, noise(20, 5) + 10 * short_hours))
    woke = datetime.combine(day.date, time(6, 45)) + timedelta(minutes=round(noise(0, 10)))
    morning: dict[str, Value] = {
        "sleep_hours": day.sleep_hours,
        "sleep_start": woke - timedelta(minutes=round(60 * day.sleep_hours) + awake_min),
        "sleep_end": woke,
        "sleep_awake_min": awake_min,
        "sleep_score": min(98, round(noise(86, 3) - 13 * short_hours)),
        "hrv_rmssd_ms": day.hrv_ms,
        "resting_hr": day.resting_hr,
        "body_battery": min(100, round(noise(84, 3) - 16 * short_hours - 10 * day.at_camp)),
        "training_readiness": round(noise(78, 4) - 16 * short_hours - 20 * day.at_camp),
    }
    if day.is_today:
        yield Day(day.date, morning)
        return
    workouts = list(_workouts(day))
    totals = {
        "stress_score": round(noise(28, 4) + 22 * day.bad_night),
        "steps": round(noise(7000, 1000) + sum(each.distance_m or 0 for each in workouts)),
        "weight_kg": round(noise(71, 0.3), 1),
    }
    yield Day(day.date, morning | totals)
    yield from workouts


def _workouts(day: StoryDay) -> Iterator[Workout]:
    noise = day.dice.gauss
    start = datetime.combine(day.date, time(17, 30))
    if day.plan in _LIFTS:
        yield Workout(start, "strength", round(noise(2700, 150)), average_hr=round(noise(108, 3)))
    elif run := _RUNS.get(day.plan):
        minutes = run.minutes * noise(1, 0.04) * (_CAMP_FACTOR if day.at_camp else 1)
        minutes = day.coached_min or minutes
        yield Workout(
            start,
            "run",
            duration_s=round(60 * minutes),
            distance_m=round(1000 * minutes / noise(run.min_per_km, 0.08)),
            average_hr=round(noise(run.average_hr, 1.5) + 4 * day.at_camp),
            vigorous_min=round(run.vigorous_min * minutes / run.minutes, 1),
            hr_recovery_bpm=round(noise(31, 3) - 6 * day.bad_night),
        )


def _sets(day: StoryDay) -> Iterator[Record]:
    for name, kg, reps in _LIFTS.get(day.plan, ()):
        yield LiftSet(day.date, "17:30", name, kg / 2, reps, warmup=True)
        for _ in range(3):
            yield LiftSet(day.date, "17:30", name, kg, reps + day.dice.randint(-1, 1))


def _food(day: StoryDay) -> Iterator[Record]:
    if day.is_today:
        return
    noise = day.dice.gauss
    kcal, protein_g, fat_g = round(noise(2740, 90)), round(noise(145, 7)), round(noise(88, 7))
    eaten = {
        "calories_kcal": kcal,
        "protein_g": protein_g,
        "carbs_g": round((kcal - 4 * protein_g - 9 * fat_g) / 4),
        "fat_g": fat_g,
        "hydration_l": round(noise(2.6, 0.25), 1),
        "meals_count": day.dice.choice((3, 4, 4)),
    }
    yield Day(day.date, eaten)


def _entries(day: StoryDay) -> Iterator[Entry]:
    def entry(kind: str, hour: int, **data: object) -> Entry:
        recorded_at = datetime.combine(day.date, time(hour)).astimezone().isoformat()
        return Entry(f"{kind}_{day.date}_demo", kind, day.date, data, recorded_at=recorded_at)

    tired = day.bad_night or day.is_today
    check_in = {
        "soreness": "moderate" if day.at_camp else "low",
        "energy": "low" if day.bad_night else "moderate" if tired or day.at_camp else "high",
    } | ({} if day.coached_min else {"planned_session_type": day.plan})
    yield entry("readiness", 7, values=check_in)
    stress = 4 if day.bad_night else 2 if day.is_today else day.dice.choice((1, 2, 2))
    yield entry("stress", 7, values={"manual_stress_score": stress}, tags=[])
    if day.is_today:
        return
    yield entry("log", 21, values=_daily_log(day))
    if day.had_habit:
        yield entry("note", 22, text="Dinner out, two glasses of wine.", tags=[HABIT])
    elif day.dice.random() < 0.12:
        yield entry("note", 22, text="Twenty minutes in the sauna.", tags=["sauna"])


def _daily_log(day: StoryDay) -> dict[str, float | str]:
    dice, works = day.dice, day.plan not in ("long", "rest")
    return {
        "energy_level": dice.randint(4, 5) if day.bad_night else dice.randint(6, 9),
        "mental_load": dice.randint(6, 8) if day.bad_night else dice.randint(2, 5),
        "deep_work_hours": round(dice.uniform(4, 7), 1) if works else 0,
        "caffeine_cutoff": f"{dice.randint(10, 14)}:30",
    }
