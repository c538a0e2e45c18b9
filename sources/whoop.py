"""The CSV files of WHOOP's export, in English or German. Their times are local."""

from collections import defaultdict
from collections.abc import Iterator
from datetime import date, datetime
from functools import partial

from sources.feeds import Feed
from sources.fields import FIELDS, WORKOUT_FIELDS, Field
from sources.files.cells import Column
from sources.files.reader import Context, Member, Reader
from sources.files.table import Layout
from sources.mappings import Located, scaled, total
from sources.records import Day, Record, Rejection, Workout
from sources.sports import sport_named

_MINUTES = Field("minutes", "A length of time", 0, 1440)
_PERCENT = Field("percent", "A share", 0, 100)
_NIGHT = {
    "onset": Column(("Sleep onset", "Beginn des Schlafs"), "moment"),
    "wake": Column(("Wake onset", "Beginn des Aufwachens"), "moment"),
    "asleep_min": Column(("Asleep duration (min)", "Schlafdauer (Min.)"), like=_MINUTES),
    "awake_min": Column(("Awake duration (min)", "Dauer des Aufwachens (Min.)"), like=_MINUTES),
    "sleep_score": Column(("Sleep performance %", "Schlafleistung %"), like=_PERCENT),
}
_RECOVERY = {
    "training_readiness": Column(("Recovery score %", "Erholungswert %"), like=_PERCENT),
    "resting_hr": Column(
        ("Resting heart rate (bpm)", "Ruheherzfrequenz (Schläge pro Minute)"),
        like=FIELDS["resting_hr"],
    ),
    "hrv_rmssd_ms": Column(
        ("Heart rate variability (ms)", "Herzfrequenzvariabilität (ms)"),
        like=FIELDS["hrv_rmssd_ms"],
    ),
}
_SLEEPS = Layout(_NIGHT | {"nap": Column(("Nap", "Nickerchen"), "boolean")}, _NIGHT["wake"].names)
_CYCLES = Layout(
    _NIGHT | _RECOVERY, tuple(name for column in _RECOVERY.values() for name in column.names)
)
_WORKOUTS = Layout(
    {
        "start": Column(("Workout start time", "Startzeit des Trainings"), "moment", required=True),
        "minutes": Column(("Duration (min)", "Dauer (Min.)"), like=_MINUTES),
        "activity": Column(("Activity name", "Name der Aktivität"), "text", required=True),
        "hr": Column(
            ("Average HR (bpm)", "Durchschnittliche HF (Schläge pro Minute)"),
            like=WORKOUT_FIELDS["average_hr"],
        ),
        "zone_4_pct": Column(("HR Zone 4 %", "HF-Zone 4 %"), like=_PERCENT),
        "zone_5_pct": Column(("HR Zone 5 %", "HF-Zone 5 %"), like=_PERCENT),
        "distance_m": Column(
            ("Distance (meters)", "Distanz (Meter)"), like=WORKOUT_FIELDS["distance_m"]
        ),
    }
)
_MEASURED = ("asleep_min", "sleep_score", *_RECOVERY)


def _read_nights(layout: Layout, member: Member, context: Context) -> Iterator[Record]:
    table = layout.read(member, context)
    yield from table.notes
    reported = {note.where for note in table.notes if isinstance(note, Rejection)}
    by_day: dict[date, dict[datetime, Located]] = defaultdict(dict)
    for where, row in table.rows:
        if row.get("nap") or all(row.get(key) is None for key in _MEASURED):
            continue
        if wake := row.get("wake"):
            by_day[wake.date()][wake.replace(tzinfo=None)] = (where, row)
        elif where not in reported:
            yield Rejection(where, "Wake onset", "", "is empty, so the night has no date")
    for day, sleeps in by_day.items():
        yield _night(day, sleeps)


def _night(day: date, sleeps: dict[datetime, Located]) -> Day:
    """Main sleeps that end on one date are summed. The scores are the longest one's."""
    longest_first = sorted(sleeps.values(), key=lambda item: -(item[1].get("asleep_min") or 0))
    rows = [row for _, row in longest_first]
    onsets = [row["onset"].replace(tzinfo=None) for row in rows if row.get("onset")]
    values = {
        "sleep_hours": scaled(total(row.get("asleep_min") for row in rows), 1 / 60, 2),
        "sleep_awake_min": total(row.get("awake_min") for row in rows),
        "sleep_start": min(onsets, default=None),
        "sleep_end": max(sleeps),
    }
    for field in ("sleep_score", *_RECOVERY):
        values[field] = next((row[field] for row in rows if row.get(field) is not None), None)
    return Day(day, values, longest_first[0][0])


def _read_workouts(member: Member, context: Context) -> Iterator[Record]:
    table = _WORKOUTS.read(member, context)
    yield from table.notes
    for where, row in table.rows:
        minutes, share_pct = row.get("minutes"), total(row.get(f"zone_{n}_pct") for n in (4, 5))
        yield Workout(
            row["start"].replace(tzinfo=None),
            sport_named(row["activity"] or ""),
            duration_s=scaled(minutes, 60),
            distance_m=row.get("distance_m"),
            average_hr=row.get("hr"),
            vigorous_min=None if minutes is None else scaled(share_pct, minutes / 100, 2),
            where=where,
        )


# Both tables hold each night. As two feeds, one fills the other's gaps and none counts twice.
CYCLES = Reader(
    "WHOOP physiological cycles",
    Feed("whoop", "cycles_csv", rank=50),
    lambda member: _CYCLES.matches(member) and _SLEEPS.matches(member),
    partial(_read_nights, _CYCLES),
)
SLEEPS = Reader(
    "WHOOP sleeps",
    Feed("whoop", "sleeps_csv", rank=40),
    _SLEEPS.matches,
    partial(_read_nights, _SLEEPS),
)
WORKOUTS = Reader(
    "WHOOP workouts", Feed("whoop", "workouts_csv"), _WORKOUTS.matches, _read_workouts
)
