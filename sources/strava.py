"""`activities.csv` of Strava's export. Several headings appear twice, and translated columns are
found by their order. Its times are UTC."""

import re
from collections.abc import Iterator
from dataclasses import replace

from sources.errors import InputError
from sources.feeds import Feed
from sources.fields import WORKOUT_FIELDS
from sources.files import amounts, text
from sources.files.cells import Column
from sources.files.reader import Context, Member, Reader
from sources.files.table import Layout
from sources.files.text import Line, key_of
from sources.mappings import scaled, utc_as_local
from sources.records import Hint, Record, Workout
from sources.sheets.recognition import DATE
from sources.sports import indoors, other_sports, sport_named

_SECONDS, _METRES = WORKOUT_FIELDS["duration_s"], WORKOUT_FIELDS["distance_m"]
_START, _TYPE_AT, _ELAPSED, _COLUMNS_OF_2019 = 1, 3, 5, 10
# How far these follow the second Distance, which is in metres. The first is only for display.
_MOVING_AT, _CLIMB_AT, _MEAN_HR_AT, _POWER_AT, _EFFORT_AT = -1, 3, 14, 16, 20
_OF_2018 = ("id", "date", "name", "type", "description", "elapsedtime", "distance")
# Of two columns with one heading, the later is the one for programs.
_IN_ENGLISH = {
    "activitydate": "start",
    "activitytype": "type",
    "elapsedtime": "elapsed",
    "movingtime": "moving",
    "averageheartrate": "hr",
    "maxheartrate": "max_hr",
    "averagewatts": "power",
    "elevationgain": "climb",
    "relativeeffort": "effort",
}
_TYPE = re.compile(r"typ|tipo|art$|artder|laji|tyyp|rodzaj|soort|тип|タイプ|类型|類型")
_DATE = re.compile("dat[aeou]|fecha|дата")
_POWER = re.compile(r"[wv]at|ватт|leistung|puissance|poten")
_HEART = re.compile(r"heart|herz|hart|card|puls|syke|tetno|心|пульс")
_ID = re.compile("id|ид")
# Markup, and the number that pandas gives the second of two headings.
_TAG = re.compile(r"<[^<>]*>|\.1$")
_WORD_START = re.compile(r"(?<=[a-z])(?=[A-Z])")


def _found(member: Member) -> tuple[Line, Layout] | None:
    lines = text.top_lines(member.head)
    # The short tables of 2019 end with each activity's file, in any language.
    names_files = any(line.cells[-1].startswith("activities/") for line in lines)
    for line in lines:
        # With its id deleted, the list opens with a heading such as "Fecha de la actividad".
        opens = _ID.search(line.keys[0]) or (
            _DATE.search(line.keys[0]) and line.keys[0] not in DATE.names
        )
        if opens or "activitydate" in line.keys:
            names = tuple(_TAG.sub("", cell) for cell in line.cells)
            header = replace(line, cells=names, keys=tuple(map(key_of, names)))
            if places := _by_name(header.keys) or _by_order(header.keys, names_files):
                return header, _layout(names, places)
    return None


def _by_name(keys: tuple[str, ...]) -> dict[str, int] | None:
    places = {_IN_ENGLISH[key]: n for n, key in enumerate(keys) if key in _IN_ENGLISH}
    if "start" not in places or places.keys().isdisjoint({"elapsed", "moving"}):
        return None
    if "type" in keys[:_ELAPSED]:
        places["type"] = keys.index("type")
    distances = [n for n, key in enumerate(keys) if key == "distance"]
    if distances:
        is_in_metres = len(distances) > 1 or distances[0] > places.get("moving", len(keys))
        places["metres" if is_in_metres else "km"] = distances[-1]
    return places


def _by_order(keys: tuple[str, ...], names_files: bool) -> dict[str, int] | None:
    """People delete the name or the description, which moves the columns after it."""
    for elapsed in range(min(_ELAPSED, len(keys) - 2), 1, -1):
        # Where a translation was missing, the second of two headings is in English.
        pair = (keys[elapsed], "elapsedtime"), (keys[elapsed + 1], "distance")
        later = range(elapsed + 4, len(keys))
        metres = next(
            (n for n in later if keys[n] and keys[n - 2] in pair[0] and keys[n] in pair[1]), None
        )
        if metres:
            return _opening(keys, elapsed) | _after_metres(keys, metres)
    if keys[: len(_OF_2018)] == _OF_2018:
        return _opening(keys, _ELAPSED) | {"metres": _ELAPSED + 1}
    is_short = names_files and len(keys) == _COLUMNS_OF_2019
    return _opening(keys, _ELAPSED) | {"km": _ELAPSED + 1} if is_short else None


