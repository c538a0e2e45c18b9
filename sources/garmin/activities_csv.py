"""The CSV that Garmin Connect's list of activities exports, in the account's language."""

import re
from collections.abc import Iterator
from dataclasses import replace
from functools import cache
from itertools import pairwise

from sources.feeds import Feed
from sources.fields import WORKOUT_FIELDS
from sources.files import amounts, dates, text
from sources.files.cells import BOOLEANS, Column
from sources.files.reader import Context, Member, Reader
from sources.files.table import Layout
from sources.records import Hint, Record, Rejection, Workout
from sources.sheets.recognition import vendors
from sources.sports import indoors, other_sports, sport_named
from sources.units import M_PER_FOOT, M_PER_MILE

_NAMED = Layout(
    {
        "type": Column(("Activity Type", "Aktivitetstyp", "Aktivitätstyp"), "text", required=True),
        "start": Column(("Date", "Datum"), "moment", required=True),
        "distance": Column(("Distance", "Distans", "Distanz"), like=WORKOUT_FIELDS["distance_m"]),
        "time": Column(("Time", "Tid", "Zeit"), "text", required=True),
        "hr": Column(
            ("Avg HR", "Medelpuls", "Ø Herzfrequenz", "Ø HF"), like=WORKOUT_FIELDS["average_hr"]
        ),
        "max_hr": Column(
            ("Max HR", "Maxpuls", "Maximale Herzfrequenz", "Max. HF"), like=WORKOUT_FIELDS["max_hr"]
        ),
        "power": Column(
            ("Avg Power", "Med. kraft", "Ø Leistung", "Potencia media", "Puissance moyenne"),
            like=WORKOUT_FIELDS["average_power_w"],
        ),
        "climb": Column(
            (
                *("Total Ascent", "Elev Gain", "Total stigning", "Anstieg gesamt"),
                *("Ascenso total", "Ascension totale"),
            ),
            like=WORKOUT_FIELDS["elevation_gain_m"],
        ),
    }
)
# Every language has type, date, favourite, title, distance, calories and time first.
_PLACES = {"type": 0, "start": 1, "distance": 4, "time": 6}
_HEART_RATE_PLACES = {"hr": 7, "max_hr": 8}
_FAVOURITE = (("favorite",), ("favourite",), ("favorit",))
_OF_A_WORKOUT = ("calories_kcal", "steps", "training_load", "respiratory_rate", "run_duration_s")
_HEART_RATE = re.compile(r"puls|card|heart|hart|syke|tetno|\b(hr|hf|fc|hs|st)\b|чсс|心", re.I)
_DURATION = re.compile(r"(\d{1,3}):([0-5]\d):([0-5]\d(?:[.,]\d+)?)")
_TWO_PARTS = re.compile(r"(\d{1,2}):([0-5]\d)")
_ANY_DURATION = re.compile(r"\d{1,3}:[0-5]\d.{0,12}|--[-:]*")
_TRACK = re.compile(r"track|bahn|\bban|baan|pist", re.I)
# The two readings of 1:33 differ by a factor of 60, so at most one is within these speeds.
_SLOWEST_M_S, _FASTEST_M_S = 0.4, 20


def _layout(member: Member) -> Layout | None:
    if header := _NAMED.header(member):
        # A person's own diary can name an activity and its time too, beside the night's sleep.
        is_garmins = header.keys[2:3] in _FAVOURITE or vendors(_NAMED, _OF_A_WORKOUT)(member)
        return _NAMED if is_garmins else None
    for delimiter in text.DELIMITERS:
        lines = (line for line in text.top_lines(member.head) if line.delimiter == delimiter)
        for header, first in pairwise(lines):
            if len(header.cells) >= 7 and _is_activity(first.cells):
                return None if _is_activity(header.cells) else _by_place(header.cells)
    return None


def _is_activity(cells: tuple[str, ...]) -> bool:
    return (
        len(cells) >= 7
        and ":" in cells[1]
        and cells[2].isalpha()
        and cells[2].lower() in BOOLEANS
        and bool(_ANY_DURATION.fullmatch(cells[6]))
    )


def _by_place(names: tuple[str, ...]) -> Layout:
    places = _PLACES | {
        key: place
        for key, place in _HEART_RATE_PLACES.items()
        if place < len(names) and _HEART_RATE.search(names[place].replace("ę", "e"))
    }
    placed = {key: replace(_NAMED.columns[key], names=(names[n],)) for key, n in places.items()}
    return Layout({**_NAMED.columns, **placed})


def _read(member: Member, context: Context) -> Iterator[Record]:
    layout = _layout(member) or _NAMED
    table = layout.read(member, context)
    yield from table.notes
    is_metric = cache(lambda: context.units_of("its distances") == "metric")
    for row in table.rows:
        sport, written = sport_named(row["type"] or ""), row["time"] or "--"
        duration_s, distance_m = _duration_s(written), row.get("distance")
        if distance_m and not _is_in_metres(distance_m, row["type"] or "", duration_s):
            distance_m = round(distance_m * (1000 if is_metric() else M_PER_MILE), 1)
        if duration_s is None and written != "--":
            duration_s = _duration_by_speed_s(written, distance_m)
            if duration_s is None:
                reason = "must be H:MM:SS; a spreadsheet may have shortened it"
                yield Rejection(row.where, "time", written[:80], reason)
        climb = row.get("climb")
        yield Workout(
            row["start"].replace(tzinfo=None),
            sport,
            duration_s,
            distance_m,
            row.get("hr"),
            max_hr=row.get("max_hr"),
            average_power_w=row.get("power"),
            elevation_gain_m=climb and round(climb * (1 if is_metric() else M_PER_FOOT), 1),
            indoor=indoors(row["type"]),
            where=row.where,
        )
    for said in other_sports(row["type"] for row in table.rows if layout is not _NAMED):
        yield Hint(f"{said} If one is running, set Garmin Connect to English and export again.")


def _duration_s(written: str) -> float | None:
    if parts := _DURATION.fullmatch(written):
        return int(parts[1]) * 3600 + int(parts[2]) * 60 + float(parts[3].replace(",", "."))
    # A spreadsheet can show 00:29:36 as 12:29:36 AM.
    clock = dates.parse_clock(written) if written.lower().endswith("m") else None
    return clock.hour * 3600 + clock.minute * 60 + clock.second if clock else None


def _duration_by_speed_s(written: str, distance_m: float | None) -> float | None:
    if not (distance_m and (parts := _TWO_PARTS.fullmatch(written))):
        return None
    least_s = int(parts[1]) * 60 + int(parts[2])
    fits = (
        s for s in (least_s, least_s * 60) if _SLOWEST_M_S * s <= distance_m <= _FASTEST_M_S * s
    )
    return next(fits, None)


def _is_in_metres(distance: float, kind: str, duration_s: float | None) -> bool:
    """Pool swims, track runs and rowing are in metres, in an account that uses miles too."""
    sport = sport_named(kind)
    if sport == "swim" or (sport == "run" and _TRACK.search(kind)):
        return distance >= amounts.LEAST_IN_METRES
    return amounts.is_in_metres(distance, duration_s)


READER = Reader("Garmin Activities CSV", Feed("garmin", "activities_csv", rank=70), _layout, _read)
