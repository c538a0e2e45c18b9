"""Workouts, each once, with the heart-rate recovery that followed it."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence

from sources.apple_health.samples import Activity, Sample
from sources.records import Workout
from sources.sleep_stages import local
from sources.sports import sport_of_type

_RECOVERY_WITHIN_S = 600


def workouts(activities: Sequence[Activity], recoveries: Sequence[Sample]) -> Iterator[Workout]:
    kept = sorted(_without_copies(activities), key=lambda activity: activity.end)
    for sample in sorted(recoveries):
        n = bisect_left(kept, sample.start, key=lambda activity: activity.end)
        around = kept[max(0, n - 1) : n + 1]
        nearest = min(around, key=lambda activity: abs(activity.end - sample.start), default=None)
        if nearest and abs(nearest.end - sample.start) <= _RECOVERY_WITHIN_S:
            nearest.hr_recovery_bpm = sample.value
    for activity in kept:
        start = local(activity.start, activity.zone)
        yield Workout(
            start,
            sport_of_type(activity.kind),
            duration_s=activity.duration_s or activity.end - activity.start or None,
            distance_m=activity.distance_m,
            average_hr=activity.average_hr,
            hr_recovery_bpm=activity.hr_recovery_bpm,
            max_hr=activity.max_hr,
            average_power_w=activity.average_power_w,
            elevation_gain_m=activity.elevation_gain_m,
            indoor=activity.indoor,
            where=f"workout of {start}",
        )


def _without_copies(activities: Sequence[Activity]) -> list[Activity]:
    """A watch and an app often both write one workout. The fuller record leads."""
    kept: list[Activity] = []
    for activity in sorted(activities, key=lambda a: (a.kind, a.start, a.end)):
        if kept and _same(kept[-1], activity):
            lead, other = sorted((kept[-1], activity), key=lambda a: a.average_hr is None)
            for name in ("distance_m", "average_power_w", "elevation_gain_m", "indoor"):
                setattr(lead, name, getattr(lead, name) or getattr(other, name))
            kept[-1] = lead
        else:
            kept.append(activity)
    return kept


def _same(one: Activity, other: Activity) -> bool:
    shared_s = min(one.end, other.end) - max(one.start, other.start)
    longer_s = max(one.end - one.start, other.end - other.start)
    return one.kind == other.kind and shared_s >= longer_s / 2
