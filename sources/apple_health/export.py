"""The reader of Apple Health's export, whatever the file is called."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from datetime import date
from statistics import fmean
from zoneinfo import ZoneInfo

from sources.apple_health import stream
from sources.apple_health.samples import Sample, Samples, local
from sources.apple_health.sleep import nights
from sources.apple_health.workouts import workouts
from sources.feeds import Feed
from sources.fields import NUTRITION
from sources.files.reader import Context, Member, Reader
from sources.records import Day, Hint, Record


def read(member: Member, context: Context) -> Iterator[Record]:
    # Every import loads this module, and only this format needs NumPy.
    from sources.apple_health.steps import daily_steps

    samples = Samples(context)
    with member.open() as file:
        stream.parse(file, samples.start, samples.end, context.progress)
    yield from samples.rejections
    yield from _hints(samples, context)
    yield from nights(samples.sleep, context.zone)
    yield from daily_steps(samples.steps, context.zone)
    yield from workouts(samples.activities, samples.quantities.pop("hr_recovery_bpm", []))
    for name, readings in samples.quantities.items():
        yield from _days(name, readings, context.zone)


def _days(name: str, samples: Sequence[Sample], zone: ZoneInfo) -> Iterator[Day]:
    by_day: defaultdict[date, list[Sample]] = defaultdict(list)
    for sample in sorted(samples, key=lambda sample: (sample.end, sample)):
        # A resting heart rate spans most of its day, and may begin just before it.
        instant = (sample.start + sample.end) / 2 if name == "resting_hr" else sample.start
        by_day[local(instant, zone).date()].append(sample)
    for day, its in by_day.items():
        if name in NUTRITION:
            value = _fullest_diary(its)
        else:
            value = fmean(one.value for one in its) if name == "hrv_sdnn_ms" else its[-1].value
        yield Day(day, {name: value}, f"records of {day}")


def _fullest_diary(samples: Sequence[Sample]) -> float:
    """Diaries and trackers copy each other's meals, so that their sum would double the day."""
    totals: defaultdict[str, float] = defaultdict(float)
    for sample in samples:
        totals[sample.app] += sample.value
    return max(totals.values())


def _hints(samples: Samples, context: Context) -> Iterator[Hint]:
    if samples.unlisted_rejections:
        yield Hint(f"{samples.unlisted_rejections} more bad records were left out.")
    if samples.sleep and not any(part.stage.startswith("Asleep") for part in samples.sleep):
        yield Hint("Apple Health holds only time in bed, which is not counted as sleep.")
    made = samples.exported_at
    if made and made.utcoffset() != context.zone.utcoffset(made.replace(tzinfo=None)):
        yield Hint(
            f"The export was made at UTC{made:%z}, but its days were counted in {context.zone}. "
            "If you live elsewhere, run `hai config set profile.timezone ZONE` and "
            "`hai sources forget apple_health`, then import it again."
        )


READER = Reader(
    "Apple Health export",
    Feed("apple_health", "export"),
    lambda member: stream.is_export(member.head),
    read,
)