def _opening(keys: tuple[str, ...], elapsed: int) -> dict[str, int]:
    named = next((n for n in range(elapsed) if _TYPE.search(keys[n])), None)
    kind = _TYPE_AT if elapsed == _ELAPSED else named
    start = 0 if _DATE.search(keys[0]) else _START
    return {"start": start, "elapsed": elapsed} | ({"type": kind} if kind else {})


def _after_metres(keys: tuple[str, ...], metres: int) -> dict[str, int]:
    """Places the columns after the distance, each only if a heading shows it has not moved."""
    places = {"metres": metres, "moving": metres + _MOVING_AT}
    hr, power, effort = (metres + n for n in (_MEAN_HR_AT, _POWER_AT, _EFFORT_AT))
    hearts = [n for n in range(metres, len(keys)) if _HEART.search(keys[n])]
    if hearts[1:2] and hearts[1] == hearts[0] + 1:
        places |= {"max_hr": hearts[0], "hr": hearts[1]}
    if places.get("hr") == hr:
        places["climb"] = metres + _CLIMB_AT
    if all(map(_POWER.search, keys[power - 1 : power + 1])) and power < len(keys):
        places["power"] = power
    if effort < len(keys) and keys[effort] in (*keys[:metres], "relativeeffort"):
        places["effort"] = effort
    return places | {
        _IN_ENGLISH[k]: n for n, k in enumerate(keys) if n > metres and k in _IN_ENGLISH
    }


def _layout(names: tuple[str, ...], places: dict[str, int]) -> Layout:
    columns = {
        "start": Column((), "moment", required=True),
        "type": Column((), "text"),
        "elapsed": Column((), like=_SECONDS),
        "moving": Column((), like=_SECONDS),
        "metres": Column((), like=_METRES),
        "km": Column((), like=_METRES),
        "hr": Column((), like=WORKOUT_FIELDS["average_hr"]),
        "max_hr": Column((), like=WORKOUT_FIELDS["max_hr"]),
        "power": Column((), like=WORKOUT_FIELDS["average_power_w"]),
        "climb": Column((), like=WORKOUT_FIELDS["elevation_gain_m"]),
        "effort": Column((), like=WORKOUT_FIELDS["load"]),
    }
    return Layout(
        {key: replace(columns[key], names=(names[n],), place=n) for key, n in places.items()}
    )


def _read(member: Member, context: Context) -> Iterator[Record]:
    if not (found := _found(member)):
        return
    header, layout = found
    if "type" not in layout.columns:
        raise InputError(
            "It has lost its column of activity types. Import the file as Strava wrote it."
        )
    table = layout.read(member, context, header)
    yield from table.notes
    for row in table.rows:
        distance_m = row.get("metres") or row.get("km")
        if row.get("km") and not amounts.is_in_metres(row["km"], row.get("elapsed")):
            distance_m = scaled(row["km"], 1000, 1)
        yield Workout(
            utc_as_local(row["start"], context.zone),
            sport_named(_in_words(row["type"])),
            duration_s=row.get("moving") or row.get("elapsed"),
            distance_m=distance_m or None,
            average_hr=row.get("hr"),
            load=row.get("effort"),
            max_hr=row.get("max_hr"),
            average_power_w=row.get("power"),
            elevation_gain_m=row.get("climb"),
            indoor=indoors(row["type"]),
            where=row.where,
        )
    yield Hint(f"Strava's times are UTC, and were counted in {context.zone}.")
    yield from map(Hint, other_sports(_in_words(row["type"]) for row in table.rows))


def _in_words(kind: str | None) -> str:
    return _WORD_START.sub(" ", kind or "")


READER = Reader(
    "Strava export", Feed("strava", "activities_csv"), _found, _read, repeated_in="activities"
)
